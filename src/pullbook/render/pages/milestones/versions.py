"""Ties a milestone to what its title names: a package, releases, and the branch of a patch such as 0.12.5.

A fix that is merged but not yet backported is not in the release, and a milestone of a branch that nobody
keeps up is not the next one.
"""

from pullbook.analyse.backports.status import BranchBackports
from pullbook.analyse.catalogue import MilestoneGroup, Repo
from pullbook.analyse.shipping.packages import Package
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.render.pages.shared.context import Context
from pullbook.text.versions import line_of, patch_lines_in, plain_name, versions_in


def packages_named(shipped: Shipped | None, title: str) -> list[Package]:
    """`core extras 1.2` names the package `core-extras`, and not `core` too."""
    words = f" {plain_name(title)} "
    packages = shipped.packages.values() if shipped else ()
    found = [(name, each) for each in packages for name in each.names if name and f" {name} " in words]
    longest = [each for name, each in found if not any(name != other and name in other for other, _ in found)]
    return list(dict.fromkeys(longest))


def is_released(shipped: Shipped | None, group: MilestoneGroup) -> bool:
    """Whether each version that it names has its tag."""
    named = shipped.releases.named_by(group.title) if shipped else []
    return bool(named) and len(named) >= len(versions_in(group.title))


def branches_of(context: Context, repo: Repo, group: MilestoneGroup) -> list[BranchBackports]:
    """A title may name several versions: `bindings 13.2.1 & 12.9.6`."""
    shipped = context.findings.shipped.get(repo.name)
    lines = patch_lines_in(group.title)
    own = set(packages_named(shipped, group.title))

    def is_of_another_package(branch: str) -> bool:
        named = packages_named(shipped, branch)
        return bool(own and named and own.isdisjoint(named))

    return [
        ledger
        for ledger in context.ledgers(repo)
        if line_of(ledger.branch.name) in lines and not is_of_another_package(ledger.branch.name)
    ]


def is_left_behind(context: Context, repo: Repo, group: MilestoneGroup) -> bool:
    """Whether all that it names are patches of branches that nobody keeps up."""
    ledgers = branches_of(context, repo, group)
    names_only_these = len(versions_in(group.title)) <= len(ledgers)
    return bool(ledgers) and names_only_these and not any(ledger.branch.is_live for ledger in ledgers)

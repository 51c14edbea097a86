"""The line on an item's page that says where it landed and when it shipped.

Takes the item and what the clone shows, and gives the record that templates/parts/shipped_in.html draws.
Where the clone cannot tell, the line says why.
"""

from pullbook.analyse.shipping.landed import landed_at, landing_without_clone
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.model import addresses
from pullbook.model.history import Commit
from pullbook.model.items import Link
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.pages.shared.context import Context
from pullbook.text import wording
from pullbook.text.direction import isolated


class ReleaseLink(Record):
    tag: str
    path: str
    at: str


class Reversal(Record):
    by: Link | None  # None if the settings exclude it
    release: ReleaseLink | None  # the first without the change, if an earlier one had it
    is_unreleased: bool


class Shipment(Record):
    tone: str  # merged once it has shipped, else waiting; unknown where the clone cannot tell
    opening: str
    releases: list[ReleaseLink] = []
    unreleased_path: str | None = None
    landing: str = ""  # the words before the commit
    commit: Link | None = None
    deduction: str | None = None
    explanation: str | None = None
    reversal: Reversal | None = None


def release_link(repo: str, release: Release) -> ReleaseLink:
    return ReleaseLink(release.tag, urls.release(repo, release.tag), release.at)


def shipment_of(context: Context, item: Summary) -> Shipment | None:
    shipped = context.findings.shipped.get(item.repo)
    commit = shipped.commit_behind(item) if shipped else None
    if not shipped or not commit:
        if item.state == "closed" and landed_at(item, context.findings) is not None:
            evidence = landing_without_clone(item, context.findings)
            return Shipment("merged", "GitHub calls it closed, but it landed", explanation=f"{evidence}.")
        if shipped and item.state == "merged":
            return Shipment("unknown", "Not in the clone", explanation=_why_missing(shipped, item))
        return None

    releases = shipped.released_in(item)
    branch = shipped.branch_with(commit, item.base)
    revert = shipped.revert_of(item)
    shipment = Shipment("merged", "Shipped in", [release_link(item.repo, each) for each in releases or ()])
    pull = item if item.type == "pull" else shipped.fix_of(item)
    change = pull.number if pull else commit.sha
    untold = shipped.untold_packages(change)
    if shipped.is_outside_packages(change):
        shipment.tone, shipment.opening = "merged", "It changes no released package"
    elif untold and not releases:
        shipment.tone, shipment.opening = "unknown", "Cannot tell which release has it"
    elif commit.sha in shipped.perhaps_squashed:
        shipment.tone, shipment.opening = "unknown", "Cannot tell which release has it"
        shipment.explanation = "Its branch seems to have been squashed into a release, but nothing proves it."
    elif revert and not releases:
        shipment.tone, shipment.opening = "unknown", "Not shipped" if releases == [] else ""
    elif releases is None and shipped.may_lack_releases_on(branch):
        shipment.tone, shipment.opening = "waiting", "In no tag of the clone"
    elif releases is None:
        shipment.opening = ""
    elif not releases:
        shipment.tone, shipment.opening = "waiting", "Not released yet"
        if shipped.merged_since:
            shipment.explanation = f"The clone ends on {words.day(shipped.ends_at)}, before the dumps do."
        if branch in context.live_branches(item.repo):
            shipment.unreleased_path = urls.unreleased(item.repo, branch or "")
    if untold:
        names = wording.listed(isolated(package.name) for package in untold)
        shipment.explanation = (
            f"pullbook cannot tell whether it is part of {names}. "
            "The setting [packages] gives a package's folders."
        )
    shipment.landing = _landing_words(item, branch)
    shipment.commit = Link(commit.sha[:7], addresses.commit_url(item.host, item.repo, commit.sha))
    landing = shipped.landings.get(item.number)
    if landing and (landing.evidence.is_deduction or item.state == "closed"):
        shipment.deduction = landing.evidence.value
    elif item.type == "issue" and (fix := shipped.what_closed(item)):
        shipment.deduction = fix.deduction
    if revert:
        shipment.reversal = _reversal(shipped, item, revert, has_shipped=bool(releases))
    return shipment


def _reversal(shipped: Shipped, item: Summary, revert: Commit, has_shipped: bool) -> Reversal:
    number = shipped.owner.get(revert.sha)
    by = Link(revert.sha[:7], addresses.commit_url(item.host, item.repo, revert.sha))
    if number:
        by = Link(f"#{number}", addresses.item_url(item.host, item.repo, "pull", number))
    releases = shipped.releases_with(revert) if has_shipped else []
    is_sure = not shipped.may_lack_releases_on(shipped.branch_with(revert))
    return Reversal(
        by=None if number in shipped.left_out else by,
        release=release_link(item.repo, releases[-1]) if releases else None,
        is_unreleased=has_shipped and not releases and is_sure,
    )


def _landing_words(item: Summary, branch: str | None) -> str:
    where = f" on {isolated(branch)}" if branch else ""
    if item.type == "issue":
        return f"What closed it landed{where} as"
    if item.state == "closed":
        return f"GitHub calls it closed, but it landed{where} as"
    return f"Landed{where} as"


def _why_missing(shipped: Shipped, pull: Summary) -> str:
    if pull.merged_at and pull.merged_at > shipped.ends_at:
        return f"It was merged after the clone's last commit, of {words.day(shipped.ends_at)}."
    if (
        pull.base
        and pull.base not in shipped.releases.branches
        and not shipped.repo.is_default_branch(pull.base)
    ):
        return f"It was merged into {isolated(pull.base)}, a branch that the clone does not have."
    return "No branch or tag has its commits, as happens when a branch is rewritten."

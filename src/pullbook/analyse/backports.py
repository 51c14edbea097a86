"""Originals against branches: what was backported where, and what a label still asks for."""

import re
from dataclasses import dataclass, field

from pullbook.analyse.groups import Catalogue, Repo
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import Key, Summary

ANY_BRANCH = ""

# to-be-backported, needs backport, backport 2.x, ci:backport release-2, backport-to/1.4
_ASKS = re.compile(
    r"(?:\w+: ?)?(?:(?:needs?|to[ -]be|pending|status|requires?)[ :/_-]+)?"
    r"back-?port(?:(?<=be[ -]backport)ed)?(?:[ :/_-]+(?:needed|required|requested|candidate|pending))?"
    r"(?:[ :/_-]+(?:to[ :/_-]+)?(?P<branch>\S+))?",
    re.IGNORECASE,
)
_NOT_BRANCHES = re.compile(
    r"(?:done|complete|skip|no\b|none|not\b|declined|merged|failed|pr$)", re.IGNORECASE
)


@dataclass
class Original:
    key: Key
    item: Summary | None
    backports: dict[str, list[Summary]] = field(default_factory=dict)  # by branch
    asked: dict[str, str] = field(default_factory=dict)  # branch -> the label, where none is merged or open

    @property
    def is_outstanding(self) -> bool:
        return bool(self.asked) or any(
            not each.is_finished for ports in self.backports.values() for each in ports
        )


def asked_branch(label: str) -> str | None:
    found = _ASKS.fullmatch(label)
    if not found or _NOT_BRANCHES.match(found["branch"] or ""):
        return None
    return found["branch"] or ANY_BRANCH


def originals(repo: Repo, catalogue: Catalogue, relations: Relations) -> list[Original]:
    """Those with something outstanding first, then the newest."""
    found: dict[Key, Original] = {}
    for pull in repo.pulls:
        for relation in relations.of(pull, "backport_of"):
            original = found.setdefault(
                relation.target, Original(relation.target, catalogue.items.get(relation.target))
            )
            original.backports.setdefault(pull.base or ANY_BRANCH, []).append(pull)
    branches = sorted({pull.base for pull in repo.pulls if pull.base})
    for label, group in repo.labels.items():
        if (wanted := asked_branch(label)) is None:
            continue
        wanted = _branch_called(wanted, branches)
        for pull in group.items:
            # Projects also put such a label on the backport itself.
            is_backport = relations.of(pull, "backport_of") or (
                pull.base and not repo.is_default_branch(pull.base)
            )
            if pull.type != "pull" or pull.state == "closed" or is_backport:
                continue
            original = found.setdefault(pull.key, Original(pull.key, pull))
            live = {
                name for name, ports in original.backports.items() if any(p.state != "closed" for p in ports)
            }
            if not (live if wanted == ANY_BRANCH else wanted in live):
                original.asked[wanted] = label
    return sorted(found.values(), key=lambda each: (not each.is_outstanding, -each.key[1], each.key[0]))


def _branch_called(name: str, branches: list[str]) -> str:
    """A label often shortens `release/2.x` to `2.x`."""
    if not name or name in branches:
        return name
    longer = [
        branch
        for branch in branches
        if re.search(rf"(?:^v|[/_-]v?){re.escape(name)}(?:\.x)?$|^{re.escape(name)}\.x$", branch)
    ]
    return longer[0] if len(longer) == 1 else name

"""Originals against branches: what was backported where, and what a label still asks for."""

import re
from dataclasses import dataclass, field

from pullbook.analyse.groups import Catalogue, Repo
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import Key, Summary

ANY_BRANCH = ""

_GAP = r"[ :/_-]+"
_ASKING_LABEL = re.compile(
    rf"""
    (?: \w+:[ ]? )?                                                     # ci:backport
    (?: (?:needs?|to[ -]be|pending|status|requires?) {_GAP} )?          # needs backport
    back-?port
    (?: (?<=be[ -]backport) ed )?                                       # to-be-backported, but not backported
    (?: {_GAP} (?:needed|required|requested|candidate|pending) )?       # backport-candidate
    (?: {_GAP} (?:to{_GAP})? (?P<branch>\S+) )?                         # backport 2.x or backport-to/1.4
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What stands where a branch would in a label that asks for nothing, such as backport-done.
_NOT_A_BRANCH = re.compile(r"done|complete|skip|no\b|none|not\b|declined|merged|failed|pr$", re.IGNORECASE)


@dataclass
class Original:
    key: Key
    item: Summary | None
    backports: dict[str, list[Summary]] = field(default_factory=dict)  # by branch
    asked: dict[str, str] = field(default_factory=dict)  # branch -> the label, where none is merged or open

    @property
    def is_outstanding(self) -> bool:
        has_unfinished = any(not pull.is_finished for pulls in self.backports.values() for pull in pulls)
        return bool(self.asked) or has_unfinished

    def has_backport_to(self, branch: str) -> bool:
        """Whether a backport to the branch exists that was not closed without a merge."""
        return any(
            pull.state != "closed"
            for name, pulls in self.backports.items()
            if branch in (name, ANY_BRANCH)
            for pull in pulls
        )


def asked_branch(label: str) -> str | None:
    """The branch that a label asks for a backport to. None if it asks for no backport."""
    found = _ASKING_LABEL.fullmatch(label)
    if not found or _NOT_A_BRANCH.match(found["branch"] or ""):
        return None
    return found["branch"] or ANY_BRANCH


def originals(repo: Repo, catalogue: Catalogue, relations: Relations) -> list[Original]:
    """The items that have a backport or ask for one: those with something outstanding, then the newest."""
    found: dict[Key, Original] = {}
    for pull in repo.pulls:
        for relation in relations.of(pull, "backport_of"):
            key = relation.target
            original = found.setdefault(key, Original(key, catalogue.items.get(key)))
            original.backports.setdefault(pull.base or ANY_BRANCH, []).append(pull)
    branches = sorted({pull.base for pull in repo.pulls if pull.base})
    for label, group in repo.labels.items():
        asked = asked_branch(label)
        if asked is None:
            continue
        branch = _branch_called(asked, branches)
        for item in group.items:
            if _could_be_backported(item, repo, relations):
                original = found.setdefault(item.key, Original(item.key, item))
                if not original.has_backport_to(branch):
                    original.asked[branch] = label
    return sorted(found.values(), key=_outstanding_then_newest)


def _could_be_backported(item: Summary, repo: Repo, relations: Relations) -> bool:
    if item.type != "pull" or item.state == "closed":
        return False
    # Projects also put an asking label on the backport itself.
    is_on_other_branch = item.base and not repo.is_default_branch(item.base)
    return not is_on_other_branch and not relations.of(item, "backport_of")


def _outstanding_then_newest(original: Original) -> tuple[bool, int, str]:
    repo, number = original.key
    return not original.is_outstanding, -number, repo


def _branch_called(name: str, branches: list[str]) -> str:
    """The full name of a branch that a label shortens, if only one fits."""
    if name == ANY_BRANCH or name in branches:
        return name
    after_prefix = rf"(?:^v|[/_-]v?){re.escape(name)}(?:\.x)?$"  # 2.1 for v2.1 or release/2.1.x
    before_x = rf"^{re.escape(name)}\.x$"  # 2.1 for 2.1.x
    fitting = [branch for branch in branches if re.search(f"{after_prefix}|{before_x}", branch)]
    return fitting[0] if len(fitting) == 1 else name

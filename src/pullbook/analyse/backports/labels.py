"""Reads labels that ask for a backport, such as `backport 2.x`, or say that it was made.

Given a label and the known branches, it gives the branch that is meant. Projects spell these labels in many
ways, and often shorten the branch's name.
"""

import re
from collections.abc import Collection

ANY_BRANCH = ""

_GAP = r"[ :/_-]+"
_TOWARDS = rf"(?: {_GAP} (?:(?:to|for){_GAP})? [(\[]? (?P<branch>[^\s()\[\]]+) [)\]]? )?"
_ASKING_LABEL = re.compile(
    rf"""
    \W* (?: (?!no\b|skip\b) \w+[:/][ ]? )?                              # ci:backport
    (?: (?:needs?|to[ -]be|pending|status|requires?|auto) {_GAP} )?     # needs backport
    (?: back-?port | cherry-?pick )
    (?: (?<=be[ -]backport) ed )?                                       # to-be-backported, but not backported
    (?: {_GAP} (?:needed|required|requested|candidate|pending|approved|accepted) )?  # backport-candidate
    {_TOWARDS}                                                          # backport 2.x or backport-to/1.4
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DONE_LABEL = re.compile(
    rf"\W* (?:\w+[:/][ ]?)? back-?port (?: ed | {_GAP} (?:done|completed?|merged) ) {_TOWARDS}",
    re.IGNORECASE | re.VERBOSE,
)
# A label may name a branch that no dump shows: 2.x or release-1.4, but not failed-2.x.
_READS_AS_A_BRANCH = re.compile(
    r"(?:(?:releases?|rel|stable|branch|maint\w*|support)[-_/]?)?v?[0-9][0-9._x-]*"
)


def asked_branch(label: str, branches: Collection[str] = ()) -> str | None:
    """The branch that a label asks for a backport to. None if it asks for no backport."""
    return _branch_in(_ASKING_LABEL.fullmatch(label), branches)


def served_branch(label: str, branches: Collection[str] = ()) -> str | None:
    """The branch that a label such as `backported-to-2.x` says has the backport."""
    return _branch_in(_DONE_LABEL.fullmatch(label), branches)


def _branch_in(label: re.Match[str] | None, branches: Collection[str]) -> str | None:
    if not label:
        return None
    name = label["branch"]
    if not name or name in branches:
        return name or ANY_BRANCH
    # 2.1, v2.1 and 2.1.x each fit v2.1, 2.1.x, release/2.1.x and v2.1-staging.
    core = re.escape(re.sub(r"^v(?=[0-9])|\.x$", "", name))
    shortened = re.compile(rf"(?:^|(?<![0-9])[/_-])v?{core}(?:\.x)?(?:-[a-z]+)?")
    fitting = [
        branch
        for branch in branches
        if any(found.end() == len(branch) for found in shortened.finditer(branch))
    ]
    if len(fitting) == 1:
        return fitting[0]
    return name if _READS_AS_A_BRANCH.fullmatch(name) else None

"""What the settings leave out."""

import re

from pullbook.model.record import Record

_COMMENT_ANCHOR = re.compile(
    r"""
    (?: ^ | \# )                                                    # alone, or at the end of a URL
    (?P<prefix> (?:issuecomment|pullrequestreview|commitcomment)-   # issuecomment-12
              | (?:discussion_)?r )                                 # discussion_r12, or r12 in a diff
    (?P<id>[0-9]+) $
    """,
    re.VERBOSE,
)


class Exclusions(Record):
    """What to leave out, in lower case. A renamed repository is listed under each of its names."""

    repositories: list[str] = []
    items: list[str] = []  # owner/repo#12
    comments: list[str] = []  # anchors
    users: list[str] = []

    def covers(self, repo: str, number: int | None = None) -> bool:
        return repo.lower() in self.repositories or f"{repo.lower()}#{number}" in self.items


def comment_anchor(text: str) -> str | None:
    """The anchor that a comment's URL, or the anchor itself, names."""
    found = _COMMENT_ANCHOR.search(text)
    if not found:
        return None
    prefix = "discussion_r" if found["prefix"] == "r" else found["prefix"]
    return prefix + found["id"]

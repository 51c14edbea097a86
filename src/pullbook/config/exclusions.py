"""What the settings leave out."""

import re

from pullbook.model.record import Record


class Exclusions(Record):
    """All in lower case, and under every name that a repository has had."""

    repositories: list[str] = []
    items: list[str] = []  # owner/repo#12
    comments: list[str] = []  # anchors
    users: list[str] = []

    def covers(self, repo: str, number: int | None = None) -> bool:
        return repo.lower() in self.repositories or f"{repo.lower()}#{number}" in self.items


def comment_anchor(text: str) -> str | None:
    """The anchor that a comment's URL, or the anchor itself, names."""
    found = re.search(
        r"(?:^|#)((?:issuecomment|pullrequestreview|commitcomment)-|(?:discussion_)?r)([0-9]+)$", text
    )
    return found and ("discussion_r" if found[1] == "r" else found[1]) + found[2]

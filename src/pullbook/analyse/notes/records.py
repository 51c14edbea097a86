"""The shape of finished release notes: sections of lines, thanks, and what may be missing.

The pages and `pullbook notes` are both written from these records, so they say the same.
"""

from typing import Literal

import msgspec

from pullbook.model import addresses
from pullbook.model.commit_authors import Credit
from pullbook.model.record import Record

# Whether a change concerns users: "stated" by a label, a prefix or a closed issue, or only "presumed".
Concern = Literal["none", "presumed", "stated"]


class NoteLink(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A pull request, or else a commit that belongs to none."""

    number: int | None = None
    sha: str | None = None

    @property
    def name(self) -> str:
        return f"#{self.number}" if self.number else (self.sha or "")[:7]

    @property
    def number_or_sha(self) -> int | str:
        """How the history names a change."""
        return self.number or self.sha or ""

    def url(self, host: str, repo: str) -> str:
        if self.number:
            return addresses.item_url(host, repo, "pull", self.number)
        return addresses.commit_url(host, repo, self.sha or "")


class NoteLine(Record, array_like=True):
    title: str
    sources: list[NoteLink]
    authors: list[Credit]
    originals: list[str] = []  # of a backport: "#12" or "owner/repo#12"
    backporter: str | None = None
    reverted_by: list[NoteLink] = []
    shipped_in: str | None = None  # the patch release that already had it
    earlier_commits: int = 0  # more of the same, which are not linked
    issues: list[int] = []  # those that it closed
    concern: Concern = "none"
    has_tests: bool = False
    edits_changelog: bool = False


class NoteSection(Record):
    """The lines under one heading."""

    title: str
    lines: list[NoteLine]
    is_folded: bool = False  # of no concern to the project's users. Such sections come last


class Shortfall(Record):
    """Why the notes may lack some of what shipped."""

    text: str
    command: str  # the one that gives the whole


class Notes(Record):
    title: str
    host: str
    repo: str
    sections: list[NoteSection]
    thanks: list[Credit]
    new_contributors: list[str]  # logins
    excluded: int  # by the project's release.yml, or by a `release-note` block
    shortfalls: list[Shortfall] = []

    @property
    def size(self) -> int:
        return sum(len(section.lines) for section in self.sections)

    @property
    def folded_size(self) -> int:
        return sum(len(section.lines) for section in self.sections if section.is_folded)

"""How a clone is named, on the command line and in the settings."""

from typing import NamedTuple

from pullbook.model import addresses


class CloneSetting(NamedTuple):
    repo: str | None
    path: str

    @classmethod
    def parse(cls, text: str) -> "CloneSetting":
        """From CLONE or OWNER/REPO=CLONE."""
        repo, mark, path = text.partition("=")
        return cls(repo, path) if mark and addresses.is_repo_name(repo) else cls(None, text)

    def __str__(self) -> str:
        return f"{self.repo}={self.path}" if self.repo else self.path

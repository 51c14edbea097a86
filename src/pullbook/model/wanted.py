"""What reading some dumps tells `fetch`: the items to ask GitHub for."""

from typing import NamedTuple


class ItemName(NamedTuple):
    repo: str
    number: int
    host: str | None = None  # None: whichever GitHub is fetched from

    @property
    def key(self) -> tuple[str, int]:
        return self.repo.lower(), self.number


class Survey(NamedTuple):
    held: list[ItemName]
    partial: list[ItemName]  # those of `held` that a fetch can add to
    linked: list[ItemName]  # referred to, and not held

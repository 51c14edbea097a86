"""The folder of one repository's dumps. docs/fetch.md describes these files, which users keep for years."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pullbook.errors import PullbookError
from pullbook.fetch.client import Json
from pullbook.model import addresses
from pullbook.read.fetched import FORMAT, VERSION

REPOSITORY_FILE = "repository.json"
_LASTING_ERRORS = ("FORBIDDEN", "NOT_FOUND")  # asking again with the same token changes nothing
# Tools skip names that start with a dot, and Windows refuses the others.
_AWKWARD = re.compile(r"\.|(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)")


class Saved(NamedTuple):
    """What a sync needs to know of a stored item."""

    id: str
    updated_at: str
    captured_at: str
    gone: bool
    incomplete: bool


class Store:
    def __init__(self, output: Path, about: Json) -> None:
        """Opens the folder of the repository that GitHub describes as `about`, following a rename."""
        self.folder = output.joinpath(*map(_folder_name, about["nameWithOwner"].split("/")))
        self.state = self._find(output, about) or {}
        self.saved: dict[str, dict[int, Saved]] = {"pulls": {}, "issues": {}}
        for leftover in self.folder.glob("**/.*.tmp"):
            leftover.unlink(missing_ok=True)
        for kind, envelope in self.envelopes():
            self._note(kind, envelope)

    def envelopes(self) -> Iterator[tuple[str, Json]]:
        for kind in self.saved:
            for path in sorted(self.folder.glob(f"{kind}/*.json")):
                envelope = _load(path)
                if envelope and path.stem == str(envelope["data"].get("number")):
                    yield kind, envelope

    def alive(self, kind: str) -> dict[str, int]:
        """The numbers of the items not known to be gone, by id."""
        return {saved.id: number for number, saved in self.saved[kind].items() if not saved.gone}

    def save_state(self) -> None:
        _save(self.folder / REPOSITORY_FILE, _envelope("repository") | self.state)

    def save_item(self, kind: str, node: Json, errors: list[Json], now: str) -> bool:
        """Whether anything changed. An unchanged file keeps its bytes, capture time and all."""
        path = self.folder / kind / f"{int(node['number'])}.json"
        content = {"gone": None, "errors": errors, "data": node}
        old = _load(path)
        if old and all(old.get(key) == value for key, value in content.items()):
            return False
        envelope = _envelope("item") | {"captured_at": now} | content
        _save(path, envelope)
        self._note(kind, envelope)
        return True

    def mark_gone(self, kind: str, number: int, how: str, now: str) -> None:
        path = self.folder / kind / f"{number}.json"
        if envelope := _load(path):
            envelope["gone"] = {"how": how, "noticed_at": now}
            _save(path, envelope)
            self._note(kind, envelope)

    def _note(self, kind: str, envelope: Json) -> None:
        node = envelope["data"]
        self.saved[kind][node["number"]] = Saved(
            node.get("id", ""),
            node.get("updatedAt", ""),
            envelope.get("captured_at", ""),
            bool(envelope.get("gone")),
            any(error["type"] not in _LASTING_ERRORS for error in envelope.get("errors", [])),
        )

    def _find(self, output: Path, about: Json) -> Json | None:
        if state := _load(self.folder / REPOSITORY_FILE):
            if _identity(state["data"]) != _identity(about):
                raise PullbookError(
                    f"{self.folder} holds another repository that had this name. "
                    "Move that folder away, or choose another with -o."
                )
            return state
        for path in sorted(output.glob(f"*/*/{REPOSITORY_FILE}")):
            try:
                state = _load(path)
            except PullbookError:
                continue  # it is in no folder that this run writes to
            if state and _identity(state["data"]) == _identity(about) and not self.folder.exists():
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                path.parent.rename(self.folder)
                return state
        return None


def write_whole(path: Path, content: bytes) -> None:
    """The file is either as it was or complete, whenever the process or the machine stops."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _folder_name(name: str) -> str:
    name = name.lower()  # GitHub ignores case, and so do some file systems
    return ("~" if _AWKWARD.match(name) else "") + name + ("~" if name.endswith(".") else "")


def _identity(about: Json) -> tuple[str | None, Any]:
    address = addresses.parse(about.get("url"))
    return address.host if address else None, about.get("databaseId")


def _envelope(kind: str) -> Json:
    return {"format": FORMAT, "version": VERSION, "kind": kind}


def _save(path: Path, envelope: Json) -> None:
    text = json.dumps(envelope, indent=1, ensure_ascii=False) + "\n"
    write_whole(path, text.encode("utf-8", "replace"))


def _load(path: Path) -> Json | None:
    """None for a missing or damaged file, which is then fetched again."""
    try:
        envelope = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if not isinstance(envelope, dict) or envelope.get("format") != FORMAT:
        # Backup tools use these same names.
        raise PullbookError(f"{path} is another tool's file. Choose another folder with -o.")
    if envelope.get("version") != VERSION:
        raise PullbookError(f"{path} was written by a newer pullbook. Upgrade, or choose another folder.")
    return envelope if isinstance(envelope.get("data"), dict) else None

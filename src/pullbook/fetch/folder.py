"""Reads and writes the folder of one repository's dumps, and the state that lets a fetch resume.

Users keep these files for years, so their format is a promise. Someone may have edited them, so what a
fetch relies on is checked first.
"""

import json
import os
import re
from collections.abc import Iterator, Set
from pathlib import Path
from typing import Annotated, NamedTuple, TypedDict

import msgspec

from pullbook.errors import PullbookError
from pullbook.fetch.client import with_kind_only
from pullbook.fetch.queries import ASSOCIATION
from pullbook.fetch.readiness import with_readiness
from pullbook.model import addresses
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.fetched import FORMAT, LASTING_ERRORS, VERSION

_Time = Annotated[str, msgspec.Meta(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$")]
_Number = Annotated[str, msgspec.Meta(pattern="^[0-9]{1,9}$")]


REPOSITORY_FILE = "repository.json"
# Tools skip names that start with a dot, and Windows refuses the others.
_AWKWARD = re.compile(r"\.|(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)")


class SyncPass(TypedDict):
    """What a pass is to fetch, and how far it has come. It is saved as `unfinished`."""

    started_at: _Time
    since: str  # as the user asked; empty for the beginning
    changed_after: str  # older changes are saved already; empty to list everything
    full: bool
    done: list[str]  # subfolders
    cursor: str | None  # in the list of the first kind that is not done


class _Failure(msgspec.Struct):
    id: str
    folder: str


class _About(msgspec.Struct, rename="camel"):
    name_with_owner: str


class RepositoryFile(msgspec.Struct):
    data: _About
    synced_at: _Time | None = None
    since: str | None = None
    unfinished: SyncPass | None = None
    failed: dict[_Number, _Failure] = {}
    not_saved: dict[str, int] = {}
    earlier_names: list[str] = []


class _Error(msgspec.Struct):
    type: str | None


class _Node(msgspec.Struct, rename="camel"):
    id: str
    number: int
    updated_at: str = ""


class ItemFile(msgspec.Struct):
    data: _Node
    captured_at: str = ""
    errors: list[_Error] = []


def has_shape(envelope: Json, shape: type[RepositoryFile | ItemFile]) -> bool:
    try:
        msgspec.convert(envelope, shape)
    except msgspec.ValidationError:
        return False
    return True


class SavedItem(NamedTuple):
    """What a sync needs to know of a stored item."""

    id: str
    updated_at: str
    captured_at: str
    gone: bool
    incomplete: bool  # it has errors that another try may mend
    is_open: bool
    head: str
    lacks_newer_fields: bool  # an earlier pullbook saved it


class _Identity(NamedTuple):
    """What stays the same when a repository is renamed."""

    host: str | None
    database_id: int | None


class DumpFolder:
    def __init__(self, output: Path, about: Json) -> None:
        """Opens the folder of the repository that GitHub describes as `about`, following a rename."""
        owner, name = about["nameWithOwner"].split("/")
        self.path = output / _folder_name(owner) / _folder_name(name)
        self.state = self._own_state(about) or self._take_over_renamed(output, about) or {}
        self.saved: dict[str, dict[int, SavedItem]] = {"pulls": {}, "issues": {}}  # by subfolder and number
        for leftover in self.path.glob("**/.*.tmp"):
            leftover.unlink(missing_ok=True)
        for subfolder, envelope in self.envelopes():
            self._remember(subfolder, envelope)
            self._drop_githubs_messages(subfolder, envelope)

    def envelopes(self) -> Iterator[tuple[str, Json]]:
        """The subfolder and the content of each item's file."""
        for subfolder in self.saved:
            for path in sorted(self.path.glob(f"{subfolder}/*.json")):
                envelope = _load(path)
                if envelope and path.stem == str(envelope["data"]["number"]):
                    yield subfolder, envelope

    def alive(self, subfolder: str) -> dict[str, int]:
        """The numbers of the items not known to be gone, by id."""
        return {saved.id: number for number, saved in self.saved[subfolder].items() if not saved.gone}

    def files_of(self, numbers: Set[int]) -> list[Path]:
        return [
            self.path / subfolder / f"{number}.json"
            for subfolder, saved in self.saved.items()
            for number in sorted(numbers & saved.keys())
        ]

    def saved_node(self, subfolder: str, number: int) -> Json:
        """The stored data of an item; empty if there is none."""
        envelope = _load(self.path / subfolder / f"{number}.json")
        return envelope["data"] if envelope else {}

    def save_state(self) -> None:
        item_count = sum(map(len, self.saved.values()))
        _save(self.path / REPOSITORY_FILE, _envelope("repository") | self.state | {"item_count": item_count})

    def save_item(self, subfolder: str, node: Json, errors: list[Json], now: str) -> bool:
        """Saves an item and tells whether it changed. An unchanged file keeps even its capture time."""
        path = self.path / subfolder / f"{int(node['number'])}.json"
        content = {"gone": None, "errors": errors, "data": node}
        old = _load(path)
        if old and all(old.get(key) == value for key, value in content.items()):
            return False
        envelope = _envelope("item") | {"captured_at": now} | content
        _save(path, envelope)
        self._remember(subfolder, envelope)
        return True

    def save_readiness(self, number: int, readiness: Json) -> bool:
        """Tells whether the pull request changed. Its capture time stays, as the rest of it is no newer."""
        path = self.path / "pulls" / f"{number}.json"
        envelope = _load(path)
        if not envelope or (node := with_readiness(envelope["data"], readiness)) == envelope["data"]:
            return False
        _save(path, envelope | {"data": node})
        return True

    def mark_gone(self, subfolder: str, number: int, how: str, now: str) -> None:
        path = self.path / subfolder / f"{number}.json"
        if envelope := _load(path):
            envelope["gone"] = {"how": how, "noticed_at": now}
            _save(path, envelope)
            self._remember(subfolder, envelope)

    def _drop_githubs_messages(self, subfolder: str, envelope: Json) -> None:
        """Files of an earlier pullbook quote GitHub's errors, and dumps get committed."""
        saved = envelope.get("errors", [])
        if (errors := list(map(with_kind_only, saved))) != saved:
            _save(self.path / subfolder / f"{envelope['data']['number']}.json", envelope | {"errors": errors})

    def _remember(self, subfolder: str, envelope: Json) -> None:
        node = envelope["data"]
        self.saved[subfolder][node["number"]] = SavedItem(
            id=node["id"],
            updated_at=node.get("updatedAt", ""),
            captured_at=envelope.get("captured_at", ""),
            gone=bool(envelope.get("gone")),
            incomplete=any(error["type"] not in LASTING_ERRORS for error in envelope.get("errors", [])),
            is_open=node.get("state") == "OPEN",
            head=node.get("headRefOid", ""),
            lacks_newer_fields=ASSOCIATION not in node,
        )

    def _own_state(self, about: Json) -> Json | None:
        state = _load(self.path / REPOSITORY_FILE)
        if state and _identity(state["data"]) != _identity(about):
            raise PullbookError(
                f"{self.path} holds another repository that had this name. "
                "Move that folder away, or choose another with -o."
            )
        return state

    def _take_over_renamed(self, output: Path, about: Json) -> Json | None:
        """Moves here the folder that the repository had under an earlier name, and gives its state."""
        for path in sorted(output.glob(f"*/*/{REPOSITORY_FILE}")):
            try:
                state = _load(path)
            except PullbookError:
                continue  # it is in no folder that this run writes to
            if state and _identity(state["data"]) == _identity(about) and not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                path.parent.rename(self.path)
                return state
        return None


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file so that it is either as it was or complete, even if the machine stops."""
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
    if _AWKWARD.match(name):
        name = f"~{name}"
    if name.endswith("."):
        name = f"{name}~"
    return name


def _identity(about: Json) -> _Identity:
    address = addresses.parse(about.get("url"))
    return _Identity(address.host if address else None, about.get("databaseId"))


def _envelope(kind: str) -> Json:
    return {"format": FORMAT, "version": VERSION, "kind": kind}


def _save(path: Path, envelope: Json) -> None:
    text = json.dumps(envelope, indent=1, ensure_ascii=False) + "\n"
    write_whole(path, text.encode("utf-8", "replace"))


def _load(path: Path) -> Json | None:
    """None for a missing or damaged file, which is then fetched again."""
    try:
        envelope = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return None
    if not isinstance(envelope, dict) or envelope.get("format") != FORMAT:
        # Backup tools use these same names.
        raise PullbookError(f"{path} is another tool's file. Choose another folder with -o.")
    version = envelope.get("version")
    if isinstance(version, int) and version > VERSION:
        raise PullbookError(f"{path} was written by a newer pullbook. Upgrade, or choose another folder.")
    if version != VERSION:
        raise PullbookError(
            f'{path} was changed: its "version" is not the number {VERSION}. Correct or delete it.'
        )
    shape = RepositoryFile if path.name == REPOSITORY_FILE else ItemFile
    return envelope if has_shape(envelope, shape) else None

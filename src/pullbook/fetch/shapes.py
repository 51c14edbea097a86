"""What a fetch relies on in the files that an earlier one saved. Someone may have edited them since."""

from typing import Annotated, TypedDict

import msgspec

from pullbook.read.vocabulary import Json

_Time = Annotated[str, msgspec.Meta(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z$")]
_Number = Annotated[str, msgspec.Meta(pattern="^[0-9]{1,9}$")]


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

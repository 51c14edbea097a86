"""Node ids hide the database ids that GitHub's anchors are made of. Many queries ask for nothing else."""

import base64
import re

import msgspec

from pullbook.read.vocabulary import Json

_LEGACY = re.compile(rb"\d+:[A-Za-z]+(\d+)")


def _numbers(node_id: object) -> list[int]:
    """`PR_kwDO...` is MessagePack for [0, repository, ..., own id]; older ids are `05:Issue123`."""
    if not isinstance(node_id, str):
        return []
    prefix, _, packed = node_id.partition("_")
    try:
        if not (packed and prefix.isupper()):
            legacy = _LEGACY.fullmatch(base64.b64decode(node_id))
            return [int(legacy[1])] if legacy else []
        return msgspec.msgpack.decode(base64.urlsafe_b64decode(packed + "=="), type=list[int])[1:]
    except (ValueError, msgspec.MsgspecError):
        return []


def database_id(node: Json) -> int | None:
    stated = str(node.get("fullDatabaseId") or node.get("databaseId"))
    if stated.isdecimal():
        return int(stated)
    numbers = _numbers(node.get("id"))
    return numbers[-1] if numbers else None


def repository_id(node: Json) -> int | None:
    numbers = _numbers(node.get("id"))
    return numbers[0] if len(numbers) == 2 else None


def anchor(prefix: str, node: Json | None) -> str | None:
    if not node:
        return None
    stated = str(node.get("url") or "").partition("#")[2]
    if stated.startswith(prefix):
        return stated
    number = database_id(node)
    return f"{prefix}{number}" if number else None

"""Database ids, which GitHub's anchors are made of. Where a query lacks them, its node ids contain them."""

import base64
import re

import msgspec

from pullbook.read.vocabulary import Json

_LEGACY = re.compile(rb"\d+:[A-Za-z]+(\d+)")


def _numbers(node_id: object) -> list[int]:
    """The database ids inside a node id, the node's own last.

    `PR_kwDO...` is base64 of MessagePack for [0, repository, ..., own].
    An older id is base64 of `05:Issue123`.
    """
    if not isinstance(node_id, str):
        return []
    prefix, _, packed = node_id.partition("_")
    try:
        if packed and prefix.isupper():
            message = base64.urlsafe_b64decode(packed + "==")
            return msgspec.msgpack.decode(message, type=list[int])[1:]
        legacy = _LEGACY.fullmatch(base64.b64decode(node_id))
    except (ValueError, msgspec.MsgspecError):
        return []
    return [int(legacy[1])] if legacy else []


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

"""Reads commits and tags by their hashes."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pullbook.read.git.clone import Clone

_WHOLE_HASH = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_SIGNATURE = re.compile(
    rb"^(?:committer|tagger) .*?<(?P<address>[^<>]*)> (?P<time>[0-9]{1,12}) [+-][0-9]+$", re.MULTILINE
)
_ENCODING = re.compile(rb"^encoding ([\w-]+)$", re.MULTILINE)


class Written(NamedTuple):
    """A commit or an annotated tag."""

    message: str  # with its e-mail addresses
    made: int | None  # Unix time, by its committer or tagger
    is_by_github: bool


def read_objects(clone: Clone, hashes: Collection[str]) -> dict[str, Written]:
    """Those that the clone has."""
    wanted = list(filter(_WHOLE_HASH.fullmatch, hashes))
    output = clone.read("cat-file", "--batch", lines=wanted) if wanted else b""
    found = {}
    start = 0
    while start < len(output):
        end = output.index(b"\n", start) + 1
        sha, kind, *size = output[start:end].decode().split()
        start = end + int(size[0]) + 1 if size else end
        if kind in ("commit", "tag"):
            found[sha] = _written(output[end : start - 1])
    return found


def _written(content: bytes) -> Written:
    headers, _, message = content.partition(b"\n\n")
    signature = _SIGNATURE.search(headers)
    encoding = _ENCODING.search(headers)
    try:
        text = message.decode(encoding[1].decode() if encoding else "utf-8", "replace")
    except (LookupError, UnicodeError):
        text = message.decode(errors="replace")
    return Written(
        message=text.encode(errors="replace").decode().strip(),  # some codecs give lone surrogates
        made=int(signature["time"]) if signature else None,
        is_by_github=signature is not None and signature["address"] == b"noreply@github.com",
    )

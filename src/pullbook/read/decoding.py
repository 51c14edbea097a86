"""From bytes to text and JSON values, however an editor or shell saved them."""

import codecs
import json
import re
from typing import Any

import msgspec

from pullbook import limits
from pullbook.errors import Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x00\x1a\x1e]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]*m")
TOO_DEEP = f"its JSON is nested over {limits.JSON_DEPTH} levels deep, as no dump is. Remove the file"


def decode(data: bytes) -> str | None:
    """Text with "\\n" line ends; None for a binary file."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    start = data[:400]
    if not encoding and b"\0" in start:
        even, odd = start[::2].count(0), start[1::2].count(0)
        if min(even, odd) * 10 > max(even, odd) or max(even, odd) * 3 < len(start):
            return None
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = data.decode(encoding, "replace") if encoding else _decode_narrow(data)
    return text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        # A few bad bytes among good multi-byte characters are damage, not another encoding.
        text = data.decode(errors="replace")
        bad = text.count("\ufffd")
        good = len(text) - len(text.encode("ascii", "ignore")) - bad
        return text if good >= bad else data.decode("cp1252", "replace")


def plain_json(data: bytes) -> list[Any] | None:
    """The common case, without a detour through text: one well-formed UTF-8 value."""
    if len(data) > limits.JSON_VALUES and sum(map(data.count, (b",", b"[", b"{"))) > limits.JSON_VALUES:
        raise Unreadable(f"it holds over {limits.JSON_VALUES:,} JSON values. Split it into smaller files")
    try:
        return [msgspec.json.decode(data)]
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except ValueError:
        return None


def json_values(text: str) -> tuple[list[Any], str | None]:
    """Values back to back, and what was wrong after the last good one."""
    text = _TERMINAL_COLOUR.sub("", text)
    decoder = json.JSONDecoder(strict=False)
    values: list[Any] = []
    position = _skip(text, 0)
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except RecursionError:
            raise Unreadable(TOO_DEEP) from None
        except ValueError as error:
            values += _whole_entries(decoder, text, position)
            return _without_surrogates(values, text), _describe(error, text)
        values.append(value)
        position = _skip(text, end)
    return _without_surrogates(values, text), None


def _skip(text: str, position: int) -> int:
    found = _BETWEEN_VALUES.match(text, position)
    return found.end() if found else position


def _whole_entries(decoder: json.JSONDecoder, text: str, position: int) -> list[Any]:
    """The entries of a broken array that come before the break."""
    entries: list[Any] = []
    if text[position] == "[":
        position += 1
        try:
            while True:
                entry, position = decoder.raw_decode(text, _skip(text, position))
                entries.append(entry)
        except ValueError:
            pass
    return entries


def _describe(error: ValueError, text: str) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "its JSON holds a number that is too long"
    if error.msg.startswith("Unterminated") or len(text[error.pos :].strip()) < 6:
        return f"its JSON is cut off at line {error.lineno}"
    return f"its JSON is broken at line {error.lineno}, column {error.colno} ({error.msg.lower()})"


def _without_surrogates(values: list[Any], text: str) -> list[Any]:
    """Half an emoji is valid in JSON, but cannot be written as UTF-8."""
    if not re.search(r"\\u[dD][89a-fA-F]", text):
        return values
    cleaned: list[Any] = json.loads(_SURROGATE.sub("\ufffd", json.dumps(values, ensure_ascii=False)))
    return cleaned

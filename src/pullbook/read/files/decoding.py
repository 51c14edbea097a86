"""Turns bytes into text, and text into JSON values, however an editor or a shell saved them.

Dumps get pasted together, coloured by terminals and cut short. What comes before any damage is still given,
with the cause and a remedy.
"""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from pullbook import limits
from pullbook.errors import PullbookError, Unreadable

_NARROW_ENCODINGS = ["utf_8", "cp1252"]
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x00\x1a\x1e]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TERMINAL_COLOUR = re.compile("\x1b\\[[0-9;]*m")
# What is left of a value that the end of the file cuts: a part of a word, a number or an escape.
_UNFINISHED_VALUE = re.compile(r"(?:t|tr|tru|f|fa|fal|fals|n|nu|nul|[-+.eE]*|\\?u[0-9a-fA-F]{0,4})\s*")
_CLOSING_BRACKET = re.compile(r"\s*[]}]")
TOO_DEEP = f"its JSON is nested over {limits.JSON_DEPTH} levels deep, as no dump is. Remove the file"


class Damage(NamedTuple):
    cause: str
    remedy: str = "Make the dump again"


class DecodedJson(NamedTuple):
    values: list[Any]
    damage: Damage | None = None  # what was wrong after the last good value


def decode(data: bytes, only_unicode: bool = False) -> str | None:
    """Text with "\\n" line ends; None for a binary file, or one in another encoding."""
    from charset_normalizer import from_bytes  # slow to import, and plain JSON does without it

    # Only the validity of the bytes counts. By its looks, or by what a page declares, unusual UTF-8 would be
    # taken for something else. Almost any bytes are valid UTF-16, but real text in it has nulls.
    narrow = ["utf_8"] if only_unicode else _NARROW_ENCODINGS
    encodings = _WIDE_ENCODINGS if b"\0" in data[:400] else narrow
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match)[:400]:
        return None
    return str(match).replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(file: Path, only_unicode: bool = True) -> str:
    """Most bytes are valid Windows-1252, so allowing that misreads other code pages without a sign."""
    try:
        text = decode(file.read_bytes(), only_unicode)
    except OSError as error:
        raise PullbookError(f"{file}: {error.strerror}. Check the path") from None
    if text is None:
        raise PullbookError(f"{file}: this is not text in UTF-8. Check the path, or save it as UTF-8")
    return text


def legible(data: bytes) -> str:
    """For input that is of use even if some of its characters are lost."""
    return decode(data) or data.decode("utf-8-sig", errors="replace")


def plain_json(data: bytes) -> DecodedJson | None:
    """Decodes the common case quickly: one well-formed value in UTF-8. None for anything else."""
    if _has_too_many_values(data):
        raise Unreadable(f"it holds over {limits.JSON_VALUES:,} JSON values. Split it into smaller files")
    try:
        return DecodedJson([msgspec.json.decode(data)])
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None
    except ValueError:
        return None


def _has_too_many_values(data: bytes) -> bool:
    if len(data) <= limits.JSON_VALUES:
        return False
    return data.count(b",") + data.count(b"[") + data.count(b"{") > limits.JSON_VALUES


def lenient_json(text: str) -> DecodedJson:
    """Decodes any number of values that follow one another, up to the first damage."""
    text = _TERMINAL_COLOUR.sub("", text)
    decoder = json.JSONDecoder(strict=False)
    values: list[Any] = []
    position = _next_value(text, 0)
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except RecursionError:
            raise Unreadable(TOO_DEEP) from None
        except ValueError as error:
            values += _whole_entries(decoder, text, position)
            return DecodedJson(_without_surrogates(values, text), _describe(error, text))
        values.append(value)
        position = _next_value(text, end)
    return DecodedJson(_without_surrogates(values, text))


def _next_value(text: str, position: int) -> int:
    found = _BETWEEN_VALUES.match(text, position)
    return found.end() if found else position


def _whole_entries(decoder: json.JSONDecoder, text: str, position: int) -> list[Any]:
    """The entries of a broken array that come before the break."""
    entries: list[Any] = []
    if text[position] == "[":
        position += 1
        try:
            while True:
                entry, position = decoder.raw_decode(text, _next_value(text, position))
                entries.append(entry)
        except ValueError:
            pass
    return entries


def _describe(error: ValueError, text: str) -> Damage:
    if not isinstance(error, json.JSONDecodeError):
        return Damage("its JSON holds a number that is too long")
    if error.msg.startswith("Unterminated") or _UNFINISHED_VALUE.fullmatch(text, error.pos):
        return Damage(f"its JSON is cut off at line {error.lineno}")
    # Python points at the comma from 3.13 on, and before that at the bracket.
    before = text[: error.pos + text.startswith(",", error.pos)].rstrip()
    if before.endswith(",") and _CLOSING_BRACKET.match(text, len(before)):
        line = before.count("\n") + 1
        return Damage(f"its JSON has a trailing comma at line {line}", "Remove the comma")
    return Damage(f"its JSON is broken at line {error.lineno}, column {error.colno} ({error.msg.lower()})")


def _without_surrogates(values: list[Any], text: str) -> list[Any]:
    """Half an emoji is valid in JSON, but cannot be written as UTF-8."""
    if not re.search(r"\\u[dD][89a-fA-F]", text):
        return values
    cleaned: list[Any] = json.loads(_SURROGATE.sub("\ufffd", json.dumps(values, ensure_ascii=False)))
    return cleaned

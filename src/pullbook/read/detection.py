"""Takes the bytes of one file, and gives all the items and repositories that it holds.

A file's name proves nothing, so its content is tried against the tables in `formats/registry.py`. A
misshapen record costs only itself, and whatever is skipped gets a warning with a remedy.
"""

import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, NamedTuple

import msgspec

from pullbook import limits
from pullbook.errors import Unreadable
from pullbook.model.items import Reading
from pullbook.read.files import decoding
from pullbook.read.files.not_dumps import HOW_TO_DUMP, is_only_own_export, starts_own_export, why_not_read
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.graphql.replies import kind_of_error
from pullbook.read.formats.private_marks import may_have_marks, private_repositories
from pullbook.read.formats.registry import JSON_SHAPES, TEXT_SHAPES, JsonShape, Reader, joined

# What a field of an unexpected type raises in a reader.
_MISSHAPEN = (AttributeError, KeyError, IndexError, TypeError, ValueError, OverflowError, RecursionError)
_LAST_FIELD = re.compile(r"\.(\w+)[^.]*`$")  # in msgspec's "... - at `$.items[0].title`"
_WRAPPER_DEPTH = 4  # how many unknown objects, one inside another, are searched for records
_NAMES_AN_ITEM = re.compile(r'/(?:pulls?|issues)/[0-9]+"')
_FENCED = re.compile(r"\s*+```\w*\n(.*)\n```\s*", re.DOTALL)
_OWN_PAGE = '<meta name="generator" content="pullbook">'


class NotADump(Unreadable):
    """A file that shows no sign of being meant as a dump."""


class _Recognised(NamedTuple):
    reader: Reader
    record: Json


def read_dump(data: bytes) -> Reading:
    reading = _read_bytes(data)
    # A repository's word on itself is dated, so that a newer dump can say that it has become public.
    stated = {(item.repo or "").lower() for item in reading.items if item.private}
    stated |= {(facts.name or "").lower() for facts in reading.repositories if facts.private}
    reading.private_repos = [repo for repo in reading.private_repos if repo not in stated]
    return reading


def _read_bytes(data: bytes) -> Reading:
    if is_only_own_export(data):
        return Reading()
    if decoded := decoding.plain_json(data):
        return _read_json(decoded, may_have_marks(data))
    text = decoding.decode(data)
    if text is None:
        raise NotADump(
            "this is a binary file, or text in an unknown encoding or wrapped within a character. "
            f"If it is a dump, save the original as UTF-8. {HOW_TO_DUMP}"
        )
    if fenced := _FENCED.fullmatch(text):  # copied from a comment or a chat
        text = fenced[1]
    if not text.strip():
        raise NotADump("the file is empty. Run the command that made it again, or remove it")
    if _start_of(text).startswith("HTTP/"):  # saved with its response headers
        text = text.partition("\n\n")[2]
    return _read_text(text)


def _start_of(text: str) -> str:
    return text[:4000].lstrip()


def _read_text(text: str) -> Reading:
    start = _start_of(text)
    if start.startswith(("{", "[", "\x1b[")):  # the last is JSON in a terminal's colours
        try:
            return _read_json(decoding.lenient_json(text), may_be_marked=True)
        except NotADump as problem:
            if _NAMES_AN_ITEM.search(start):  # so it was meant as a dump, whatever the file is called
                raise Unreadable(*problem.args) from None
            raise
    is_markup = start.startswith("<")
    if not is_markup and (warning := why_not_read(start)):
        raise Unreadable(warning)
    if starts_own_export(start.encode()) or (is_markup and _OWN_PAGE in text[:2000]):
        return Reading()
    for shape in TEXT_SHAPES:
        if shape.is_markup == is_markup and (reading := shape.read(text)):
            return reading
    if is_markup:
        raise NotADump(f"this markup is not a saved web page. {HOW_TO_DUMP}")
    raise NotADump(f"this text is in none of the known formats. {HOW_TO_DUMP}")


def _read_json(decoded: decoding.DecodedJson, may_be_marked: bool) -> Reading:
    by_reader: dict[Reader, list[Json]] = {}
    unknown: list[Any] = []
    for each in _find_records(decoded.values, unknown):
        by_reader.setdefault(each.reader, []).append(each.record)
    reading = joined([_read_records(reader, records) for reader, records in by_reader.items()])
    if may_be_marked:
        reading.private_repos = private_repositories(decoded.values)
    damage = decoded.damage
    github_error = next(filter(None, map(_github_error, decoded.values)), None)
    if damage and not by_reader:
        raise NotADump(f"{damage.cause}. {damage.remedy}")
    if damage:
        reading.warnings.append(f"{damage.cause}; what comes before was read. {damage.remedy}")
    elif github_error:
        reading.warnings.append(f"it holds an error from GitHub ({github_error}). Make the dump again")
    elif unknown and not by_reader:
        raise NotADump(f"this JSON holds no pull request or issue. {HOW_TO_DUMP}")
    elif unknown:
        reading.warnings.append(f"{len(unknown):,} of its entries are in no known shape. {HOW_TO_DUMP}")
    return reading


def _find_records(
    values: list[Any], unknown: list[Any], depth: int = 0, wrappers: int = 0
) -> Iterator[_Recognised]:
    """The records of a known shape, even inside arrays or objects. Values with none join `unknown`."""
    if depth > limits.JSON_DEPTH:
        raise Unreadable(decoding.TOO_DEEP)
    for value in values:
        if isinstance(value, list):
            yield from _find_records(value, unknown, depth + 1, wrappers)
        elif not isinstance(value, dict):
            unknown.append(value)
        elif shape := _shape_of(value):
            for record in shape.split(value) if shape.split else [value]:
                yield _Recognised(shape.read, record)
        elif wrapped := _wrapped_records(value, depth, wrappers):
            yield from wrapped
        else:
            unknown.append(value)


def _wrapped_records(wrapper: Json, depth: int, wrappers: int) -> list[_Recognised]:
    if not wrapper or wrappers >= _WRAPPER_DEPTH:
        return []
    return list(_find_records(list(wrapper.values()), [], depth + 1, wrappers + 1))


def _shape_of(value: Json) -> JsonShape | None:
    for shape in JSON_SHAPES:
        try:
            if shape.matches(value):
                return shape
        except _MISSHAPEN:
            continue
    return None


def _read_records(reader: Reader, records: list[Json]) -> Reading:
    """Reads all but the misshapen records, which it finds by halving the list."""
    try:
        # Readers copy values without looking, so the model's types are checked here, once.
        return msgspec.msgpack.decode(msgspec.msgpack.encode(reader(records)), type=Reading)
    except _MISSHAPEN as error:
        if len(records) == 1:
            return Reading(warnings=[_why_skipped(records[0], error)])
    half = len(records) // 2
    return joined([_read_records(reader, records[:half]), _read_records(reader, records[half:])])


def _why_skipped(record: Json, error: Exception) -> str:
    return f"{_name_of(record)[:120]} {_fault(error)[:200]} and was skipped. Make the dump again"


def _name_of(record: Json) -> str:
    """A tool may keep the item's own record under a key."""
    holders = [record, *(record.get(key) for key in ("pull", "issue", "data"))]
    for holder in holders:
        if isinstance(holder, dict):
            which = holder.get("number") or holder.get("url") or holder.get("id")
            if isinstance(which, int | str):
                return f"its entry {which}"
    return "an entry"


def _fault(error: Exception) -> str:
    """In a user's words: the error's own text is about Python's objects."""
    if isinstance(error, KeyError) and isinstance(error.args[0], str):
        return f'lacks the field "{error.args[0]}"'
    if isinstance(error, msgspec.ValidationError) and (field := _LAST_FIELD.search(str(error))):
        return f'is misshapen (its "{field[1]}" has the wrong kind of value)'
    return "is misshapen (a field has the wrong kind of value)"


def _github_error(value: Any) -> str | None:
    """Only its kind: GitHub's message can name an organisation or an account."""
    if not isinstance(value, dict) or value.get("data"):
        return None
    if "message" in value and "documentation_url" in value:
        stated = (value.get("status"), value["message"])
        statuses = (each for each in HTTPStatus if str(each.value) in stated or each.phrase in stated)
        return next((status.phrase for status in statuses), "see its message in the file")
    errors = value.get("errors")
    if isinstance(errors, list) and errors and isinstance(errors[0], dict):
        return kind_of_error(errors[0])
    return None

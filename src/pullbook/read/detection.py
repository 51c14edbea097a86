"""Tells formats apart by content, and hands a file to its reader."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from pullbook import limits
from pullbook.errors import Unreadable
from pullbook.model.items import Reading
from pullbook.read import backups, decoding, fetched, graphql, migration, rest
from pullbook.read.vocabulary import Json

Reader = Callable[[list[Json]], Reading]


class NotADump(Unreadable):
    """A file that shows no sign of being meant as a dump."""


def _each(read: Callable[[Json], Reading]) -> Reader:
    return lambda records: _joined([read(record) for record in records])


def _is_export(value: Json) -> bool:
    return "schema" in value and "gaps" in value and "timeline" in value


# The first test that a JSON object passes names its reader.
JSON_FORMATS: tuple[tuple[Callable[[Json], bool], Reader], ...] = (
    (fetched.matches, _each(fetched.read)),
    (backups.is_metadata_backup, _each(backups.read_metadata_backup)),
    (backups.is_python_backup, _each(backups.read_python_backup)),
    (backups.is_backup_state, _each(backups.read_backup_state)),
    (_is_export, lambda records: Reading()),
    (migration.is_migration, migration.read),
    (graphql.is_reply, graphql.read_replies),
    (rest.is_rest, rest.read),
    (graphql.is_node, graphql.read_nodes),
)

# What a field of an unexpected type raises in a reader.
_MISSHAPEN = (AttributeError, KeyError, IndexError, TypeError, ValueError, OverflowError, RecursionError)
_WRAPPER_DEPTH = 4
_GH_ERROR = re.compile(
    r"(?:gh ?: |gh\.exe ?: )?(?:Unknown JSON field|GraphQL: |HTTP \d{3}|gh: |To get started with GitHub CLI"
    r"|no pull requests found|could not |error connecting|Specify one or more|unknown (?:flag|command))"
)
_NAMES_AN_ITEM = re.compile(r'/(?:pulls?|issues)/[0-9]+"')
_FENCED = re.compile(r"\s*+```\w*\n(.*)\n```\s*", re.DOTALL)
_FORMATS_PAGE = "See docs/formats.md for the dumps that pullbook reads"


def read_dump(data: bytes) -> Reading:
    if (values := decoding.plain_json(data)) is not None:
        return _read_json(values, None)
    text = decoding.decode(data)
    if text is None:
        raise NotADump(f"this is a binary file, not a dump. {_FORMATS_PAGE}")
    if fenced := _FENCED.fullmatch(text):  # copied from a comment or a chat
        text = fenced[1]
    start = text[:4000].lstrip()
    if not text.strip():
        raise NotADump("the file is empty. Run the command that made it again, or remove it")
    if start.startswith("HTTP/"):  # saved with its response headers
        text = text.partition("\n\n")[2]
        start = text[:4000].lstrip()
    if start.startswith(("{", "[", "\x1b[")):
        try:
            return _read_json(*decoding.json_values(text))
        except NotADump as problem:
            # Whatever the file is called, this much shows that it was meant as a dump.
            raise Unreadable(*problem.args) if _NAMES_AN_ITEM.search(start) else problem from None
    if start.startswith("<"):
        return _read_page(text)
    from pullbook.read import link_dump  # its patterns are slow to compile

    if link_dump.looks_like_dump(text):
        return link_dump.read(text)
    if _GH_ERROR.match(start):
        said = start.partition("\n")[0][:200]
        raise Unreadable(f"this is an error message from gh ({said}). Correct the command and run it again")
    raise NotADump(f"this text is in none of the known formats. {_FORMATS_PAGE}")


def _read_page(text: str) -> Reading:
    if '<meta name="generator" content="pullbook">' in text[:2000]:
        return Reading()
    if not re.search("<(?:!doctype html|html|head|body|div)", text[:20_000], re.IGNORECASE):
        raise NotADump(f"this markup is not a saved web page. {_FORMATS_PAGE}")
    from pullbook.read import saved_page  # selectolax is slow to import

    return saved_page.read(text)


def _read_json(values: list[Any], damage: str | None) -> Reading:
    by_reader: dict[Reader, list[Json]] = {}
    strangers: list[Any] = []
    for reader, record in _records(values, strangers, 0, 0):
        by_reader.setdefault(reader, []).append(record)
    reading = _joined([_read_records(reader, records) for reader, records in by_reader.items()])
    refusal = next(filter(None, map(_refusal, values)), None)
    if damage and not by_reader:
        raise NotADump(f"{damage}. Make the dump again")
    if damage:
        reading.warnings.append(f"{damage}; what comes before was read. Make the dump again for the rest")
    elif refusal:
        reading.warnings.append(f"it holds an error from GitHub ({refusal[:200]}). Make the dump again")
    elif strangers and not by_reader:
        raise NotADump(f"this JSON holds no pull request or issue. {_FORMATS_PAGE}")
    elif strangers:
        reading.warnings.append(f"{len(strangers):,} of its entries are in no known shape. {_FORMATS_PAGE}")
    return reading


def _records(
    values: list[Any], strangers: list[Any], depth: int, wrappers: int
) -> Iterator[tuple[Reader, Json]]:
    """Known records, inside any arrays and a few objects of people's own making."""
    if depth > limits.JSON_DEPTH:
        raise Unreadable(decoding.TOO_DEEP)
    for value in values:
        if isinstance(value, list):
            yield from _records(value, strangers, depth + 1, wrappers)
        elif isinstance(value, dict) and (reader := _reader_for(value)):
            yield reader, value
        else:
            inner = list(value.values()) if isinstance(value, dict) and wrappers < _WRAPPER_DEPTH else []
            found = list(_records(inner, [], depth + 1, wrappers + 1)) if inner else []
            if not found:
                strangers.append(value)
            yield from found


def _reader_for(value: Json) -> Reader | None:
    for matches, reader in JSON_FORMATS:
        try:
            if matches(value):
                return reader
        except _MISSHAPEN:
            continue
    return None


def _read_records(reader: Reader, records: list[Json]) -> Reading:
    """A misshapen record costs only itself: halve the list until it stands alone."""
    try:
        # Readers copy values without looking, so the model's types are checked here, once.
        return msgspec.msgpack.decode(msgspec.msgpack.encode(reader(records)), type=Reading)
    except _MISSHAPEN as error:
        if len(records) == 1:
            which = records[0].get("number") or records[0].get("url") or records[0].get("id")
            entry = f"its entry {which}" if isinstance(which, int | str) else "an entry"
            cause = f"lacks the field {error}" if isinstance(error, KeyError) else f"is misshapen ({error})"
            return Reading(warnings=[f"{entry[:120]} {cause[:200]} and was skipped. Make the dump again"])
    half = len(records) // 2
    return _joined([_read_records(reader, records[:half]), _read_records(reader, records[half:])])


def _refusal(value: Any) -> str | None:
    if not isinstance(value, dict) or value.get("data"):
        return None
    if "message" in value and "documentation_url" in value:
        return str(value["message"])
    errors = value.get("errors")
    if isinstance(errors, list) and errors and isinstance(errors[0], dict):
        return str(errors[0].get("message"))
    return None


def _joined(readings: list[Reading]) -> Reading:
    if len(readings) == 1:
        return readings[0]
    return Reading(
        [item for each in readings for item in each.items],
        [repository for each in readings for repository in each.repositories],
        [warning for each in readings for warning in each.warnings],
    )

"""Lists every format that pullbook reads: how its content is recognised, and which function reads it.

A new format is one reader and one entry here. The readers of text are imported only when they are
needed, as their patterns and the HTML parser are slow to load.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from pullbook.model.items import Reading
from pullbook.read.formats import (
    attachment_manifests,
    backups,
    fetched,
    ietf,
    migration,
    other_records,
    perceval,
    releases,
)
from pullbook.read.formats.api_values import Json
from pullbook.read.formats.graphql import replies as graphql
from pullbook.read.formats.rest import replies as rest

Reader = Callable[[list[Json]], Reading]


class JsonShape(NamedTuple):
    matches: Callable[[Json], bool]
    read: Reader  # is given all the records of a file that match
    split: Callable[[Json], list[Json]] | None = None  # into records that can fail one by one


class TextShape(NamedTuple):
    read: Callable[[str], Reading | None]  # None if the text is not in this format
    is_markup: bool  # whether it is tried on the texts that start with "<", or on all the others


def _one_by_one(read: Callable[[Json], Reading]) -> Reader:
    return lambda records: joined([read(record) for record in records])


def _is_own_export(value: Json) -> bool:
    return "schema" in value and "gaps" in value and "timeline" in value


def _pass_over(records: list[Json]) -> Reading:
    return Reading()


def _count_as_other(record: Json) -> Reading:
    return Reading(passed_over=[other_records.kind_of(record) or ""])


def joined(readings: list[Reading]) -> Reading:
    if len(readings) == 1:
        return readings[0]
    return Reading(
        items=[item for each in readings for item in each.items],
        repositories=[repository for each in readings for repository in each.repositories],
        warnings=[warning for each in readings for warning in each.warnings],
        passed_over=[kind for each in readings for kind in each.passed_over],
    )


def _read_link_dump(text: str) -> Reading | None:
    from pullbook.read.formats.link_dump import reader
    from pullbook.read.formats.link_dump.text import looks_like_dump

    return reader.read(text) if looks_like_dump(text) else None


def _read_link_dump_in_html(text: str) -> Reading | None:
    if "Opengraph URL:" not in text and "URL Explorer Experiment" not in text:
        return None
    from pullbook.read.formats.link_dump import reader

    return reader.read_saved_as_html(text)


def _read_saved_page(text: str) -> Reading | None:
    if not re.search("<(?:!doctype html|html|head|body|div)", text[:20_000], re.IGNORECASE):
        return None
    from pullbook.read.formats.saved_page import reader

    return reader.read(text)


# A JSON object has the first of these shapes that it matches.
JSON_SHAPES = (
    JsonShape(fetched.matches, _one_by_one(fetched.read)),
    JsonShape(releases.matches, _one_by_one(releases.read)),
    JsonShape(lambda record: bool(other_records.kind_of(record)), _one_by_one(_count_as_other)),
    JsonShape(backups.is_metadata_backup, _one_by_one(backups.read_metadata_backup)),
    JsonShape(backups.is_python_backup, _one_by_one(backups.read_python_backup)),
    JsonShape(backups.is_backup_state, _one_by_one(backups.read_backup_state)),
    JsonShape(attachment_manifests.matches, attachment_manifests.read, split=attachment_manifests.entries),
    JsonShape(ietf.is_archive, _one_by_one(ietf.read_entry), split=ietf.entries),
    JsonShape(ietf.is_lone_pull, _one_by_one(ietf.read_lone_pull)),
    JsonShape(perceval.matches, _one_by_one(perceval.read)),
    JsonShape(perceval.is_from_another_backend, perceval.pass_over_other_backends),
    JsonShape(_is_own_export, _pass_over),
    JsonShape(migration.is_migration, migration.read),
    JsonShape(graphql.is_reply, graphql.read_replies),
    JsonShape(rest.is_rest, rest.read),
    JsonShape(graphql.is_node, graphql.read_nodes),
)

# A text that is no JSON is read by the first of these that takes it.
TEXT_SHAPES = (
    TextShape(_read_link_dump, is_markup=False),
    TextShape(_read_link_dump_in_html, is_markup=True),
    TextShape(_read_saved_page, is_markup=True),
)

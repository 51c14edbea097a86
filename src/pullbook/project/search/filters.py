"""Which items pass a qualifier, and of which the dumps cannot tell.

It looks in the tables that the site's search has too, as static/search/filters.js does. They are kept in the
store, since making them takes all the summaries.
"""

import re
from collections.abc import Callable
from functools import cached_property, partial
from itertools import accumulate
from math import inf
from typing import NamedTuple

import msgspec

from pullbook.console import Message, Recorder
from pullbook.hashing import encode
from pullbook.model.record import Record
from pullbook.project.project import Project
from pullbook.project.search.index import Index
from pullbook.render.outputs import Prepared
from pullbook.render.rendered_item import SearchFacts
from pullbook.render.search.qualifiers import SearchedItem, ValueRow, columns, value_table, values_in_chunk
from pullbook.text.qualifiers import DATES, Filter, Span
from pullbook.text.queries import Target

_INVOLVEMENTS = ("author", "assignee", "mentions", "commenter")


class Fitting(NamedTuple):
    """Items, by their position in the index."""

    surely: set[int]
    possibly: set[int]  # those, and the ones whose dumps do not say


class _Tables(Record):
    """Each is left encoded until a query needs it."""

    values: dict[str, bytes]
    columns: dict[str, bytes]
    messages: list[Message]  # about the clones, which only making the tables reads


class Filters:
    def __init__(self, project: Project, index: Index, with_files: bool) -> None:
        """`with_files` reads the changed files from the clones, which is slow at first."""
        self._project = project
        self._index = index
        self._with_files = with_files and bool(project.settings.git)

    def passing(self, filter: Filter) -> Fitting:
        if filter.span:
            return self._within(filter.name, filter.span)
        return any_of([self._with_value(filter.name, value) for value in filter.values])

    def column(self, name: str) -> list[int]:
        if name == "interactions":
            return list(map(sum, zip(self.column("comments"), self.column("reactions"), strict=True)))
        return msgspec.msgpack.decode(self._tables.columns[name], type=list[int])

    def unknown(self, name: str) -> set[int]:
        """The items whose dumps may lack some of what this qualifier asks about."""
        names = ("comments", "reactions") if name == "interactions" else (name,)
        return self._where("unknown", lambda known: known in names)

    def named_by(self, target: Target) -> list[int]:
        """For a commit, first the item that it merged, and then those that have it, merged ones first."""
        if sha := target.sha:
            table = f"commit-{sha[0]}"
            having = self._where(table, lambda known: _is_same_commit(known.removesuffix("m"), sha))
            merges = self._where(table, lambda known: known[-1] == "m" and _is_same_commit(known[:-1], sha))
            merged = self._where("is", "merged".__eq__)
            return sorted(having, key=lambda item: (item not in merges, item not in merged, item))
        items = self._with_value("repo", target.repo or "*").surely
        return sorted(
            (item for item in items if self._index.rows[item].number == target.number), reverse=True
        )

    def _with_value(self, name: str, value: str) -> Fitting:
        rows = self._index.rows
        if name == "has":
            return self._with_value(value, "*")
        if name == "draft":
            return self._with_value("is", "draft" if value == "true" else "ready")
        if name == "involves":
            return any_of([self._with_value(each, value) for each in _INVOLVEMENTS])
        if name in ("is", "type") and value in ("pr", "issue"):
            found = {item for item, row in enumerate(rows) if row.is_pull == (value == "pr")}
            return Fitting(found, found)
        fits = value_test(name, value)
        if name in ("repo", "org"):
            repos = {repo for alias, repo in self._project.collection.aliases.items() if fits(alias)}
            found = {item for item, row in enumerate(rows) if row.repo in repos}
            return Fitting(found, found)
        found = self._where(name, fits)
        if name == "no":
            return Fitting(found, found | (self.unknown(value) - self._with_value(value, "*").surely))
        if (name, value) == ("is", "unknown"):
            return Fitting(found, found)
        return Fitting(
            found, found | self.unknown("reviewed-by" if (name, value) == ("review", "none") else name)
        )

    def _within(self, name: str, span: Span) -> Fitting:
        numbers, unknown = self.column(name), self.unknown(name)
        first = max(span.first, 1) if name in DATES else span.first  # 0 is "no date"
        found = {item for item, number in enumerate(numbers) if first <= number <= span.last}
        if name in DATES:
            return Fitting(found, found | unknown)
        # What a partial dump counts is only the least that there are.
        undecided = {item for item in unknown if numbers[item] <= span.last}
        return Fitting(found if span.last == inf else found - unknown, found | undecided)

    def _where(self, name: str, fits: Callable[[str], bool]) -> set[int]:
        table = self._tables.values.get(name)
        rows = msgspec.msgpack.decode(table, type=list[ValueRow]) if table else []
        return {item for row in rows if fits(row.value) for item in accumulate(row.steps)}

    @cached_property
    def _tables(self) -> _Tables:
        name = "search tables with files" if self._with_files else "search tables"
        project, version = self._project, self._project.version
        project.console = recorder = Recorder(project.console)
        tables = project.store.result_of(name, version, partial(self._made_tables, recorder), _Tables)
        recorder.catch_up(tables.messages)
        return tables

    def _made_tables(self, recorder: Recorder) -> _Tables:
        project, rows = self._project, self._index.rows
        if self._with_files:
            project.read_changed_files()
        summaries = [project.catalogue.items[row.repo, row.number] for row in rows]
        pairs = list(
            zip(summaries, (project.store.load(row.facts, SearchFacts) for row in rows), strict=True)
        )
        searched = [SearchedItem(project.findings.facts_of(item), facts) for item, facts in pairs]
        numbers = columns([Prepared(item, "", 0, "", 0, facts) for item, facts in pairs])  # they read no text
        comments = "comments", [item.comments for item in summaries]
        return _Tables(
            {name: encode(value_table([piece])) for name, piece in values_in_chunk(0, searched).items()},
            {name: encode(column) for name, column in [*numbers, comments]},
            recorder.messages,
        )


def any_of(options: list[Fitting]) -> Fitting:
    surely, possibly = zip(*options, strict=True)
    return Fitting(set().union(*surely), set().union(*possibly))


def value_test(name: str, value: str) -> Callable[[str], bool]:
    if value == "*":
        return lambda known: True
    tests: dict[str, Callable[[str], bool]] = {
        "repo": lambda known: known == value or known.endswith(f"/{value}"),
        "org": lambda known: known.startswith(f"{value}/"),
        "head": lambda known: known.startswith(value.rpartition(":")[2]),
        "waiting": lambda known: known in (value, f"@{value}"),
    }
    return _path_test(value) if name == "path" else tests.get(name, value.__eq__)


def _path_test(value: str) -> Callable[[str], bool]:
    wanted = value.removeprefix("/")
    is_from_top = wanted != value
    if not is_from_top and "*" not in wanted:
        return lambda path: wanted in path
    parts = re.split(r"(\*\*+/?|\*)", wanted.removesuffix("/"))  # text, stars, text, and so on
    expanded = "".join("[^/]*" if each == "*" else ".*" if "*" in each else re.escape(each) for each in parts)
    pattern = re.compile(f"{'^' if is_from_top else '(^|/)'}{expanded}($|/)")
    return lambda path: bool(pattern.search(path))


def _is_same_commit(known: str, sha: str) -> bool:
    return known.startswith(sha) or sha.startswith(known)

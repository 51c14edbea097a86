"""`Project`: the dumps, clones and settings behind every command, opened over one store.

It gives the catalogue, the relations, what shipped and any whole item. Each is worked out when it is first
asked for, from the cache where that has it.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.findings import Findings
from pullbook.analyse.relations.index import Relation, Relations
from pullbook.analyse.summary import Key, Summary
from pullbook.config.release_notes import Layout, load_layout
from pullbook.config.settings import DEFAULT_FILE, CloneSetting, Settings
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.garbage import leave_uncollected
from pullbook.hashing import fingerprint
from pullbook.merge.collection import Collection, Entry
from pullbook.model.item_names import ItemName
from pullbook.model.items import Item
from pullbook.model.sources import MANIFEST
from pullbook.project.changed_files import PullFiles, fill_in, read_changes
from pullbook.project.clones import Opened, open_clones
from pullbook.project.collect import Choices, collect, whole_item
from pullbook.project.diffs import find_spans, repeats_excluded
from pullbook.project.prepare import prepare_items, summarise_items
from pullbook.project.scan import read_files
from pullbook.project.shipped import Joined, join_clones
from pullbook.project.store import Store, cache_file, with_store
from pullbook.project.warnings import report_stray_settings
from pullbook.project.workers import Workers
from pullbook.read.formats.rest.patches import as_patch, dumped_diffs
from pullbook.read.git import patches
from pullbook.read.git.clone import GitFailed

if TYPE_CHECKING:
    from pullbook.export.records import Exported
    from pullbook.render.outputs import Prepared

T = TypeVar("T")


@dataclass
class Request:
    """What a command is to read, and with what means."""

    paths: list[str]
    settings: Settings
    only: tuple[str, ...] = ()  # the repositories to keep; all if it is empty
    assumed: str | None = None  # the repository of dumps that name none
    config: str | None = None  # the file that the settings are from, unless it is the usual one
    cache: str | None = None  # its folder
    jobs: int = 1

    def run(self, console: Reporter, work: Callable[["Project"], T]) -> T:
        """Opens the project for the work. That starts over if the cache proves damaged, so it prints last."""

        def with_project(store: Store) -> T:
            with Workers(self.jobs) as workers:
                project = Project(self, store, workers, console)
                leave_uncollected(project)
                return work(project)

        is_cached = self.cache and not _is_in_a_site(self.cache)
        return with_store(
            cache_file(self.cache, self.paths) if self.cache and is_cached else None, with_project
        )


def _is_in_a_site(folder: str) -> bool:
    """The cache holds all that the settings leave out, so it is never where it would be published."""
    return any((above / MANIFEST).exists() for above in Path(folder).resolve().parents)


class _Inputs(NamedTuple):
    collection: Collection
    clones: list[Opened]
    items_version: str  # a hash of all that the items are made from


class Project:
    def __init__(self, request: Request, store: Store, workers: Workers, console: Reporter) -> None:
        self.request = request
        self.settings = request.settings
        self.store = store
        self.workers = workers
        self.console = console
        self._summaries: list[Summary] | None = None
        config = os.fsencode(os.path.abspath(request.config or DEFAULT_FILE))
        store.variant = fingerprint(request.only, request.assumed, config, bool(self.settings.git))

    @cached_property
    def layout(self) -> Layout:
        """The sections of release notes."""
        return load_layout(self.settings.release_notes)

    @property
    def collection(self) -> Collection:
        """Which items there are, and where their parts are stored."""
        return self._opened.collection

    @cached_property
    def version(self) -> str:
        """A hash of all that the findings are made from: the items, the clones and the settings."""
        _, clones, items_version = self._opened
        # As text, since a path need not be Unicode.
        return fingerprint(items_version, ascii((self.settings, [each.state() for each in clones])))

    def render_texts(self) -> "list[Prepared]":
        """Only rendering finds the links in texts, so whoever needs those calls this before all else."""
        collection = self.collection
        with self.store.step("texts"):
            prepared = prepare_items(collection, self.store, self.workers, self.console)
        self._summaries = [each.summary for each in prepared]
        return prepared

    @cached_property
    def catalogue(self) -> Catalogue:
        """A summary of every item, grouped by repository, milestone, label and person."""
        collection = self.collection
        if self._summaries is None:
            # Each is stored on its own too, but all in one piece load sooner.
            summarise = partial(summarise_items, collection, self.store, self.workers, self.console)
            version = self._opened.items_version
            self._summaries = self.store.result_of("summaries", version, summarise, list[Summary])
        facts = {name: [facts for _, facts in each] for name, each in collection.repositories.items()}
        return Catalogue(
            self._summaries, facts, collection.aliases, collection.rules.bots, collection.backed_up_at
        )

    @cached_property
    def relations(self) -> Relations:
        kept = partial(self.store.result_of, "claims", self._opened.items_version, shape=list[Relation])
        return Relations(self.catalogue, self.collection.rules.exclude, kept)

    @cached_property
    def clones(self) -> dict[str, Joined]:
        """Each usable clone with what it shipped, by repository."""
        collection, opened, version = self._opened
        return join_clones(
            opened,
            self.settings,
            collection,
            self.catalogue,
            self.relations,
            version,
            self.store,
            self.console,
        )

    @cached_property
    def findings(self) -> Findings:
        shipped = {name: each.shipped for name, each in self.clones.items()}
        return Findings(self.catalogue, self.relations, shipped, self.settings)

    def read_changed_files(self, only: Key | None = None, with_diffs: bool = False) -> dict[Key, PullFiles]:
        """Adds to the findings the files that the dumps lack and a clone has, of all items or of one.

        Gives all that it read. With diffs, that is every change that the clones have.
        """
        findings = self.findings
        changes: dict[Key, PullFiles] = {}
        with self.store.step("diffs" if with_diffs else "one item's files" if only else "changed files"):
            for joined in self.clones.values():
                pulls = [pull for pull in joined.shipped.repo.pulls if only in (None, pull.key)]
                wanted = [pull for pull in pulls if with_diffs or pull.lacks_files]
                changes |= read_changes(
                    joined, wanted, with_diffs, self.store, self.console, self.request.jobs
                )
        for key, change in changes.items():
            pull = self.catalogue.items[key]
            # The names of its files would be those of an excluded one, which may never have been on a branch.
            is_hidden = change.is_withheld or repeats_excluded(pull, self.collection.rules.exclude)
            if pull.lacks_files and not (
                is_hidden and pull.number not in findings.shipped[pull.repo].landings
            ):
                findings.files[key] = change.files
                fill_in(pull, change.files)
        return changes

    def patch(self, key: Key) -> bytes | None:
        """A pull request's change as git prints it. None if nothing holds it, or it may not be shown."""
        repo, number = key
        if repeats_excluded(self.catalogue.items[key], self.collection.rules.exclude):
            return None
        if joined := self.clones.get(repo):
            spans = find_spans(joined, self.store, number)
            if number in spans.withheld:
                return None
            if number in spans.by_number:
                with suppress(GitFailed):  # the clone lacks the content of a file
                    return patches.patch(joined.clone, spans.by_number[number]) or None
        return as_patch(dumped_diffs(self.item(key).files)) or None

    def item(self, key: Key) -> Item:
        """With its whole timeline."""
        return whole_item(self._entries[key], self.collection, self.store)

    def find(self, name: ItemName | int) -> Key:
        """The item that a user names. A bare number will do where there is one repository."""
        collection = self.collection
        known = list(collection.repositories)
        if isinstance(name, int):
            if len(known) > 1:
                raise PullbookError(f"the dumps have several repositories. Write it like {known[0]}#{name}")
            name = ItemName(known[0], name)
        repo = collection.aliases.get(name.repo.lower())
        key, written = (repo or name.repo, name.number), f"{name.repo}#{name.number}"
        if key in self._entries:
            return key
        if how := collection.gone.get(key):
            raise PullbookError(f"{written} was {how} on GitHub. To have it, set `keep_deleted`")
        if collection.rules.exclude.covers(*key) or name.repo.lower() in collection.unselected:
            raise PullbookError(f"{written} is left out by --repo or the settings. Name another item")
        if repo:
            raise PullbookError(f"the dumps do not hold {written}. Check the number, or add its dump")
        raise PullbookError(f"the dumps hold nothing of {name.repo}. They have: {', '.join(known[:10])}")

    def exported(self, only: Key | None = None) -> "Iterator[Exported]":
        """Every item, or one, as the exports have it. Whatever can fail does so before this returns."""
        from pullbook.export.records import exported_item

        self.read_changed_files(only)
        keys = [only] if only else list(self._entries)
        if self.store.is_warm:  # once printing has begun, it is too late to start over
            for key in keys:
                for part in self._entries[key].parts:
                    self.store.get(part)
        return (exported_item(self.item(key), self.findings) for key in keys)

    @cached_property
    def _entries(self) -> dict[Key, Entry]:
        return {(entry.repo, entry.number): entry for entry in self.collection.entries}

    @cached_property
    def _opened(self) -> _Inputs:
        """The two come together, as a clone adds to link dumps and knows the titles of excluded items."""
        request, settings = self.request, self.settings
        clones = [CloneSetting.parse(each).path for each in settings.git]
        files = read_files(request.paths, clones, self.store, self.workers, self.console)
        choices = Choices(
            request.only,
            request.assumed,
            settings.exclude,
            settings.bots,
            settings.people,
            settings.keep_deleted,
        )
        version = fingerprint(files.fingerprint(), choices)
        collection = collect(files, choices, version, self.store, self.console)
        exclude = collection.rules.exclude
        report_stray_settings(request.paths, collection.folders, request.config, exclude, self.console)
        with self.store.step("history"):
            opened = open_clones(settings.git, collection, version, self.store, self.console)
        from_clones = collection.rules.exclude, [entry.supplement for entry in collection.entries]
        return _Inputs(collection, opened, fingerprint(version, from_clones))

"""Decides which items there are: groups the dumps' parts by item, and applies --repo and the exclusions.

The result is kept under a hash of all the dumps and choices, together with the messages that it gave.
"""

import os
from collections import defaultdict
from collections.abc import Iterator

from msgspec import structs

from pullbook.config.exclusions import Exclusions
from pullbook.console import Message, Recorder, Reporter
from pullbook.errors import PullbookError
from pullbook.merge.bots import settle_bots
from pullbook.merge.collection import Collection, Entry, Rules, assemble
from pullbook.merge.exclusions import fit_to_publish
from pullbook.merge.identity import ItemKey, Names, group_parts
from pullbook.merge.parts import Found
from pullbook.model.items import TRANSFERRED, Item, Repository
from pullbook.model.record import Record
from pullbook.model.sources import File, Notice, Source
from pullbook.project.backup_times import backup_times
from pullbook.project.scan import ReadFiles, Scan, scan
from pullbook.project.store import Store
from pullbook.project.warnings import conflict_notices, unmatched_exclusions
from pullbook.read.files.not_dumps import HOW_TO_DUMP

_PartsByItem = dict[ItemKey, list[Found]]


class Choices(Record):
    """All that the flags and settings say about which items there are."""

    only: tuple[str, ...]  # the repositories to keep; all if it is empty
    assumed: str | None  # the repository of dumps that name none
    exclude: Exclusions
    bots: list[str]
    people: list[str]
    keep_deleted: bool


def collect(files: ReadFiles, choices: Choices, version: str, store: Store, console: Reporter) -> Collection:
    """`version` is a hash of the files and the choices."""
    recorder = Recorder(console)

    def work() -> tuple[Collection, list[Message]]:
        return _collect(files, choices, store, recorder), recorder.messages

    collection, messages = store.result_of("collection", version, work, tuple[Collection, list[Message]])
    recorder.catch_up(messages)
    return collection


def _collect(files: ReadFiles, choices: Choices, store: Store, console: Reporter) -> Collection:
    scanned = scan(files, store, console)
    names = Names([each.part for each in scanned.found], [facts for _, facts in scanned.repositories])
    everything = group_parts(scanned.found, names, choices.assumed, scanned.notices)

    aliases = names.aliases() | {repo.lower(): repo for repo, _ in everything}
    gone = {} if choices.keep_deleted else _gone_items(everything)
    exclude = _under_every_name(_with_deleted_items(choices.exclude, gone), aliases)
    only = {aliases.get(name.lower(), name) for name in choices.only}
    groups = {key: found for key, found in _selected(everything, only, exclude).items() if key not in gone}
    empty = _fetched_without_items(scanned, names, everything) | {repo for repo, _ in gone}
    kept = {repo for repo, _ in groups}
    kept |= {repo for repo in empty if (not only or repo in only) and not exclude.covers(repo)}

    scanned.notices += conflict_notices(groups, store)
    notices = sorted(scanned.notices, key=lambda notice: (notice.file.name, notice.text))
    for notice in notices:
        console.warn(f"{notice.file.path}: {notice.text}.")
    if not kept:
        raise PullbookError(
            _why_nothing(files.paths, choices, sorted({repo for repo, _ in everything} | empty), notices)
        )
    for name in sorted(only - kept):
        examples = ", ".join(sorted(kept)[:10])
        console.warn(f"--repo {name} matches nothing in the dumps. They have: {examples}.")
    unmatched_items = {}
    for entry, warning in unmatched_exclusions(choices.exclude, everything, aliases, store):
        if entry in choices.exclude.items:  # a clone may yet know it
            unmatched_items[entry] = warning
        else:
            console.warn(warning)
    gone = {key: how for key, how in gone.items() if key[0] in kept}
    for key in gone:  # its repository stays known, even if it has no other item
        file, host = everything[key][0].file, everything[key][0].part.host
        scanned.repositories.append((file, Repository(key[0], host=host)))
    if gone:
        console.info(
            f"Items left out, as they were deleted or transferred on GitHub: {len(gone):,}. "
            "To show them, set `keep_deleted` in pullbook.toml."
        )

    parts = [each.part for found in groups.values() for each in found]
    bots = settle_bots(
        marked=[bot for part in parts for bot in part.bots] + choices.bots,
        named_like_bots=[bot for part in parts for bot in part.named_like_bots],
        people=choices.people,
    )
    unused = _count_unused_files(scanned, groups)
    left_out = {key: found for key, found in everything.items() if key[0] in kept and key not in groups}
    return Collection(
        entries=list(_entries(groups, scanned, set(bots.every), choices.keep_deleted)),
        left_out=list(_entries(left_out, scanned, set(bots.every), keeps_deleted=False)),
        gone=gone,
        sources={key: tuple(map(_source, found)) for key, found in groups.items()},
        repositories=_repository_facts(scanned, names, groups, kept),
        backed_up_at=backup_times(everything, scanned.last_updates),
        aliases={alias: name for alias, name in aliases.items() if name in kept},
        unselected={alias for alias, name in aliases.items() if name not in kept},
        renames={old: new for old, new in sorted(names.renames.items()) if new in kept},
        rules=Rules(bots.every, exclude),
        unmatched_items=unmatched_items,
        presumed_bots=bots.presumed,
        notices=fit_to_publish(notices, exclude, everything),
        folders={each.file.folder for each in scanned.found},
        files_read=scanned.files_read - unused,
        files_skipped=scanned.files_skipped + unused,
    )


def whole_item(entry: Entry, collection: Collection, store: Store) -> Item:
    return assemble(entry, [store.get(key) for key in entry.parts], collection.rules.exclude)


def _selected(everything: _PartsByItem, only: set[str], exclude: Exclusions) -> _PartsByItem:
    selected = {}
    for key, found in everything.items():
        repo, number = key
        is_wanted = not only or repo in only
        if is_wanted and not exclude.covers(repo, number):
            selected[key] = found
    return selected


def _gone_items(everything: _PartsByItem) -> dict[ItemKey, str]:
    """One dump's word is enough: the others were made while GitHub still had the item."""
    return {key: each.part.gone for key, found in everything.items() for each in found if each.part.gone}


def _with_deleted_items(exclude: Exclusions, gone: dict[ItemKey, str]) -> Exclusions:
    """What may have been deleted is excluded, so that its title also leaves the events of other items."""
    deleted = [f"{repo.lower()}#{number}" for (repo, number), how in gone.items() if how != TRANSFERRED]
    return structs.replace(exclude, items=exclude.items + deleted)


def _fetched_without_items(scanned: Scan, names: Names, everything: _PartsByItem) -> set[str]:
    """The repositories whose fetch finished and found no item, and of which no other dump has one."""
    synced = [facts for _, facts in scanned.repositories if facts.synced_at and not facts.has_saved_items]
    repos = {repo for facts in synced if (repo := names.current(facts.name, facts.host, facts.id))}
    return repos - {repo for repo, _ in everything}


def _count_unused_files(scanned: Scan, groups: _PartsByItem) -> int:
    """Files that were read, but got a warning and gave nothing to any item. They count as skipped."""
    with_parts = {each.file.path for each in scanned.found}
    warned_of = {notice.file.path for notice in scanned.notices}
    used = {each.file.path for found in groups.values() for each in found}
    return len((with_parts & warned_of) - used)


def _source(found: Found) -> Source:
    return Source(found.file.name, found.part.format.name, found.part.stamp, found.part.is_capture)


def _why_nothing(paths: list[str], choices: Choices, repositories: list[str], notices: list[Notice]) -> str:
    if repositories:
        cause = "--repo matches" if choices.only else "the settings' exclusions leave"
        return f"{cause} nothing in the dumps. They have: {', '.join(repositories[:10])}"
    remedy = "See the warnings above" if notices else HOW_TO_DUMP
    return f"no pull request or issue could be read from {', '.join(paths[:5])}. {remedy}"


def _under_every_name(exclude: Exclusions, aliases: dict[str, str]) -> Exclusions:
    """The same exclusions, repeated for each name that a renamed repository has had."""

    def names_of(repo: str) -> set[str]:
        current = aliases.get(repo)
        return {repo} | {alias for alias, name in aliases.items() if name == current}

    repositories = [name for repo in exclude.repositories for name in names_of(repo)]
    items = []
    for item in exclude.items:
        repo, _, number = item.partition("#")
        items += [f"{name}#{number}" for name in names_of(repo)]
    return Exclusions(
        repositories=sorted(repositories), items=sorted(items), comments=exclude.comments, users=exclude.users
    )


def _entries(groups: _PartsByItem, scanned: Scan, bots: set[str], keeps_deleted: bool) -> Iterator[Entry]:
    # Some formats keep one section, such as the comments, of all a folder's items in one file.
    # An item that is not in that file is then known to have no comments.
    sections_in_folder: dict[str, set[str]] = defaultdict(set)
    for each in scanned.found:
        if each.part.format.spreads_items_over_files:
            sections_in_folder[each.file.folder].update(each.part.holds)
    for (repo, number), found in groups.items():
        sections: set[str] = set()
        for each in found:
            if each.part.format.spreads_items_over_files:
                sections |= sections_in_folder[each.file.folder]
        yield Entry(
            repo,
            number,
            parts=sorted({each.part.key for each in found}),
            holds=sorted(sections),
            bots=sorted({login for each in found for login in each.part.accounts if login in bots}),
            has_only_links=all(each.part.format.keeps_only_links for each in found),
            keeps_deleted=keeps_deleted,
        )


def _repository_facts(
    scanned: Scan, names: Names, groups: _PartsByItem, kept: set[str]
) -> dict[str, list[tuple[File, Repository]]]:
    """What the dumps say about each repository that is kept, with the file that says it."""
    facts: dict[str, list[tuple[File, Repository]]] = {repo: [] for repo in sorted(kept)}
    has_nameless = any(not repository.name for _, repository in scanned.repositories)
    repos_below = _repos_by_parent_folder(groups) if has_nameless else {}
    for file, repository in scanned.repositories:
        if repository.name:
            repo = names.current(repository.name, repository.host, repository.id)
        else:  # it is about the items in the folders beside it, if they all have one repository
            candidates = repos_below.get(file.folder, set())
            if repository.releases and not candidates:  # releases lie among the items, or in a folder beside
                candidates = repos_below.get(os.path.dirname(file.folder), set())
            if repository.attachments:  # listed in pulls/attachments/12
                items_folder = os.path.dirname(os.path.dirname(file.folder))
                candidates = repos_below.get(os.path.dirname(items_folder), set())
            repo = next(iter(candidates)) if len(candidates) == 1 else None
        if repo in facts:
            facts[repo].append((file, repository))
    return facts


def _repos_by_parent_folder(groups: _PartsByItem) -> dict[str, set[str]]:
    """For a folder, the repositories that have dumps in its direct subfolders."""
    repos: dict[str, set[str]] = defaultdict(set)
    for (repo, _), found in groups.items():
        for each in found:
            repos[os.path.dirname(each.file.folder)].add(repo)
    return repos

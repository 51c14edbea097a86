"""From paths to a list of items and where their parts are stored. Every command starts here."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pullbook.analyse.groups import Catalogue
from pullbook.analyse.summary import Summary
from pullbook.config.exclusions import Exclusions
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.merge.collection import Collection, Entry, Rules
from pullbook.merge.identity import ItemKey, Names, group_parts
from pullbook.merge.parts import Found
from pullbook.model.items import Repository
from pullbook.model.sources import File, Notice, Source
from pullbook.pipeline.scanning import Scan, scan
from pullbook.pipeline.store import Store
from pullbook.pipeline.workers import Workers

# GitHub's own apps, which gh prints without any mark of a bot.
_GITHUBS_BOTS = {"github-actions", "dependabot", "github-merge-queue", "github-advanced-security"}
_GITHUBS_BOTS |= {"copilot", "copilot-pull-request-reviewer", "copilot-swe-agent"}


@dataclass
class Request:
    paths: list[str]
    settings: Settings
    only: tuple[str, ...] = ()
    assumed: str | None = None


def collect(request: Request, store: Store, workers: Workers, console: Reporter) -> Collection:
    scanned = scan(request.paths, store, workers, console)
    names = Names([each.part for each in scanned.found], [facts for _, facts in scanned.repositories])
    everything = group_parts(scanned.found, names, request.assumed, scanned.notices)
    aliases = names.aliases() | {repo.lower(): repo for repo, _ in everything}
    exclude = _under_every_name(request.settings.exclude, aliases)
    only = {aliases.get(name.lower(), name) for name in request.only}
    groups = {
        key: found
        for key, found in everything.items()
        if not exclude.covers(*key) and (not only or key[0] in only)
    }
    kept = {repo for repo, _ in groups}
    notices = sorted(scanned.notices, key=lambda notice: (notice.file.name, notice.text))
    for notice in notices:
        console.warn(f"{notice.file.path}: {notice.text}.")
    if not groups:
        raise PullbookError(_why_nothing(request, sorted({repo for repo, _ in everything}), notices))
    for name in sorted(only - kept):
        console.warn(
            f"--repo {name} matches nothing in the dumps. They have: {', '.join(sorted(kept)[:10])}."
        )
    bots = {bot for found in groups.values() for each in found for bot in each.part.bots}
    files_used = {each.file.path for found in groups.values() for each in found}
    unplaced = {notice.file.path for notice in notices} & {
        each.file.path for each in scanned.found
    } - files_used
    return Collection(
        entries=list(_entries(groups, scanned)),
        sources={key: tuple(map(_source, found)) for key, found in groups.items()},
        repositories=_repository_facts(scanned, names, groups),
        aliases={alias: name for alias, name in aliases.items() if name in kept},
        renames={old: new for old, new in sorted(names.renames.items()) if new in kept},
        rules=Rules(sorted(bots | _GITHUBS_BOTS | set(request.settings.bots)), exclude),
        notices=[notice for notice in notices if not _gives_away(notice, exclude)],
        files_read=scanned.files_read - len(unplaced),
        files_skipped=scanned.files_skipped + len(unplaced),
    )


def catalogue_of(collection: Collection, summaries: list[Summary]) -> Catalogue:
    facts = {name: [repository for _, repository in each] for name, each in collection.repositories.items()}
    return Catalogue(summaries, facts, collection.aliases, collection.rules.bots)


def _source(found: Found) -> Source:
    return Source(found.file.name, found.part.format.name, found.part.stamp, found.part.is_capture)


def _why_nothing(request: Request, repositories: list[str], notices: list[Notice]) -> str:
    if repositories:
        cause = "--repo matches" if request.only else "the settings' exclusions leave"
        return f"{cause} nothing in the dumps. They have: {', '.join(repositories[:10])}"
    remedy = "See the warnings above" if notices else "docs/formats.md says how to make a dump"
    return f"no pull request or issue could be read from {', '.join(request.paths[:5])}. {remedy}"


def _under_every_name(exclude: Exclusions, aliases: dict[str, str]) -> Exclusions:
    def names(repo: str) -> set[str]:
        return {repo} | {alias for alias, current in aliases.items() if current == aliases.get(repo)}

    items = [item.partition("#") for item in exclude.items]
    return Exclusions(
        sorted(name for repo in exclude.repositories for name in names(repo)),
        sorted(f"{name}#{number}" for repo, _, number in items for name in names(repo)),
        exclude.comments,
        exclude.users,
    )


def _gives_away(notice: Notice, exclude: Exclusions) -> bool:
    """Whether showing the notice on the site would name a repository that is left out."""
    said = f"/{notice.file.name} {notice.text}".lower()
    in_words = any(f"/{name.partition('/')[2]}" in said for name in exclude.repositories)
    return in_words or exclude.covers(notice.repo or "")


def _entries(groups: dict[ItemKey, list[Found]], scanned: Scan) -> Iterator[Entry]:
    # An export with a file of comments has every item's comments, even of items that are not in that file.
    in_folder: dict[str, set[str]] = defaultdict(set)
    for each in scanned.found:
        if each.part.format.spreads_items_over_files:
            in_folder[each.file.folder].update(each.part.holds)
    for (repo, number), found in groups.items():
        folders = [each.file.folder for each in found if each.part.format.spreads_items_over_files]
        holds = sorted({section for folder in folders for section in in_folder[folder]})
        yield Entry(repo, number, sorted({each.part.key for each in found}), holds)


def _repository_facts(
    scanned: Scan, names: Names, groups: dict[ItemKey, list[Found]]
) -> dict[str, list[tuple[File, Repository]]]:
    facts: dict[str, list[tuple[File, Repository]]] = {repo: [] for repo, _ in groups}
    nearby: dict[str, set[str]] = defaultdict(set)
    if any(not repository.name for _, repository in scanned.repositories):
        for (repo, _), found in groups.items():
            for each in found:
                nearby[os.path.dirname(each.file.folder)].add(repo)
    for file, repository in scanned.repositories:
        if repository.name:
            owners = {names.current(repository.name, repository.host, repository.id) or ""}
        else:
            owners = nearby[file.folder]
        if len(owners) == 1 and (name := min(owners)) in facts:
            facts[name].append((file, repository))
    return facts

"""The build, from top to bottom."""

import os
from dataclasses import dataclass
from pathlib import Path

from pullbook import limits
from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.findings import Findings
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.turns.rules import find_turns
from pullbook.config.release_notes import load_layout
from pullbook.config.settings import Settings
from pullbook.console import Reporter, printable
from pullbook.errors import PullbookError
from pullbook.export.job_summary import job_summary
from pullbook.hashing import fingerprint
from pullbook.merge.collection import Collection
from pullbook.project.clones import open_clones
from pullbook.project.collect import Request, catalogue_of, collect
from pullbook.project.prepare import prepare, search_index
from pullbook.project.shipped import add_changed_files, join_clones
from pullbook.project.store import Store, with_store
from pullbook.project.workers import Workers
from pullbook.project.write import SiteTotals, write_site
from pullbook.render.attachments import Attachments
from pullbook.render.output_folder import replace_file
from pullbook.render.pages.planning import plan_site
from pullbook.render.pages.shared.context import Context
from pullbook.text import wording

DEFAULT_CACHE = ".pullbook-cache"


@dataclass
class Options:
    output: str
    cache: Path | None = None
    jobs: int = 1
    strict: bool = False
    refuse_private: bool = False
    job_summary: str | None = None  # a file for the Action


def cache_file(folder: str | None, output: str) -> Path | None:
    """One for each output folder. Never inside it: the cache holds what the settings leave out."""
    if Path(folder or DEFAULT_CACHE).resolve().is_relative_to(Path(output).resolve()):
        if folder:
            raise PullbookError(f"the cache {folder} would be published. Choose a folder outside {output}")
        return None
    return Path(folder or DEFAULT_CACHE, f"{fingerprint(os.fsencode(os.path.normpath(output)))[:12]}.sqlite")


def build(request: Request, options: Options, console: Reporter) -> None:
    with_store(options.cache, lambda store: _build(request, options, store, console))


def _build(request: Request, options: Options, store: Store, console: Reporter) -> None:
    settings = request.settings
    layout = load_layout(settings.release_notes)
    with Workers(options.jobs) as workers:
        collection = collect(request, store, workers, console)
        _refuse_to_publish_dumps(collection.folders, options.output)
        opened = open_clones(request, collection, store, console)
        prepared = prepare(collection, store, workers, console)
        collection.entries.clear()  # done with, and large
        catalogue = catalogue_of(collection, [each.summary for each in prepared])
        _check_fit_to_publish(catalogue, settings, options, console)
        index = search_index(prepared, catalogue, store, workers)
        relations = Relations(catalogue, collection.rules.exclude)
        clones = join_clones(opened, settings, collection, catalogue, relations, store, console)
        files = add_changed_files(clones, store, console, options.jobs)
        _check_strict(options, console, "nothing was written")
        shipped = {name: each.shipped for name, each in clones.items()}
        findings = Findings(catalogue, relations, shipped, find_turns(catalogue, relations, settings), files)
        attachments = Attachments(collection.repositories, catalogue)
        context = Context(settings, collection, findings, attachments, layout)
        plan = plan_site(context, prepared, index)
        outcome = write_site(plan, options.output, store, workers, console)
    store.save()
    if outcome.bytes > 0.8 * limits.PAGES_SITE_BYTES:
        size = f"{outcome.bytes / 10**6:,.0f} MB"
        console.warn(f"the site is {size}, and GitHub Pages takes at most 1 GB. Split it with --repo.")
        _check_strict(options, console, "the site was written")
    if options.job_summary:
        _write_job_summary(options.job_summary, job_summary(findings, layout))
    console.info(_closing_summary(collection, catalogue, outcome, options.output))


def _refuse_to_publish_dumps(folders: set[str], output: str) -> None:
    """Dumps hold all that the site leaves out. A link counts both where it lies and where it leads."""
    for folder in sorted(folders):
        for locate in (os.path.abspath, os.path.realpath):
            if Path(locate(folder)).is_relative_to(locate(output)):
                raise PullbookError(
                    f"the dumps in {folder or os.curdir} would be published as they are, with all that the "
                    f"site leaves out. Move them out of {output}, or choose another folder with -o"
                )


def _check_fit_to_publish(
    catalogue: Catalogue, settings: Settings, options: Options, console: Reporter
) -> None:
    for repo in catalogue.repos.values():
        risk = f"{repo.name} is private, and a GitHub Pages site is public."
        if repo.private and options.refuse_private:
            raise PullbookError(
                f"{risk} Leave it out in pullbook.toml, or tell the Action to publish it all the same"
            )
        if repo.private and not settings.allow_private:
            remedy = "In pullbook.toml, exclude it or set `allow_private = true`"
            if settings.base_url:
                raise PullbookError(f"{risk} {remedy}. To read it on this computer, give no base URL")
            console.warn(f"{risk} Keep these pages to yourself. {remedy} to publish them.")
        if repo.failed:
            console.warn(
                f"{repo.name}: the dumping tool failed on {len(repo.failed):,} of its items. Run it again."
            )


def _write_job_summary(file: str, text: str) -> None:
    try:
        replace_file(Path(file), [printable(text, "utf-8").encode()])
    except OSError as error:
        raise PullbookError(f"cannot write {file}: {error.strerror}. The site was written") from None


def _check_strict(options: Options, console: Reporter, result: str) -> None:
    if options.strict and console.warnings:
        raise PullbookError(f"{wording.count(console.warnings, 'warning')} under --strict; {result}")


def _closing_summary(collection: Collection, catalogue: Catalogue, outcome: SiteTotals, output: str) -> str:
    pulls = sum(len(repo.pulls) for repo in catalogue.repos.values())
    return (
        f"Read {wording.count(collection.files_read, 'dump')}: {wording.count(pulls, 'pull request')} and "
        f"{wording.count(len(catalogue.items) - pulls, 'issue')} in "
        f"{wording.count(len(catalogue.repos), 'repository', 'repositories')}. "
        f"Skipped {wording.count(collection.files_skipped, 'file')}. "
        f"Wrote {outcome.written:,} of {outcome.files:,} files ({outcome.bytes / 10**6:,.1f} MB) "
        f"to {output}, and removed {outcome.removed:,}."
    )

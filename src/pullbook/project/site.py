"""The build of a site, from top to bottom: render, check that it is fit to publish, plan and write."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from pullbook import limits
from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.summary import Key
from pullbook.config.settings import Settings
from pullbook.console import Recorder, Reporter, printable
from pullbook.errors import PullbookError
from pullbook.export.job_summary import job_summary
from pullbook.hashing import digest
from pullbook.merge.collection import Collection
from pullbook.project.changed_files import PullFiles
from pullbook.project.diffs import repeats_excluded
from pullbook.project.project import Project
from pullbook.project.search_index import search_index
from pullbook.project.site_inputs import site_inputs
from pullbook.project.write import Report, SiteTotals, unchanged_site, write_site
from pullbook.render.attachments import Attachments
from pullbook.render.output_folder import replace_file
from pullbook.render.outputs import Prepared, StoredDiff
from pullbook.render.pages.planning import plan_site
from pullbook.render.pages.shared.context import Context
from pullbook.text import wording


@dataclass
class Options:
    output: str
    strict: bool = False
    refuse_private: bool = False
    job_summary: str | None = None  # a file for the Action
    is_preview: bool = False  # its folder is a new one each time, and the cache need keep only the last


def build_site(project: Project, options: Options) -> None:
    console = project.console
    inputs = site_inputs(project, (options.refuse_private, bool(options.job_summary)))
    _refuse_to_publish_dumps(project.collection.folders, options.output)
    if unchanged := unchanged_site(inputs, options.output, project.store):
        report, totals = unchanged
        Recorder(console).catch_up(report.messages)
        _check_strict(options, console, "nothing was written")
    else:
        report, totals = _build(project, inputs, options)

    if totals.bytes > 0.8 * limits.PAGES_SITE_BYTES:
        size = f"{totals.bytes / 10**6:,.0f} MB"
        console.warn(f"the site is {size}, and GitHub Pages takes at most 1 GB. Split it with --repo.")
        _check_strict(options, console, "the site was written")
    if options.job_summary and report.job_summary:
        _write_job_summary(options.job_summary, report.job_summary)
    console.info(
        f"{report.what_was_read} Wrote {totals.written:,} of {totals.files:,} files "
        f"({totals.bytes / 10**6:,.1f} MB) to {options.output}, and removed {totals.removed:,}."
    )


def _build(project: Project, inputs: str, options: Options) -> tuple[Report, SiteTotals]:
    store, workers, console, collection = project.store, project.workers, project.console, project.collection
    project.console = recorder = Recorder(console)
    prepared = project.render_texts()
    collection.entries.clear()  # done with, and large
    catalogue = project.catalogue
    _check_fit_to_publish(catalogue, project.settings, options, recorder)

    which = "preview" if options.is_preview else digest(os.fsencode(os.path.normpath(options.output)))
    with store.step(f"site {which}"):
        index = search_index(prepared, catalogue, store, workers)
        diffs = _diffs(project, prepared)
        _check_strict(options, console, "nothing was written")
        attachments = Attachments(collection.repositories, catalogue)
        findings = replace(project.findings, keep=store.keep_result)
        context = Context(project.settings, collection, findings, attachments, project.layout, diffs)
        summary = job_summary(findings, project.layout) if options.job_summary else None
        report = Report(inputs, recorder.messages, _what_was_read(collection, catalogue), summary)
        plan = plan_site(context, prepared, index)
        return report, write_site(plan, report, options.output, store, workers, console)


def _diffs(project: Project, prepared: list[Prepared]) -> dict[Key, StoredDiff]:
    """Reads the changed files too. A clone's diff goes before a dump's, which lacks large files and modes."""
    changes = project.read_changed_files(with_diffs=project.settings.diffs)
    diffs = {}
    for each in prepared if project.settings.diffs else ():
        change = changes.get(each.summary.key, PullFiles([]))
        diff = StoredDiff.of(change.diff_key, change.files) if change.diff_key else each.diff
        is_hidden = change.is_withheld or repeats_excluded(each.summary, project.collection.rules.exclude)
        if diff and diff.file_count and not is_hidden:
            diffs[each.summary.key] = diff
    return diffs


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
        replace_file(Path(file), [printable(text).encode()])
    except OSError as error:
        raise PullbookError(f"cannot write {file}: {error.strerror}. The site was written") from None


def _check_strict(options: Options, console: Reporter, result: str) -> None:
    if options.strict and console.warnings:
        raise PullbookError(f"{wording.count(console.warnings, 'warning')} under --strict; {result}")


def _what_was_read(collection: Collection, catalogue: Catalogue) -> str:
    pulls = sum(len(repo.pulls) for repo in catalogue.repos.values())
    return (
        f"Read {wording.count(collection.files_read, 'dump')}: {wording.count(pulls, 'pull request')} and "
        f"{wording.count(len(catalogue.items) - pulls, 'issue')} in "
        f"{wording.count(len(catalogue.repos), 'repository', 'repositories')}. "
        f"Skipped {wording.count(collection.files_skipped, 'file')}."
    )

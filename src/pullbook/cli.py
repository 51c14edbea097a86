"""The command line. Each command imports its own code when it runs, so that the others start quickly."""

import errno
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any

import click

from pullbook.config.settings import Settings, checked_base_url, load_settings
from pullbook.console import Console, Reporter, printable
from pullbook.errors import PullbookError
from pullbook.fetch.command import FetchOptions, fetch_arguments
from pullbook.model import addresses
from pullbook.model.item_names import ItemName, Survey
from pullbook.project.collect import Request
from pullbook.project.workers import default_jobs

_INTERRUPTED = 130  # the status that shells give for Ctrl-C
_FORMAT_BY_SUFFIX = {".csv": "csv", ".db": "sqlite", ".sqlite": "sqlite", ".sqlite3": "sqlite"}
_MOST_JOBS = 61  # the largest pool that Windows allows
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OUT_OF_MEMORY = "out of memory. No file is half-written. Free some, or give fewer dumps or --jobs"
_STDOUT = "standard output"


@contextmanager
def _writing_to(where: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly, as `| head` expects
    except OSError as error:
        raise PullbookError(_cannot_write(where, error)) from None


def _cannot_write(where: str, error: OSError) -> str:
    return f"cannot write {where}: {error.strerror}. Check the path and the free space"


class _Commands(click.Group):
    """Ends a failed or interrupted command with a message in place of a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PullbookError as error:
            Console().error(str(error).removesuffix(".") + ".")
            ctx.exit(1)
        except MemoryError:
            Console().error(_OUT_OF_MEMORY + ".")
            ctx.exit(1)
        except KeyboardInterrupt:
            Console().error("interrupted. No file is half-written; run the command again to finish.")
            ctx.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pullbook", prog_name="pullbook")
def commands() -> None:
    """Turn dumps of GitHub pull requests into a static site."""


@commands.command(short_help="Save pull requests and issues from GitHub.")
@fetch_arguments
def fetch(options: FetchOptions) -> None:
    """Save whole repositories or single items from GitHub, as dumps for `pullbook build`.

    Later runs fetch only what changed, and a stopped run resumes. The token comes from GH_TOKEN,
    GITHUB_TOKEN or `gh auth token`.
    """
    from pullbook.commands.fetch import survey
    from pullbook.fetch.run import fetch_all

    settings = load_settings(options.config) if options.from_paths or options.linked else Settings()

    def survey_dumps(paths: list[str], console: Reporter) -> Survey:
        return survey(Request(paths, settings, config=options.config), console, default_jobs())

    fetch_all(options, survey_dumps, settings.exclude)


def main() -> None:
    # A build makes millions of objects and almost no cycles, so frequent collections only cost time.
    gc.set_threshold(100_000, 50, 100)
    try:
        commands(prog_name="pullbook")
    except OSError as error:
        Console().error(_explained(error) + ".")
        sys.exit(1)
    finally:
        _drop_unwritable_output()
        gc.freeze()  # spares the collections at exit


def _explained(error: OSError) -> str:
    """For a failure of the system that no command has put in its own words."""
    if error.errno == errno.ENOMEM:
        return _OUT_OF_MEMORY
    if error.filename:
        return f"cannot use {error.filename}: {error.strerror}. Check the path and its permissions"
    if error.errno in _OUT_OF_ROOM:  # click prints --help and --version itself
        return _cannot_write(_STDOUT, error)
    if error.errno == errno.ENOENT:  # of asking for the current folder
        return "the current folder is gone. Change to another"
    return f"the system failed: {error.strerror or error}. Run the command again"


def _drop_unwritable_output() -> None:
    """Python would try once more at exit, and add an error and a status of its own."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _repo_names(ctx: click.Context, parameter: click.Parameter, value: Any) -> Any:
    """Checks an option that takes one name, or one that can be repeated."""
    if value is None:
        return None
    names = value if parameter.multiple else [value]
    for name in names:
        if not addresses.is_repo_name(name):
            raise click.BadParameter(f"{name!r} is not like OWNER/REPO")
    return value


def _item_key(ctx: click.Context, parameter: click.Parameter, value: str | None) -> tuple[str, int] | None:
    if value is None:
        return None
    if name := ItemName.parse(value):
        return name.repo, name.number
    raise click.BadParameter(f"{value!r} is not like OWNER/REPO#12")


def _base_url(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    try:
        return checked_base_url(value) if value else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _day(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    try:
        return date.fromisoformat(value).isoformat()
    except ValueError:
        raise click.BadParameter(f"{value!r} is not a day like 2026-08-31") from None


def _check_order(since: str | None, until: str | None) -> None:
    if since and until and until < since:
        raise click.UsageError(f"--until {until} is before --since {since}")


def _reads_dumps(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the arguments that say what to read, and passes them to the command as one Request."""

    @click.argument("paths", nargs=-1, required=True, metavar="PATH...")
    @click.option("--config", metavar="FILE", help="Settings to use instead of ./pullbook.toml.")
    @click.option(
        "--repo",
        multiple=True,
        metavar="OWNER/REPO",
        callback=_repo_names,
        help="Keep only this one; repeatable.",
    )
    @click.option(
        "--assume-repo", metavar="OWNER/REPO", callback=_repo_names, help="For dumps that name none."
    )
    @click.option(
        "--git",
        multiple=True,
        metavar="[OWNER/REPO=]CLONE",
        help="A clone that tells what shipped; repeatable.",
    )
    @wraps(command)
    def with_request(
        paths: tuple[str, ...],
        config: str | None,
        repo: tuple[str, ...],
        assume_repo: str | None,
        git: tuple[str, ...],
        **rest: Any,
    ) -> None:
        request = Request(list(paths), load_settings(config), only=repo, assumed=assume_repo, config=config)
        request.settings.git = list(git) or request.settings.git
        command(request, **rest)

    return with_request


@commands.command()
@_reads_dumps
@click.option("-o", "--output", default="site", show_default=True, metavar="DIR", help="Where the site goes.")
@click.option("--strict", is_flag=True, help="Fail after any warning, without writing the site.")
@click.option("--open", "open_in_browser", is_flag=True, help="Open the site in a browser.")
@click.option("--title", help="The site's title.")
@click.option("--base-url", metavar="URL", callback=_base_url, help="Where the site will be served.")
@click.option(
    "--jobs",
    type=click.IntRange(1, _MOST_JOBS),
    metavar="N",
    help="Processes to use. [default: the cores, at most 8]",
)
@click.option("--cache-dir", metavar="DIR", help="Where the cache goes. [default: .pullbook-cache]")
@click.option("--no-cache", is_flag=True, help="Neither read nor write a cache.")
@click.option("--refuse-private", is_flag=True, hidden=True)
@click.option("--allow-private", is_flag=True, hidden=True)
@click.option("--job-summary", metavar="FILE", hidden=True)
def build(
    request: Request,
    output: str,
    strict: bool,
    open_in_browser: bool,
    title: str | None,
    base_url: str | None,
    jobs: int | None,
    cache_dir: str | None,
    no_cache: bool,
    refuse_private: bool,
    allow_private: bool,
    job_summary: str | None,
) -> None:
    """Build the site from files, folders and archives of dumps."""
    from pullbook.commands import build

    if no_cache and cache_dir:
        raise click.UsageError("give --cache-dir or --no-cache, not both")
    request.settings.title = title or request.settings.title
    request.settings.base_url = base_url or request.settings.base_url
    request.settings.allow_private |= allow_private
    options = build.Options(
        output=output,
        cache=None if no_cache else build.cache_file(cache_dir, output),
        jobs=jobs or default_jobs(),
        strict=strict,
        refuse_private=refuse_private,
        job_summary=job_summary,
    )
    build.build(request, options, Console())
    home = Path(output, "index.html").resolve()
    with _writing_to(_STDOUT):
        click.echo(printable(str(home), getattr(sys.stdout, "encoding", None)))
    if open_in_browser:
        import webbrowser

        webbrowser.open(home.as_uri())


@commands.command(short_help="Export the items as records, a database or Markdown.")
@_reads_dumps
@click.option(
    "--format",
    "style",
    type=click.Choice(["jsonl", "csv", "sqlite", "markdown"]),
    default="jsonl",
    show_default=True,
)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Write to this file instead of standard output. For markdown, a folder.",
)
@click.option("--item", metavar="OWNER/REPO#N", callback=_item_key, help="For markdown: only this one.")
def export(request: Request, style: str, output: str | None, item: tuple[str, int] | None) -> None:
    """Export each pull request and issue: as records, a database or Markdown."""
    from pullbook.commands import export
    from pullbook.export.csv_table import csv_lines
    from pullbook.export.records import json_lines
    from pullbook.read.files.finding import refuse_to_replace_dump

    output = None if output == "-" else output
    if item and style != "markdown":
        raise click.UsageError("--item goes with --format markdown")
    if style == "sqlite" and not output:
        raise click.UsageError("--format sqlite needs a file: give -o FILE")
    if output and style == "markdown" and os.path.isfile(output):
        raise PullbookError(f"{output} is a file. Give -o a folder, or leave it out to print the Markdown")
    if output:
        refuse_to_replace_dump(output, request.paths)
    console = Console()
    meant = _FORMAT_BY_SUFFIX.get(Path(output or "").suffix.lower())
    if meant and style == "jsonl":
        console.warn(f"{output} gets JSON lines, whatever its name. Add --format {meant} to change that")
    with export.opened_export(request, console, default_jobs(), only=item) as opened:
        if output and style == "sqlite":
            with _writing_to(output):
                export.save_database(opened, output)
        elif output and style == "markdown":
            export.save_transcripts(opened, output, console)
        elif style == "markdown":
            _write(export.transcripts(opened), output=None)
        else:
            as_lines = csv_lines if style == "csv" else json_lines
            _write(as_lines(opened.records()), output)


@commands.command(short_help="Print release notes.")
@_reads_dumps
@click.option(
    "--milestone", metavar="TITLE_OR_NUMBER", help="Its pull requests, and the fixes of its issues."
)
@click.option("--release", metavar="TAG_OR_BRANCH", help="What it has shipped, or has yet to. Needs --git.")
@click.option("--from", "from_tag", metavar="TAG", help="Start after this release. [default: the previous]")
@click.option("--since", metavar="DATE", callback=_day, help="What landed on or after this UTC day.")
@click.option("--until", metavar="DATE", callback=_day, help="The last day that counts.")
@click.option("--base", metavar="BRANCH", help="Where it landed. [default: the default branch]")
def notes(
    request: Request,
    milestone: str | None,
    release: str | None,
    from_tag: str | None,
    since: str | None,
    until: str | None,
    base: str | None,
) -> None:
    """Print the release notes of a milestone, a release or a period, as Markdown."""
    from pullbook.analyse.notes.scopes import OfMilestone, OfPeriod, OfRelease, Scope
    from pullbook.commands import digest

    scopes: list[Scope] = []
    if milestone:
        scopes.append(OfMilestone(milestone))
    if release:
        scopes.append(OfRelease(release, from_tag))
    if since:
        scopes.append(OfPeriod(since, until, base))
    if len(scopes) != 1:
        raise click.UsageError("give one of --milestone, --release and --since")
    if from_tag and not release:
        raise click.UsageError("--from goes with --release")
    if (until or base) and not since:
        raise click.UsageError("--until and --base go with --since")
    _check_order(since, until)
    if release and not request.settings.git:
        raise click.UsageError("--release needs a clone: give --git CLONE. Without one, use --since")
    _print(digest.notes(request, scopes[0], Console(), default_jobs()))


@commands.command()
@click.argument("target", metavar="FILE[:LINE[-LINE]]")
@_reads_dumps
def why(request: Request, target: str) -> None:
    """Print the pull requests behind a file, or some of its lines.

    --git defaults to the clone around FILE.
    """
    from pullbook.commands import why

    _print(why.why(target, request, Console(), default_jobs()))


@commands.command(short_help="Print what happened in the last week, or in any period.")
@_reads_dumps
@click.option("--since", metavar="DATE", callback=_day, help="The first UTC day. [default: 7 days in all]")
@click.option("--until", metavar="DATE", callback=_day, help="The last day. [default: the end of the dumps]")
def digest(request: Request, since: str | None, until: str | None) -> None:
    """Print what happened in the last 7 days of the dumps, or in any others, as Markdown."""
    from pullbook.commands import digest

    _check_order(since, until)
    _print(digest.digest(request, since, until, Console(), default_jobs()))


def _print(text: str) -> None:
    _write([printable(text, "utf-8").encode()], output=None)


def _write(lines: Iterable[bytes], output: str | None) -> None:
    """Writes to a file or to standard output. It takes bytes, so results are UTF-8 on any terminal."""
    from pullbook.render.output_folder import replace_file

    if output:
        with _writing_to(output):
            replace_file(Path(output), lines)
    elif not sys.stdout:
        raise PullbookError(f"{_STDOUT} is closed. Send it to a file or a pipe")
    else:
        with _writing_to(_STDOUT):
            sys.stdout.buffer.writelines(lines)
            sys.stdout.buffer.flush()

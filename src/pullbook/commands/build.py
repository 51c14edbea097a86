"""`pullbook build`: makes the site, and prints the path of its home page."""

import sys
from pathlib import Path

import click

from pullbook.commands.options import reads_dumps
from pullbook.commands.printing import STDOUT, writing_to
from pullbook.config.settings import checked_base_url
from pullbook.console import Console, printable
from pullbook.errors import PullbookError
from pullbook.project.project import Request

_MOST_JOBS = 61  # the largest pool that Windows allows


def _base_url(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    try:
        return checked_base_url(value) if value else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@reads_dumps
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
    refuse_private: bool,
    allow_private: bool,
    job_summary: str | None,
) -> None:
    """Build the site from files, folders and archives of dumps."""
    from pullbook.project.site import Options, build_site

    request.settings.title = title or request.settings.title
    request.settings.base_url = base_url or request.settings.base_url
    request.settings.allow_private |= allow_private
    request.jobs = jobs or request.jobs
    _keep_cache_out_of(output, request)
    options = Options(output, strict, refuse_private, job_summary)
    request.run(Console(), lambda project: build_site(project, options))
    home = Path(output, "index.html").resolve()
    with writing_to(STDOUT):
        click.echo(printable(str(home), getattr(sys.stdout, "encoding", None)))
    if open_in_browser:
        import webbrowser

        webbrowser.open(home.as_uri())


def _keep_cache_out_of(output: str, request: Request) -> None:
    """The cache holds what the settings leave out."""
    if request.cache and Path(request.cache).resolve().is_relative_to(Path(output).resolve()):
        if click.get_current_context().params["cache_dir"]:
            raise PullbookError(
                f"the cache {request.cache} would be published. Choose a folder outside {output}"
            )
        request.cache = None

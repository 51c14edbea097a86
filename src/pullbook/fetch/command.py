"""The arguments of `pullbook fetch`."""

from pathlib import Path

import click

from pullbook.model import addresses, times


def _check_repositories(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> list[str]:
    for value in values:
        if not addresses.is_repo_name(value):
            address = addresses.parse(value)
            example = address.repo.removesuffix(".git") if address else "NVIDIA/cuda-python"
            raise click.BadParameter(f"write each repository as OWNER/REPO, like {example}.")
    distinct = {value.lower(): value for value in values}
    return list(distinct.values())


def _check_time(context: click.Context, parameter: click.Parameter, value: str | None) -> str:
    if value is None:
        return ""
    time = times.parse(value)
    if not time:
        raise click.BadParameter("write it like 2025-01-31 or 2025-01-31T17:00Z.")
    return times.from_seconds(times.seconds(time))


@click.command(short_help="Save a repository's pull requests and issues from GitHub.")
@click.argument(
    "repositories", metavar="OWNER/REPO...", nargs=-1, required=True, callback=_check_repositories
)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="dumps",
    show_default=True,
    help="Folder for the dumps.",
)
@click.option("--api-url", metavar="URL", help="API of a GitHub Enterprise host: https://HOST/api/v3.")
@click.option(
    "--since", metavar="DATE", callback=_check_time, help="Only items updated on or after this date."
)
@click.option("--full", is_flag=True, help="Fetch unchanged items too, for new references and reactions.")
@click.option("--attachments", is_flag=True, help="Also save images and files uploaded to GitHub.")
# These two are for the Action, which ships with this code, so they are no public promise.
@click.option("--pause-on-quota", is_flag=True, hidden=True)
@click.option("--refuse-private", is_flag=True, hidden=True)
def fetch(
    repositories: list[str],
    output: Path,
    api_url: str | None,
    since: str,
    full: bool,
    attachments: bool,
    pause_on_quota: bool,
    refuse_private: bool,
) -> None:
    """Save pull requests and issues from GitHub as dumps for `pullbook build`.

    Later runs fetch only what changed, and a stopped run resumes. The token comes from GH_TOKEN,
    GITHUB_TOKEN or `gh auth token`.
    """
    from pullbook.fetch.run import FetchOptions, fetch_all  # httpx is slow to import

    options = FetchOptions(output, api_url, since, full, attachments, pause_on_quota, refuse_private)
    fetch_all(repositories, options)

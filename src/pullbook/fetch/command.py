"""The arguments of `pullbook fetch`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from pullbook.model import addresses, times
from pullbook.model.item_names import ItemName


class FetchOptions(NamedTuple):
    repositories: list[str]
    items: list[ItemName]
    from_paths: tuple[str, ...]
    linked: bool
    config: str | None
    output: Path
    api_url: str | None
    since: str  # a time, or empty for the beginning
    full: bool
    attachments: bool
    pause_on_quota: bool
    refuse_private: bool


def _item_name(text: str) -> ItemName:
    if name := ItemName.parse(text):
        return name
    address = addresses.parse(text)
    example = address.repo.removesuffix(".git") if address else "NVIDIA/cuda-python"
    raise click.UsageError(
        f"write each repository as OWNER/REPO, like {example}. Write an item as OWNER/REPO#N, or as its URL."
    )


def _check_time(context: click.Context, parameter: click.Parameter, value: str | None) -> str:
    if value is None:
        return ""
    time = times.parse(value)
    if not time:
        raise click.BadParameter("write it like 2025-01-31 or 2025-01-31T17:00Z.")
    return times.from_seconds(times.seconds(time))


def _check_together(options: FetchOptions) -> None:
    has_single_items = options.items or options.from_paths
    if not options.repositories and not has_single_items:
        raise click.UsageError("say what to fetch: OWNER/REPO, OWNER/REPO#N, an item's URL, or --from PATH.")
    if options.linked and not has_single_items:
        raise click.UsageError("--linked goes with single items or --from PATH.")
    if options.since and not options.repositories:
        raise click.UsageError("--since goes with a whole repository, as OWNER/REPO.")


def fetch_arguments(command: Callable[[FetchOptions], None]) -> Callable[..., None]:
    """Adds the arguments, and passes them to the command as one FetchOptions."""

    @click.argument("names", metavar="[OWNER/REPO | OWNER/REPO#N | URL]...", nargs=-1)
    @click.option(
        "--from",
        "from_paths",
        multiple=True,
        metavar="PATH",
        help="Fetch the items that these dumps hold only in part; repeatable.",
    )
    @click.option("--linked", is_flag=True, help="Also fetch the items that those refer to, one step out.")
    @click.option("--config", metavar="FILE", help="Settings whose [exclude] those two heed.")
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
    @wraps(command)
    def with_options(names: tuple[str, ...], **flags: Any) -> None:
        repositories = {name.lower(): name for name in names if addresses.is_repo_name(name)}
        items = [_item_name(name) for name in names if not addresses.is_repo_name(name)]
        options = FetchOptions(list(repositories.values()), items, **flags)
        _check_together(options)
        command(options)

    return with_options

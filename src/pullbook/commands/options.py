"""The arguments that every command which reads dumps takes, and the checks of common values."""

import os
from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

import click

from pullbook.config.settings import find_settings_file, load_settings
from pullbook.errors import PullbookError
from pullbook.model import addresses
from pullbook.model.item_names import ItemName, name_or_number
from pullbook.project.project import Request
from pullbook.project.workers import default_jobs

DEFAULT_CACHE = ".pullbook-cache"
_REQUEST_PARAMETERS = ("paths", "config", "repo", "assume_repo", "git", "cache_dir", "no_cache")


def reads_dumps(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the arguments that say what to read, and passes them to the command as one Request."""

    @click.argument("paths", nargs=-1, metavar="[PATH]...")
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
    @click.option("--cache-dir", metavar="DIR", help=f"Where the cache goes. [default: {DEFAULT_CACHE}]")
    @click.option("--no-cache", is_flag=True, help="Neither read nor write a cache.")
    @wraps(command)
    def with_request(**given: Any) -> None:
        request = _request(*map(given.pop, _REQUEST_PARAMETERS))
        command(request, **given)

    return with_request


def request_reader() -> Callable[[], Request]:
    """For the commands that stay running, and so must follow the settings as they are edited."""
    given = [click.get_current_context().params[name] for name in _REQUEST_PARAMETERS]

    def read() -> Request:
        try:
            return _request(*given)
        except click.UsageError as error:  # `dumps` is no longer set
            raise PullbookError(error.message) from None

    return read


def _request(
    paths: tuple[str, ...],
    config: str | None,
    repo: tuple[str, ...],
    assume_repo: str | None,
    git: tuple[str, ...],
    cache_dir: str | None,
    no_cache: bool,
) -> Request:
    if no_cache and cache_dir:
        raise click.UsageError("give --cache-dir or --no-cache, not both")
    found = None if paths or config else find_settings_file()
    settings = load_settings(config or found)
    settings.git = list(git) or settings.git
    if not paths and not settings.dumps:
        raise click.UsageError("Missing argument PATH. Give the dumps, or set `dumps` in pullbook.toml")
    # Beside the settings that were found, so that all the project's folders share one cache.
    cache = None if no_cache else cache_dir or os.path.join(os.path.dirname(found or ""), DEFAULT_CACHE)
    dumps = list(paths) or settings.dumps
    return Request(dumps, settings, repo, assume_repo, config or found, cache, default_jobs())


def _repo_names(ctx: click.Context, parameter: click.Parameter, value: Any) -> Any:
    """Checks an option that takes one name, or one that can be repeated."""
    if value is None:
        return None
    names = value if parameter.multiple else [value]
    for name in names:
        if not addresses.is_repo_name(name):
            raise click.BadParameter(f"{name!r} is not like OWNER/REPO")
    return value


def item_name(ctx: click.Context, parameter: click.Parameter, value: str | None) -> ItemName | int | None:
    try:
        return None if value is None else name_or_number(value)
    except PullbookError as error:
        raise click.BadParameter(str(error)) from None


def day(ctx: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    try:
        return date.fromisoformat(value).isoformat()
    except ValueError:
        raise click.BadParameter(f"{value!r} is not a day like 2026-08-31") from None

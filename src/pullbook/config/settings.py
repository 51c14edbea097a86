"""pullbook.toml. Paths in it are relative to the file."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from pullbook.config.exclusions import Exclusions, comment_anchor
from pullbook.errors import PullbookError
from pullbook.model import addresses
from pullbook.model.items import BOT_SUFFIX
from pullbook.model.record import Record
from pullbook.read.decoding import decode

DEFAULT_FILE = "pullbook.toml"

_PATHS = ("css", "templates", "release_notes")


class Settings(Record):
    title: str | None = None
    introduction: str | None = None
    base_url: str | None = None
    css: str | None = None
    templates: str | None = None
    release_notes: str | None = None
    bots: list[str] = []
    priority_labels: list[str] | None = None
    blocked_labels: list[str] | None = None
    exclude: Exclusions = msgspec.field(default_factory=Exclusions)


def load_settings(config: str | None) -> Settings:
    file = Path(config or DEFAULT_FILE)
    if config is None and not file.exists():
        return Settings()
    try:
        table = tomllib.loads(read_text(file))
        _check_keys(table, Settings, "")
        settings = msgspec.convert(table, Settings)
        settings.base_url = settings.base_url and checked_base_url(settings.base_url)
        settings.bots = sorted(map(_login, settings.bots))
        _normalise(settings.exclude)
    except ValueError as error:
        cause = str(error).replace("`$.", "`")
        raise PullbookError(f"{file}: {cause}. Correct it; docs/settings.md lists the keys") from None
    for key in _PATHS:
        if relative := getattr(settings, key):
            path = file.parent / relative
            if not (path.is_dir() if key == "templates" else path.is_file()):
                kind = "folder" if key == "templates" else "file"
                raise PullbookError(
                    f"{file}: `{key}` names {path}, which is no {kind}. Paths start at this file"
                )
            setattr(settings, key, str(path))
    return settings


def read_text(file: Path) -> str:
    try:
        text = decode(file.read_bytes())
    except OSError as error:
        raise PullbookError(f"{file}: {error.strerror}. Check the path") from None
    if text is None:
        raise PullbookError(f"{file}: this is not a text file. Check the path")
    return text


def checked_base_url(url: str) -> str:
    if not url.startswith(("https://", "http://")) or any(mark in url for mark in ' ?#"<>'):
        raise ValueError(f"the base URL {url!r} is not like https://owner.github.io/repo/")
    return url.rstrip("/") + "/"


def _check_keys(table: dict[str, Any], shape: type[Record], prefix: str) -> None:
    for key, value in table.items():
        if key not in shape.__struct_fields__:
            from difflib import get_close_matches

            everything = [
                *Settings.__struct_fields__,
                *(f"exclude.{name}" for name in Exclusions.__struct_fields__),
            ]
            by_last_word = {name.rpartition(".")[2]: name for name in everything}
            close = get_close_matches(key.lower().replace("-", "_"), by_last_word, 1, 0.5)
            hint = f"did you mean `{by_last_word[close[0]]}`" if close else f"known: {', '.join(everything)}"
            raise ValueError(f"unknown key `{prefix}{key}` ({hint}{'?' if close else ''})")
        if key == "exclude" and isinstance(value, dict):
            _check_keys(value, Exclusions, "exclude.")


def _login(name: str) -> str:
    return name.lower().removeprefix("@").removeprefix("app/").removesuffix(BOT_SUFFIX)


def _normalise(exclude: Exclusions) -> None:
    """A slip here would publish what was meant to stay out, so anything doubtful is an error."""
    for name in exclude.repositories:
        if not addresses.is_repo_name(name):
            raise ValueError(f"`exclude.repositories` has {name!r}, which is not like OWNER/REPO")
    exclude.repositories = [name.lower() for name in exclude.repositories]
    exclude.items = [_item_name(text) for text in exclude.items]
    for position, text in enumerate(exclude.comments):
        if not (anchor := comment_anchor(text)):
            raise ValueError(f"`exclude.comments` has {text!r}, which is not a comment's URL or anchor")
        exclude.comments[position] = anchor
    exclude.users = [_login(name) for name in exclude.users]


def _item_name(text: str) -> str:
    repo, _, number = text.partition("#")
    if (address := addresses.parse(text)) and address.number:
        repo, number = address.repo, str(address.number)
    if not (addresses.is_repo_name(repo) and number.isdecimal()):
        raise ValueError(f"`exclude.items` has {text!r}, which is not like OWNER/REPO#12")
    return f"{repo.lower()}#{int(number)}"

"""Reads pullbook.toml, and gives its settings, checked and in one spelling.

Paths in it are relative to the file. A mistake is an error that names the file and the key in a user's
words, as a setting that is silently ignored could publish what was meant to be left out.
"""

import os
import posixpath
import re
import tomllib
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from pullbook.config.exclusions import Exclusions, as_meant, login_in
from pullbook.errors import PullbookError
from pullbook.model import addresses
from pullbook.model.record import Record
from pullbook.read.files.decoding import read_text

DEFAULT_FILE = "pullbook.toml"

# For putting msgspec's errors in a user's words.
_MISMATCH = re.compile(
    r"Expected `(?P<wanted>\w+)[^`]*`"
    r"(?: >= (?P<least>[0-9]+)|, got `(?P<found>\w+)`)"
    r"(?: - at `\$\.?(?P<place>.*)`)?"
)
_MISSING = re.compile(r"Object missing required field `(?P<key>\w+)`(?: - at `\$\.?(?P<place>.*)`)?")
_POSITION = re.compile(r"(?P<list>.*)\[(?P<index>[0-9]+)\]\.?(?P<key>.*)")
_TYPES = {
    "array": "a list",
    "bool": "true or false",
    "float": "a number with a point",
    "int": "a whole number",
    "null": "empty",
    "object": "a table of keys and values",
    "str": "text",
}


class Settings(Record):
    title: str | None = None
    introduction: str | None = None
    base_url: str | None = None
    css: str | None = None
    templates: str | None = None
    release_notes: str | None = None
    dumps: list[str] = []
    git: list[str] = []
    release_tags: list[str] = []
    bots: list[str] = []
    people: list[str] = []
    priority_labels: list[str] | None = None
    blocked_labels: list[str] | None = None
    author_labels: list[str] | None = None
    quiet_days: Annotated[int, msgspec.Meta(gt=0)] = 30
    dormant_days: Annotated[int, msgspec.Meta(gt=0)] = 365
    keep_deleted: bool = False
    allow_private: bool = False
    diffs: bool = True
    packages: dict[str, list[str]] = {}
    views: dict[str, str] = {}
    exclude: Exclusions = msgspec.field(default_factory=Exclusions)


class CloneSetting(NamedTuple):
    repo: str | None
    path: str

    @classmethod
    def parse(cls, text: str) -> "CloneSetting":
        """From CLONE or OWNER/REPO=CLONE."""
        repo, mark, path = text.partition("=")
        return cls(repo, path) if mark and addresses.is_repo_name(repo) else cls(None, text)

    def __str__(self) -> str:
        return f"{self.repo}={self.path}" if self.repo else self.path


def load_settings(config: str | None) -> Settings:
    file = Path(config or DEFAULT_FILE)
    if config is None and not os.path.lexists(file):
        return Settings()
    try:
        settings = _settings_in(tomllib.loads(read_text(file, only_unicode=False)))
    except ValueError as error:
        raise PullbookError(f"{file}: {in_plain_words(error)}. Correct it") from None
    except RecursionError:
        raise PullbookError(f"{file}: it is nested too deeply. Correct it") from None
    settings.css = _located(settings.css, "css", file)
    settings.templates = _located(settings.templates, "templates", file, is_folder=True)
    settings.release_notes = _located(settings.release_notes, "release_notes", file)
    settings.dumps = [str(file.parent / path) for path in settings.dumps]
    clones = map(CloneSetting.parse, settings.git)
    settings.git = [str(clone._replace(path=str(file.parent / clone.path))) for clone in clones]
    return settings


def find_settings_file() -> str | None:
    """The nearest pullbook.toml, in the current folder or one above it, as a relative path."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if os.path.lexists(folder / DEFAULT_FILE):
            return os.path.relpath(folder / DEFAULT_FILE)
    return None


def _settings_in(table: dict[str, object]) -> Settings:
    """A mistake is a ValueError."""
    _check_keys(table, Settings)
    _check_views(table.get("views", {}))
    table["packages"] = _checked_packages(table.get("packages", {}))
    for key in ("dumps", "git"):  # one path needs no list
        if isinstance(table.get(key), str):
            table[key] = [table[key]]
    settings = msgspec.convert(table, Settings)
    for key, paths in (("dumps", settings.dumps), ("git", settings.git)):
        if any("\0" in path for path in paths):
            raise ValueError(f"`{key}` has a null character, which no path can have")
    settings.base_url = settings.base_url and checked_base_url(settings.base_url)
    settings.bots = sorted(map(login_in, settings.bots))
    settings.people = sorted(map(login_in, settings.people))
    if both := set(settings.bots) & set(settings.people):
        raise ValueError(f"`bots` and `people` both have {min(both)!r}")
    settings.exclude = as_meant(settings.exclude)
    return settings


def _check_keys(table: dict[str, object], shape: type[Record], prefix: str = "") -> None:
    for key, value in table.items():
        if key not in shape.__struct_fields__:
            raise ValueError(f"unknown key `{prefix}{key}` ({_hint_for(key)})")
        if key == "exclude" and isinstance(value, dict):
            _check_keys(value, Exclusions, "exclude.")


def _hint_for(unknown_key: str) -> str:
    from difflib import get_close_matches

    top_level = {name: name for name in Settings.__struct_fields__}
    in_exclude = {name: f"exclude.{name}" for name in Exclusions.__struct_fields__}
    full_names = top_level | in_exclude
    close = get_close_matches(unknown_key.lower().replace("-", "_"), full_names, n=1, cutoff=0.5)
    if close:
        return f"did you mean `{full_names[close[0]]}`?"
    return f"known: {', '.join(full_names.values())}"


def _check_views(views: object) -> None:
    example = '"Bugs in 2.0" = "label:bug milestone:2.0"'
    if not isinstance(views, dict):
        raise ValueError(f"`views` must be a table, `[views]`, of lines like {example}")
    for name, query in views.items():
        if name in Settings.__struct_fields__:
            raise ValueError(
                f"`{name}` is a setting, which belongs above `[views]`. A view may be `{name.capitalize()}`"
            )
        if not name.strip() or not isinstance(query, str) or not query.strip():
            raise ValueError(f"the view {name!r} needs a name and a query, each in quotes, like {example}")


def _checked_packages(packages: object) -> dict[str, list[str]]:
    """The folders lose their outer slashes, and the top of the repository is empty."""
    example = '"radar-v" = ["radar/", "proto/"]'
    if not isinstance(packages, dict):
        raise ValueError(f"`packages` must be a table, `[packages]`, of lines like {example}")
    checked = {}
    for prefix, given in packages.items():
        if prefix in Settings.__struct_fields__:
            raise ValueError(f"`{prefix}` is a setting, which belongs above `[packages]`")
        folders = [given] if isinstance(given, str) else given
        if not folders or not isinstance(folders, list) or not all(isinstance(each, str) for each in folders):
            raise ValueError(f"the package {prefix!r} needs a list of folders, like {example}")
        checked[prefix] = [posixpath.normpath(f"/{folder}").strip("/") for folder in folders]
    return checked


def _located(relative: str | None, key: str, settings_file: Path, is_folder: bool = False) -> str | None:
    """The path that a setting names, which must exist."""
    if not relative:
        return relative
    path = settings_file.parent / relative
    exists = os.path.isdir(path) if is_folder else os.path.isfile(path)
    if not exists:
        kind = "folder" if is_folder else "file"
        raise PullbookError(
            f"{settings_file}: `{key}` names {path}, which is no {kind}. Paths start at this file"
        )
    return str(path)


def checked_base_url(url: str) -> str:
    if not url.startswith(("https://", "http://")) or any(mark in url for mark in ' ?#"<>'):
        raise ValueError(f"the base URL {url!r} is not like https://owner.github.io/repo/")
    return url.rstrip("/") + "/"


def in_plain_words(error: ValueError) -> str:
    """Rewords an error of msgspec's about a file's shape. Any other error keeps its text."""
    if missing := _MISSING.fullmatch(str(error)):
        return f"{_named(missing['place'])} lacks `{missing['key']}`"
    mismatch = _MISMATCH.fullmatch(str(error))
    if not mismatch:
        return str(error)
    place = _named(mismatch["place"])
    if mismatch["least"]:
        return f"{place} must be at least {mismatch['least']}"
    wanted, found = (_TYPES.get(name, f"a {name}") for name in mismatch.group("wanted", "found"))
    return f"{place} must be {wanted}, not {found}"


def _named(place: str | None) -> str:
    """From a path such as `bots[0]`."""
    if not place:
        return "the file"
    position = _POSITION.fullmatch(place)
    if not position:
        return f"`{place}`"
    entry = f"entry {int(position['index']) + 1} of {_named(position['list'])}"
    return f"`{position['key']}` in {entry}" if position["key"] else entry

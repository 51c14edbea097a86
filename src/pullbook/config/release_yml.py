"""A project's own `.github/release.yml`, as a layout for release notes."""

from pathlib import Path

import msgspec

from pullbook.config.mismatches import in_plain_words
from pullbook.config.note_layout import Layout, Section
from pullbook.config.settings import read_text
from pullbook.errors import PullbookError
from pullbook.model.items import BOT_SUFFIX

_Names = list[str] | None


class _Exclude(msgspec.Struct):
    labels: _Names = None
    authors: _Names = None


class _Category(msgspec.Struct):
    title: str
    labels: _Names = None
    exclude: _Exclude | None = None


class _Changelog(msgspec.Struct):
    exclude: _Exclude | None = None
    categories: list[_Category] | None = None


class _File(msgspec.Struct):
    changelog: _Changelog


def load_layout(path: str | None) -> Layout:
    if path is None:
        return Layout()
    try:
        changelog = msgspec.convert(_parsed(read_text(Path(path))), _File).changelog
    except ValueError as error:
        raise PullbookError(
            f"{path}: {in_plain_words(error)}. Correct it; it must be in the format of GitHub's release.yml"
        ) from None
    exclude = changelog.exclude or _Exclude()
    layout = Layout(excluded_labels=_lower(exclude.labels), excluded_authors=_logins(exclude.authors))
    if changelog.categories:
        layout.is_projects_own = True
        layout.sections = [_section(category) for category in changelog.categories]
    return layout


def _parsed(text: str) -> object:
    """Every value stays text: YAML would read the label 1.10 as 1.1, and `no` as false."""
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    for kind in ("bool", "float", "int", "timestamp"):
        Loader.add_constructor(f"tag:yaml.org,2002:{kind}", lambda loader, node: node.value)
    try:
        return yaml.load(text, Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise ValueError(f"its YAML is broken{where} ({error.problem})") from None
    except yaml.YAMLError:
        raise ValueError("it has a control character, which YAML does not allow") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _section(category: _Category) -> Section:
    exclude = category.exclude or _Exclude()
    return Section(
        title=category.title,
        labels=_lower(category.labels),
        excluded_labels=_lower(exclude.labels),
        excluded_authors=_logins(exclude.authors),
    )


def _logins(names: _Names) -> frozenset[str]:
    return frozenset(name.removesuffix(BOT_SUFFIX) for name in _lower(names))


def _lower(names: _Names) -> frozenset[str]:
    return frozenset(name.lower() for name in names or ())

"""A project's own `.github/release.yml`, as a layout for release notes."""

from pathlib import Path

import msgspec

from pullbook.config.note_layout import Layout, Section
from pullbook.config.settings import read_text
from pullbook.errors import PullbookError
from pullbook.model.items import BOT_SUFFIX

_Names = list[str | int | float] | None  # YAML reads a label such as 1.2 as a number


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
    import yaml

    try:
        changelog = msgspec.convert(yaml.safe_load(read_text(Path(path))), _File).changelog
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = " ".join(str(error).split())
        raise PullbookError(
            f"{path}: {cause}. Correct it; it must be in the format of GitHub's release.yml"
        ) from None
    exclude = changelog.exclude or _Exclude()
    layout = Layout(excluded_labels=_lower(exclude.labels), excluded_authors=_logins(exclude.authors))
    if changelog.categories:
        layout.is_projects_own = True
        layout.sections = [_section(category) for category in changelog.categories]
    return layout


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
    return frozenset(str(name).lower() for name in names or ())

"""Takes a project's own `.github/release.yml`, and gives the sections of its release notes.

Without that file it gives the usual sections, each with the labels and title prefixes that lead to it.
"""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from pullbook.config.settings import in_plain_words
from pullbook.errors import PullbookError
from pullbook.hashing import fingerprint
from pullbook.model.items import BOT_SUFFIX
from pullbook.read.files.decoding import read_text

BREAKING = "Breaking changes"
SECURITY = "Security"
FEATURES = "Features"
FIXES = "Fixes"
PERFORMANCE = "Performance"
REMOVALS = "Removals and deprecations"
ROLLBACKS = "Rollbacks"
IMPROVEMENTS = "Improvements"
UPSTREAM = "Ported from upstream"
DOCUMENTATION = "Documentation"
DEPENDENCIES = "Dependencies"
MAINTENANCE = "Maintenance"
OTHER = "Other changes"
REVERTED = "Reverted"
FOLDED = (DEPENDENCIES, MAINTENANCE)  # in the notes of a project without a release.yml


@dataclass
class Section:
    title: str
    labels: frozenset[str]  # lower case; "*" takes everything
    prefixes: frozenset[str] = frozenset()  # of titles: "fix" for "fix: a leak"
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()


class Layout:
    def __init__(
        self,
        own_sections: list[Section] | None = None,
        excluded_labels: frozenset[str] = frozenset(),
        excluded_authors: frozenset[str] = frozenset(),
    ) -> None:
        self.sections = own_sections or _usual_sections()
        self.excluded_labels = excluded_labels
        self.excluded_authors = excluded_authors
        self.is_projects_own = bool(own_sections)  # then only labels count, and only as they are written
        self.version = fingerprint(msgspec.to_builtins(vars(self), order="deterministic"))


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
    sections = [_section_of(category) for category in changelog.categories or ()]
    return Layout(sections, _lower(exclude.labels), _logins(exclude.authors))


def _usual_sections() -> list[Section]:
    """Labels are written as plain words: `api-break` is "api break"."""
    return [
        _section(
            BREAKING,
            labels="breaking, breaking change, breaking changes, api break, semver major, "
            "backwards incompatible, release note action required",
            prefixes="breaking",
        ),
        _section(SECURITY, labels="security, vulnerability, side channel", prefixes="security sec"),
        _section(
            FEATURES,
            labels="feature, features, enhancement, feat, new feature, feature request",
            prefixes="feat feature features enh enhancement fea add added new",
        ),
        _section(
            FIXES,
            labels="bug, bugs, fix, bugfix, bug fix, defect, regression, crash, bug regression, bug crash",
            prefixes="fix fixes fixed bug bugfix hotfix regr",
        ),
        _section(PERFORMANCE, labels="performance, perf, optimization", prefixes="perf performance"),
        _section(IMPROVEMENTS, labels="improvement", prefixes="improve improvement"),
        _section(
            REMOVALS, labels="deprecation, deprecated, removal", prefixes="deprecate deprecation depr remove"
        ),
        _section(ROLLBACKS, labels="revert", prefixes="revert"),
        _section(UPSTREAM, labels="vim patch", prefixes="vim-patch upstream"),
        _section(
            DOCUMENTATION,
            labels="documentation, docs, doc, user documentation, examples",
            prefixes="docs doc documentation readme example examples man",
        ),
        _section(
            DEPENDENCIES, labels="dependencies, dependency, deps", prefixes="deps deps-dev dependencies"
        ),
        _section(
            MAINTENANCE,
            labels="ci, ci cd, build, chore, cleanup, refactor, refactoring, test, tests, testing, "
            "maintenance, internal, infrastructure, tooling, packaging, github actions, tech debt, release",
            prefixes="ci build chore cleanup refactor refactoring test tests testing style lint maint "
            "mnt tst bld infra tools scripts release changelog typo comment comments nfc "
            "bench benchmark benchmarks fuzz "
            "cmake autotools autoconf configure make makefile meson bazel docker",
        ),
    ]


def _section(title: str, labels: str = "", prefixes: str = "") -> Section:
    return Section(title, frozenset(filter(None, labels.split(", "))), frozenset(prefixes.split()))


# The shape of release.yml.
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


def _section_of(category: _Category) -> Section:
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

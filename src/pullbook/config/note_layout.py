"""The sections of release notes: the usual ones, unless the project has its own."""

from dataclasses import dataclass, field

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


@dataclass
class Section:
    title: str
    labels: frozenset[str]  # lower case; "*" takes everything
    prefixes: frozenset[str] = frozenset()  # of titles: "fix" for "fix: a leak"
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()


def _section(title: str, labels: str = "", prefixes: str = "") -> Section:
    return Section(title, frozenset(filter(None, labels.split(", "))), frozenset(prefixes.split()))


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
            prefixes="docs doc documentation readme changelog example examples man typo comment comments",
        ),
        _section(
            DEPENDENCIES, labels="dependencies, dependency, deps", prefixes="deps deps-dev dependencies"
        ),
        _section(
            MAINTENANCE,
            labels="ci, ci cd, build, chore, cleanup, refactor, refactoring, test, tests, testing, "
            "maintenance, internal, infrastructure, tooling, packaging, github actions, tech debt, release",
            prefixes="ci build chore cleanup refactor refactoring test tests testing style lint maint "
            "mnt tst bld infra tools scripts release nfc bench benchmark benchmarks fuzz "
            "cmake autotools autoconf configure make makefile meson bazel docker",
        ),
    ]


@dataclass
class Layout:
    sections: list[Section] = field(default_factory=_usual_sections)
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()
    is_projects_own: bool = False  # then only labels count, and only as they are written

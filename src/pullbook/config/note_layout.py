"""The sections of release notes: the usual ones, unless the project has its own."""

from dataclasses import dataclass, field


@dataclass
class Section:
    title: str
    labels: frozenset[str]  # lower case; "*" takes everything
    prefixes: frozenset[str] = frozenset()  # of titles: "fix" for "fix: a leak"
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()


def _section(title: str, labels: str, prefixes: str) -> Section:
    return Section(title, frozenset(labels.split(", ")), frozenset(prefixes.split(", ")))


def _usual_sections() -> list[Section]:
    return [
        _section(
            "Breaking changes", labels="breaking, breaking change, breaking-change, api break", prefixes="!"
        ),
        _section("Security", labels="security", prefixes="security"),
        _section("Features", labels="feature, enhancement, feat, new feature", prefixes="feat, feature"),
        _section("Fixes", labels="bug, fix, bugfix, bug fix, regression", prefixes="fix, bugfix, hotfix"),
        _section("Performance", labels="performance, perf", prefixes="perf"),
        _section("Documentation", labels="documentation, docs, doc", prefixes="docs, doc"),
        _section("Dependencies", labels="dependencies, deps", prefixes="deps"),
        _section(
            "Maintenance",
            labels=(
                "ci, ci/cd, build, chore, cleanup, refactor, refactoring, test, tests, testing, maintenance"
            ),
            prefixes="ci, build, chore, cleanup, refactor, test, tests, style",
        ),
    ]


@dataclass
class Layout:
    """A pull request goes to the first section that takes one of its labels, else its title's prefix."""

    sections: list[Section] = field(default_factory=_usual_sections)
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()
    is_projects_own: bool = False

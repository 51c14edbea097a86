"""The sections of release notes: the usual ones, unless the project has its own."""

from dataclasses import dataclass, field


@dataclass
class Section:
    title: str
    labels: frozenset[str]  # lower case; "*" takes everything
    prefixes: frozenset[str] = frozenset()
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()


def _usual(title: str, labels: str, prefixes: str) -> Section:
    return Section(title, frozenset(labels.split(", ")), frozenset(prefixes.split()))


@dataclass
class Layout:
    """A pull request goes to the first section that takes one of its labels, else its title's prefix."""

    sections: list[Section] = field(
        default_factory=lambda: [
            _usual("Breaking changes", "breaking, breaking change, breaking-change, api break", "!"),
            _usual("Security", "security", "security"),
            _usual("Features", "feature, enhancement, feat, new feature", "feat feature"),
            _usual("Fixes", "bug, fix, bugfix, bug fix, regression", "fix bugfix hotfix"),
            _usual("Performance", "performance, perf", "perf"),
            _usual("Documentation", "documentation, docs, doc", "docs doc"),
            _usual("Dependencies", "dependencies, deps", "deps"),
            _usual(
                "Maintenance",
                "ci, ci/cd, build, chore, cleanup, refactor, refactoring, test, tests, testing, maintenance",
                "ci build chore cleanup refactor test tests style",
            ),
        ]
    )
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()
    is_projects_own: bool = False

"""Decides which section of the notes a change belongs in, or that it is left out.

A project's release.yml decides if there is one. Otherwise the changed files, labels, a prefix such as `fix:`
and the title's first words do, as most projects have no such file.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from pullbook.analyse.notes.changes import Change
from pullbook.analyse.notes.file_kinds import is_documentation, is_only_build, section_by_files
from pullbook.analyse.notes.records import Concern
from pullbook.config import release_notes as usual
from pullbook.config.release_notes import Layout, Section
from pullbook.model.items import BOT_SUFFIX
from pullbook.text.titles import Prefixed, read_prefixes

# Their labels say what kind of change it is. The others' say where it is, which a title's prefix overrules.
_KINDS = (usual.BREAKING, usual.SECURITY, usual.FEATURES, usual.FIXES)
_SKIP_LABELS = {"release note none", "skip changelog", "no changelog", "ignore for release"}
_USUAL_SECTIONS = Layout().sections
_SECTION_OF_PREFIX = {prefix: each.title for each in _USUAL_SECTIONS for prefix in each.prefixes}
_DEPENDENCY_SCOPES = {"deps", "deps-dev", "dependencies"}

_BUMP = re.compile(
    r"""
    (?: bump | update | upgrade ) [ ] (?: (?:dependency|module|the|rust[ ]crate) [ ] )?
    `? (?P<package> [^\s`]+ ) `? (?: [ ] (?:action|digest|requirement|docker[ ]tag) )?
    (?: (?: [ ]from[ ] \S+ )? [ ]to[ ] `? (?P<version> [<>=~^v]*[0-9][^\s`]* | [0-9a-f]{7,40}\b )
      | $ | [ ]group\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TAKES_FROM_THE_API = re.compile(r"(?i:remove|drop|delete|deprecate)\w* .*\b(?:API|public)\b")
_PREPARES_A_RELEASE = re.compile(
    r"(?:[\w ]+: )?"  # several words are no prefix, as in "release cleanup: bump version"
    r"(?:(?:prep(?:are)?|(?:getting )?ready|update for)\b.*(?:release|[0-9]\.[0-9])"
    r"|(?:release|version) v?[0-9]|(?:bump|set|update) (?:the )?version\b|version packages)",
    re.IGNORECASE,
)
_NAMES_A_TOOL = re.compile(
    r"\b(?:CI|(?i:cibuildwheel|ccache|codecov|dependabot|pyupgrade|flake8|mypy|test runner|test suite))\b"
)
_NAMES_SUPPORT = re.compile(r"\b(?:support|require|minimum|wheels? for)", re.IGNORECASE)
_UPDATE_BOTS = ("dependabot", "renovate", "pre-commit-ci", "pyup", "greenkeeper", "snyk", "depfu")


class _Wording(NamedTuple):
    section: str
    example: str
    pattern: str  # matched at the start of what follows the prefixes


_FEW_WORDS = r"(?:\S+ ){0,4}?"
# The whole title, as "Fix comments in lambdas" is news in a formatter.
_TIDYING = (
    r"(?:add|fix|remove|update|improve|correct|clarify|reword)\w* "
    r"(?:(?:an?|the|some|more|few|code|missing|outdated|stale|trailing|minor|small) )*"
    r"(?:comments?|white ?space|spaces|formatting|indentation|(?:code )?style|lint(?:ing)?|imports?)\.?$"
    r"|(?:(?:fix|correct)\w* (?:\S+ ){0,3}?)?(?:typos?|spelling)"
    r"|(?:update|fix)\w* (?:\S+ ){0,3}?changelog\.?$"
)
_ONLY_TIDIES = re.compile(rf"(?:{_TIDYING})(?![\w-])", re.IGNORECASE)
WORDINGS = (
    _Wording(usual.ROLLBACKS, 'Revert "Add a gear"', r"revert|roll ?back|back out"),
    _Wording(usual.MAINTENANCE, "Remove trailing whitespace", _TIDYING),
    _Wording(
        usual.DEPENDENCIES, "Update dependencies", r"(?:update|upgrade|bump) (?:\S+ )?dep(?:endencie)?s"
    ),
    _Wording(usual.DOCUMENTATION, "Document the gear", r"document|clarify|mention|explain|reword"),
    _Wording(usual.DOCUMENTATION, "Update the README", rf"{_FEW_WORDS}(?:readme|docs|documentation)"),
    _Wording(usual.DOCUMENTATION, "Add missing docstrings", r"(?:\S+ ){1,2}docstrings?\.?$"),
    _Wording(
        usual.MAINTENANCE,
        "Add tests for the gear",
        r"(?:add|fix|improve|update|extend|remove|enable|disable|skip|run)\w* (?:\S+ ){0,2}?"
        r"(?:tests?|ci|benchmarks?)(?= |$)",
    ),
    _Wording(
        usual.MAINTENANCE,
        "Remove an unused gear",
        r"(?:remove|drop|delete)\w* (?:\S+ ){0,2}?"
        r"(?:unused|dead|unneeded|unnecessary|redundant|duplicated?|obsolete|leftover|stale|useless)",
    ),
    _Wording(
        usual.MAINTENANCE,
        "Simplify the gear",
        r"refactor\w*|clean ?ups?|tidy|simplify|rename|move|split|extract|inline|reformat|reorgani[sz]e"
        r"|deduplicate|test|prepare|release|bump (?:the )?version"
        r"|(?:\S+ ){1,3}(?:clean ?ups?|follow-?ups?|refactoring)"
        r"|(?:set|update|increase) (?:\S+ ){0,2}version to"
        r"|(?:reduce|avoid) (?:\S+ )?(?:duplication|redundancy)",
    ),
    _Wording(usual.FIXES, "Fix the gear", r"fix(?:e[sd]|ing|up)?|correct(?:s|ed|ly)?|repair|resolve|prevent"),
    _Wording(
        usual.PERFORMANCE,
        "Speed up the gear",
        rf"speed ?up|optimi[sz]e|{_FEW_WORDS}(?:faster|performance|speedups?)",
    ),
    _Wording(usual.FIXES, "Don't jam the gear", r"avoid|don['’]?t|do not|handle|ensure|restore|work ?around"),
    _Wording(usual.REMOVALS, "Deprecate the gear", r"(?:remove|deprecate|delete)[sd]?|drop(?:s|ped)?"),
    _Wording(
        usual.FEATURES,
        "Add a gear",
        r"(?:add|implement|support|allow)(?:s|ed|ing)?|(?:introduce|expose|enable|provide)[sd]?|new",
    ),
    _Wording(
        usual.IMPROVEMENTS,
        "Improve the gear",
        r"(?:improve|enhance|update|change|replace|use|reduce|increase)[sd]?|better|make|switch|extend|prefer",
    ),
)
# One group for each, so the group that matches tells the wording.
_ANY_WORDING = re.compile("|".join(rf"({each.pattern})(?![\w-])" for each in WORDINGS), re.IGNORECASE)


class Bump(NamedTuple):
    package: str
    version: str | None


def bump_in(change: Change) -> Bump | None:
    """None for "Update the guide to 2.0", which only reads like one."""
    return _bump(read_prefixes(change.title)) if _is_about_dependencies(change) else None


def is_left_out(change: Change, layout: Layout) -> bool:
    if layout.excluded_labels & _labels(change) or _author(change) in layout.excluded_authors:
        return True
    if not layout.is_projects_own and _SKIP_LABELS & _plain_labels(change.labels):
        return True
    return change.line.title != change.title and change.line.title.strip("\"'.").lower() == "none"


def section_and_concern(change: Change, layout: Layout) -> tuple[str, Concern]:
    """The second is how surely users would miss it in a changelog. A release.yml has no say in that."""
    section = _usual_section(change)
    concern = _concern(change, section)
    if layout.is_projects_own:
        section = next((each.title for each in layout.sections if _takes(each, change)), usual.OTHER)
    return section, concern


def _concern(change: Change, section: str) -> Concern:
    if section in (*usual.FOLDED, usual.DOCUMENTATION):
        return "none"
    stated = [*_by_labels(change.labels), *_by_prefix(read_prefixes(change.title))]
    return "stated" if section in (usual.BREAKING, *stated) or _is_announced(change) else "presumed"


def _usual_section(change: Change) -> str:
    title = read_prefixes(change.title)
    if change.is_breaking or title.is_breaking or change.line.title.lower().startswith("action required"):
        return usual.BREAKING
    by_label, by_prefix = _by_labels(change.labels), _by_prefix(title)
    by_files = section_by_files(change.paths)
    # A new test or CI job may be labelled for the threat that it guards against.
    for urgent in (usual.BREAKING,) if by_files == usual.MAINTENANCE else (usual.BREAKING, usual.SECURITY):
        if urgent in by_label or urgent in by_prefix:
            return urgent
    if _is_about_dependencies(change):
        return usual.DEPENDENCIES
    if _ONLY_TIDIES.match(title.words) and not change.line.issues:
        return usual.MAINTENANCE
    if by_files:
        return by_files
    if not by_prefix and _TAKES_FROM_THE_API.match(title.words):
        return usual.REMOVALS
    if usual.PERFORMANCE in by_label and "build" in title.prefixes:  # a build can decide how fast it runs
        return usual.PERFORMANCE
    by_issue = _by_labels(change.issue_labels)
    stated = [each for each in by_label if each in _KINDS] or by_prefix
    stated = stated or [each for each in by_issue if each in (*_KINDS, usual.PERFORMANCE)]
    return stated[0] if stated else _by_weak_evidence(change, title.words, by_label + by_issue)


def _by_weak_evidence(change: Change, words: str, by_label: list[str]) -> str:
    by_wording = _by_wording(words)
    says_fix = by_wording == usual.FIXES and words.lower().startswith("fix")
    # What a project calls a cleanup can take something away from its users, or change what they are told.
    reaches_users = change.paths and (
        by_wording == usual.REMOVALS or any(map(is_documentation, change.paths))
    )
    if by_label and not says_fix and not (reaches_users and by_label[0] == usual.MAINTENANCE):
        return by_label[0]
    if _PREPARES_A_RELEASE.match(words):
        return usual.MAINTENANCE
    if _is_announced(change):
        return usual.OTHER if by_wording == usual.MAINTENANCE else by_wording
    if _NAMES_A_TOOL.search(words) or (is_only_build(change.paths) and not _NAMES_SUPPORT.search(words)):
        return usual.MAINTENANCE
    return by_wording


def _is_announced(change: Change) -> bool:
    """Whether it closed an issue, or came with a release note or an entry in the changelog."""
    has_entry = change.source.number and change.line.edits_changelog
    return bool(change.line.issues or has_entry or change.line.title != change.title)


def _by_labels(names: tuple[str, ...]) -> list[str]:
    labels = _plain_labels(names)
    return [each.title for each in _USUAL_SECTIONS if labels & each.labels] if labels else []


def _by_prefix(title: Prefixed) -> list[str]:
    return [_SECTION_OF_PREFIX[prefix] for prefix in title.prefixes if prefix in _SECTION_OF_PREFIX]


def _bump(title: Prefixed) -> Bump | None:
    found = _BUMP.match(title.words)
    if not found or found["package"].lower() == "version":
        return None
    return Bump(found["package"], found["version"] and found["version"].rstrip("."))


def _is_about_dependencies(change: Change) -> bool:
    if (change.author or "").lower().startswith(_UPDATE_BOTS) and not change.line.authors:
        return True
    title = read_prefixes(change.title)
    bump = _bump(title)
    if not bump and not title.prefixes:
        return False
    kind = next(iter(_by_prefix(title)), None)
    if title.scope in _DEPENDENCY_SCOPES or kind == usual.DEPENDENCIES:
        return kind in (usual.MAINTENANCE, usual.DEPENDENCIES) or bump is not None
    if not bump or not bump.version or kind not in (None, usual.MAINTENANCE):
        return False
    is_bump_in_words = title.words.lower().startswith("bump") and (not kind or " from " in title.words)
    return is_bump_in_words or "dependencies" in _plain_labels(change.labels)


def _by_wording(words: str) -> str:
    found = _ANY_WORDING.match(words)
    return WORDINGS[found.lastindex - 1].section if found and found.lastindex else usual.OTHER


def _takes(section: Section, change: Change) -> bool:
    labels = _labels(change)
    if labels & section.excluded_labels or _author(change) in section.excluded_authors:
        return False
    return "*" in section.labels or bool(labels & section.labels)


def _author(change: Change) -> str:
    return (change.author or "").lower().removesuffix(BOT_SUFFIX)


def _labels(change: Change) -> set[str]:
    return {name.lower() for name in change.labels}


@lru_cache(maxsize=4096)
def _plain_labels(labels: tuple[str, ...]) -> frozenset[str]:
    return frozenset(plain for name in labels for plain in _plain_forms(name.lower()))


@lru_cache(maxsize=4096)
def _plain_forms(name: str) -> tuple[str, ...]:
    """`type: bug`, `kind/bug`, `C-bug`, `🐛 bug` and `:bug: bug` are all "bug"."""
    name = re.sub(r"(?<!\w):[\w+-]+:", "", name) or name
    if re.match(r"(?:needs?|not?|non|missing)\b", name) and "changelog" not in name:
        return ()  # "needs: docs" says what it lacks
    without_group = re.sub(r"^(?:.*[:/]|(?:[a-z]|type|kind|area)[-_])", "", name)
    return tuple(" ".join(re.findall(r"[^\W_]+", each)) for each in (name, without_group))

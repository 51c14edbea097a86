"""Tells from the paths that a change touched whether it was only to documentation, or only maintenance.

Paths are surer than a title: "Fix a crash" in `tests/` alone fixes nothing that a user has.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from pullbook.config.release_notes import DOCUMENTATION, MAINTENANCE

_PROSE = r"\.(?:md|markdown|rst|adoc|txt)"
_CHANGELOG = re.compile(
    rf"""
      (?:.*/)? (?:change_?log|changes|news|history|release[-_]?notes) {_PROSE}
    | (?:.*/)? (?-i:CHANGE_?LOG|ChangeLog|CHANGES|NEWS|HISTORY)
    | (?:.*/)? (?:\.changeset|changelog\.d|newsfragments|news\.d) / .*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TESTS = re.compile(
    r"""
      (?:.*/)? (?:tests?|__tests?__|__snapshots__|__mocks__|testdata|e2e) / .*
    | (?:testsuite|[\w-]+[-_]tests) / .*
    | (?:.*/)? (?:test_[^/]+|[^/]+(?:[._]test|_tests|[._]spec)\.\w+|(?:run_?)?tests\.\w+|conftest\.py)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FOR_DEVELOPERS = re.compile(
    r"""
      \..* | .*/ \.[^/]*                              # .github/, src/.gitignore
    | (?:.*/)? (?:benchmarks?|benches) / .* | (?:ci|fuzz|fuzzing) / .*
    | (?:.*/)? (?:ci[-_][^/]+|(?:test|dev|doc)s?-requirements[^/]*|requirements-(?:test|dev|doc)[^/]*)
    | (?:appveyor|azure-pipelines|codecov)\.ya?ml | tox\.ini | noxfile\.py | renovate\.json5?
    | (?:.*/)? (?:contributing|code_of_conduct|codeowners|authors|maintainers) (?:\.(?:md|rst|txt))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Mostly for developers, but a new platform or a dropped version of Python is also written here.
_BUILD = re.compile(
    r"""
      (?:scripts|hack|devtools) / .* | pyproject\.toml | setup\.cfg | manifest\.in | makefile | dockerfile
    | (?:.*/)? (?:package(?:-lock)?\.json|pnpm-lock\.yaml|[^/]+\.lock|go\.sum|requirements[^/]*\.txt)
    | (?:eslint|prettier|jest|vitest|cspell|stylelint)\.config\.\w+
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DOCUMENTATION = re.compile(
    r"(?:.*/)?(?:docs?|documentation)/.*|(?:examples?|demos?)/.*|(?:.*/)?readme[^/]*|.*\.(?:md|rst|adoc)",
    re.IGNORECASE,
)


def section_by_files(paths: Iterable[str]) -> str | None:
    """None if any of them is part of the product, or there are none."""
    kinds = set(map(_kind, paths))
    if not kinds or None in kinds:
        return None
    return DOCUMENTATION if DOCUMENTATION in kinds else MAINTENANCE


def is_only_build(paths: Iterable[str]) -> bool:
    """Whether all that it changed of the product is how it is built."""
    product = [path for path in paths if not _kind(path)]
    return bool(product) and all(map(_BUILD.fullmatch, product))


def is_documentation(path: str) -> bool:
    return _kind(path) == DOCUMENTATION


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return bool(_TESTS.fullmatch(path))


@lru_cache(maxsize=4096)
def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.fullmatch(path))


@lru_cache(maxsize=4096)
def _kind(path: str) -> str | None:
    if is_changelog(path) or is_test(path) or _FOR_DEVELOPERS.fullmatch(path):
        return MAINTENANCE
    return DOCUMENTATION if _DOCUMENTATION.fullmatch(path) else None

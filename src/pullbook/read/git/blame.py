"""Takes a file or some of its lines, and gives the commits behind them.

`pullbook why` starts from these commits to find the pull requests.
"""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pullbook.model.history import Span
from pullbook.read.files.decoding import legible
from pullbook.read.git import diffs
from pullbook.read.git.clone import Clone, GitFailed, readable_name
from pullbook.read.git.cosmetic_changes import CommitDiff, Place, path_in

Cosmetic = Literal["white_space", "moved", "ignored"]

# One run of lines in the output of `git blame --incremental`.
_BLAMED = re.compile(
    rb"""
    ^ (?P<sha>[0-9a-f]{40,64}) [ ] (?P<then>[0-9]+) [ ] (?P<now>[0-9]+) [ ] (?P<count>[0-9]+) \n
    (?: .* \n )*?
    (?: previous [ ] \S+ [ ] (?P<old_path>.+) \n )?
    filename [ ] (?P<path>.+) $
    """,
    re.MULTILINE | re.VERBOSE,
)
_LISTED_COMMIT = re.compile(r"^\s*([0-9a-f]{40,64})\b", re.MULTILINE | re.IGNORECASE)
# git's own rules for where a function starts, which a repository has to ask for in .gitattributes.
_LANGUAGES = {
    "bash": "sh bash",
    "cpp": "c h cc cpp cxx hpp",
    "csharp": "cs",
    "elixir": "ex exs",
    "golang": "go",
    "java": "java",
    "kotlin": "kt",
    "markdown": "md",
    "perl": "pl pm",
    "php": "php",
    "python": "py pyi pyx",
    "ruby": "rb",
    "rust": "rs",
}


class FileHistory(NamedTuple):
    commits: set[str]
    names: list[str]  # the newest first


class PassedOver(NamedTuple):
    sha: str
    how: Cosmetic


class Blamed(NamedTuple):
    """The commit that wrote a line, and where the line was in it."""

    sha: str
    place: Place
    old_path: str | None  # the file's name in the commit's parent, if that has it
    passed_over: tuple[PassedOver, ...] = ()  # the newest first


def blame(clone: Clone, tip: str, path: str, lines: list[int]) -> dict[int, Blamed]:
    """For each line, the last commit that did more to it than re-space or move it."""
    if not lines:
        return {}
    listed = legible(clone.file(tip, ".git-blame-ignore-revs") or b"")
    ignored = {sha.lower() for sha in _LISTED_COMMIT.findall(listed)}
    found = _last_changes(clone, [tip], path, lines)
    unsettled = dict(found)
    with ThreadPoolExecutor(diffs.GITS_AT_ONCE) as gits:
        while unsettled:
            by_commit: dict[str, dict[int, Blamed]] = defaultdict(dict)
            for line, blamed in unsettled.items():
                by_commit[blamed.sha][line] = blamed
            earlier = gits.map(partial(_look_past, clone, ignored), by_commit, by_commit.values())
            unsettled = {line: blamed for each in earlier for line, blamed in each.items()}
            found |= unsettled
    return found


def _look_past(clone: Clone, ignored: set[str], sha: str, lines: dict[int, Blamed]) -> dict[int, Blamed]:
    """Blames anew those of a commit's lines that it did not write. Most cost only the commit's diff."""
    parents = clone.read("rev-parse", f"{sha}^@").decode().split()
    if not parents:
        return {}
    diff = CommitDiff(clone, Span(parents[0], sha))
    hows: dict[int, Cosmetic] = {}
    before: dict[int, Place] = {}
    for line, blamed in lines.items():
        if blamed.old_path and (place := diff.respaced_from(blamed.place, blamed.old_path)):
            before[line], hows[line] = place, "white_space"
        elif place := diff.moved_from(blamed.place):
            before[line], hows[line] = place, "moved"
    earlier = _blame_places(clone, [parents[0]], before)
    if sha in ignored:  # git guesses which old line each of the others stands for
        others = {line: blamed.place for line, blamed in lines.items() if line not in earlier}
        guessed = _blame_places(clone, ["--ignore-rev", sha, sha], others)
        earlier |= {line: blamed for line, blamed in guessed.items() if blamed.sha != sha}
        hows = dict.fromkeys(earlier, "ignored")
    return {
        line: blamed._replace(passed_over=(*lines[line].passed_over, PassedOver(sha, hows[line])))
        for line, blamed in earlier.items()
    }


def _blame_places(clone: Clone, revisions: list[str], places: dict[int, Place]) -> dict[int, Blamed]:
    by_path: dict[str, set[int]] = defaultdict(set)
    for place in places.values():
        by_path[place.path].add(place.line)
    found = {path: _last_changes(clone, revisions, path, lines) for path, lines in by_path.items()}
    return {key: found[place.path][place.line] for key, place in places.items()}


def _last_changes(clone: Clone, revisions: list[str], path: str, lines: Iterable[int]) -> dict[int, Blamed]:
    """As plain `git blame` has them."""
    wanted = set(lines)
    starts = sorted(line for line in wanted if line - 1 not in wanted)
    ends = sorted(line for line in wanted if line + 1 not in wanted)
    ranges = [f"-L{start},{end}" for start, end in zip(starts, ends, strict=True)]
    return _run_blame(clone, [], [*ranges, *revisions], path)


def _run_blame(clone: Clone, settings: list[str], arguments: list[str], path: str) -> dict[int, Blamed]:
    command = ("-c", "core.quotePath=false", *settings, "blame", "--incremental", *arguments, "--", path)
    return {
        int(run["now"]) + step: Blamed(
            run["sha"].decode(),
            Place(path_in(run["path"]), int(run["then"]) + step),
            path_in(run["old_path"]) if run["old_path"] else None,
        )
        for run in _BLAMED.finditer(clone.read(*command))
        for step in range(int(run["count"]))
    }


def file_text(clone: Clone, commit: str, path: str) -> str:
    """Empty if the commit has no such file."""
    return (clone.file(commit, path) or b"").decode(errors="replace")


def function_lines(clone: Clone, tip: str, path: str, name: str) -> range | None:
    """As `git log -L :name:path` finds it, but `sign` is not taken for `sign_all` while there is a `sign`."""
    own = file_text(clone, tip, ".gitattributes")
    usual = "".join(f"*.{end} diff={rule}\n" for rule, ends in _LANGUAGES.items() for end in ends.split())
    pattern = name.replace(":", r"\:")
    # A semicolon after the name marks a declaration, whose body is elsewhere.
    whole_word = rf"^\(.*[^A-Za-z0-9_]\)\{{0,1\}}{pattern}\([^A-Za-z0-9_][^;]*\)\{{0,1\}}$"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "attributes")
        for wanted, attributes in ((whole_word, own), (whole_word, usual), (pattern, own), (pattern, usual)):
            file.write_text(attributes, "utf-8")
            try:
                lines = _run_blame(
                    clone, ["-c", f"core.attributesFile={file}"], [f"-L:{wanted}", f"{tip}^!"], path
                )
            except GitFailed as error:
                if not str(error).startswith("-L parameter"):
                    raise
            else:
                return range(min(lines), max(lines) + 1)
    return None


def file_history(clone: Clone, tip: str, path: str) -> FileHistory:
    """Every commit that changed it under any of its names, merges aside.

    `git log --follow` keeps one name at a time, and so loses commits on branches that cross a rename.
    """
    history = FileHistory(set(), [])
    to_follow = [("", path)]
    for rename, name in to_follow:
        listed = _rev_list(clone, "--full-history", "--no-merges", tip, "--", name)
        if rename:  # after it, the old name is another file's
            listed -= _rev_list(clone, "--ancestry-path", f"{rename}..{tip}")
        commits = sorted(listed - history.commits)
        history.commits.update(commits)
        if readable_name(name) not in history.names:
            history.names.append(readable_name(name))
        to_follow.extend(_before_renames(clone, commits, name))
    return history


def _rev_list(clone: Clone, *arguments: str) -> set[str]:
    return set(clone.read("rev-list", *arguments).decode().split())


def _before_renames(clone: Clone, commits: list[str], path: str) -> Iterator[tuple[str, str]]:
    """Each earlier name of the file, after the commit that changed it."""
    options = ("--stdin", "-r", "--diff-filter=A", "--no-patch")
    adding = clone.read("diff-tree", *options, "--", path, lines=commits).decode().split()
    spans = [Span("", sha) for sha in adding]
    errors = "surrogateescape"  # the names go back to git, so they must keep their bytes
    try:
        changes = diffs.counted_files(clone, spans, errors)
    except GitFailed:  # a partial clone lacks the files' content
        changes = diffs.named_files(clone, spans, errors)
    for sha, files in zip(adding, changes, strict=True):
        for file in files:
            if file.path == path and file.previous_path:
                yield sha, file.previous_path

"""From the FILE:LINES or FILE:FUNCTION that a user types to a file of a clone, and its lines as committed."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path, PurePath

from pullbook.config.settings import CloneSetting
from pullbook.errors import PullbookError
from pullbook.read.git.blame import function_lines
from pullbook.read.git.clone import Clone

_WITH_LINES = re.compile(r"(?P<file>.+):(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?", re.DOTALL)


@dataclass
class Located:
    setting: str  # the clone, as --git takes it
    clone: Clone
    tip: str  # the commit that is checked out
    path: str  # from the top of the clone
    on_disk: Path | None = None  # None in a bare clone
    lines: range | str | None = None  # their numbers, or the name of a function


@dataclass
class Line:
    number: int
    text: str
    committed_as: int | None  # its number in the last commit; None if it has changed since


def locate(target: str, clones: list[str]) -> Located:
    """A file that is there now comes first, as looking through the history for one is slow."""
    absent: dict[tuple[Path, str, str], tuple[Located, str]] = {}  # several readings can lead to one file
    for file, lines in _files_and_lines(target):
        for located in _readings(file, clones):
            located.lines = lines
            if _is_there(located):
                return _checked(located, file, target)
            absent.setdefault((located.clone.git_folder, located.tip, located.path), (located, file))
    for located, name in absent.values():
        if _once_was(located):
            return _checked(located, name, target)
    if clones:
        raise PullbookError(
            f"no commit of {', '.join(clones)} has {file}. Give its path from the clone's top"
        )
    if _clone_around(file):
        raise PullbookError(f"no commit has {file}. Check the path")
    raise PullbookError(f"{file} is in no git clone. Name one with --git, and give the path from its top")


def _files_and_lines(target: str) -> Iterator[tuple[str, range | str | None]]:
    """A file's own name may end like a line number, so that reading comes first."""
    yield target, None
    if parts := _WITH_LINES.fullmatch(target):
        yield parts["file"], range(int(parts["first"]), int(parts["last"] or parts["first"]) + 1)
    for colon in reversed(list(re.finditer(r"(?<=.):(?=[^/\\])", target))):  # not that of C:\
        yield target[: colon.start()], target[colon.end() :]


def _checked(located: Located, file: str, target: str) -> Located:
    lines = located.lines
    if isinstance(lines, range) and not 1 <= lines.start < lines.stop:
        raise PullbookError(f"{target} names no lines. They count from 1, and the lower comes first")
    if isinstance(lines, str) and re.fullmatch(r"[0-9:,+-]+", lines):
        raise PullbookError(f"{target} names no lines. Write them like {file}:12 or {file}:12-20")
    return located


def lines_of(located: Located, wanted: range | str) -> list[Line]:
    """Numbered as the user's editor shows them, which may differ from the last commit."""
    if located.on_disk and located.on_disk.is_dir():
        raise PullbookError(f"{located.path} is a folder. Name a file, or leave out the lines")
    content = located.clone.file(located.tip, located.path)
    if content is None:
        raise PullbookError(
            f"the last commit has no file {located.path}. Leave out the lines to see its history"
        )
    committed = current = _split(content)
    if located.on_disk and located.on_disk.is_file() and not located.on_disk.is_symlink():
        try:
            current = _split(located.on_disk.read_bytes())
        except OSError as error:
            raise PullbookError(f"{located.on_disk}: {error.strerror}. Check its permissions") from None
    earlier = _earlier_numbers(committed, current)
    if isinstance(wanted, str):
        wanted = _function_now(located, wanted, earlier)
    if wanted.start > len(current):
        raise PullbookError(f"{located.path} ends at line {len(current)}. Give a line up to that")
    return [
        Line(number, current[number - 1], earlier.get(number))
        for number in range(wanted.start, min(wanted.stop, len(current) + 1))
    ]


def _function_now(located: Located, name: str, earlier: dict[int, int]) -> range:
    committed = function_lines(located.clone, located.tip, located.path, name) or ()
    now = [number for number, was in earlier.items() if was in committed]
    if not now:
        raise PullbookError(
            f"git finds no committed function {name} in {located.path}. Check the name, or give its lines"
        )
    return range(min(now), max(now) + 1)


def _split(content: bytes) -> list[str]:
    """As git counts lines. A checkout may have added the carriage returns."""
    lines = content.decode(errors="replace").removesuffix("\n").split("\n") if content else []
    return [line.removesuffix("\r") for line in lines]


def _earlier_numbers(old: list[str], new: list[str]) -> dict[int, int]:
    if old == new:
        return {number: number for number in range(1, len(new) + 1)}
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    return {block.b + step: block.a + step for block in blocks for step in range(1, block.size + 1)}


def _readings(file: str, clones: list[str]) -> Iterator[Located]:
    """What the file's name could mean, the likeliest first."""
    on_disk = _absolute(file)
    given = {setting: Clone(CloneSetting.parse(setting).path) for setting in clones}
    tops = {setting: clone.work_tree() for setting, clone in given.items()}
    around = _clone_around(file)
    top = around.work_tree() if around else None
    for setting, clone in given.items():
        if top and tops[setting] == top:
            yield Located(setting, clone, _tip(clone), on_disk.relative_to(top).as_posix(), on_disk)
    path = PurePath(os.path.normpath(file))
    if not path.is_absolute() and path.parts[:1] != ("..",):
        for setting, clone in given.items():
            its_top = tops[setting]
            yield Located(setting, clone, _tip(clone), path.as_posix(), its_top / path if its_top else None)
    if around and top and on_disk.is_relative_to(top):
        yield Located(str(top), Clone(str(top)), _tip(around), on_disk.relative_to(top).as_posix(), on_disk)


def _absolute(file: str) -> Path:
    """A link to a file is itself what git tracks, so only folders are resolved."""
    path = Path(os.path.abspath(file))
    return path.resolve() if os.path.isdir(path) else Path(os.path.realpath(path.parent), path.name)


def _clone_around(file: str) -> Clone | None:
    path = _absolute(file)
    top = next((folder for folder in (path, *path.parents) if os.path.exists(folder / ".git")), None)
    return Clone(str(top)) if top else None


def _tip(clone: Clone) -> str:
    """Empty if nothing is committed."""
    return clone.ask("rev-parse", "--revs-only", "HEAD").strip()


def _is_there(located: Located) -> bool:
    return bool(located.tip and located.clone.read("ls-tree", located.tip, "--", located.path))


def _once_was(located: Located) -> bool:
    clone = located.clone
    if not located.tip or clone.is_shallow:  # a shallow clone lacks its first commit's parents
        return False
    return bool(clone.read("rev-list", "--max-count=1", "--full-history", located.tip, "--", located.path))

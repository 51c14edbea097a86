"""Tells when one of some files or folders has changed."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import watchfiles

_WAIT_MILLISECONDS = 150


@contextmanager
def watching(paths: Iterable[str | Path], ignored: Iterable[str | Path]) -> Iterator[Callable[[], bool]]:
    """Gives a function that waits a moment, and says whether anything has changed since the block began."""
    targets = {each for path in paths for each in _link_and_target(path)}
    unwanted = [Path(path).resolve() for path in ignored]

    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        if any(map(path.is_relative_to, unwanted)):
            return False
        within = (path.relative_to(target) for target in targets if path.is_relative_to(target))
        return any(not any(map(_is_scratch, each.parts)) for each in within)

    # An editor saves by putting a new file in the old one's place, which only the folder above it sees.
    above = {target.parent for target in targets}
    with ExitStack() as stack:
        watchers = [
            watchfiles.watch(
                *folders,
                watch_filter=matters,
                recursive=is_recursive,
                rust_timeout=_WAIT_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            for candidates, is_recursive in ((targets, True), (above, False))
            if (folders := list(filter(os.path.isdir, candidates)))
        ]
        for watcher in watchers:
            next(stack.enter_context(closing(watcher)))  # it starts when it is first asked
        yield lambda: any(map(next, watchers))


def _link_and_target(path: str | Path) -> set[Path]:
    absolute = Path(os.path.abspath(path))
    return {absolute.parent.resolve() / absolute.name, Path(os.path.realpath(path))}


def _is_scratch(name: str) -> bool:
    """Such as .git, or an editor's swap file."""
    return name.startswith(".") or name.endswith("~")

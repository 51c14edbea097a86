"""Points out a pullbook.toml that lies among the dumps, where it is not read."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import astuple

from pullbook.config.exclusions import Exclusions
from pullbook.config.settings import DEFAULT_FILE, load_settings
from pullbook.console import Reporter
from pullbook.errors import PullbookError


def report_stray_settings(
    paths: list[str], dump_folders: Iterable[str], config: str | None, exclude: Exclusions, console: Reporter
) -> None:
    """A hint, or a warning if the file would leave out something that the settings in use do not."""
    in_use = os.path.realpath(config or DEFAULT_FILE)
    for folder in sorted(_folders_to_search(paths, dump_folders)):
        file = folder / DEFAULT_FILE
        if not os.path.isfile(file) or os.path.realpath(file) == in_use:
            continue
        remedy = f"To use it, pass --config {file}"
        if _may_hide_more(file, exclude):
            console.warn(f"{file} is not used, so what its [exclude] names is not left out. {remedy}.")
        else:
            console.info(f"{file} is not used: settings are not read from among the dumps. {remedy}.")


def _folders_to_search(paths: list[str], dump_folders: Iterable[str]) -> set[Path]:
    """Those that hold dumps, and those above them as far as the paths that the user named."""
    named = {Path(path) for path in paths}
    folders = set(named)
    for folder in map(Path, set(dump_folders)):
        folders.add(folder)
        folders.update(above for above in folder.parents if named.intersection(above.parents))
    return folders


def _may_hide_more(file: Path, in_use: Exclusions) -> bool:
    try:
        unused = load_settings(str(file)).exclude
    except PullbookError:
        return True
    return any(set(theirs) - set(ours) for theirs, ours in zip(astuple(unused), astuple(in_use), strict=True))

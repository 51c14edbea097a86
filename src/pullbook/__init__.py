"""pullbook turns dumps of GitHub pull requests into a static site. Only `load` and `build` are public."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pullbook.project.collect import Request

__all__ = ["build", "load"]

_Path = str | os.PathLike[str]


def load(paths: _Path | Iterable[_Path]) -> Iterator[dict[str, Any]]:
    """Yields the export's record of each pull request and issue in these files, folders and archives."""
    from pullbook import console
    from pullbook.commands import export

    return export.export_records(_request(paths), console.Reporter(), jobs=1)


def build(paths: _Path | Iterable[_Path], output: _Path) -> None:
    """Builds the site of these files, folders and archives into the folder `output`."""
    from pullbook import console
    from pullbook.commands import build

    build.build(_request(paths), build.Options(os.fspath(output)), console.Reporter())


def _request(paths: _Path | Iterable[_Path]) -> "Request":
    from pullbook.config.settings import load_settings
    from pullbook.project.collect import Request

    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Request([os.fspath(path) for path in listed], load_settings(None))

"""pullbook turns dumps of GitHub pull requests into a static site. Only `load` and `build` are public."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pullbook.project.project import Request

__all__ = ["build", "load"]

_Path = str | os.PathLike[str]


def load(paths: _Path | Iterable[_Path]) -> Iterator[dict[str, Any]]:
    """Yields the export's record of each pull request and issue in these files, folders and archives."""
    from pullbook.console import Reporter
    from pullbook.project.project import Project
    from pullbook.project.store import Store
    from pullbook.project.workers import Workers

    def records(request: "Request") -> Iterator[dict[str, Any]]:
        with closing(Store(None)) as store:
            for item in Project(request, store, Workers(1), Reporter()).exported():
                yield item.record

    return records(_request(paths))


def build(paths: _Path | Iterable[_Path], output: _Path) -> None:
    """Builds the site of these files, folders and archives into the folder `output`."""
    from pullbook.console import Reporter
    from pullbook.project.site import Options, build_site

    _request(paths).run(Reporter(), lambda project: build_site(project, Options(os.fspath(output))))


def _request(paths: _Path | Iterable[_Path]) -> "Request":
    from pullbook.config.settings import load_settings
    from pullbook.project.project import Request

    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return Request([os.fspath(path) for path in listed], load_settings(None))

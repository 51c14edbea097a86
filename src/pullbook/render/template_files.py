"""Where the templates and static files are, and whether they have changed.

Gives their folders and a hash of each, the user's own included. It does without Jinja, so that a
build can tell cheaply that no page needs making again.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from pullbook.errors import PullbookError
from pullbook.hashing import fingerprint
from pullbook.read.files.decoding import read_text


def built_in(name: str) -> Path:
    """`templates` or `static`: inside the package once installed, at the top level in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent.parent / name


def templates_version(own_folder: str | None) -> str:
    """Changes when a template is edited, added, removed or moved."""
    folders = [built_in("templates"), Path(own_folder)] if own_folder else [built_in("templates")]
    return _version(folders)


def static_version(own_css: str | None) -> str:
    return fingerprint(_version([built_in("static")]), read_text(Path(own_css)) if own_css else None)


def _version(folders: list[Path]) -> str:
    try:
        return fingerprint([_contents(folder) for folder in folders])
    except OSError as error:
        raise PullbookError(f"{error.filename}: {error.strerror}. Check its permissions") from None


def _contents(folder: Path) -> list[tuple[bytes, bytes]]:
    return [(os.fsencode(file.relative_to(folder)), file.read_bytes()) for file in _files_in(folder, set())]


def _files_in(folder: Path, above: set[Path]) -> Iterator[Path]:
    """Follows links, as Jinja does, except one that leads back to a folder above it."""
    real = folder.resolve()
    if real in above:
        return
    for entry in sorted(folder.iterdir()):
        if entry.is_dir():
            yield from _files_in(entry, above | {real})
        elif entry.is_file():
            yield entry

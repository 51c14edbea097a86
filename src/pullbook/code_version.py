"""What tells whether the running code is that which filled a cache."""

import os
import sys
import zlib
from functools import cache
from importlib import metadata
from pathlib import Path

from pullbook.hashing import fingerprint

_PACKAGE = Path(__file__).parent
# The distributions that can change what is stored or written. markdown-it-py normalises links with mdurl.
_LIBRARIES = (
    "emoji",
    "jinja2",
    "markdown-it-py",
    "MarkupSafe",
    "mdit-py-plugins",
    "mdurl",
    "msgspec",
    "nh3",
    "Pygments",
    "PyStemmer",
    "PyYAML",
    "selectolax",
    "xxhash",
)


@cache
def code_version() -> str:
    """Changes with pullbook's code, with Python, and with the libraries that shape the output."""
    sources = [
        (os.fsencode(file.relative_to(_PACKAGE)), file.read_bytes())
        for file in sorted(_PACKAGE.rglob("*.py"))
        if file.is_file()  # an editor's lock can be a link to nowhere
    ]
    libraries = {name: _installed_version(name) for name in _LIBRARIES}
    return fingerprint(sources, sys.version, zlib.ZLIB_RUNTIME_VERSION, libraries)


def _installed_version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:  # as when it was bundled without its metadata
        return None

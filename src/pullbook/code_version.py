"""What tells whether the running code is that which filled a cache."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from pullbook.hashing import fingerprint

_PACKAGE = os.path.dirname(__file__)
# The distributions that can change what is stored or written. markdown-it-py normalises links with mdurl.
_LIBRARIES = (
    "charset_normalizer",
    "emoji",
    "jinja2",
    "latex2mathml",
    "markdown_it_py",
    "markupsafe",
    "mdit_py_plugins",
    "mdurl",
    "msgspec",
    "nh3",
    "pygments",
    "pystemmer",
    "pyyaml",
    "selectolax",
    "xxhash",
)


@cache
def code_version() -> str:
    """Changes with pullbook's code, with Python, and with the libraries that shape the output."""
    return fingerprint(list(_sources()), sys.version, zlib.ZLIB_RUNTIME_VERSION, _installed_libraries())


def _sources() -> Iterator[tuple[bytes, bytes]]:
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(names):
            path = os.path.join(folder, name)
            if name.endswith(".py") and os.path.isfile(path):  # an editor's lock can be a link to nowhere
                with open(path, "rb") as stream:
                    yield os.fsencode(path.removeprefix(_PACKAGE)), stream.read()


def _installed_libraries() -> list[str]:
    """The names of their records, such as nh3-0.3.0.dist-info. importlib.metadata is slow to read them."""
    records = []
    for folder in sys.path:
        with suppress(OSError):
            records += [name.lower() for name in os.listdir(folder or ".") if name.endswith("-info")]
    return sorted(record for record in records if record.partition("-")[0] in _LIBRARIES)

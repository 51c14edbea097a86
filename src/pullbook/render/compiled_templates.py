"""Keeps compiled templates with Python's own bytecode of this package, and on the same terms.

They are code, so they have no place in the dumps' cache, which may come from anywhere.
"""

import os
import stat
import sys
import tempfile
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

from jinja2.bccache import Bucket, BytecodeCache

from pullbook.code_version import code_version
from pullbook.hashing import fingerprint


class CompiledTemplates(BytecodeCache):
    """Jinja checks a template's source. Any other doubt or failure only means compiling it again."""

    def __init__(self) -> None:
        self._folder = Path(cache_from_source(__file__)).parent

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError), self._file(bucket).open("rb") as stream:
            if _is_only_ours(self._folder.stat()) and _is_only_ours(os.fstat(stream.fileno())):
                seal, compiled = stream.readline(), stream.read()
                if seal == _seal(compiled):
                    bucket.bytecode_from_string(compiled)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            if not sys.dont_write_bytecode and _is_only_ours(self._folder.stat()):
                compiled = bucket.bytecode_to_string()
                _replace(self._file(bucket), _seal(compiled) + compiled)

    def _file(self, bucket: Bucket) -> Path:
        return self._folder / f"{bucket.key}.{sys.implementation.cache_tag}.jinja"


def _seal(compiled: bytes) -> bytes:
    """Shows damage, and other code: the environment's options and filters shape what is compiled."""
    return f"{fingerprint(code_version(), compiled)}\n".encode()


def _is_only_ours(status: os.stat_result) -> bool:
    """Whether no other user can write to it."""
    if sys.platform == "win32":
        return True  # its status does not tell, and Python runs the bytecode in the same folder
    return status.st_uid in (os.getuid(), 0) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _replace(file: Path, content: bytes) -> None:
    """Several processes may do this at once."""
    handle, temporary = tempfile.mkstemp(dir=file.parent)
    try:
        with open(handle, "wb") as stream:
            stream.write(content)
        os.replace(temporary, file)
    finally:
        Path(temporary).unlink(missing_ok=True)

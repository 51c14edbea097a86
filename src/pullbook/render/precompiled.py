"""The shipped templates, compiled once in a build and handed to each of its processes.

They travel in memory only. On disk they would be a cache that runs code.
"""

import marshal
import zlib
from types import CodeType

code: dict[str, CodeType] = {}


def compile_all() -> bytes:
    from pullbook.render.environment import compiled_templates

    return zlib.compress(marshal.dumps(compiled_templates()), 1)  # it goes with every batch of pages


def receive(compiled: bytes) -> None:
    if not code:
        code.update(marshal.loads(zlib.decompress(compiled)))

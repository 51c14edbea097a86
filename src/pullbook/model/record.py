"""The base of everything that is stored, hashed or sent to a worker."""

from msgspec import Struct


class Record(Struct, omit_defaults=True, gc=False):
    """Records hold no cycles, so the garbage collector can ignore them."""

"""Data as the text of a script's string, since only scripts load from file://. static/site.js undoes it.

Base64 would add a third to the deflated bytes. Seven bits to a character add less than a fifth.
"""

import math
import zlib

_LOW_BITS = bytes(byte & 0x7F for byte in range(256))
_HIGH_BIT = bytes(byte >> 7 for byte in range(256))
# A string cannot hold these, so they get the eighth bit, which the reader ignores.
_FIT_FOR_A_STRING = bytes(byte | 0x80 if byte in b'\0\n\r"\\' else byte for byte in range(256))


def deflated(data: bytes) -> bytes:
    """In UTF-8: the low bits of each deflated byte, and then their high bits, seven to a character."""
    packed = zlib.compress(data)
    high_bits = packed.translate(_HIGH_BIT)
    # Each slice is one bit of all the characters, so no loop has to visit each byte.
    gathered = sum(int.from_bytes(high_bits[bit::7], "little") << bit for bit in range(7))
    characters = packed.translate(_LOW_BITS) + gathered.to_bytes(math.ceil(len(packed) / 7), "little")
    return characters.translate(_FIT_FOR_A_STRING).decode("latin-1").encode()

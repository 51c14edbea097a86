"""From text to search terms. static/terms.js does the same; tests/terms.json holds the two together."""

import re
import unicodedata
from functools import lru_cache

_LONGEST_TERM = 40
_MOST_HUMPS = 6

_ACCENTS = "\u0300-\u036f"
_VOICING_MARKS = "\u3099\u309a\uff9e\uff9f"  # of kana
# In these scripts each character is a term, and a query's characters are a phrase.
_UNSPACED = (
    "\u0e01-\u0e30"  # Thai
    "\u3041-\u3096\u30a1-\u30fa\u30fc"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff"  # Han
    "\uac00-\ud7a3"  # Hangul
    "\uf900-\ufaff\uff66-\uff9d"  # compatibility forms of Han, and half-width kana
)
# Left as text: it is slow to compile, and seldom needed.
_WORD = rf"""(?x)
      [{_UNSPACED}] [{_VOICING_MARKS}]?           # 漢
    | (?: [^\W_{_UNSPACED}] [{_ACCENTS}]* )+      # other letters and digits: café2
"""
_HUMP_START = re.compile(
    r"""
      (?<=[a-z0-9]) (?=[A-Z])           # between mem and Alloc in memAlloc
    | (?<=[A-Z]) (?=[A-Z][a-z]{2})      # between HTTP and Server in HTTPServer, but nowhere in URLs
    """,
    re.VERBOSE,
)
_ACCENT = re.compile(f"[{_ACCENTS}]")
# Letters that Unicode does not take apart into a plain letter and an accent.
_LETTERS = str.maketrans({"ß": "ss", "ς": "σ", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})


def _shape_of(byte: int) -> str:
    """A text's shape has one of these for each byte: `getURL(é2)` has the shape `aaaAAA xxa `."""
    if byte > 127:
        return "x"
    if chr(byte).isupper():
        return "A"
    return "a" if chr(byte).isalnum() else " "


# Tables for bytes.translate. A piece is a run of bytes whose shape has no space: one word, if it is ASCII.
_TO_SHAPE = "".join(_shape_of(byte) for byte in range(256)).encode()
_TO_LOWER_PIECES = bytes(ord(" ") if _shape_of(byte) == " " else byte for byte in range(256)).lower()
_TO_OUTLINE = _TO_SHAPE.replace(b"A", b"a").replace(b"x", b"a")  # shows only how long the pieces are
_OVERLONG_OUTLINE = b"a" * (_LONGEST_TERM + 1)

_UNUSUAL_SHAPE = re.compile(
    rb"""
    [Ax]  # one set comes first, so that the search can skip ahead; then which was it?
    (?: (?<=x)          # a byte beyond ASCII
      | (?<=a.)         # the capital in memAlloc
      | (?<=A.) aa      # the S in HTTPServer
    )
    [^ ]*               # the rest of the piece
    """,
    re.VERBOSE,
)


def terms(text: bytes) -> set[bytes]:
    """The terms of a text, both in UTF-8.

    Most words are their own term once in lower case, so the text is lowered and split as a whole.
    Only the few unusual pieces are then worked out one by one.
    """
    found = set(text.translate(_TO_LOWER_PIECES).split())
    unusual = _pieces_with_humps_or_beyond_ascii(text)
    if _OVERLONG_OUTLINE in text.translate(_TO_OUTLINE):
        unusual.update(piece for piece in found if len(piece) > _LONGEST_TERM and piece.isascii())
    for piece in unusual:
        found.discard(piece.lower())
    for piece in unusual:  # only now, or one piece could discard a term of another
        found.update(_terms_of_piece(piece))
    return found


def _pieces_with_humps_or_beyond_ascii(text: bytes) -> set[bytes]:
    shape = text.translate(_TO_SHAPE)
    pieces = set()
    for found in _UNUSUAL_SHAPE.finditer(shape):
        start = shape.rfind(b" ", 0, found.start()) + 1
        pieces.add(text[start : found.end()])
    return pieces


@lru_cache(maxsize=50_000)
def _terms_of_piece(piece: bytes) -> list[bytes]:
    words = [piece.decode()] if piece.isascii() else re.findall(_WORD, piece.decode())
    return [term.encode() for word in words for term in _terms_of_word(word) if term]


def _terms_of_word(word: str) -> list[str]:
    """The word, and each run of its humps: `cuMemAlloc` is also found as `mem` and `MemAlloc`."""
    if word.islower() or len(word) > _LONGEST_TERM:
        return [_fold(word)]
    humps = _HUMP_START.split(word)
    if len(humps) > _MOST_HUMPS:
        return [_fold(word), *map(_fold, humps)]
    return [
        _fold("".join(humps[start:end]))
        for start in range(len(humps))
        for end in range(start + 1, len(humps) + 1)
    ]


def _fold(word: str) -> str:
    """The word without case or accents, and cut to the length of a term."""
    if not word.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).replace(" ", "")
        word = unicodedata.normalize("NFC", bare).lower().translate(_LETTERS)
    return word.lower()[:_LONGEST_TERM]

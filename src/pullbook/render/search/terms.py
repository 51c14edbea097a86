"""From text to search terms. static/terms.js does the same; tests/terms.json holds the two together."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

_MARKS = "\u0300-\u036f"
# Scripts written without spaces: each character is a term, and a query's characters are a phrase.
_UNSPACED = "\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u30fc"
_UNSPACED += "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d"
# Left as text: it is slow to compile, and seldom needed.
_WORD = rf"[{_UNSPACED}][\u3099\u309a\uff9e\uff9f]?|(?:[^\W_{_UNSPACED}][{_MARKS}]*)+"
_LOWER_WORDS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256)).lower()
# "A" for a capital, "a" for any other letter or digit, "x" for a byte beyond ASCII, and " " for the rest.
_SHAPES = bytes(
    ord("x" if code > 127 else "A" if chr(code).isupper() else "a" if chr(code).isalnum() else " ")
    for code in range(256)
)
_FILLED = bytes(32 if code == 32 else 97 for code in range(256))
_UNUSUAL_SHAPE = re.compile(rb"[Ax](?:(?<=x)|(?<=a.)|(?<=A.)aa)[^ ]*")
_HUMP = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile(f"[{_MARKS}]")
_LETTERS = str.maketrans({"ß": "ss", "ς": "σ", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_LONGEST_TERM = 40
_TOO_LONG = b"a" * (_LONGEST_TERM + 1)
_MOST_HUMPS = 6


def fold(word: str) -> str:
    if not word.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).replace(" ", "")
        word = unicodedata.normalize("NFC", bare).lower().translate(_LETTERS)
    return word.lower()[:_LONGEST_TERM]


def word_terms(word: str) -> list[str]:
    """The word, and each run of its humps: `cuMemAlloc` is also found as `mem` and `MemAlloc`."""
    humps = [word] if word.islower() or len(word) > _LONGEST_TERM else _HUMP.split(word)
    if len(humps) == 1:
        return [fold(word)]
    if len(humps) > _MOST_HUMPS:
        return [fold(word), *map(fold, humps)]
    return [
        fold("".join(humps[start:end]))
        for start in range(len(humps))
        for end in range(start + 1, len(humps) + 1)
    ]


@lru_cache(maxsize=50_000)
def _terms_of_piece(piece: bytes) -> list[bytes]:
    words = [piece.decode()] if piece.isascii() else re.findall(_WORD, piece.decode())
    return [term.encode() for word in words for term in word_terms(word) if term]


def terms(text: bytes) -> set[bytes]:
    """In UTF-8. Most words are their own term once in lower case, which needs no loop."""
    shape = text.translate(_SHAPES)
    pieces = set(text.translate(_LOWER_WORDS).split())
    unusual = {
        text[shape.rfind(b" ", 0, found.start()) + 1 : found.end()]
        for found in _UNUSUAL_SHAPE.finditer(shape)
    }
    if _TOO_LONG in shape.translate(_FILLED):
        unusual.update(piece for piece in pieces if len(piece) > _LONGEST_TERM and piece.isascii())
    pieces.difference_update(map(bytes.lower, unusual))
    pieces.update(chain.from_iterable(map(_terms_of_piece, unusual)))
    return pieces

"""From text to search terms. static/search/terms.js does the same; tests/terms.json holds the two together.

A word is a term without its case and accents. It may also have variants, which are a term, a space and a tag:

    alloc part      as in cuMemAlloc
    c _++           as in C++
    verbose --_     as in --verbose
    not capitals    as in "Could NOT find", where it must be told from the operator
"""

import re
import unicodedata
from functools import lru_cache
from sys import intern

from pullbook.text.queries import OPERATORS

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
_MARKS = "+#<>=!*&|%^~$@-"
_LONGEST_MARKS = 3
# For bytes.translate: the other ASCII punctuation only parts words, like a space.
_TO_PIECES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) in _MARKS else ord(" ") for byte in range(256)
)
_ASCII_WORD = re.compile("[A-Za-z0-9]+")

Terms = tuple[str, ...]  # of one word: its term, then its variants


def pieces(text: str) -> list[bytes]:
    """Runs of letters, digits and marks. Most are one word, and texts repeat them."""
    return text.encode().translate(_TO_PIECES).split()


@lru_cache(maxsize=100_000)
def words_of_piece(encoded: bytes) -> list[Terms]:
    piece = encoded.decode()
    if encoded.isalnum():
        return [tuple(_unmarked_terms(piece))]
    found = list(_ASCII_WORD.finditer(piece) if encoded.isascii() else re.finditer(_WORD, piece))
    starts = [*(word.start() for word in found), len(piece)]
    ends = [0, *(word.end() for word in found)]
    gaps = [piece[end:start] for end, start in zip(ends, starts, strict=True)]
    all_terms = []
    for at, word in enumerate(found):
        terms = _unmarked_terms(word[0])
        before = gaps[at].removeprefix(gaps[at].rstrip(_MARKS))
        after = gaps[at + 1].removesuffix(gaps[at + 1].lstrip(_MARKS))
        # Marks between two words belong to the first. A single one, as in no-cache, only joins them.
        follows_a_word = at > 0 and before == gaps[at]
        only_joins = at + 1 < len(found) and len(gaps[at + 1]) == 1
        if 0 < len(before) <= _LONGEST_MARKS and not follows_a_word:
            terms.append(f"{terms[0]} {before}_")
        if 0 < len(after) <= _LONGEST_MARKS and not only_joins:
            terms.append(f"{terms[0]} _{after}")
        if terms[0]:
            all_terms.append(tuple(terms))
    return all_terms


def _unmarked_terms(word: str) -> list[str]:
    term = intern(_fold(word))  # so that looking it up compares no text
    if word in OPERATORS:
        return [term, f"{term} capitals"]
    if word[1:].islower() or len(word) > _LONGEST_TERM:
        return [term]
    return [term, *(f"{part} part" for part in _parts(word) if part and part != term)]


def _parts(word: str) -> list[str]:
    """Each run of its humps: `cuMemAlloc` is also found as `mem` and `MemAlloc`."""
    humps = _HUMP_START.split(word)
    longest = len(humps) if len(humps) <= _MOST_HUMPS else 1
    runs = (
        "".join(humps[start : start + length])
        for start in range(len(humps))
        for length in range(1, longest + 1)
    )
    return list(dict.fromkeys(map(_fold, runs)))


def _fold(word: str) -> str:
    """The word without case or accents, and cut to the length of a term."""
    if not word.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).replace(" ", "")
        word = unicodedata.normalize("NFC", bare).lower().translate(_LETTERS)
    return word.lower()[:_LONGEST_TERM]

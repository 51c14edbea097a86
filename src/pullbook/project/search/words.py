"""Where the words of a query stand in the index: as typed, in other forms, and one after the other.

Takes a phrase, and gives the items that have it. static/search/matching.js does the same for the site.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from pullbook.project.search.documents import token_of
from pullbook.project.search.index import Index, stem_of
from pullbook.render.search.terms import pieces, words_of_piece
from pullbook.text.queries import FIELDS, Phrase

# What an occurrence counts for, beside one of the word as it was typed.
_OTHER_FORM = 0.5
_LONGER_WORD = 0.25
_SIZE = len(FIELDS)
_SHA = re.compile("[0-9a-f]{7,40}")
_AFTER_ALL_LETTERS = "\U0010ffff"
_PLACES = "SELECT json_group_array(doc) FROM json_each(?) AS token CROSS JOIN places ON term = token.value"

Field = int  # of an item: its slot times the number of fields, plus the field


class Forms(NamedTuple):
    """The tokens that stand for a word."""

    typed: list[str]
    others: list[str]  # with its stem, or as a part of a camel-case name
    longer: list[str]  # that an unfinished word may become


def terms_of(text: str) -> list[str]:
    return [terms[0] for piece in pieces(text) for terms in words_of_piece(piece)]


def marks_of(text: str) -> list[str]:
    """The tokens for its words that have marks, such as C++."""
    variants = (term for piece in pieces(text) for terms in words_of_piece(piece) for term in terms[1:])
    return [token_of(term) for term in dict.fromkeys(variants) if not term.endswith(" part")]


class Words:
    def __init__(self, index: Index, fields: set[int]) -> None:
        """`fields` are those to look in; all if it is empty."""
        self._db = index.db
        self._fields = fields
        by_slot = [0] * (1 + max((row.slot for row in index.rows), default=0))
        for position, row in enumerate(index.rows):
            by_slot[row.slot] = position
        self._positions = [position for position in by_slot for _ in FIELDS]  # by field
        self._matched: dict[str, list[Field]] = {}
        self._forms: dict[tuple[str, bool], Forms] = {}

    def items(self, fields: Iterable[Field], last_field: int = FIELDS[-1]) -> set[int]:
        if last_field < FIELDS[-1]:
            fields = [field for field in fields if field % _SIZE <= last_field]
        return set(map(self._positions.__getitem__, fields))

    def frequency(self, phrase: Phrase) -> int:
        """How many fields have it as it was typed."""
        terms = terms_of(phrase.written)
        if len(terms) != 1:
            return len(self.in_a_row(terms))
        return int(self._db.execute("SELECT total(doc) FROM terms WHERE term = ?", terms).fetchone()[0])

    def in_a_row(self, terms: list[str]) -> list[Field]:
        return self._matching(_phrase(terms))

    def literally(self, phrase: Phrase) -> list[Field]:
        """With its words as they are written, and their marks in the same field."""
        terms = terms_of(phrase.written)
        words = _phrase(terms) + ("*" if self._is_unfinished(phrase) else "")
        return self._matching(" AND ".join([words, *(_phrase([mark]) for mark in marks_of(phrase.written))]))

    def as_typed(self, phrase: Phrase) -> list[Field]:
        return self._matching(
            _phrase(terms_of(phrase.written)) + ("*" if self._is_unfinished(phrase) else "")
        )

    def in_any_form(self, phrase: Phrase) -> list[Field]:
        """A name such as alloc_handle may begin inside cuMemAlloc, and end in another form."""
        terms = terms_of(phrase.written)
        if not terms or (phrase.is_quoted and not phrase.is_prefix):
            return self.in_a_row(terms)
        *start, last = terms
        forms = self.forms(last, phrase.is_prefix)
        options = [_phrase([*start, token]) for token in (last, *forms.others)]
        if phrase.is_prefix:
            options += [_phrase(terms) + "*"]
        if start:
            options += [f"{_phrase([token_of(f'{terms[0]} part')])} AND {_phrase(terms[1:])}"]
        return self._matching(" OR ".join(options))

    def counts(self, phrase: Phrase) -> dict[Field, float]:
        """How often each field has it, where other forms count for less. Several words count once."""
        terms = terms_of(phrase.written)
        if len(terms) != 1:
            return dict.fromkeys(self.in_any_form(phrase), _OTHER_FORM) | dict.fromkeys(
                self.in_a_row(terms), 1
            )
        forms = Forms(terms, [], []) if phrase.is_quoted else self.forms(terms[0], phrase.is_prefix)
        counts: dict[Field, float] = dict(self._counted(forms.typed))
        for tokens, weight in ((forms.others, _OTHER_FORM), (forms.longer, _LONGER_WORD)):
            for field, times in self._counted(tokens).items():
                counts[field] = counts.get(field, 0) + weight * times
        return counts

    def forms(self, word: str, is_prefix: bool = False) -> Forms:
        if (word, is_prefix) not in self._forms:
            rows = self._db.execute("SELECT word FROM forms WHERE stem = ?", (stem_of(word),))
            related = {word, *(form for (form,) in rows)}
            others = (related - {word}) | {token_of(f"{form} part") for form in related}
            is_sha = bool(_SHA.fullmatch(word)) and not word.isdecimal() and not word.isalpha()
            if is_sha:  # a page shortens a hash, so there any length finds it
                others |= {word[:7], *self._starting_with(word)} - {word}
            longer = set(self._starting_with(word)) - others - {word} if is_prefix else set()
            self._forms[word, is_prefix] = Forms([word], sorted(others), sorted(longer))
        return self._forms[word, is_prefix]

    def _counted(self, tokens: list[str]) -> Counter[Field]:
        return Counter(self._found(_PLACES, msgspec.json.encode(tokens).decode()))

    def _starting_with(self, word: str) -> list[str]:
        rows = self._db.execute(
            "SELECT term FROM terms WHERE term > ? AND term < ?", (word, word + _AFTER_ALL_LETTERS)
        )
        return [term for (term,) in rows if "_" not in term or term.endswith("_part")]

    def _is_unfinished(self, phrase: Phrase) -> bool:
        return phrase.is_prefix and not self.in_a_row(terms_of(phrase.written)[-1:])

    def _matching(self, expression: str) -> list[Field]:
        if expression not in self._matched:
            self._matched[expression] = self._found(
                "SELECT json_group_array(rowid) FROM fields(?)", expression
            )
        return self._matched[expression]

    def _found(self, query: str, parameter: str) -> list[Field]:
        """The query gives one array, which is far quicker to take over than as many rows."""
        found = msgspec.json.decode(self._db.execute(query, (parameter,)).fetchone()[0], type=list[int])
        return [field for field in found if field % _SIZE in self._fields] if self._fields else found


def _phrase(tokens: list[str]) -> str:
    """In FTS5's own language, where a quoted string holds no syntax."""
    return '"' + " ".join(tokens).replace('"', '""') + '"'

"""Chooses the passage of a result that best shows why it was found, and cuts a line out of it."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from pullbook.project.search.documents import Document, Passage
from pullbook.project.search.words import Words, terms_of
from pullbook.render.search.terms import pieces, words_of_piece
from pullbook.text.queries import Phrase

_LENGTH = 200
_LEAD = 50  # characters before the first word that was found
_RUN = re.compile(r"[^\W_]+")


class Snippet(NamedTuple):
    passage: Passage
    text: str
    highlights: list[tuple[int, int]]  # where the query's words start and end in the text


class Snippets:
    def __init__(self, phrases: list[Phrase], words: Words, fields: set[int]) -> None:
        self._fields = fields
        self._sought: dict[str, str] = {}  # from each form to the word of the query
        typed = []
        for phrase in phrases:
            terms = terms_of(phrase.written)
            typed += terms
            if terms and not phrase.is_quoted:
                forms = words.forms(terms[-1], phrase.is_prefix)
                self._sought |= {
                    form.removesuffix("_part"): terms[-1] for form in forms.others + forms.longer
                }
        self._sought |= {term: term for term in typed}
        self._pairs = set(pairwise(typed))
        self._known: dict[str, list[str]] = {}

    def of(self, document: Document, is_on_file: Callable[[str], bool]) -> Snippet | None:
        """Without a word to show, that is a review comment on the file asked about, or the description."""
        passages = [each for each in document.passages if not self._fields or each.field in self._fields]
        best = max(
            passages,
            key=lambda each: (self._worth(each.text), bool(each.path and is_on_file(each.path))),
            default=None,
        )
        if best and (best.field < 3 or self._worth(best.text)):
            return self._cut(best)
        return None

    def _found_in(self, run: str) -> list[str]:
        """The query's words that a run of letters has."""
        if run not in self._known:
            terms = (term for piece in pieces(run) for each in words_of_piece(piece) for term in each)
            words = (self._sought.get(term.partition(" ")[0]) for term in terms)
            self._known[run] = list(dict.fromkeys(filter(None, words)))
        return self._known[run]

    def _worth(self, text: str) -> int:
        """Long words tell more than short ones, and words in the query's order most."""
        if not self._sought:
            return 0
        found = [word for run in _RUN.findall(text) for word in self._found_in(run) or [""]]
        in_order = self._pairs.intersection(pairwise(found))
        return sum(map(len, set(found))) + sum(len(first + second) for first, second in in_order)

    def _cut(self, passage: Passage) -> Snippet:
        text = passage.text
        start = 0
        if len(text) > _LENGTH:
            starts = [0]
            for first, _ in self._highlights(text):
                if first - starts[-1] > 2 * _LEAD:
                    starts.append(text.find(" ", first - _LEAD, first) + 1 or first)
            start = max(starts, key=lambda at: self._worth(text[at : at + _LENGTH]))
        shown = text[start : start + _LENGTH]
        if start + _LENGTH < len(text):
            shown = (shown.rpartition(" ")[0] if " " in shown[-_LEAD // 2 :] else shown) + "…"
        shown = f"…{shown}" if start else shown
        return Snippet(passage, shown, self._highlights(shown))

    def _highlights(self, text: str) -> list[tuple[int, int]]:
        return [run.span() for run in _RUN.finditer(text) if self._found_in(run[0])]

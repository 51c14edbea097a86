"""Scores items by BM25F, with the weights of static/search/ranking.js.

Rare words count most, repeats count less and less, and long fields are discounted. FTS5's own bm25() is not
used, as it discounts a word in the title by the length of the whole conversation.
"""

from collections import defaultdict
from itertools import pairwise
from math import inf, log, log1p

from pullbook.project.search.index import Index
from pullbook.project.search.words import Field, Words, terms_of
from pullbook.text.queries import FIELDS, Phrase

_FIELD_WEIGHTS = (6, 1, 0.5, 0.5)
_LENGTH_DISCOUNTS = (0.5, 0.5, 0.75, 0.75)  # BM25's b
_SATURATION = 1.2  # BM25's k1
_IN_ORDER = 0.3  # two of the query's words side by side count as this much of the commoner one
_WORD_OF_A_NAME = 0.5  # such as "hover" of buf.hover, where the whole may be missing
_ALL_IN_TITLE = 1.5
_DISCUSSION = 0.03  # what was talked about is a little more likely to be looked for
_MOST_PHRASES = 16
_COMMON_SHARE = 0.4  # as of "the" or "not": so many fields for each item have it
_FEWEST_COMMON = 2000  # fewer are soon counted
_RUN_WORDS = 4
_MOST_RUNS = 400


class Scores:
    def __init__(self, index: Index, words: Words) -> None:
        self._rows = index.rows
        self._by_slot = {row.slot: row for row in index.rows}
        self._words = words
        totals = [1 + sum(lengths) for lengths in zip(*(row.lengths for row in index.rows), strict=True)]
        self._per_word = [
            b * len(index.rows) / total for b, total in zip(_LENGTH_DISCOUNTS, totals, strict=False)
        ]
        self._points: dict[int, float] = defaultdict(float)  # by slot

    def add_phrases(self, wanted: list[Phrase]) -> None:
        phrases = self._rarest(wanted)
        names = [each for each in phrases if len(terms_of(each.written)) > 1 and not each.is_quoted]
        in_names = [Phrase(term) for name in names if len(wanted) > 1 for term in terms_of(name.written)]
        for word in self._rarest(in_names):
            self._add(self._words.counts(word), _WORD_OF_A_NAME)
        counts = {phrase: self._words.counts(phrase) for phrase in phrases}
        rarities = {phrase: self._add(counts[phrase], 1) for phrase in phrases}
        for first, second in dict.fromkeys(pairwise(wanted)):
            if first in rarities and second in rarities:
                pairs = self._words.in_a_row(terms_of(f"{first.written} {second.written}"))
                self._add(dict.fromkeys(pairs, 1), _IN_ORDER, min(rarities[first], rarities[second]))
        titles = [slot * len(FIELDS) for slot in self._points]
        for each in counts.values():
            titles = [field for field in titles if field in each]
        for field in titles:
            self._points[field // len(FIELDS)] *= _ALL_IN_TITLE

    def add_runs(self, pasted: str) -> None:
        """Each few words of a pasted text count by how rare they are together, however long the item is.

        So a long exact run counts for much, and a block that every report has for little.
        """
        terms = terms_of(pasted)
        starts = range(len(terms) - _RUN_WORDS + 1)
        runs = list(dict.fromkeys(tuple(terms[start : start + _RUN_WORDS]) for start in starts))
        if len(runs) > _MOST_RUNS:  # the message of an error stands at its start or its end
            runs = runs[: _MOST_RUNS // 2] + runs[-_MOST_RUNS // 2 :]
        for run in runs:
            slots = {field // len(FIELDS) for field in self._words.in_a_row(list(run))}
            rarity = self._rarity(len(slots))
            for slot in slots:
                self._points[slot] += rarity

    def by_item(self) -> list[float]:
        points = self._points
        return [
            points[row.slot] * (1 + _DISCUSSION * log1p(row.comments)) if row.slot in points else 0
            for row in self._rows
        ]

    def _rarest(self, phrases: list[Phrase]) -> list[Phrase]:
        """Common words cost most and tell least, so they count only where there are no others."""
        distinct = {tuple(terms_of(each.written)): each for each in phrases}.values()
        frequencies = {each: self._words.frequency(each) for each in distinct}
        common = max(_COMMON_SHARE * len(self._rows), _FEWEST_COMMON)
        rare = [each for each in distinct if frequencies[each] <= common]
        rare = rare if any(map(frequencies.get, rare)) else list(distinct)
        return sorted(rare, key=lambda each: frequencies[each] or inf)[:_MOST_PHRASES]

    def _rarity(self, items: int) -> float:
        return log(1 + (len(self._rows) - items + 0.5) / (items + 0.5))

    def _add(self, counts: dict[Field, float], share: float, rarity: float | None = None) -> float:
        """Adds one word's points, and returns its rarity."""
        by_slot: dict[int, float] = defaultdict(float)
        for field, times in counts.items():
            slot, kind = divmod(field, len(FIELDS))
            discount = 1 - _LENGTH_DISCOUNTS[kind] + self._per_word[kind] * self._by_slot[slot].lengths[kind]
            by_slot[slot] += times * _FIELD_WEIGHTS[kind] / discount
        rarity = rarity or self._rarity(len(by_slot))
        for slot, times in by_slot.items():
            self._points[slot] += share * rarity * times / (_SATURATION + times)
        return rarity

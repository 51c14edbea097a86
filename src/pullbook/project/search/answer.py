"""Answers a query: which items match, in which order, and which come near. docs/search.md gives the rules."""

from collections import Counter
from collections.abc import Iterable
from heapq import nlargest

from pullbook.model.items import ItemType, State
from pullbook.model.record import Record
from pullbook.project.project import Project
from pullbook.project.search.documents import Document
from pullbook.project.search.filters import Filters, Fitting, any_of, value_test
from pullbook.project.search.index import Index, open_index
from pullbook.project.search.ranking import Scores
from pullbook.project.search.snippets import Snippets
from pullbook.project.search.words import Words, marks_of, terms_of
from pullbook.text import wording
from pullbook.text.qualifiers import DATES
from pullbook.text.queries import Condition, Group, Phrase, Qualifier, Query, leaves, parse_query

_SENTENCE_WORDS = 4
_DESCRIPTION = 1
_FEW_ITEMS = 10
_MOST_NEAR = 50
_WEAKEST_NEAR = 0.1  # of the best score
_WHY_NONE = {
    "release": "release: needs a clone (--git) with that tag.",
    "review:required": "review:required needs GitHub's review decision, which pullbook fetch saves.",
}


class Result(Record, omit_defaults=False):
    """One line of `pullbook search --json`. Its texts are a dump's, with any control characters."""

    repo: str
    number: int
    type: ItemType
    title: str | None
    state: State
    is_state_inferred: bool
    author: str | None
    created_at: str | None
    url: str  # on GitHub
    is_near: bool  # it lacks some of the words
    snippet: str = ""  # empty if the item has no text to show
    snippet_kind: str | None = None  # description, comment, review, review comment, commit, file, ...
    snippet_author: str | None = None
    snippet_url: str | None = None
    highlights: list[tuple[int, int]] = []  # where the query's words start and end in the snippet


class Answer(Record, omit_defaults=False):
    results: list[Result]  # those from the offset on, up to the limit
    total: int  # near matches too
    matches: int  # of those, the ones that fit in full, which come first
    hints: list[str]  # sentences about what was ignored, or cannot be told


def search(project: Project, query: str, limit: int = 10, offset: int = 0) -> Answer:
    # A command line can hold bytes that are no text.
    parsed = parse_query(query.encode(errors="replace").decode())
    with open_index(project) as index:
        return _Search(project, index, parsed).answer(limit, offset)


class _Search:
    """An item is its position in the index, so a higher one is newer."""

    def __init__(self, project: Project, index: Index, query: Query) -> None:
        self._store = project.store
        self._index = index
        self._query = query
        self._all = set(range(len(index.rows)))
        self._qualifiers = [each for each in leaves(query.conditions) if isinstance(each, Qualifier)]
        self._paths = [
            path for each in self._qualifiers if each.filter.name == "path" for path in each.filter.values
        ]
        self._filters = Filters(project, index, with_files=bool(self._paths))
        self._words = Words(index, query.fields)
        self._hints = list(query.hints)
        self._model, title_words = self._similar_to()
        self._sought = title_words + query.wanted
        self._scores = self._scored()

    def answer(self, limit: int, offset: int) -> Answer:
        query = self._query
        passing = self._meeting_all(each for each in query.conditions if not _has_phrase([each]))
        named = [item for item in self._named() if item in passing.surely]
        others = passing.surely - {*named, self._model}
        required = self._meeting_all(each for each in query.conditions if not self._may_be_lacking(each))
        with_words, with_line = self._with_all_words(), self._with_line()
        is_empty = not (query.conditions or query.wanted or query.sort.column)
        full = (
            set() if query.similar_to or is_empty else others & (with_line | (required.surely & with_words))
        )
        if query.is_pasted:  # nearly every item has some of its words, so only the best count
            full = set(nlargest(_MOST_NEAR, full, self._by_score)) | (full & with_line)
        near = self._near((others & required.surely) - full, full)
        self._add_hints(undecided=(required.possibly - required.surely) & with_words)

        ordered = named + self._in_order(full, with_line) + near
        matches = len(ordered) - len(near)
        snippets = Snippets(self._sought, self._words, query.fields)
        shown = list(enumerate(ordered))[offset : offset + limit]
        results = [self._result(item, snippets, is_near=rank >= matches) for rank, item in shown]
        return Answer(results, len(ordered), matches, list(dict.fromkeys(self._hints)))

    def _similar_to(self) -> tuple[int | None, list[Phrase]]:
        """The item that `similar:` names, and the words of its title."""
        if not self._query.similar_to:
            return None, []
        item = next(iter(self._filters.named_by(self._query.similar_to)), None)
        terms = [] if item is None else terms_of(self._document(item).title or "")
        if not terms:
            self._hints.append("similar: names no item that has a title here.")
        return item, [Phrase(term) for term in terms]

    def _scored(self) -> list[float]:
        scores = Scores(self._index, self._words)
        scores.add_phrases(self._sought)
        if self._query.is_pasted and self._query.line:
            scores.add_runs(self._query.line.written)
        return scores.by_item()

    def _named(self) -> list[int]:
        named = []
        for target in self._query.targets:
            items = self._filters.named_by(target)
            # Several repositories may have the number, and then the other words decide.
            is_ordered = target.sha or len(self._query.wanted) == 1
            named += items if is_ordered else sorted(items, key=self._by_score, reverse=True)
        return list(dict.fromkeys(named))

    def _may_be_lacking(self, condition: Condition) -> bool:
        """Words are all that a near match may lack. With an order or a model, the typed ones are required."""
        is_word = isinstance(condition, Phrase) and not condition.is_quoted
        return is_word and not self._query.sort.column and not self._query.similar_to

    def _meeting(self, condition: Condition) -> Fitting:
        if isinstance(condition, Phrase):
            found = self._words.items(self._words.in_any_form(condition))
            return Fitting(found, found)
        if isinstance(condition, Qualifier):
            return self._filters.passing(condition.filter)
        if condition.kind == "and":
            return self._meeting_all(condition.parts)
        inside = any_of([self._meeting(part) for part in condition.parts])
        if condition.kind == "or":
            return inside
        spared = self._words.items(self._words.literally(condition.unless)) if condition.unless else set()
        return Fitting((self._all - inside.possibly) | spared, (self._all - inside.surely) | spared)

    def _meeting_all(self, conditions: Iterable[Condition]) -> Fitting:
        surely, possibly = self._all, self._all
        for each in map(self._meeting, conditions):
            surely, possibly = surely & each.surely, possibly & each.possibly
        return Fitting(surely, possibly)

    def _with_all_words(self) -> set[int]:
        """Any long thread has some form of each word of a sentence, so there only its opening may differ."""
        if self._query.is_pasted:  # any word will do, since one exact copy dwarfs every other score
            return {item for item, score in enumerate(self._scores) if score}
        words = self._words
        phrases = [
            each for each in self._query.conditions if isinstance(each, Phrase) and self._may_be_lacking(each)
        ]
        if len(phrases) < _SENTENCE_WORDS:
            return self._all.intersection(*(words.items(words.in_any_form(each)) for each in phrases))
        in_opening = (words.items(words.in_any_form(each), _DESCRIPTION) for each in phrases)
        as_typed = (words.items(words.as_typed(each)) for each in phrases)
        return self._all.intersection(*in_opening) | self._all.intersection(*as_typed)

    def _with_line(self) -> set[int]:
        """The items with all of the query in one text, as if it was copied from there."""
        query = self._query
        is_plain = not _has_phrase(each for each in query.conditions if isinstance(each, Group))
        if not query.line or (is_plain and len(terms_of(query.line.written)) < _SENTENCE_WORDS):
            return set()
        found = self._words.items(self._words.literally(query.line))
        return found & self._meeting_all(query.conditions).surely if query.is_pasted else found

    def _in_order(self, items: set[int], with_line: set[int]) -> list[int]:
        query, words = self._query, self._words
        if query.sort.column:
            return self._sorted(items, query.sort.column)
        # A word just as typed sets an item apart if it has marks, as C++ does, or is rare in that form.
        marked = [each for each in query.wanted if marks_of(each.written) and not query.is_pasted]
        exact = [words.items(words.literally(each)) for each in marked]
        for each in query.wanted if len(query.wanted) < _SENTENCE_WORDS else ():
            as_typed = words.items(words.in_a_row(terms_of(each.written)))
            exact += [as_typed] if len(as_typed) <= _FEW_ITEMS else []
        met = Counter(item for having in exact for item in having)
        return sorted(
            items, key=lambda item: (item in with_line, met[item], self._by_score(item)), reverse=True
        )

    def _sorted(self, items: Iterable[int], column: str) -> list[int]:
        numbers, sign = self._filters.column(column), 1 if self._query.sort.is_ascending else -1
        return sorted(
            items, key=lambda item: (column in DATES and not numbers[item], sign * numbers[item], sign * item)
        )

    def _near(self, candidates: set[int], full: set[int]) -> list[int]:
        query, scores = self._query, self._scores
        has_words = any(map(self._may_be_lacking, query.conditions))
        if not (query.similar_to or (has_words and len(query.wanted) > 1)):
            return []
        weakest = _WEAKEST_NEAR * max((scores[item] for item in candidates | full), default=0)
        near = nlargest(_MOST_NEAR, (item for item in candidates if scores[item] > weakest), self._by_score)
        return self._sorted(near, query.sort.column) if query.sort.column else near

    def _by_score(self, item: int) -> tuple[float, int]:
        return self._scores[item], item

    def _add_hints(self, undecided: set[int]) -> None:
        if self._query.is_pasted:
            self._hints.append(
                "This was taken for pasted text: no word is required, and marks are only text."
            )
        if undecided:
            asked = [
                each for each in self._qualifiers if self._filters.passing(each.filter).possibly & undecided
            ]
            asked = [each for each in asked if undecided - self._filters.passing(each.filter).surely]
            names = ", ".join(dict.fromkeys(f"{each.filter.name}:" for each in asked))
            more = wording.count(len(undecided), "more item")
            self._hints.append(f"The dumps cannot tell whether {names} holds for {more}.")
        for each in self._query.conditions:
            if isinstance(each, Qualifier) and not self._filters.passing(each.filter).surely:
                why = _WHY_NONE.get(each.written) or _WHY_NONE.get(each.filter.name)
                self._hints.append(why or f"Nothing in these dumps is known to fit {each.written}.")

    def _document(self, item: int) -> Document:
        return self._store.load(self._index.rows[item].document, Document)

    def _result(self, item: int, snippets: Snippets, is_near: bool) -> Result:
        row, document = self._index.rows[item], self._document(item)
        result = Result(
            repo=row.repo,
            number=row.number,
            type="pull" if row.is_pull else "issue",
            title=document.title,
            state=document.state,
            is_state_inferred=document.is_state_inferred,
            author=document.author,
            created_at=row.created_at or None,
            url=document.url,
            is_near=is_near,
        )
        tests = [value_test("path", path) for path in self._paths]
        if snippet := snippets.of(document, lambda path: any(fits(path.lower()) for fits in tests)):
            passage = snippet.passage
            result.snippet, result.highlights = snippet.text, snippet.highlights
            result.snippet_kind, result.snippet_author = passage.kind, passage.author
            result.snippet_url = f"{document.url}#{passage.anchor}" if passage.anchor else document.url
        return result


def _has_phrase(conditions: Iterable[Condition]) -> bool:
    return any(isinstance(each, Phrase) for each in leaves(conditions))

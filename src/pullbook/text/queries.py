"""The language of search, as static/search/query.js reads it. docs/search.md is its manual.

Takes what was typed or pasted, and gives a tree of conditions, an order, the items that it names, and hints
about what could not be understood.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from pullbook.text import qualifiers
from pullbook.text.qualifiers import Filter, NotUnderstood, Sort

FIELDS = (0, 1, 2, 3)  # the title, the description, the comments, and the commits and paths

OPERATORS = ("AND", "OR", "NOT")
_DEEPEST = 50  # brackets and NOTs in each other
# An item has only one of these, or GitHub says so: repeating one means "or".
_ALTERNATIVES = ("repo", "org", "author", "involves", "milestone", "base", "head")

_PIECE = re.compile(r'(?:"[^"]*"?|[^\s"])+')  # text up to a space that is not quoted
_QUOTED = re.compile(r'"[^"]*"?')
_OPENING = re.compile(r"-?\(")
_QUALIFIED = re.compile(r"-?([a-z][a-z-]*):(?!//|:)(.*)", re.I | re.S)  # but not "https://" or "std::"
_LETTER = re.compile(r"[^\W_]")
_FLAG = re.compile(r"-[^\W_]")  # -v leaves out "v", or is part of a pasted line
_MINUS_BEFORE_A_MARK = re.compile(r"-[^-\w]")

_FEWEST_PASTED = 4  # pieces between spaces
_SENTENCE_PIECES = 12
# A phrase as people type it: "a b", -"a b", ("a b" or label:"a b",c. It may not be closed.
_TYPED_PHRASE = re.compile(
    r"""
    (?<!\S) ( [-(]*+ (?: [a-z-]++: (?:[^\s"]*,)? )? )
    (?: ,? " [^"]*+ (?: " (?= \)*(?!\S) | ,\S ) | \Z ) )+
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SIGN_OF_PASTING = re.compile(r'.:$|"|^-[^\W_]$')  # error:, "run.py", or -i
_PASTED_PIECE = re.compile(r'[a-z-]++:(?:"[^"\n]*"|[^\s"])++(?!\S)|\S+', re.I)  # only a qualifier has spaces
_TYPED_EXCLUSION = re.compile("-[a-z]{3,}")  # but not -O2 or -fPIC
_NUMBERED = re.compile("#[0-9]")
_WORD = re.compile(r"[^\W_]+")

_ITEM_URL = re.compile(r"(?:https?://)?[^/]+/([\w.-]+/[\w.-]+)/(?:pull|issues)/([0-9]{1,9})(?![0-9])")
_ITEM_NAME = re.compile(  # #381, repo#381 or GH-381
    r"(?:([\w.-]+/[\w.-]+|(?!pr#|issue#)[\w.-]+)?(?:pr|issue)?#|gh-)([0-9]{1,9})$", re.I
)
_BARE_NUMBER = re.compile(r"(?:(?:pr|pull|pull request|issue) )?([0-9]{1,9})", re.I)
_COMMIT = re.compile(r"[^ ]+/commits?/([0-9a-f]{7,40})|([0-9a-f]{7,40})$", re.I)


class Phrase(NamedTuple):
    """A word, or several that must follow each other."""

    written: str
    is_quoted: bool = False
    is_prefix: bool = False  # its last word may be unfinished


class Qualifier(NamedTuple):
    filter: Filter
    written: str


class Group(NamedTuple):
    kind: Literal["and", "or", "not"]
    parts: "tuple[Condition, ...]"
    unless: Phrase | None = None  # a -word spares the texts that have it between the same neighbours


Condition = Phrase | Qualifier | Group


class Target(NamedTuple):
    """An item that a query names by its number, or by a commit."""

    repo: str | None = None
    number: int | None = None
    sha: str | None = None


@dataclass
class Query:
    conditions: list[Condition] = field(default_factory=list)  # all of which must hold
    wanted: list[Phrase] = field(default_factory=list)  # those that are not left out
    line: Phrase | None = None  # all but the qualifiers, as one text
    is_pasted: bool = False
    targets: list[Target] = field(default_factory=list)
    similar_to: Target | None = None
    fields: set[int] = field(default_factory=set)  # all if it is empty
    sort: Sort = field(default_factory=Sort)
    hints: list[str] = field(default_factory=list)


def parse_query(typed: str) -> Query:
    text = typed.replace("“", '"').replace("”", '"')
    return _pasted_query(text) if _looks_pasted(text) else _Parser(text).parse()


def leaves(conditions: Iterable[Condition]) -> Iterator[Phrase | Qualifier]:
    for each in conditions:
        if isinstance(each, Group):
            yield from leaves(each.parts)
        else:
            yield each


class _Parser:
    """NOT binds tightest, then AND, then OR. What is missing or left over is passed over."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [token for piece in _PIECE.findall(text) for token in _with_brackets_apart(piece)]
        self._plain_tokens = list(self._tokens)  # less the qualifiers
        self._at = 0
        self._query = Query()

    def parse(self) -> Query:
        query, tokens = self._query, self._tokens
        has_operators = any(token in OPERATORS for token in tokens)
        if self._text.count('"') % 2:
            query.hints.append("A quotation mark is not closed.")
        if has_operators and tokens.count("(") + tokens.count("-(") != tokens.count(")"):
            query.hints.append("The brackets do not pair up.")
        query.conditions = _parts("and", self._any_of(depth=0))
        query.wanted = _wanted(query.conditions)
        query.targets = _targets([each.written for each in query.wanted if not each.is_quoted])
        # The index cannot see a minus before a quote or bracket, so such a line would find its opposite.
        can_be_line = not any(map(_MINUS_BEFORE_A_MARK.match, self._plain_tokens))
        line = " ".join(self._plain_tokens)
        if can_be_line and _LETTER.search(line) and (query.wanted or not has_operators):
            query.line = Phrase(line, is_prefix=bool(query.wanted) and query.wanted[-1].is_prefix)
        return query

    def _any_of(self, depth: int) -> Condition | None:
        options = [self._all_of(depth)]
        while self._take("OR"):
            options.append(self._all_of(depth))
        return _joined("or", options)

    def _all_of(self, depth: int) -> Condition | None:
        runs: list[Condition | None] = []
        while not runs or self._take("AND") or (depth == 0 and self._take(")")):
            run = []
            while not self._is_at_end():
                run.append(self._single(depth))
            runs.append(_side_by_side(run))
        return _joined("and", runs)

    def _single(self, depth: int) -> Condition | None:
        if self._is_at_end():
            return None
        token = self._tokens[self._at]
        self._at += 1
        if token not in ("NOT", "(", "-("):
            return self._condition(self._at - 1)
        if depth > _DEEPEST:
            return None
        if token == "NOT":
            return _negated(self._single(depth + 1))
        inside = self._any_of(depth + 1)
        self._take(")")
        return inside if token == "(" else _negated(inside)

    def _is_at_end(self) -> bool:
        return self._at == len(self._tokens) or self._tokens[self._at] in ("AND", "OR", ")")

    def _take(self, token: str) -> bool:
        is_next = self._tokens[self._at : self._at + 1] == [token]
        self._at += is_next
        return is_next

    def _condition(self, at: int) -> Condition | None:
        token, hints = self._tokens[at], self._query.hints
        is_negated = token.startswith("-") and token[1:2] not in ("", "-")  # --verbose is a word to look for
        written = token[1:] if is_negated else token
        is_last = at == len(self._tokens) - 1 and self._text.endswith(written)
        key, value = _key_and_value(token)
        name = qualifiers.named(key)
        if name and (value or is_last):
            self._plain_tokens[at] = ""
            condition = self._qualifier(name, value, is_negated)
            return _negated(condition) if is_negated else condition
        if name:
            hints.append(f"{name}: has no value straight after the colon, so it was searched as text.")
        elif value:
            hints.append(f"{key}: is no qualifier, so it was searched as text.")
        if not _LETTER.search(written):
            return None
        is_prefix = is_last and not is_negated and len(written) > 1 and written[-2:].isalnum()
        phrase = Phrase(written, '"' in written, is_prefix)
        if _FLAG.match(token):
            around = self._tokens[max(0, at - 1) : at + 2]
            texts = [each for each in around if not qualifiers.named(_key_and_value(each)[0])]
            return Group("not", (phrase,), unless=Phrase(" ".join(texts)))
        return _negated(phrase) if is_negated else phrase

    def _qualifier(self, name: str, value: str, is_negated: bool) -> Qualifier | None:
        """One that is no condition goes into the query."""
        query = self._query
        try:
            if name == "similar":
                query.similar_to = next(iter(_targets([value])), None)
                if not query.similar_to:
                    raise NotUnderstood("takes an item, such as #381")
                return None
            meaning = qualifiers.meaning(name, value)
        except NotUnderstood as fault:
            query.hints.append(f"{name}: {fault}. It was ignored.")
            return None
        if isinstance(meaning, Filter):
            return Qualifier(meaning, f"{name}:{value}")
        if isinstance(meaning, Sort):
            query.sort = meaning
        else:
            query.fields |= set(FIELDS) - meaning if is_negated else meaning
        return None


def _key_and_value(token: str) -> tuple[str, str]:
    found = _QUALIFIED.fullmatch(token)
    return (found[1], found[2]) if found else ("", "")


def _with_brackets_apart(piece: str) -> list[str]:
    """Parts a piece from the brackets that group it. Those of f(x) are its own."""
    opening = []
    while found := _OPENING.match(piece):
        opening.append(found[0])
        piece = piece[found.end() :]
    unquoted = _QUOTED.sub("x", piece)
    unopened = unquoted.count(")") - unquoted.count("(")
    closing = max(0, min(unopened, len(unquoted) - len(unquoted.rstrip(")"))))
    return list(filter(None, [*opening, piece[: len(piece) - closing], *")" * closing]))


def _negated(condition: Condition | None) -> Condition | None:
    return Group("not", (condition,)) if condition else None


def _parts(kind: str, condition: Condition | None) -> list[Condition]:
    if isinstance(condition, Group) and condition.kind == kind:
        return list(condition.parts)
    return [condition] if condition else []


def _joined(kind: Literal["and", "or"], conditions: Iterable[Condition | None]) -> Condition | None:
    parts = tuple(part for each in conditions for part in _parts(kind, each))
    return Group(kind, parts) if len(parts) > 1 else next(iter(parts), None)


def _side_by_side(conditions: list[Condition | None]) -> Condition | None:
    """All of them, but with those of one of the alternatives joined by "or"."""
    groups: dict[str | int, list[Condition | None]] = {}
    for at, each in enumerate(conditions):
        name = each.filter.name if isinstance(each, Qualifier) else ""
        groups.setdefault(name.replace("org", "repo") if name in _ALTERNATIVES else at, []).append(each)
    return _joined("and", (_joined("or", group) for group in groups.values()))


def _wanted(conditions: Iterable[Condition]) -> list[Phrase]:
    phrases = []
    for each in conditions:
        if isinstance(each, Phrase):
            phrases.append(each)
        elif isinstance(each, Group) and each.kind != "not":
            phrases += _wanted(each.parts)
    return phrases


def _targets(texts: list[str]) -> list[Target]:
    targets = []
    for written in texts:
        text = written.lstrip("<[\"'`").rstrip(">])\"'`.,:;!?")
        if found := _COMMIT.match(text):
            targets.append(Target(sha=(found[1] or found[2]).lower()))
        elif found := _ITEM_URL.match(text) or _ITEM_NAME.match(text):
            targets.append(Target(found[1] and found[1].lower(), int(found[2])))
    # Among other words, a bare number is just a word: "64 bit" does not mean item 64.
    if found := _BARE_NUMBER.fullmatch(" ".join(texts)):
        targets.append(Target(number=int(found[1])))
    return targets


def _is_qualifier(piece: str) -> bool:
    key, value = _key_and_value(piece.lstrip("-("))
    return bool(value and qualifiers.named(key))


def _looks_pasted(text: str) -> bool:
    pieces = [each for each in _TYPED_PHRASE.sub(r"\1phrase", text).split() if not _is_qualifier(each)]
    is_sentence = len(pieces) >= _SENTENCE_PIECES and not {"AND", "OR"} & set(pieces)
    return len(pieces) >= _FEWEST_PASTED and (is_sentence or any(map(_SIGN_OF_PASTING.search, pieces)))


def _pasted_query(text: str) -> Query:
    """Only the qualifiers at its ends, and exclusions after it, were typed."""
    pieces = _PASTED_PIECE.findall(text)
    before = list(takewhile(_is_qualifier, pieces))
    from_the_end = reversed(pieces[len(before) :])
    after = list(
        takewhile(lambda each: _is_qualifier(each) or _TYPED_EXCLUSION.fullmatch(each), from_the_end)
    )
    pasted = pieces[len(before) : len(pieces) - len(after)]
    query = _Parser(" ".join([*before, *reversed(after), ""])).parse()
    if not any(map(_LETTER.search, pasted)):
        return query
    # An exclusion may be the last flag of a command, so a text that has it there is kept.
    flags = {flag: Phrase(f"{previous} {flag}") for previous, flag in pairwise(pieces)}
    for at, each in enumerate(query.conditions):
        if isinstance(each, Group) and each.unless and isinstance(word := each.parts[0], Phrase):
            query.conditions[at] = each._replace(unless=flags.get(f"-{word.written}"))
    query.is_pasted = True
    query.line = Phrase(" ".join(pasted))
    query.wanted = [Phrase(word) for word in _WORD.findall(query.line.written)]
    query.targets = _targets_in_pasted(pasted)
    return query


def _targets_in_pasted(pieces: list[str]) -> list[Target]:
    """The #1 of a stack frame and a hash amid a log name no item."""
    numbered = list(filter(_NUMBERED.match, pieces))
    frames = set(numbered) if len(numbered) > 1 or pieces[0] in numbered else set()
    naming = [each for at, each in enumerate(pieces) if at == 0 or "#" in each or "/" in each]
    return _targets(
        [each.removeprefix("(") for each in naming if each not in frames and not each.isdecimal()]
    )

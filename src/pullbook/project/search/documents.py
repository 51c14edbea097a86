"""One item as the terminal's search sees it: its texts without their markup, and the tokens made of them.

The site takes its words from rendered pages. That would make a first search as slow as a build, so here a
pattern drops what a page does not show: addresses of links, tags and hidden comments. It shortens the bare
address of an item or a commit, as a page does.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from html import unescape

from msgspec.structs import replace

from pullbook.analyse.stats.metrics import measure
from pullbook.analyse.summary import NOISE
from pullbook.model.addresses import item_url
from pullbook.model.items import Item, State, all_events
from pullbook.model.record import Record
from pullbook.render.markdown.references import url_label
from pullbook.render.markdown.source_text import Home
from pullbook.render.rendered_item import SearchFacts, search_facts_of
from pullbook.render.search.terms import pieces, words_of_piece

_FIELD_OF = {"description": 1, "comment": 2, "review": 2, "review comment": 2}  # all else is in the last
_KINDS = {"reviewed": "review", "review_comment": "review comment"}
_BREAK = "_"  # a token that no word gives, so that no phrase runs from one text into the next
_TAGS = (
    "a|b|blockquote|br|code|dd|del|details|div|dl|dt|em|h[1-6]|hr|i|img|ins|kbd|li|ol|p|picture|pre|s|samp"
)
_MORE_TAGS = "source|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|tt|ul|video"
_ADDRESS = r"\( (?: [^()\n] | \([^()\n]*\) ){0,2000}+ \)"
_URL = r"""https?://[^\s<>"]*[^\s<>".,:;!?)\]'*_~]"""  # punctuation at the end belongs to the sentence
_MARKUP = re.compile(
    rf"""
      ^[ >]*+ (?P<fence>```++|~~~++) [^`\n]*+ \n (?P<block>.*?) (?: ^[ >]*+(?P=fence) | \Z )
    | (?<!`) (?P<ticks>`++) (?P<span>[^\n]{{1,1000}}?) (?P=ticks)
    | ^[ ]*+ <!-- .*? (?: --> | \Z ) | <!-- [^\n]{{0,1000}}? -->     # a template's hidden advice
    | !\[ [^\[\]\n]*+ \] {_ADDRESS}                                 # an image
    | (?<![\w\]]) \[ (?P<link> (?: [^\[\]] | \[[^\[\]]*+\] ){{0,500}}+ ) \] {_ADDRESS}
    | ^\[ [^\]\n]++ \]: [ ]*+ https?://\S++                         # the address of a link by reference
    | <(?P<bracketed_url> https?://[^\s<>]++ )> | (?P<url> {_URL} )
    | (?P<tag> </? (?:{_TAGS}|{_MORE_TAGS}) (?: \s [^<>]*+ | / )? > )
    | (?P<entity> &\#?\w++; )
    | \\ (?P<escaped> [!-/:-@\[-`{{-~] )
    | (?<![\w*]) \*{{1,3}}+ (?P<stressed> \w [^*\n]{{0,500}}+ ) (?<!\s) \*{{1,3}}+
    | ^ (?: \#{{1,6}}[ ] | >[ >]*+ )                                 # of a heading or a quotation
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_POSSIBLE_MENTION = re.compile(r"(?<![A-Za-z0-9])@[A-Za-z0-9]")


class Passage(Record, array_like=True):
    kind: str  # description, comment, review, review comment, commit, file, files or branches
    text: str
    author: str | None = None
    anchor: str | None = None  # on GitHub
    path: str | None = None  # of the file that a review comment is on

    @property
    def field(self) -> int:
        return _FIELD_OF.get(self.kind, 3)


class Document(Record):
    url: str
    title: str | None
    state: State
    is_state_inferred: bool
    author: str | None
    passages: list[Passage]

    def texts_by_field(self) -> list[list[str]]:
        texts: list[list[str]] = [[self.title or ""], [], [], []]
        for passage in self.passages:
            texts[passage.field].append(passage.text)
        return texts


def document_of(item: Item) -> Document:
    url = item_url(item.host, item.repo or "", item.type, item.number or 0)
    passages = [replace(each, text=" ".join(each.text.split())) for each in _passages(item)]
    passages = [each for each in passages if each.text]
    return Document(url, item.title, item.state, "state" in item.inferred, item.author, passages)


def facts_of(item: Item) -> SearchFacts:
    """It renders only the texts with an @name, as nothing else tells a mention from a decorator."""
    from pullbook.render.item_rendering import ItemRenderer

    opened, *later = all_events(item)
    mentioning = [replace(event, comments=None) for event in later if _may_mention(event.body)]
    body = item.body if _may_mention(item.body) else None
    rendered = ItemRenderer(replace(item, body=body, timeline=[opened, *mentioning])).render()
    return search_facts_of(item, rendered, measure(item).knows_reviews)


def tokens_of(texts: list[str]) -> tuple[str, int]:
    """What FTS5 takes for the texts of one field, and how many words they have.

    The variants of words follow all the texts, where they come between no two words of a phrase.
    """
    words: list[str] = []
    variants: list[str] = []
    for text in texts:
        for own, extra in map(_tokens_of_piece, pieces(text)):
            words += own
            variants += extra
        words.append(_BREAK)
    return " ".join(words + variants), len(words) - len(texts)


def token_of(term: str) -> str:
    """A variant such as `c _++` as one token: its word, a "_", and its tag in letters and digits."""
    word, _, tag = term.partition(" ")
    return f"{word}_{tag if tag.isalpha() else tag.encode().hex()}" if tag else word


@lru_cache(maxsize=100_000)
def _tokens_of_piece(piece: bytes) -> tuple[list[str], list[str]]:
    words = words_of_piece(piece)
    return [terms[0] for terms in words], [token_of(term) for terms in words for term in terms[1:]]


def _may_mention(markdown: str | None) -> bool:
    return bool(markdown and "@" in markdown and _POSSIBLE_MENTION.search(markdown))


def _passages(item: Item) -> Iterator[Passage]:
    home = Home(item.host, item.repo or "")
    description = item.body or ""
    yield Passage("description", description if item.excerpt else _shown(description, home), item.author)
    for event in item.timeline:
        if event.kind == "review_thread":
            first = event.comments[0].anchor if event.comments else None
            yield Passage("file", event.path or "", anchor=first)
        for each in (event, *(event.comments or ())):
            message = re.sub(_URL, lambda url: _shortened(url[0], home), each.message or "")
            if each.kind == "committed":
                yield Passage("commit", message, each.authors[0] if each.authors else None)
            elif each.kind == "merged" and each.message:
                yield Passage("comment", message, each.actor, each.anchor)
            elif each.body and each.kind not in ("opened", *NOISE):
                kind = _KINDS.get(each.kind, "comment")
                yield Passage(kind, _shown(each.body, home), each.actor, each.anchor, event.path)
    yield Passage("files", " ".join(file.path for file in item.files or ()))
    yield Passage("branches", " → ".join(filter(None, (item.head, item.base))))


def _shown(markdown: str, home: Home | None) -> str:
    """Without a home, as in a link's text, addresses stay whole."""
    return _MARKUP.sub(partial(_shown_part, home), markdown.replace("\r\n", "\n"))


def _shown_part(home: Home | None, found: re.Match[str]) -> str:
    if inner := found["link"] or found["stressed"]:
        return _shown(inner, None if found["link"] else home)
    if url := found["url"] or found["bracketed_url"]:
        return _shortened(url, home) if home else url
    if found["entity"]:
        return unescape(found[0])
    return found["block"] or found["span"] or found["escaped"] or " "


def _shortened(url: str, home: Home) -> str:
    label = url_label(url, home)
    return re.sub("</?code>", "", label) if label else url

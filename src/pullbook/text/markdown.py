"""Writes text from a dump into Markdown so that it stays text, and finds what in Markdown is code.

What is pasted into GitHub must also link nothing and notify nobody, so `as_text` escapes more than
`lightly_escaped`, which is for files.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from pullbook.text.direction import CONTROLS, isolated

CODE_SPAN = re.compile(r"(?<!`)(`+)(?P<code>[^`](?:.*?[^`])??)\1(?!`)")
LONGEST_TITLE = 1024  # a longer one is not searched for them

_MARKUP = re.compile(
    r"""
      [\\`*\[<~]                                      # anywhere
    | (?<![^\W_]) _ | _ (?![^\W_])                    # except inside a word, as in ecmult_gen
    | & (?= \#?\w+; )                                 # of an entity
    | \# $                                            # that would close a heading
    """,
    re.VERBOSE,
)
_MARKUP_ON_GITHUB = re.compile(
    _MARKUP.pattern
    + r"""
    | [\]>|$] | & (?! [ ] )                           # in a link's text, a table or a formula
    | \# (?![0-9])                                    # of a heading
    | : (?= // | (?![0-9a-f]{7,}:) [\w+-]+: )         # in https:// or :tada:, but not around a hash
    | (?<=www) \.                                     # in www.example.com
    """,
    re.VERBOSE,
)
_STARTS_A_LIST = re.compile(r"^(?=[-+=])|^[0-9]+(?=[.)](?: |$))")
# GitHub links these even after a backslash, but not across a comment.
_COULD_REFER = re.compile(r"@(?=[\w\\])|#(?=[0-9])|\bGH-(?=[0-9])", re.IGNORECASE)
# Most titles have nothing that any of the three above could match, and this tells it quickest.
_ONLY_WORDS = re.compile(
    r"[A-Za-z](?:[A-Za-z0-9 ,'()/]++|: |(?<![Hh])-|(?<!www)\.|(?<=[a-z0-9])_(?=[a-z0-9]))*+"
)
_DIRECTION_CONTROL = re.compile(f"[{CONTROLS}]")
_NOT_OWN_WORDS = re.compile(
    r"""
      ^[ ]* (?P<fence>```|~~~) .*? (?: ^[ ]*(?P=fence) | \Z )   # a block of code
    | `[^`\n]*`                                                 # a code span
    | <!-- .*? (?: --> | \Z )                                   # a template's hidden advice
    | ^[ ]* > [^\n]*                                            # a quoted line
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


def with_code_spans(title: str) -> str:
    """Like `as_text`, but code spans stay: they are the only markup that GitHub shows in a title."""
    title = " ".join(title.split())
    if _ONLY_WORDS.fullmatch(title):
        return title
    if _DIRECTION_CONTROL.search(title):  # an entity cannot stand in code
        return as_text(title)
    return _STARTS_A_LIST.sub(r"\g<0>\\", _around_code(title, _escaped))


def as_text(text: str) -> str:
    """To paste into GitHub: on one line, with nothing that could be markup, a link or a mention."""
    text = _STARTS_A_LIST.sub(r"\g<0>\\", _escaped(" ".join(text.split())))
    if not _DIRECTION_CONTROL.search(text):
        return text
    # As entities, they act where the notes are rendered, and not in a terminal or an editor.
    return _DIRECTION_CONTROL.sub(lambda found: f"&#x{ord(found[0]):X};", isolated(text))


def _escaped(text: str) -> str:
    if _ONLY_WORDS.fullmatch(text):
        return text
    return _COULD_REFER.sub(r"\g<0><!-- -->", _backslashed(text, _MARKUP_ON_GITHUB))


def lightly_escaped(text: str) -> str:
    """For a file: on one line, with as few escapes as keep it text, so that grep still finds it."""
    return _backslashed(" ".join(text.split()))


def lightly_escaped_title(title: str) -> str:
    """Like `lightly_escaped`, but code spans stay."""
    return _around_code(" ".join(title.split()), _backslashed)


def _backslashed(text: str, markup: re.Pattern[str] = _MARKUP) -> str:
    return markup.sub(r"\\\g<0>", text)


def _around_code(title: str, escaped: Callable[[str], str]) -> str:
    """The title as Markdown: its code spans as they are, and the text between them escaped."""
    pieces = []
    done = 0
    for span in CODE_SPAN.finditer(title, 0, LONGEST_TITLE):
        pieces += [escaped(title[done : span.start()]), span[0]]
        done = span.end()
    return "".join([*pieces, escaped(title[done:])])


def as_code(text: str) -> str:
    text = " ".join(text.split())
    marks = backticks(text, at_least=1)
    return f"{marks} {text} {marks}" if "`" in text or not text else f"{marks}{text}{marks}"


def backticks(text: str, at_least: int) -> str:
    """More than the text has in a row."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


@lru_cache(maxsize=4)  # several rules read each comment in turn
def without_code_and_quotes(markdown: str) -> str:
    """What its writer says, rather than shows or quotes."""
    return _NOT_OWN_WORDS.sub(" ", markdown)

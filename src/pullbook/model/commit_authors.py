"""The people whom a commit credits, and how their e-mail addresses are hidden.

Dumps and clones both have commit messages. From either, a name or a login is published, and never an
address.
"""

import re

import msgspec

_GITHUBS_ADDRESS = re.compile(r"(?:[0-9]+\+)?([\w\[\]-]+)@users\.noreply\.github\.com")
_TRAILER = re.compile(
    r"^ *Co-authored-by:([^<\n]{1,100})(?:<([^<>\n]{0,200})>)?", re.IGNORECASE | re.MULTILINE
)


# Stands in for an address. A word here would make a search for it find every signed-off commit.
MARK = "…@…"
ADDRESS = re.compile(
    r"""
      (?<=<) [^<>@\s]{1,100} @ [^<>\s]{1,200} (?=>)         # in angle brackets, as git writes it
    | (?<![\w.+%/-]) (?!git@)                               # bare, but no part of a URL and no git remote
      [\w.+%-]{1,100} (?:\[bot\])? @ (?![0-9]x\.)           # nor icon@2x.png
      [\w-]{1,100} (?:\.[\w-]{1,100}){1,10} (?<=[A-Za-z])
    """,
    re.VERBOSE,
)


class Credit(msgspec.Struct, frozen=True, array_like=True, gc=False):
    name: str  # the name that git has, or else the login; never an address
    login: str | None = None


def credit_of(name: str, address: str) -> Credit:
    """Some people give git their address as their name. Only GitHub's own addresses hold a login."""
    login = _GITHUBS_ADDRESS.fullmatch(address)
    return Credit(name.partition("@")[0].strip(), login[1] if login else None)


def co_authors_in(message: str) -> tuple[Credit, ...]:
    named = (credit_of(name.strip().lstrip("@"), address) for name, address in _TRAILER.findall(message))
    return tuple(dict.fromkeys(credit for credit in named if credit.name.strip("…")))


def masked(text: str) -> str:
    return ADDRESS.sub(MARK, text) if "@" in text else text

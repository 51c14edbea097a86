"""E-mail addresses, which are never published from a commit."""

import re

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


def masked(text: str) -> str:
    return ADDRESS.sub(MARK, text) if "@" in text else text

"""Rewords what msgspec says of a value that has the wrong type, for the person who wrote the file."""

import re

_MISMATCH = re.compile(
    r"Expected `(?P<wanted>\w+)[^`]*`"
    r"(?: >= (?P<least>[0-9]+)|, got `(?P<found>\w+)`)"
    r"(?: - at `\$\.?(?P<place>.*)`)?"
)
_MISSING = re.compile(r"Object missing required field `(?P<key>\w+)`(?: - at `\$\.?(?P<place>.*)`)?")
_POSITION = re.compile(r"(?P<list>.*)\[(?P<index>[0-9]+)\]\.?(?P<key>.*)")
_TYPES = {
    "array": "a list",
    "bool": "true or false",
    "float": "a number with a point",
    "int": "a whole number",
    "null": "empty",
    "object": "a table of keys and values",
    "str": "text",
}


def in_plain_words(error: ValueError) -> str:
    """Any other error keeps its text."""
    if missing := _MISSING.fullmatch(str(error)):
        return f"{_named(missing['place'])} lacks `{missing['key']}`"
    mismatch = _MISMATCH.fullmatch(str(error))
    if not mismatch:
        return str(error)
    place = _named(mismatch["place"])
    if mismatch["least"]:
        return f"{place} must be at least {mismatch['least']}"
    wanted, found = (_TYPES.get(name, f"a {name}") for name in mismatch.group("wanted", "found"))
    return f"{place} must be {wanted}, not {found}"


def _named(place: str | None) -> str:
    """From a path such as `bots[0]`."""
    if not place:
        return "the file"
    position = _POSITION.fullmatch(place)
    if not position:
        return f"`{place}`"
    entry = f"entry {int(position['index']) + 1} of {_named(position['list'])}"
    return f"`{position['key']}` in {entry}" if position["key"] else entry

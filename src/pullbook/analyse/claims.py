"""What an item's own words say about other items: closes, backport of, reverts."""

import re
from collections.abc import Iterator

from pullbook.model import addresses
from pullbook.model.items import Item
from pullbook.model.record import Record

_REF = rf"(?:https?://[\w.-]+/({addresses.REPO})/(?:pull|issues)/|({addresses.REPO})?#|\bGH-)([0-9]{{1,9}})\b"
_ANY_REF = re.compile(_REF)
_ONE = r"(?:(?:PRs?|pull requests?) )?" + re.sub(r"\((?!\?)", "(?:", _REF)
_LIST = rf"(?P<refs>{_ONE}(?:(?:[ ,/&+]|and){{1,7}}{_ONE}){{0,50}})"
_SHA = r"(?P<sha>[0-9a-f]{7,40})\b"

# relation, where it may stand, pattern
_PATTERNS = (
    # Fixes #12
    ("closes", "body message", rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?P<refs>{_ONE})"),
    # Backport #16, #14 and #11; This PR backports #14; automatic backport of pull request #12
    ("backport_of", "title body", rf"\b(?:back[ -]?ports?|backporting|backported from)(?: of)?:?\s+{_LIST}"),
    ("backport_of", "title body", rf"\bcherry[ -]?picks?(?: of|ed from)?:? {_LIST}"),  # Cherry-pick of #12
    ("backport_of", "body", rf"\bbackport [0-9a-f]{{7,40}} from {_LIST}"),  # Backport 1a2b3c4 from #12
    # backport-12-to-2.x
    ("backport_of", "head", r"\bbackport[-/](?:[\w.]+/)?(?:pr-)?(?P<number>[0-9]{1,9})(?:-to-|$)"),
    ("backport_of", "body message", rf"\(cherry[ -]picked from commit {_SHA}"),
    ("reverts", "title body", rf"(?:^|\bthis (?:PR |pull request )?)reverts?:? {_LIST}"),  # Reverts o/r#12
    ("reverts", "body message", rf"\bthis reverts (?:commit )?{_SHA}"),
)
_CUES = {"closes": ("clos", "fix", "resolv"), "backport_of": ("back", "cherry"), "reverts": ("revert",)}
_NOT_OWN_WORDS = re.compile(
    r"^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`|<!--.*?(?:-->|\Z)|^ *>[^\n]*", re.S | re.M
)
_MARKDOWN_LINK = re.compile(r"\[[^\[\]\n]{0,100}\]\((https?://[^\s)]{1,300})\)")
_PLACES = {"title": "The title", "body": "The description", "message": "A commit", "head": "The branch name"}


class Claim(Record):
    kind: str  # closes, backport_of or reverts
    evidence: str
    repo: str | None = None
    number: int | None = None
    sha: str | None = None
    title: str | None = None
    stated: bool = False  # by GitHub, rather than read from the wording


def claims(item: Item) -> list[Claim]:
    found = [
        Claim("closes", "GitHub links them", r.repo, r.number, title=r.title, stated=True)
        for r in item.closes or ()
    ]
    if item.type != "pull":
        return []
    texts = [("title", item.title), ("head", item.head), ("body", item.body)]
    texts += [("message", event.message) for event in item.timeline if event.kind == "committed"]
    for place, text in texts:
        lower = (text or "").lower()
        if text and (kinds := {kind for kind, cues in _CUES.items() for cue in cues if cue in lower}):
            found += _claims_in(item, place, text, kinds)
    return found


def _claims_in(item: Item, place: str, text: str, kinds: set[str]) -> Iterator[Claim]:
    if place == "body":
        # Update bots quote other projects' release notes, whose references are not this project's.
        text = text.partition("<details")[0] if (item.author or "").lower() in item.bots else text
        text = _MARKDOWN_LINK.sub(r"\1", _NOT_OWN_WORDS.sub(" ", text))
    for kind, places, pattern in _PATTERNS:
        if kind not in kinds or place not in places:
            continue
        for found in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE):
            evidence = f"{_PLACES[place]} says “{' '.join(found[0].lstrip('(').split())[:120]}”"
            parts = found.groupdict()
            if parts.get("sha"):
                yield Claim(kind, evidence, item.repo, sha=parts["sha"].lower())
            elif parts.get("number"):
                yield Claim(kind, evidence, item.repo, int(parts["number"]))
            for in_url, named, number in _ANY_REF.findall(parts.get("refs") or ""):
                yield Claim(kind, evidence, in_url or named or item.repo, int(number))

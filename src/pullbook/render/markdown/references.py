"""Links what GitHub links in running text: items, commits and mentions; and expands emoji codes."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from pullbook.model import addresses

_LOGIN = r"[A-Za-z0-9](?:[A-Za-z0-9_]|-(?=[A-Za-z0-9])){0,38}"
_REFERENCE = re.compile(
    rf"(?<![\w/@#.=-])(?:(?P<repo>{addresses.REPO})(?:#(?P<foreign>[1-9][0-9]{{0,8}})|@(?P<at_repo>[0-9a-f]{{7,40}}))"
    rf"|(?P<fork>{_LOGIN})@(?P<at_fork>[0-9a-f]{{7,40}})"
    rf"|@(?P<login>{_LOGIN})(?:/(?P<team>[\w-]+))?"
    r"|(?P<sha>[0-9a-f]{40}|[0-9a-f]{7,12})(?![/-]|\.\w))(?!\w)"
    r"|(?<![\w&#])(?:#|GH-|gh-)(?P<number>[1-9][0-9]{0,8})(?!\w)"
    r"|(?<![A-Za-z0-9]):(?P<emoji>[a-z0-9_+-]{1,60}):(?![A-Za-z0-9])"
)
# From the telltale character of a possible reference to the end of its word. Far quicker to look for.
_MIGHT_REFER = re.compile(
    r"[#@:0-9](?:(?<=[#@])\w|(?<=:)[a-z0-9_+-]{1,60}:|(?<=[0-9])[0-9a-f]{3}|(?<=[0-9a-f]{4})|(?<=[Hh]-.))"
    r"[^ \n]*"
)
_NEVER_TELLTALE = bytes(set(range(256)) - set(b"#@:0123456789"))
_COMMIT_PATH = re.compile(r"/commits?/([0-9a-f]{7,40})/?")


class Home(NamedTuple):
    """Where a text was written."""

    host: str
    repo: str


def escape(text: str) -> str:
    """For text between tags, spelled as the sanitiser spells it."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\xa0", "&nbsp;")


def link_text(text: str, home: Home) -> str:
    """HTML for text that is neither code nor inside a link."""
    html = escape(text)  # nothing that this changes can be part of a reference
    if not html.encode().translate(None, _NEVER_TELLTALE):
        return html
    pieces, done = [], 0
    while hint := _MIGHT_REFER.search(html, done):
        start = max(html.rfind(" ", done, hint.start()) + 1, done)
        pieces += [html[done:start], _link_word(html[start : hint.end()], home)]
        done = hint.end()
    return "".join(pieces) + html[done:]


@lru_cache(maxsize=4096)
def _link_word(word: str, home: Home) -> str:
    return _REFERENCE.sub(lambda found: _link(found, home), word)


def _link(found: re.Match[str], home: Home) -> str:
    site, label = f"https://{home.host}", found[0]
    if found["emoji"]:
        return _emoji().get(label, label)
    if number := found["number"] or found["foreign"]:
        return f'<a href="{site}/{found["repo"] or home.repo}/issues/{number}">{label}</a>'
    if login := found["login"]:
        path = f"orgs/{login}/teams/{found['team']}" if found["team"] else login
        return f'<a href="{site}/{path}">{label}</a>'
    sha = found["sha"] or found["at_repo"] or found["at_fork"]
    if found["sha"] and (sha.isalpha() or sha.isdecimal()):  # far more likely a word or a number
        return label
    fork = found["fork"] and f"{found['fork']}/{home.repo.partition('/')[2]}"
    repo = found["repo"] or fork or home.repo
    return f'<a href="{site}/{repo}/commit/{sha}">{label.removesuffix(sha)}<code>{sha[:7]}</code></a>'


@cache
def _emoji() -> dict[str, str]:
    from emoji import EMOJI_DATA, STATUS  # slow to import, and most texts have none

    usable = [
        (sign, data) for sign, data in EMOJI_DATA.items() if data["status"] <= STATUS["fully_qualified"]
    ]
    names = {data["en"]: sign for sign, data in reversed(usable)}
    return names | {alias: sign for sign, data in reversed(usable) for alias in data.get("alias", ())}


def url_label(url: str, home: Home) -> str | None:
    """The short form of a bare URL of an item or a commit, as HTML."""
    address = addresses.parse(url)
    if not address or not url.startswith(f"https://{home.host}/"):
        return None
    repo = "" if address.repo.lower() == home.repo.lower() else address.repo
    if commit := _COMMIT_PATH.fullmatch(address.rest):
        return f"{repo}{'@' if repo else ''}<code>{commit[1][:7]}</code>"
    if not address.number or (address.rest.strip("/") and not address.rest.startswith("#")):
        return None
    suffix = (
        " (review)"
        if address.anchor.startswith("pullrequestreview")
        else " (comment)"
        if address.anchor
        else ""
    )
    return f"{repo}#{address.number}{suffix}"

"""Gives each link one letter, so that rows can be matched as patterns over a string of letters.

    A  an avatar                          L  a label
    U  an account's name                  M  a milestone
    T  a team                             B  a branch
    d  a row's date: May 2, 2025          G  another item: "Fix it #12"
    D  the same with a time of day        P  the path of a thread or changed file
    H  a commit's hash                    V  "View reviewed changes"
    h  the same within this pull request  R  "Please reload this page", which closes a comment's text
    c  the title of such a commit         n  GitHub's other boilerplate
    x  anything else

`_LETTER_BY_TEXT` has the letters for fixed words. So "ana added bug on May 2, 2025" is spelled AULd.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, unquote_plus

from pullbook.model import addresses, times
from pullbook.model.addresses import Address
from pullbook.model.items import BOT_SUFFIX, Link, Ref

_DATE = re.compile(
    r"(?:on )?(?P<month>[A-Z][a-z]{2})[a-z]* (?P<day>\d{1,2}), (?P<year>\d{4})"  # on May 2, 2025
    r"(?:,? (?P<hour>\d\d):(?P<minute>\d\d))?",
    re.ASCII,
)
_ROW_ANCHOR = re.compile(
    r"(?:issue|issuecomment|event|pullrequestreview|ref-issue|ref-pullrequest)-\d+|discussion_r\d+"
    r"|(?:ref-commit|commits-pushed)-[0-9a-f]+"
)
_COMMIT = re.compile(r"/(?:commits?|changes)/([0-9a-f]{40})$")
_LABEL = re.compile(
    r"/labels/(?P<in_path>[^?#]+)$|/(?:issues|pulls)\?q=.*?label(?:%3A|:)(?P<in_query>[^&#]+)"
)
_MILESTONE = re.compile(r"/milestone/(\d{1,9})(?:\?.*)?")
_TEAM = re.compile(r"/orgs/([\w-]+)/teams/([\w.-]+)$")
_LETTER_BY_TEXT = {
    "force-pushed": "F",
    "Compare": "C",
    "merge queue": "Q",
    "stale review": "S",
    "deployed": "Y",
    "temporarily deployed": "Y",
    "code owner": "O",
    "code owners": "O",
    "started reviewing": "W",
    "started work": "W",
    "finished work": "W",
}
_BOILERPLATE = ("/managing-disruptive-comments", "verification-statuses", "/settings/replies", "/hiddenchars")


@dataclass
class LinkToken:
    letter: str
    link: Link
    value: str = ""  # the login, label, hash, anchor, team or milestone number
    at: str | None = None
    address: Address | None = None

    @property
    def text(self) -> str:
        return self.link.text.strip()

    def ref(self) -> Ref | None:
        """The item that the link leads to. Its title is the link's text without the closing "#12"."""
        if not self.address or not self.address.number:
            return None
        title = re.sub(r"(?:^| )(?:[\w.-]+/[\w.-]+)?#\d+$", "", self.text) or None
        return Ref(self.address.repo, self.address.number, self.address.type, title)


def letters(tokens: list[LinkToken]) -> str:
    return "".join(token.letter for token in tokens)


def written_links(tokens: Iterable[LinkToken]) -> list[Link]:
    """The links that an author wrote, each once: no boilerplate, images or footnote marks."""
    links: dict[tuple[str, str], Link] = {}
    for token in tokens:
        url = token.link.url
        if token.letter != "n" and token.text and "#user-content-" not in url:
            links.setdefault((token.text, url), Link(token.text, url))
    return list(links.values())


def token_of(link: Link, own: Address) -> LinkToken:
    """`own` is the address of the item that the dump shows."""
    address = addresses.parse(link.url)
    if address and address.host != own.host:
        address = None
    if address and (token := _repository_token(link, address, own)):
        token.address = address
        return token
    if letter := _LETTER_BY_TEXT.get(link.text.strip()):
        return LinkToken(letter, link)
    if any(part in link.url for part in _BOILERPLATE) or "{{" in link.url:
        return LinkToken("n", link)
    if link.url.startswith(f"https://{own.host}/") and (token := _account_token(link)):
        return token
    return LinkToken("x", link, address=address)


def _account_token(link: Link) -> LinkToken | None:
    """None for an @mention, which is part of someone's text."""
    text = link.text.strip()
    if (team := _TEAM.search(link.url)) and not text.startswith("@"):
        return LinkToken("T", link, f"{team[1]}/{team[2]}")
    login = addresses.account(link.url)
    if not login:
        return None
    if text in ("", "Copilot code review"):
        return LinkToken("A", link, login)
    is_copilot = text == "Copilot" and login.endswith(BOT_SUFFIX)
    if addresses.same_account(text, login) or is_copilot:
        return LinkToken("U", link, login)
    return None


def _repository_token(link: Link, address: Address, own: Address) -> LinkToken | None:
    text = link.text.strip()
    is_own_repo = address.repo.lower() == own.repo.lower()
    is_own_item = is_own_repo and address.number == own.number
    if commit := _COMMIT.search(address.rest):
        is_hash = len(text) >= 7 and commit[1].startswith(text)
        if is_own_item:
            return LinkToken("h" if is_hash else "c", link, commit[1])
        return LinkToken("H" if is_hash else "x", link, commit[1])
    if is_own_item and (token := _own_item_token(link, address)):
        return token
    if address.number:
        is_titled = not is_own_item and link.text.endswith(f"#{address.number} ")
        return LinkToken("G", link) if is_titled else None
    if is_own_repo and text and (label := _LABEL.match(address.rest)):
        return LinkToken("L", link, _label_name(text, label))
    if is_own_repo and text and (milestone := _MILESTONE.fullmatch(address.rest)):
        return LinkToken("M", link, milestone[1])
    return LinkToken("B", link) if address.rest.startswith("/tree/") else None


def _own_item_token(link: Link, address: Address) -> LinkToken | None:
    text = link.text.strip()
    if _ROW_ANCHOR.fullmatch(address.anchor) and (at := _date(text)):
        return LinkToken("D" if "T" in at else "d", link, address.anchor, at)
    if text == "Please reload this page":
        return LinkToken("R", link)
    if address.rest.startswith(("/files", "/changes", "#diff-")):
        if address.anchor.startswith("diff-") and text:
            return LinkToken("P", link)
        if text in ("", "View reviewed changes"):
            sha = re.search("[0-9a-f]{40}", address.rest)
            return LinkToken("V", link, sha[0] if sha else "")
    if not text and address.anchor.startswith("pullrequestreview-"):
        return LinkToken("n", link, address.anchor)
    return None


def _label_name(text: str, found: re.Match[str]) -> str:
    """The URL is the better source: the text can have a description glued on, or have lost a `<tag>`."""
    if found["in_path"]:
        return unquote(found["in_path"])
    encoded = found["in_query"]
    if "%20" not in found.string:  # then the query writes its spaces as plus signs
        encoded = encoded.replace("+", "%20")
    name = unquote(encoded)
    if len(name) > 2 and name.startswith('"') and name.endswith('"'):
        name = name[1:-1].replace('\\"', '"')
    return text if unquote_plus(text) == name else name


def _date(text: str) -> str | None:
    found = _DATE.fullmatch(text)
    if not found or found["month"] not in times.MONTHS:
        return None
    try:
        moment = datetime(
            year=int(found["year"]),
            month=times.MONTHS.index(found["month"]) + 1,
            day=int(found["day"]),
            hour=int(found["hour"] or 0),
            minute=int(found["minute"] or 0),
        )
    except ValueError:
        return None
    if not 1970 <= moment.year < 9000:
        return None
    return moment.strftime("%Y-%m-%dT%H:%MZ" if found["hour"] else "%Y-%m-%d")

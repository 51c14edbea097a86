"""Gives each link one letter, so that rows can be matched as patterns over a string of letters.

A avatar        U user            L label          M milestone      R reload
H commit hash   c commit title    h commit hash within this pull request
d short date    D long date       G "title #N"     P thread path    V link to a reviewed commit
F force-pushed  C compare         Q merge queue    S stale review   Y deployed
T team          O code owner      W started work   B branch         n GitHub's own boilerplate
x anything else
"""

import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, unquote_plus

from pullbook.model import addresses, times
from pullbook.model.addresses import Address
from pullbook.model.items import BOT_SUFFIX, Link, Ref

_DATE = re.compile(r"(?:on )?([A-Z][a-z]{2})[a-z]* (\d{1,2}), (\d{4})(?:,? (\d\d):(\d\d))?", re.ASCII)
_ROW_ANCHOR = re.compile(
    r"(?:issue|issuecomment|event|pullrequestreview|ref-issue|ref-pullrequest)-\d+|discussion_r\d+"
    r"|(?:ref-commit|commits-pushed)-[0-9a-f]+"
)
_COMMIT = re.compile(r"/(?:commits?|changes)/([0-9a-f]{40})$")
_LABEL = re.compile(r"/labels/([^?#]+)$|/(?:issues|pulls)\?q=.*?label(?:%3A|:)([^&#]+)")
_MILESTONE = re.compile(r"/milestone/(\d{1,9})(?:\?.*)?")
_TEAM = re.compile(r"/orgs/([\w-]+)/teams/([\w.-]+)$")
_BY_TEXT = {
    "Please reload this page": "R",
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
class Token:
    letter: str
    link: Link
    value: str = ""  # the login, label, hash, anchor, team or milestone number
    at: str | None = None
    address: Address | None = None

    @property
    def text(self) -> str:
        return self.link.text.strip()

    def ref(self) -> Ref | None:
        if not self.address or not self.address.number:
            return None
        title = re.sub(r"(?:^| )(?:[\w.-]+/[\w.-]+)?#\d+$", "", self.text) or None
        return Ref(self.address.repo, self.address.number, self.address.type, title)


def letters(tokens: list[Token]) -> str:
    return "".join(token.letter for token in tokens)


def classify(link: Link, page: Address) -> Token:
    text = link.text.strip()
    address = addresses.parse(link.url)
    if address and address.host == page.host and (token := _in_repository(link, address, page)):
        token.address = address
        return token
    if text in _BY_TEXT and _BY_TEXT[text] != "R":
        return Token(_BY_TEXT[text], link)
    if any(part in link.url for part in _BOILERPLATE) or "{{" in link.url:
        return Token("n", link)
    if link.url.startswith(f"https://{page.host}/"):
        if (team := _TEAM.search(link.url)) and not text.startswith("@"):
            return Token("T", link, f"{team[1]}/{team[2]}")
        if login := addresses.account(link.url):
            if text in ("", "Copilot code review"):
                return Token("A", link, login)
            is_copilot = text == "Copilot" and login.endswith(BOT_SUFFIX)
            if addresses.same_account(text, login) or is_copilot:
                return Token("U", link, login)
    return Token("x", link, address=address if address and address.host == page.host else None)


def _in_repository(link: Link, address: Address, page: Address) -> Token | None:
    text = link.text.strip()
    same_repo = address.repo.lower() == page.repo.lower()
    this_item = same_repo and address.number == page.number
    if commit := _COMMIT.search(address.rest):
        is_hash = len(text) >= 7 and commit[1].startswith(text)
        if this_item:
            return Token("h" if is_hash else "c", link, commit[1])
        return Token("H" if is_hash else "x", link, commit[1])
    if this_item:
        if _ROW_ANCHOR.fullmatch(address.anchor) and (at := _date(text)):
            return Token("d" if len(at) == 10 else "D", link, address.anchor, at)
        if text == "Please reload this page":
            return Token("R", link)
        if address.rest.startswith(("/files", "/changes", "#diff-")):
            if address.anchor.startswith("diff-") and text:
                return Token("P", link)
            if text in ("", "View reviewed changes"):
                sha = re.search("[0-9a-f]{40}", address.rest)
                return Token("V", link, sha[0] if sha else "")
        if not text and address.anchor.startswith("pullrequestreview-"):
            return Token("n", link, address.anchor)
    elif address.number and link.text.endswith(f"#{address.number} "):
        return Token("G", link)
    if address.number:
        return None
    if same_repo and text and (label := _LABEL.match(address.rest)):
        return Token("L", link, _label_name(text, label))
    if same_repo and text and (milestone := _MILESTONE.fullmatch(address.rest)):
        return Token("M", link, milestone[1])
    return Token("B", link) if address.rest.startswith("/tree/") else None


def _label_name(text: str, found: re.Match[str]) -> str:
    """The URL is the better source: the text can have a description glued on, or have lost a `<tag>`."""
    if found[1]:
        return unquote(found[1])
    quoted = found[2] if "%20" in found.string else found[2].replace("+", "%20")
    name = unquote(quoted)
    if len(name) > 2 and name[0] == name[-1] == '"':
        name = name[1:-1].replace('\\"', '"')
    return text if unquote_plus(text) == name else name


def _date(text: str) -> str | None:
    found = _DATE.fullmatch(text)
    if not found or found[1] not in times.MONTHS:
        return None
    day, year, hour, minute = (int(part or 0) for part in found.groups()[1:])
    try:
        moment = datetime(year, times.MONTHS.index(found[1]) + 1, day, hour, minute)
    except ValueError:
        return None
    if not 1970 <= year < 9000:
        return None
    return moment.strftime("%Y-%m-%dT%H:%MZ" if found[4] else "%Y-%m-%d")

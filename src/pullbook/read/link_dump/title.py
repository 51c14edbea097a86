"""The title of a GitHub page, which names its item. Link dumps and saved pages both have it."""

import re
from typing import NamedTuple

from pullbook.model import addresses
from pullbook.model.items import ItemType

# Fix the glaze by ada · Pull Request #7 · acme/kiln · GitHub
_TITLE = re.compile(
    r"(?P<heading>.*) · (?P<type>Pull Request|Issue) #(?P<number>[0-9]{1,9})"
    rf" · (?P<repo>{addresses.REPO})(?: · GitHub.*)?"
)
_BYLINE = re.compile(r"(?P<title>.*) by (?P<author>\S+)")


class PageTitle(NamedTuple):
    item_title: str
    author: str | None  # only that of a pull request is named
    type: ItemType
    number: int
    repo: str


def parse_title(text: str) -> PageTitle | None:
    found = _TITLE.fullmatch(text)
    if not found:
        return None
    item_type: ItemType = "pull" if found["type"] == "Pull Request" else "issue"
    title = PageTitle(found["heading"], None, item_type, int(found["number"]), found["repo"])
    if item_type == "pull" and (byline := _BYLINE.fullmatch(found["heading"])):
        return title._replace(item_title=byline["title"], author=byline["author"])
    return title


def format_title(title: PageTitle) -> str:
    byline = f" by {title.author}" if title.author else ""
    type_name = "Pull Request" if title.type == "pull" else "Issue"
    return f"{title.item_title}{byline} · {type_name} #{title.number} · {title.repo}"

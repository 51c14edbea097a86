"""Which item a page shows, and what its links name."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote, urljoin

from pullbook.errors import Unreadable
from pullbook.model import addresses, formats, times
from pullbook.model.addresses import Address
from pullbook.model.items import GITHUB, Item, ItemType, Label, Ref
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, select, words

TIME = "relative-time, time-ago, local-time, time"
HEADER = '#partial-discussion-header, [class*="PageHeader-PageHeader"]:has([data-status])'

_BRANCH = '.commit-ref, [class*="BranchName-BranchName"]'
_TITLE = re.compile(rf"(.*) · (Pull Request|Issue) #([0-9]{{1,9}}) · ({addresses.REPO})(?: · GitHub.*)?")
_TEAM = re.compile(r"/orgs/([\w-]+)/teams/([\w.-]+)$")
_COMMIT = re.compile(r"/(?:commits?|changes|files)/(?:[0-9a-f]{40}\.\.)?([0-9a-f]{40})(?:[?#].*)?")
_CHANNELS = re.compile(r"--label-r: ?(\d{1,3}); ?--label-g: ?(\d{1,3}); ?--label-b: ?(\d{1,3})", re.ASCII)
_BACKGROUND = re.compile(r"background(?:-color)?: ?#([0-9a-fA-F]{6})")


@dataclass
class Page:
    root: Node
    meta: dict[str, str]
    heading: str  # the item's title, with " by LOGIN" for a pull request
    host: str
    repo: str
    type: ItemType
    number: int
    unfinished: set[int]  # the elements that were still open where the file was cut off

    @cached_property
    def branch_labels(self) -> list[str]:
        """Base and head as the page prints them: both with an "owner:" in front if the head is in a fork."""
        names = select(first(self.root, HEADER), _BRANCH)[:2]
        return [words(name).replace(": ", ":").replace(" :", ":") for name in names if not self.is_cut(name)]

    def is_cut(self, node: Node) -> bool:
        return node.mem_id in self.unfinished

    def url(self, href: str) -> str:
        href = href.strip()
        if href.startswith(("https://", "http://")):
            return href
        try:
            return urljoin(addresses.item_url(self.host, self.repo, self.type, self.number), href)
        except ValueError:
            return ""

    def target(self, link: Node | None) -> str:
        return self.url(href) if (href := attr(link, "href")) else ""

    def address(self, link: Node | None) -> Address | None:
        found = addresses.parse(self.target(link))
        return found if found and found.host == self.host else None

    def is_own_repo(self, repo: str) -> bool:
        return repo.lower() == self.repo.lower()

    def account(self, link: Node | None) -> str | None:
        """The login or org/team that a link leads to."""
        url = self.target(link)
        if not url.startswith(f"https://{self.host}/"):
            return None
        team = _TEAM.search(url)
        return f"{team[1]}/{team[2]}" if team else addresses.account(url)

    def sha(self, link: Node | None) -> str | None:
        address = self.address(link)
        found = _COMMIT.fullmatch(address.rest) if address else None
        return found[1] if found else None

    def ref(self, link: Node) -> Ref | None:
        """The other pull request or issue that a link leads to."""
        address = self.address(link)
        if not address or not address.number or address.rest.startswith("/"):
            return None
        if address.number == self.number and self.is_own_repo(address.repo):
            return None
        title = dom.title_text(link)
        if title.endswith(suffix := f"#{address.number}"):
            title = title.removesuffix(suffix).removesuffix(address.repo).strip()
        is_pull = attr(link, "data-hovercard-type") == "pull_request"
        return Ref(address.repo, address.number, "pull" if is_pull else address.type, title or None)


def time_of(node: Node | None) -> str | None:
    return times.parse(attr(first(node, TIME), "datetime"))


def label_of(node: Node) -> Label:
    in_link = re.search(r"/labels/([^?#]+)$", attr(first(node, "a"), "href"))
    name = attr(node, "data-name") or (unquote(in_link[1]) if in_link else words(node))
    style = attr(node, "style")
    color = None
    if channels := _CHANNELS.search(style):
        color = "".join(f"{min(int(channel), 255):02x}" for channel in channels.groups())
    elif background := _BACKGROUND.search(style):
        color = background[1].lower()
    tip = node.next
    while tip and not tip.is_element_node:
        tip = tip.next
    description = words(tip) if tip and tip.tag == "tool-tip" else attr(node, "title")
    return Label(name, color, description if description and description != name else None)


def open_page(html: str) -> Page:
    root = dom.parse(html)
    meta = {
        attr(tag, "name") or attr(tag, "property"): attr(tag, "content")
        for tag in select(root, "meta[content]")
    }
    # Some savers leave out the closing tags, but never the footer.
    whole = "</html>" in html[-2000:].lower() or first(root, "footer.footer, div.footer") is not None
    own = addresses.parse(meta.get("og:url"))
    host = own.host if own else meta.get("hostname", "").lower()
    host = host if re.fullmatch(r"[a-z0-9.-]+(?::[0-9]+)?", host) else GITHUB
    # The title comes first: the meta tags can be those of the page that the browser showed before.
    title = words(first(root, "title")) if "</title>" in html.lower() else ""  # half of one can name another
    found = _TITLE.fullmatch(title) or (None if title else _TITLE.fullmatch(meta.get("og:title", "")))
    if not found:
        raise Unreadable(_why_no_item(title, meta, whole))
    kind: ItemType = "pull" if found[2] == "Pull Request" else "issue"
    return Page(
        root, meta, found[1], host, found[4], kind, int(found[3]), set() if whole else _last_open(root)
    )


def new_item(page: Page) -> Item:
    """What the title and the meta tags say."""
    item = Item(formats.SAVED_PAGE, page.repo, page.number, page.host, type=page.type, title=page.heading)
    if page.type == "pull" and (byline := re.fullmatch(r"(.*) by (\S+)", page.heading)):
        item.title, item.author = byline.groups()
    if page.is_own_repo(page.meta.get("octolytics-dimension-repository_nwo", page.repo)):
        item.repo_id = dom.number(page.meta.get("octolytics-dimension-repository_id", ""))
        public = page.meta.get("octolytics-dimension-repository_public", "")
        item.private = {"true": False, "false": True}.get(public)
    if clock := re.fullmatch(r"(?:[0-9A-F]+:){4}([0-9A-F]{8})", page.meta.get("request-id", "")):
        item.captured_at = times.from_seconds(int(clock[1], 16))
    return item


def _last_open(root: Node) -> set[int]:
    chain = set()
    node: Node | None = root
    while node:
        chain.add(node.mem_id)
        node = node.last_child
    return chain


def _why_no_item(title: str, meta: dict[str, str], whole: bool) -> str:
    on_github = "GitHub" in meta.get("og:site_name", "") or "expected-hostname" in meta or "· GitHub" in title
    if title.startswith("Page not found") and on_github:
        return "a saved copy of GitHub's 404 page. Check the address, or save it from a signed-in browser"
    if title.startswith("Sign in to ") and (on_github or "GitHub" in title):
        return "a saved copy of GitHub's sign-in page. Save the page from a signed-in browser instead"
    if not whole and not title:
        return "this page is cut off before it names a pull request or issue. Save it again"
    name = f"“{title[:80]}”" if title else "without a title"
    if on_github:
        return f"the GitHub page {name} is no pull request or issue. Save such a page, or remove the file"
    return f"the web page {name} is not from GitHub. Save a pull request or issue there, or remove the file"

"""Takes HTML, and gives the parsed page, which knows the item that it shows and what its links name.

The readers of a page's parts all ask it, so that they read a link, a time or a label alike.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote, urljoin

from pullbook.errors import Unreadable
from pullbook.model import addresses, formats, times
from pullbook.model.addresses import Address
from pullbook.model.items import GITHUB, Item, ItemType, Label, Ref
from pullbook.read.formats.link_dump.text import PageTitle, parse_title
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, select, words

TIME = "relative-time, time-ago, local-time, time"
HEADER = '#partial-discussion-header, [class*="PageHeader-PageHeader"]:has([data-status])'

_BRANCH = '.commit-ref, [class*="BranchName-BranchName"]'
_TEAM = re.compile(r"/orgs/([\w-]+)/teams/([\w.-]+)$")
_COMMIT = re.compile(r"/(?:commits?|changes|files)/(?:[0-9a-f]{40}\.\.)?([0-9a-f]{40})(?:[?#].*)?")
_CHANNELS = re.compile(r"--label-r: ?(\d{1,3}); ?--label-g: ?(\d{1,3}); ?--label-b: ?(\d{1,3})", re.ASCII)
_REQUEST_ID = re.compile(r"(?:[0-9A-F]+:){4}(?P<unix_time>[0-9A-F]{8})")
_BACKGROUND = re.compile(r"background(?:-color)?: ?#([0-9a-fA-F]{6})")


@dataclass
class SavedPage:
    root: Node
    meta: dict[str, str]
    title: PageTitle
    host: str
    unfinished: set[int]  # the elements that were still open where the file was cut off

    @property
    def repo(self) -> str:
        return self.title.repo

    @property
    def type(self) -> ItemType:
        return self.title.type

    @property
    def number(self) -> int:
        return self.title.number

    @cached_property
    def branch_labels(self) -> list[str]:
        """Base and head as the page prints them: both with an "owner:" in front if the head is in a fork."""
        names = select(first(self.root, HEADER), _BRANCH)[:2]
        return [words(name).replace(": ", ":").replace(" :", ":") for name in names if not self.is_cut(name)]

    def is_cut(self, node: Node) -> bool:
        return node.mem_id in self.unfinished

    def url(self, href: str) -> str:
        """The absolute form of a link's target. Empty if it is malformed."""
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
        """What a link names, if it leads to a repository on the page's own host."""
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
        item_type = "pull" if attr(link, "data-hovercard-type") == "pull_request" else address.type
        return Ref(address.repo, address.number, item_type, title or None)


def time_of(node: Node | None) -> str | None:
    return times.parse(attr(first(node, TIME), "datetime"))


def label_of(node: Node) -> Label:
    name = _label_name(node)
    description = _tooltip(node)
    if description == name:
        description = ""
    return Label(name, _label_color(attr(node, "style")), description or None)


def _label_name(node: Node) -> str:
    if stated := attr(node, "data-name"):
        return stated
    in_link = re.search(r"/labels/([^?#]+)$", attr(first(node, "a"), "href"))
    return unquote(in_link[1]) if in_link else words(node)


def _label_color(style: str) -> str | None:
    if channels := _CHANNELS.search(style):
        return "".join(f"{min(int(channel), 255):02x}" for channel in channels.groups())
    background = _BACKGROUND.search(style)
    return background[1].lower() if background else None


def _tooltip(node: Node) -> str:
    sibling = node.next
    while sibling and not sibling.is_element_node:
        sibling = sibling.next
    return words(sibling) if sibling and sibling.tag == "tool-tip" else attr(node, "title")


def open_page(html: str) -> SavedPage:
    root = dom.parse(html)
    meta = {
        attr(tag, "name") or attr(tag, "property"): attr(tag, "content")
        for tag in select(root, "meta[content]")
    }
    # Some savers leave out the closing tags, but never the footer.
    whole = "</html>" in html[-2000:].lower() or first(root, "footer.footer, div.footer") is not None
    # A title that is cut off could name the wrong repository.
    title_text = words(first(root, "title")) if "</title>" in html.lower() else ""
    # The title comes first: the meta tags can be those of the page that the browser showed before.
    title = parse_title(title_text or meta.get("og:title", ""))
    if not title:
        raise Unreadable(_why_no_item(title_text, meta, whole))
    return SavedPage(root, meta, title, _host(meta), unfinished=set() if whole else _open_at_the_end(root))


def _host(meta: dict[str, str]) -> str:
    address = addresses.parse(meta.get("og:url"))
    host = address.host if address else meta.get("hostname", "").lower()
    return host if re.fullmatch(r"[a-z0-9.-]+(?::[0-9]+)?", host) else GITHUB


def new_item(page: SavedPage) -> Item:
    """An item with only what the title and the meta tags say."""
    item = Item(formats.SAVED_PAGE, page.repo, page.number, page.host, type=page.type)
    item.title = page.title.item_title
    item.author = page.title.author
    if page.is_own_repo(page.meta.get("octolytics-dimension-repository_nwo", page.repo)):
        item.repo_id = dom.number(page.meta.get("octolytics-dimension-repository_id", ""))
        public = page.meta.get("octolytics-dimension-repository_public", "")
        item.private = {"true": False, "false": True}.get(public)
    if request := _REQUEST_ID.fullmatch(page.meta.get("request-id", "")):
        item.captured_at = times.from_seconds(int(request["unix_time"], 16))
    return item


def _open_at_the_end(root: Node) -> set[int]:
    """The last node of the page and all its ancestors."""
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

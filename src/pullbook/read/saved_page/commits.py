"""The commits that a row lists, whether the pull request's own or ones that refer to it."""

from pullbook.model.items import Event
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.saved_page.page import SavedPage

_COMMIT_LINK = "code > a[href]:not(.commit-link), .commit-message a[href], a.commit-id"


def read_commits(page: SavedPage, row: Node) -> list[Event]:
    commits: dict[str, Event] = {}
    used_boxes: set[int] = set()
    for link in select(row, _COMMIT_LINK):
        sha = page.sha(link)
        address = page.address(link)
        if not sha or not address or sha in commits:
            continue
        box = _box_around(link, row)
        if box.mem_id in used_boxes:  # its authors and message are another commit's
            box = link
        used_boxes.add(box.mem_id)
        commits[sha] = Event(
            "committed",
            sha=sha,
            repo=address.repo,
            message=_message(link, sha, box),
            authors=_authors(page, box),
        )
    return list(commits.values())


def _box_around(link: Node, row: Node) -> Node:
    for ancestor in dom.ancestors(link, row):
        if has_class(ancestor, "js-details-container", "commit"):
            return ancestor
    return row


def _message(link: Node, sha: str, box: Node) -> str | None:
    """The tooltip has the whole message; the text is split by links and shortened."""
    if whole := attr(link, "title").strip():
        return whole
    link_is_hash = sha.startswith(words(link))
    title_node = first(box, "code") if link_is_hash else link.parent
    title = dom.title_text(title_node) if title_node else ""
    body = first(box, "pre")
    rest = body.text().strip() if body else ""
    if title.endswith("…") and rest.startswith("…"):  # GitHub cut a long first line in two
        return title[:-1] + rest[1:]
    if sha.startswith(title):  # the row shows nothing but the hash
        return None
    return f"{title}\n\n{rest}".strip()


def _authors(page: SavedPage, box: Node) -> list[str]:
    stack = first(box, ".AvatarStack-body")
    if not stack:
        return []
    names = []
    for avatar in dom.elements(stack):
        # An author without an account has a picture with their git name, and no link.
        name = page.account(first(avatar, "a")) or attr(first(avatar, "img"), "alt").removeprefix("@")
        if name and name not in names:
            names.append(name)
    return names

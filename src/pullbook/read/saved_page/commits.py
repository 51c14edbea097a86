"""The commits that a row lists, whether the pull request's own or ones that refer to it."""

from pullbook.model.items import Event
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.saved_page.page import Page


def read_commits(page: Page, row: Node) -> list[Event]:
    commits: dict[str, Event] = {}
    used: set[int] = set()
    for link in select(row, "code > a[href]:not(.commit-link), .commit-message a[href], a.commit-id"):
        sha, address = page.sha(link), page.address(link)
        if not sha or not address or sha in commits:
            continue
        boxes = (
            node for node in dom.ancestors(link, row) if has_class(node, "js-details-container", "commit")
        )
        box = next(boxes, row)
        if box.mem_id in used:  # its authors and message are another commit's
            box = link
        used.add(box.mem_id)
        commits[sha] = Event(
            "committed",
            sha=sha,
            repo=address.repo,
            message=_message(link, sha, box),
            authors=_authors(page, box),
        )
    return list(commits.values())


def _message(link: Node, sha: str, box: Node) -> str | None:
    """The tooltip has the whole message; the text is split by links and shortened."""
    if whole := attr(link, "title").strip():
        return whole
    line = first(box, "code") if sha.startswith(words(link)) else link.parent
    title = dom.title_text(line) if line else ""
    rest = body.text().strip() if (body := first(box, "pre")) else ""
    if title.endswith("…") and rest.startswith("…"):
        return title[:-1] + rest[1:]
    return None if sha.startswith(title) else f"{title}\n\n{rest}".strip()


def _authors(page: Page, box: Node) -> list[str]:
    """An author without an account has a picture with their git name, and no link."""
    stack = first(box, ".AvatarStack-body")
    names = [
        page.account(first(avatar, "a")) or attr(first(avatar, "img"), "alt").removeprefix("@")
        for avatar in (dom.elements(stack) if stack else [])
    ]
    return list(dict.fromkeys(filter(None, names)))

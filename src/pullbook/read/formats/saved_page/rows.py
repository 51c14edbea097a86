"""Takes one row of the timeline that is no comment or review, and gives its events.

`sentence` takes the row apart, and `grammar` says what it states. The commits that a row lists are read
here too, whether the pull request's own or ones that refer to it.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace

from pullbook.model.items import UNNAMED_TEAM, Event, Ref
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, has_class, select, words
from pullbook.read.formats.saved_page.grammar import RuleMatch, match_rule
from pullbook.read.formats.saved_page.page import TIME, SavedPage, label_of, time_of
from pullbook.read.formats.saved_page.sentence import Sentence, SentencePart, read_sentence

_ANCHOR = re.compile(r"(?:event|ref-issue|ref-pullrequest)-[0-9]+|(?:ref-commit|commits-pushed)-[0-9a-f]+")
_ANCHORED = '[id^="event-"], [id^="ref-"], [id^="commits-pushed-"]'
_COMMIT_GROUP = re.compile(r"(?:.* )?added (?:[\d,]+|some) commits?")


_TEXT_GROUPS = {"actor", "sha", "before", "old", "new", "note"}  # each is copied to the field of its name
_DEPLOYMENT_LINK_TEXTS = ("View deployment", "deployed", "temporarily deployed")


_COMMIT_LINK = "code > a[href]:not(.commit-link), .commit-message a[href], a.commit-id"


class _ItemLink(NamedTuple):
    node: Node
    ref: Ref


def read_row(page: SavedPage, row: Node) -> list[Event]:
    anchor = _anchor(row)
    if not anchor and (commits := read_commits(page, row)):
        return [_as_own_commit(commit) for commit in commits]
    sentence = read_sentence(page, row)
    if page.is_cut(row) and not sentence.time:
        return []  # half a sentence can state the wrong thing
    if anchor.startswith("commits-pushed") or _COMMIT_GROUP.fullmatch(sentence.shape):
        return []  # only a heading, whose time is a committer's and not the push's
    event = Event("unknown", anchor or None, sentence.actor, time_of(sentence.time))
    if anchor.startswith("ref-commit"):
        return _referring_commits(page, row, event)
    if anchor.startswith("ref-"):
        return _referring_items(page, row, event)
    if match := match_rule(sentence.shape):
        return _stated_events(page, row, event, sentence, match)
    event.note = sentence.text()[:500] or None
    return [event] if event.note or anchor else []


def _anchor(row: Node) -> str:
    """The anchor that links to the row. Empty if it has none."""
    date_link = first(row, f"a:has({TIME})")
    candidates = (
        attr(row, "id"),
        attr(date_link, "href").partition("#")[2],
        attr(first(row, _ANCHORED), "id"),
    )
    return next(filter(_ANCHOR.fullmatch, candidates), "")


def _as_own_commit(commit: Event) -> Event:
    return replace(commit, repo=None, actor=commit.authors[0] if commit.authors else None)


def _referring_commits(page: SavedPage, row: Node, event: Event) -> list[Event]:
    event.kind = "referenced"
    events = [
        replace(commit, kind=event.kind, anchor=event.anchor, actor=event.actor, at=event.at)
        for commit in read_commits(page, row)
    ]
    return events or [event]


def _referring_items(page: SavedPage, row: Node, event: Event) -> list[Event]:
    """A "This was referenced" row lists several items under the date of one."""
    event.kind = "cross-referenced"
    events: list[Event] = []
    for link in _item_links(page, row):
        ids = (attr(node, "id") for node in (link.node, *dom.ancestors(link.node, row)))
        anchor = next(filter(_ANCHOR.fullmatch, ids), event.anchor)
        at = event.at if anchor == event.anchor else None
        events.append(replace(event, anchor=anchor, at=at, ref=link.ref))
    return events or [event]


def _item_links(page: SavedPage, row: Node) -> list[_ItemLink]:
    """The row's first link to each other pull request or issue."""
    found: dict[tuple[str, int], _ItemLink] = {}
    for link in select(row, "a[href]"):
        if ref := page.ref(link):
            found.setdefault((ref.repo, ref.number), _ItemLink(link, ref))
    return list(found.values())


def _stated_events(
    page: SavedPage, row: Node, event: Event, sentence: Sentence, match: RuleMatch
) -> list[Event]:
    """The events of a row whose sentence fits a rule of the grammar."""
    _fill_from_match(page, event, sentence, match)
    _add_details(page, row, event, sentence)
    if event.kind == "referenced":
        return _referring_commits(page, row, event)
    if _can_list_items(event.kind):
        events = [replace(event, ref=link.ref) for link in _item_links(page, row)]
    else:
        events = _split_by_groups(event, sentence, match)
    if event.kind == "review_dismissed":
        _add_dismissed_reviews(row, events)
    return events or [event]


def _fill_from_match(page: SavedPage, event: Event, sentence: Sentence, match: RuleMatch) -> None:
    event.kind = match.rule.kind
    for name in match.groups.keys() & _TEXT_GROUPS:
        setattr(event, name, sentence.text(match.groups[name]))
    if "ref" in match.groups and (parts := sentence.parts_in(match.groups["ref"])):
        event.ref = page.ref(parts[0].node)
    if "passive" in match.groups:
        event.subject = event.actor
        event.actor = None


def _can_list_items(kind: str) -> bool:
    """Whether such a row can list its items below the sentence."""
    return (
        kind == "cross-referenced"
        or kind.endswith(("connected", "duplicate"))
        or kind.startswith(("sub_issue", "parent_issue", "block"))
    )


def _split_by_groups(event: Event, sentence: Sentence, match: RuleMatch) -> list[Event]:
    """The events for the groups `self`, `each` and `undone`, in the sentence's order."""
    events = []
    if "self" in match.groups:
        events.append(replace(event, subject=event.actor))
    for name, span in match.groups.items():
        if name == "each":
            events += _one_per_part(event, sentence, span)
        elif name == "undone" and match.rule.undone:
            events += _one_per_part(replace(event, kind=match.rule.undone, note=None), sentence, span)
    return events


def _one_per_part(event: Event, sentence: Sentence, span: slice) -> list[Event]:
    events = [_about(event, part) for part in sentence.parts_in(span)]
    if event.kind.endswith("milestoned"):  # a deleted milestone has no link
        return events or [replace(event, milestone=sentence.text(span))]
    if re.search(r"\ba team\b", sentence.shape[span]):  # only members may see its name
        events.append(replace(event, subject=UNNAMED_TEAM))
    return events or [replace(event, note=event.note or sentence.text(span) or None)]


def _about(event: Event, part: SentencePart) -> Event:
    if part.kind == "label":
        return replace(event, label=part.value, color=label_of(part.node).color)
    if part.kind == "milestone":
        number = re.search(r"/milestone/([0-9]{1,9})(?:\?|$)", attr(part.node, "href"))
        return replace(event, milestone=part.value, milestone_number=int(number[1]) if number else None)
    return replace(event, subject=part.value)


def _add_dismissed_reviews(row: Node, events: list[Event]) -> None:
    links = select(row, 'a[href*="#pullrequestreview-"]')
    if len(links) == len(events):
        for event, link in zip(events, links, strict=True):
            event.review = attr(link, "href").partition("#")[2]


def _add_details(page: SavedPage, row: Node, event: Event, sentence: Sentence) -> None:
    """Adds what the grammar cannot capture, and corrects a kind that the sentence alone does not settle."""
    match event.kind:
        case "deployed":
            event.url = _deployment_url(page, row)
            if "deployed" not in sentence.shape:
                event.note = sentence.text()  # the environment alone would pass a failure off as a success
        case "review_dismissed":
            if message := first(row, ".comment-body, .markdown-body"):
                event.note = words(message) or None
        case "closed" if event.note == "not planned":
            event.note = "not_planned"
        case "project_v2_item_status_changed" if _names_classic_project(page, row):
            event.kind = "moved_columns_in_project"
        case "head_ref_force_pushed" if _names_base_branch(page, sentence):
            event.kind = "base_ref_force_pushed"


def _deployment_url(page: SavedPage, row: Node) -> str | None:
    url_by_text = {words(link): page.target(link) for link in select(row, "a[href]")}
    urls = (url_by_text.get(text, "") for text in _DEPLOYMENT_LINK_TEXTS)
    return next((url for url in urls if url.startswith("http")), None)


def _names_classic_project(page: SavedPage, row: Node) -> bool:
    urls = map(page.target, select(row, 'a[href*="/projects/"]'))
    return any(f"/{page.repo}/projects/" in url or "#card-" in url for url in urls)


def _names_base_branch(page: SavedPage, sentence: Sentence) -> bool:
    branches = [part.node for part in sentence.parts.values() if part.kind == "branch"]
    if not branches or not page.branch_labels:
        return False
    return words(branches[0]).replace(" ", "") == page.branch_labels[0]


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

"""Turns one row of the timeline that is no comment or review into its events."""

import re

from msgspec.structs import replace

from pullbook.model.items import Event, Ref
from pullbook.read.saved_page import dom
from pullbook.read.saved_page.commits import read_commits
from pullbook.read.saved_page.dom import Node, attr, first, select, words
from pullbook.read.saved_page.grammar import Rule, classify
from pullbook.read.saved_page.page import Page, label_of, time_of
from pullbook.read.saved_page.row_parts import Part, Sentence, read_sentence

_ANCHOR = re.compile(r"(?:event|ref-issue|ref-pullrequest)-[0-9]+|(?:ref-commit|commits-pushed)-[0-9a-f]+")
_ANCHORED = '[id^="event-"], [id^="ref-"], [id^="commits-pushed-"]'
_COMMIT_GROUP = re.compile(r"(?:.* )?added (?:[\d,]+|some) commits?")


def read_row(page: Page, row: Node) -> list[Event]:
    anchor = _anchor(row)
    if not anchor and (commits := read_commits(page, row)):
        return [
            replace(commit, repo=None, actor=next(iter(commit.authors or []), None)) for commit in commits
        ]
    sentence = read_sentence(page, row)
    if page.is_cut(row) and not sentence.time:
        return []  # half a sentence can state the wrong thing
    if (anchor or "").startswith("commits-pushed") or _COMMIT_GROUP.fullmatch(sentence.shape):
        return []  # only a heading, whose time is a committer's and not the push's
    event = Event("unknown", anchor, sentence.actor, time_of(sentence.time))
    if (anchor or "").startswith("ref-commit"):
        return _referring_commits(page, row, event)
    if (anchor or "").startswith("ref-"):
        return _referring_items(page, row, event)
    if match := classify(sentence.shape):
        return _stated_events(page, row, event, sentence, *match)
    event.note = sentence.text()[:500] or None
    return [event] if event.note or anchor else []


def _anchor(row: Node) -> str | None:
    date_link = first(row, "a:has(relative-time, time-ago, local-time, time)")
    candidates = (
        attr(row, "id"),
        attr(date_link, "href").partition("#")[2],
        attr(first(row, _ANCHORED), "id"),
    )
    return next(filter(_ANCHOR.fullmatch, candidates), None)


def _referring_commits(page: Page, row: Node, event: Event) -> list[Event]:
    event.kind = "referenced"
    return [
        replace(commit, kind=event.kind, anchor=event.anchor, actor=event.actor, at=event.at)
        for commit in read_commits(page, row)
    ] or [event]


def _referring_items(page: Page, row: Node, event: Event) -> list[Event]:
    """A "This was referenced" row lists several items under the date of one."""
    event.kind = "cross-referenced"
    events: list[Event] = []
    for link, ref in _linked_items(page, row):
        ids = (attr(node, "id") for node in (link, *dom.ancestors(link, row)))
        anchor = next(filter(_ANCHOR.fullmatch, ids), event.anchor)
        events.append(replace(event, anchor=anchor, at=event.at if anchor == event.anchor else None, ref=ref))
    return events or [event]


def _linked_items(page: Page, row: Node) -> list[tuple[Node, Ref]]:
    found: dict[tuple[str, int], tuple[Node, Ref]] = {}
    for link in select(row, "a[href]"):
        if ref := page.ref(link):
            found.setdefault((ref.repo, ref.number), (link, ref))
    return list(found.values())


def _stated_events(
    page: Page, row: Node, event: Event, sentence: Sentence, rule: Rule, found: re.Match[str]
) -> list[Event]:
    event.kind = rule.kind
    groups = {name: found.span(name) for name, text in found.groupdict().items() if text is not None}
    for name in groups.keys() & {"actor", "sha", "before", "old", "new", "note"}:
        setattr(event, name, sentence.text(*groups[name]))
    if "ref" in groups:
        event.ref = next((page.ref(part.node) for part in sentence.parts_in(*groups["ref"])), None)
    if "passive" in groups:
        event.actor, event.subject = None, event.actor
    _add_details(page, row, event, sentence)
    if event.kind == "referenced":
        return _referring_commits(page, row, event)
    if event.kind == "cross-referenced" or _names_items(event.kind):
        return [replace(event, ref=ref) for _, ref in _linked_items(page, row)] or [event]

    events = [replace(event, subject=event.actor)] if "self" in groups else []
    for name in sorted(groups.keys() & {"each", "undone"}, key=groups.__getitem__):
        model = replace(event, kind=rule.undone, note=None) if name == "undone" and rule.undone else event
        events += _one_each(model, sentence, *groups[name])
    if event.kind == "review_dismissed":
        links = (attr(link, "href") for link in select(row, 'a[href*="#pullrequestreview-"]'))
        if len(reviews := [href.partition("#")[2] for href in links]) == len(events):
            events = [replace(each, review=review) for each, review in zip(events, reviews, strict=True)]
    return events or [event]


def _names_items(kind: str) -> bool:
    """These rows can list their items below the sentence."""
    return kind.endswith(("connected", "duplicate")) or kind.startswith(
        ("sub_issue", "parent_issue", "block")
    )


def _one_each(event: Event, sentence: Sentence, start: int, end: int) -> list[Event]:
    events = [_about(event, part) for part in sentence.parts_in(start, end)]
    if event.kind.endswith("milestoned"):  # a deleted milestone has no link
        return events or [replace(event, milestone=sentence.text(start, end))]
    if re.search(r"\ba team\b", sentence.shape[start:end]):  # only members may see its name
        events.append(replace(event, note=event.note or "a team"))
    return events or [replace(event, note=event.note or sentence.text(start, end) or None)]


def _about(event: Event, part: Part) -> Event:
    if part.kind == "label":
        return replace(event, label=part.value, color=label_of(part.node).color)
    if part.kind == "milestone":
        number = re.search(r"/milestone/([0-9]{1,9})(?:\?|$)", attr(part.node, "href"))
        return replace(event, milestone=part.value, milestone_number=int(number[1]) if number else None)
    return replace(event, subject=part.value)


def _add_details(page: Page, row: Node, event: Event, sentence: Sentence) -> None:
    """What a row holds outside its sentence."""
    if event.kind == "deployed":
        links = {words(link): page.target(link) for link in select(row, "a[href]")}
        names = ("View deployment", "deployed", "temporarily deployed")
        event.url = next((links[name] for name in names if links.get(name, "").startswith("http")), None)
        if "deployed" not in sentence.shape:
            event.note = sentence.text()  # the environment alone would pass a failure off as a success
    elif event.kind == "review_dismissed":
        if message := first(row, ".comment-body, .markdown-body"):
            event.note = words(message) or None
    elif event.kind == "project_v2_item_status_changed":
        projects = map(page.target, select(row, 'a[href*="/projects/"]'))
        if any(f"/{page.repo}/projects/" in url or "#card-" in url for url in projects):
            event.kind = "moved_columns_in_project"
    elif event.kind == "closed" and event.note == "not planned":
        event.note = "not_planned"
    elif event.kind == "head_ref_force_pushed":
        branch = next((part.node for part in sentence.parts.values() if part.kind == "branch"), None)
        if branch and words(branch).replace(" ", "") in page.branch_labels[:1]:
            event.kind = "base_ref_force_pushed"

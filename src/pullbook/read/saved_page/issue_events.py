"""The timeline nodes in an issue page's embedded data: GraphQL's types, under the page's own aliases."""

import html
import re

from pullbook.model import addresses, times
from pullbook.model.items import Event, Ref
from pullbook.read.saved_page.embedded import at, count, login, text
from pullbook.read.saved_page.from_html import without_tokens
from pullbook.read.saved_page.reactions import embedded_reactions

# Every other REST name is the type's name in snake case.
_KINDS = {"CrossReferencedEvent": "cross-referenced", "RenamedTitleEvent": "renamed"}
_OTHER_ITEM = (
    *("innerSource", "source", "subject", "duplicateOf", "canonical", "closer"),
    *("subIssue", "parent", "blockingIssue", "blockedIssue"),
)
_NOTES = (
    *("issueType.name", "issueField.name", "fromRepository.nameWithOwner"),
    *("status", "projectColumnName", "project.title", "project.name"),
)


def read_node(node: object, host: str, own: tuple[str, int]) -> Event:
    name = text(node, "__typename") or ""
    when = times.parse(text(node, "createdAt", "referencedAt"))
    number = count(node, "databaseId")
    if name == "IssueComment":
        body = text(node, "body")
        return Event(
            "commented",
            f"issuecomment-{number}" if number else (text(node, "url") or "").partition("#")[2] or None,
            login(at(node, "author")),
            when,
            body=body and without_tokens(body, host),
            reactions=embedded_reactions(node),
            edited=bool(at(node, "lastEditedAt")),
            minimized=at(node, "isHidden") is True,
        )
    has_actor = isinstance(node, dict) and "actor" in node
    event = Event("unknown", f"event-{number}" if number else None, at=when)
    event.actor = login(at(node, "actor")) if has_actor else None
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]{1,80}Event", name):
        event.note = name or None
        return event
    event.kind = _KINDS.get(name) or re.sub(r"(?<!^)(?=[A-Z])", "_", name.removesuffix("Event")).lower()
    _add_details(event, node, own)
    return event


def label_name(label: object) -> str | None:
    return text(label, "name") or _from_html(text(label, "nameHTML"))


def label_color(label: object) -> str | None:
    color = (text(label, "color") or "").lower()
    return color if re.fullmatch("[0-9a-f]{6}", color) else None


def milestone_number(milestone: object) -> int | None:
    found = re.search(r"/milestone/([0-9]{1,9})$", text(milestone, "url") or "")
    return count(milestone, "number") or (int(found[1]) if found else None)


def _add_details(event: Event, node: object, own: tuple[str, int]) -> None:
    event.label, event.color = label_name(at(node, "label")), label_color(at(node, "label"))
    event.milestone = text(node, "milestoneTitle", "milestone.title")
    event.milestone_number = milestone_number(at(node, "milestone"))
    event.old = text(node, "previousTitle", "prevIssueType.name", "previousStatus") or None
    event.new = text(node, "currentTitle")
    event.sha = text(node, "commit.oid", "closer.oid")
    event.repo = _repo_name(at(node, "commit.repository") or at(node, "commitRepository"))
    event.message = text(node, "commit.message") or _from_html(text(node, "commit.messageHeadlineHTML"))
    refs = filter(None, (_ref(at(node, key)) for key in _OTHER_ITEM))
    event.ref = next((ref for ref in refs if (ref.repo.lower(), ref.number) != own), None)
    event.note = (text(node, "stateReason", "lockReason") or "").lower() or text(node, *_NOTES) or None
    for key in ("assignee", "deletedCommentAuthor", "blockedUser"):
        if isinstance(node, dict) and key in node:
            event.subject = login(node[key])


def _ref(other: object) -> Ref | None:
    address = addresses.parse(text(other, "url"))
    repo = address.repo if address else _repo_name(at(other, "repository"))
    number = address.number if address else count(other, "number")
    if not repo or not number:
        return None
    title = text(other, "title", "issueTitle", "pullTitle")
    title = title or _from_html(text(other, "titleHTML", "issueTitleHTML", "pullTitleHTML"))
    is_pull = text(other, "__typename") == "PullRequest" or (address and address.type == "pull")
    return Ref(repo, number, "pull" if is_pull else "issue", title)


def _repo_name(repository: object) -> str | None:
    name = text(repository, "nameWithOwner")
    name = name or f"{text(repository, 'owner.login') or ''}/{text(repository, 'name') or ''}"
    return name if addresses.is_repo_name(name) else None


def _from_html(markup: str | None) -> str | None:
    if not markup:
        return None
    return html.unescape(re.sub("<[^<>]*>", "", re.sub(r"</?code\b[^<>]*>", "`", markup)))

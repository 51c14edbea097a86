"""An issue page embeds GraphQL's timeline nodes under aliases of its own. This restores the API's names."""

import html
import re

from pullbook.model import addresses
from pullbook.read.graphql.events import OTHER_ITEM_KEYS
from pullbook.read.graphql.lookup import count_at, text_at, value_at
from pullbook.read.saved_page import embedded
from pullbook.read.saved_page.from_html import without_tokens
from pullbook.read.vocabulary import Json

_API_NAMES = {"innerSource": "source", "isHidden": "isMinimized"}
_ACCOUNT_KEYS = ("actor", "author", "assignee", "deletedCommentAuthor")


def as_api_node(aliased: object, host: str) -> Json:
    """Fields that the page has just as the API does pass through untouched."""
    if not isinstance(aliased, dict):
        return {}
    node = dict(aliased)
    for alias, name in _API_NAMES.items():
        if node.get(alias):
            node[name] = node.pop(alias)
    for key in _ACCOUNT_KEYS:
        if key in node:
            node[key] = {"login": embedded.login(node[key])}
    for key in OTHER_ITEM_KEYS:
        if key in node:
            node[key] = _other_item(node[key])
    if "blockedUser" in node:
        node["subject"] = {"login": embedded.login(node["blockedUser"])}
    label = node.get("label")
    node["label"] = {"name": label_name(label), "color": label_color(label)}
    milestone = node.get("milestone")
    node["milestone"] = {"title": text_at(milestone, "title"), "number": milestone_number(milestone)}
    node["commitRepository"] = _repository(
        value_at(node, "commit.repository") or node.get("commitRepository")
    )
    node["commit"] = _commit(node.get("commit"))
    body = text_at(node, "body")
    node["body"] = body and without_tokens(body, host)
    return node


def label_name(label: object) -> str | None:
    return text_at(label, "name") or _as_typed(text_at(label, "nameHTML"))


def label_color(label: object) -> str | None:
    color = (text_at(label, "color") or "").lower()
    return color if re.fullmatch("[0-9a-f]{6}", color) else None


def milestone_number(milestone: object) -> int | None:
    if stated := count_at(milestone, "number"):
        return stated
    in_url = re.search(r"/milestone/([0-9]{1,9})$", text_at(milestone, "url") or "")
    return int(in_url[1]) if in_url else None


def _other_item(other: object) -> Json:
    title = text_at(other, "title", "issueTitle", "pullTitle")
    rendered_title = text_at(other, "titleHTML", "issueTitleHTML", "pullTitleHTML")
    return {
        "__typename": text_at(other, "__typename") or "Issue",
        "url": text_at(other, "url"),
        "number": count_at(other, "number"),
        "repository": _repository(value_at(other, "repository")),
        "title": title or _as_typed(rendered_title),
        "oid": text_at(other, "oid"),  # what closed an issue can be a commit
    }


def _commit(commit: object) -> Json:
    message = text_at(commit, "message") or _as_typed(text_at(commit, "messageHeadlineHTML"))
    return {"oid": text_at(commit, "oid"), "message": message}


def _repository(repository: object) -> Json | None:
    owner = text_at(repository, "owner.login") or ""
    name = text_at(repository, "name") or ""
    full_name = text_at(repository, "nameWithOwner") or f"{owner}/{name}"
    return {"nameWithOwner": full_name} if addresses.is_repo_name(full_name) else None


def _as_typed(markup: str | None) -> str | None:
    """A rendered title without its tags, and with its code in backticks again."""
    if not markup:
        return None
    with_backticks = re.sub(r"</?code\b[^<>]*>", "`", markup)
    return html.unescape(re.sub("<[^<>]*>", "", with_backticks))

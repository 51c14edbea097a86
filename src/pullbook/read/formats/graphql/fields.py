"""Reads the small shapes that recur all over a GraphQL reply: lists, accounts, reactions and references.

It also finds database ids, which GitHub's anchors are made of. Where a query lacks them, its node ids
contain them.
"""

import base64
import re
from typing import Any

import msgspec

from pullbook.model import addresses
from pullbook.model.items import BOT_SUFFIX, GHOST, UNNAMED_TEAM, ItemType, Ref
from pullbook.read.formats.api_values import Json, reaction_name

_ITEM_TYPES: dict[str, ItemType] = {"PullRequest": "pull", "Issue": "issue"}


_LEGACY = re.compile(rb"\d+:[A-Za-z]+(\d+)")


def nodes(connection: Any) -> list[Json]:
    """The entries of a connection, whether it has nodes or edges, or is one of gh's plain lists."""
    entries = connection
    if isinstance(connection, dict):
        edges = connection.get("edges") or ()
        entries = connection.get("nodes") or [edge.get("node") for edge in edges if edge]
    if not isinstance(entries, list):
        return []
    return [node for node in entries if node]


def is_listed(connection: Any) -> bool:
    """False for a connection of which only the count was asked."""
    if isinstance(connection, dict):
        return isinstance(connection.get("nodes", connection.get("edges")), list)
    return isinstance(connection, list)


def is_cut(connection: Any) -> bool:
    """Whether the connection has more pages than this one."""
    if not isinstance(connection, dict):
        return False
    page = connection.get("pageInfo") or {}
    return bool(page.get("hasNextPage") or page.get("hasPreviousPage"))


def account(node: Json, key: str) -> str | None:
    """None if the field was not asked for; the deleted user if it is null."""
    if key not in node:
        return None
    actor = node[key]
    return login(actor) if actor else GHOST


def login(actor: Json | str) -> str | None:
    """An account's login, with the suffix if it is a bot's, or a team's org/name."""
    if isinstance(actor, str):
        actor = {"login": actor}
    if "login" not in actor:
        return _team_name(actor)
    stated: str = actor["login"] or ""
    name = stated.removeprefix("app/")  # how gh marks a bot
    if not name:
        return GHOST
    is_bot = name != stated or actor.get("is_bot") or "Bot" in (actor.get("__typename"), actor.get("type"))
    return name.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if is_bot else name


def logins(connection: Any) -> list[str]:
    return [name for actor in nodes(connection) if (name := login(actor))]


def reviewer(asked: Json | None) -> str | None:
    """A team is null to a token that may not see it, and empty in a query that asks only about users."""
    if not asked:
        return UNNAMED_TEAM
    is_team = isinstance(asked, dict) and asked.get("__typename") in ("Team", "EnterpriseTeam")
    return login(asked) or (UNNAMED_TEAM if is_team else None)


def _team_name(team: Json) -> str | None:
    slug: str | None = team.get("combinedSlug") or team.get("slug")
    if not slug:
        return None
    return slug if "/" in slug else f"team/{slug}"


def oid(commit: Any) -> str | None:
    if not isinstance(commit, dict):
        return None
    return commit.get("oid") or None


def reactions(node: Json) -> dict[str, int] | None:
    """Counts by REST name, from the groups or, failing those, from the list of single reactions."""
    counts: dict[str, int] = {}
    for group in node.get("reactionGroups") or ():
        people = group.get("reactors") or group.get("users") or {}
        if count := people.get("totalCount") or len(nodes(people)):
            counts[reaction_name(group["content"])] = count
    if counts:
        return counts
    for reaction in nodes(node.get("reactions")):
        if "content" in reaction:
            name = reaction_name(reaction["content"])
            counts[name] = counts.get(name, 0) + 1
    return counts or None


def repository_name(repository: Any) -> str | None:
    if not isinstance(repository, dict):
        return None
    if address := addresses.parse(repository.get("url")):
        return address.repo
    full_name: str | None = repository.get("nameWithOwner")
    if full_name:
        return full_name
    owner = (repository.get("owner") or {}).get("login")
    name = repository.get("name")
    return f"{owner}/{name}" if owner and name else None


def reference(node: Any, home: str | None = None) -> Ref | None:
    """The pull request or issue that a node names. It is in `home` unless it names a repository."""
    if not isinstance(node, dict):
        return None
    address = addresses.parse(node.get("url"))
    if address and address.number:
        return Ref(address.repo, address.number, address.type, node.get("title"))
    repo = repository_name(node.get("repository")) or home
    if not repo or not node.get("number"):
        return None
    return Ref(repo, node["number"], _ITEM_TYPES.get(str(node.get("__typename"))), node.get("title"))


def _numbers(node_id: object) -> list[int]:
    """The database ids inside a node id, the node's own last.

    `PR_kwDO...` is base64 of MessagePack for [0, repository, ..., own].
    An older id is base64 of `05:Issue123`.
    """
    if not isinstance(node_id, str):
        return []
    prefix, _, packed = node_id.partition("_")
    try:
        if packed and prefix.isupper():
            message = base64.urlsafe_b64decode(packed + "==")
            return msgspec.msgpack.decode(message, type=list[int])[1:]
        legacy = _LEGACY.fullmatch(base64.b64decode(node_id))
    except (ValueError, msgspec.MsgspecError):
        return []
    return [int(legacy[1])] if legacy else []


def database_id(node: Json) -> int | None:
    stated = str(node.get("fullDatabaseId") or node.get("databaseId"))
    if stated.isdecimal():
        return int(stated)
    numbers = _numbers(node.get("id"))
    return numbers[-1] if numbers else None


def repository_id(node: Json) -> int | None:
    numbers = _numbers(node.get("id"))
    return numbers[0] if len(numbers) == 2 else None


def anchor(prefix: str, node: Json | None) -> str | None:
    if not node:
        return None
    stated = str(node.get("url") or "").partition("#")[2]
    if stated.startswith(prefix):
        return stated
    number = database_id(node)
    return f"{prefix}{number}" if number else None

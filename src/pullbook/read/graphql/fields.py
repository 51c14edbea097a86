"""The small shapes that recur all over a GraphQL reply."""

from typing import Any

from pullbook.model import addresses
from pullbook.model.items import BOT_SUFFIX, GHOST, Ref
from pullbook.read.vocabulary import Json, reaction_name


def nodes(connection: Any) -> list[Json]:
    if isinstance(connection, dict):
        connection = connection.get("nodes") or [
            edge and edge.get("node") for edge in connection.get("edges") or ()
        ]
    return [node for node in connection if node] if isinstance(connection, list) else []


def is_listed(connection: Any) -> bool:
    """False for a connection of which only the count was asked."""
    if isinstance(connection, dict):
        return isinstance(connection.get("nodes", connection.get("edges")), list)
    return isinstance(connection, list)


def is_cut(connection: Any) -> bool:
    page = connection.get("pageInfo") or {} if isinstance(connection, dict) else {}
    return bool(page.get("hasNextPage") or page.get("hasPreviousPage"))


def account(node: Json, key: str) -> str | None:
    """None if the field was not asked for; the deleted user if it is null."""
    if key not in node:
        return None
    actor = node[key]
    return login(actor) if actor else GHOST


def login(actor: Json | str) -> str | None:
    if isinstance(actor, str):
        actor = {"login": actor}
    if "login" not in actor:
        team = actor.get("combinedSlug") or actor.get("slug")
        return (team if "/" in team else f"team/{team}") if team else None
    name: str = (actor["login"] or "").removeprefix("app/")
    if not name:
        return GHOST
    is_bot = actor.get("__typename") == "Bot" or actor.get("is_bot") or actor.get("type") == "Bot"
    return name.removesuffix(BOT_SUFFIX) + BOT_SUFFIX if is_bot or name != actor["login"] else name


def oid(commit: Any) -> str | None:
    return commit.get("oid") or None if isinstance(commit, dict) else None


def reactions(node: Json) -> dict[str, int] | None:
    counts: dict[str, int] = {}
    for group in node.get("reactionGroups") or ():
        people = group.get("reactors") or group.get("users") or {}
        if count := people.get("totalCount") or len(nodes(people)):
            counts[reaction_name(group["content"])] = count
    if not counts:
        for name in (
            reaction_name(each["content"]) for each in nodes(node.get("reactions")) if "content" in each
        ):
            counts[name] = counts.get(name, 0) + 1
    return counts or None


def repository_name(repository: Any) -> str | None:
    if not isinstance(repository, dict):
        return None
    if address := addresses.parse(repository.get("url")):
        return address.repo
    owner = (repository.get("owner") or {}).get("login")
    name: str | None = repository.get("nameWithOwner")
    return name or (f"{owner}/{repository['name']}" if owner and repository.get("name") else None)


def reference(node: Any, home: str | None = None) -> Ref | None:
    if not isinstance(node, dict):
        return None
    address = addresses.parse(node.get("url"))
    if address and address.number:
        return Ref(address.repo, address.number, address.type, node.get("title"))
    repo = repository_name(node.get("repository")) or home
    return Ref(repo, node["number"], None, node.get("title")) if repo and node.get("number") else None

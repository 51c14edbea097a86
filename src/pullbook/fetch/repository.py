"""What GitHub says of a repository apart from its items."""

from pullbook.errors import PullbookError
from pullbook.fetch import queries
from pullbook.fetch.client import PERMISSIONS, RESUME, Client, Json
from pullbook.fetch.paging import explain, insist, pages
from pullbook.model import addresses


def look_up(client: Client, name: str) -> Json:
    """GitHub follows renames, so the answer can carry another name."""
    owner, _, repo = name.partition("/")
    reply = insist(client, queries.REPOSITORY, {"owner": owner, "name": repo})
    about: Json | None = reply.data.get("repository")
    if about and addresses.is_repo_name(about["nameWithOwner"]):  # it becomes a path
        return about
    if any(error.get("type") == "NOT_FOUND" for error in reply.errors):
        raise PullbookError(
            f"{client.endpoint.host} has no such repository, or the token cannot see it. Check the name. "
            f"If it is private: {PERMISSIONS}"
        )
    raise failure("details", reply.errors)


def labels_and_milestones(client: Client, about: Json) -> Json:
    lists = {}
    for field, query, key in (
        ("labels", queries.LABELS, "name"),
        ("milestones", queries.MILESTONES, "number"),
    ):
        entries: Json = {}
        for page in pages(client, query, about["id"], field):
            if not page.connection:
                raise failure(field, page.errors)
            entries |= {entry[key]: entry for entry in page.connection["nodes"] if entry}
        lists[field] = {"nodes": [entries[name] for name in sorted(entries)]}
    return lists


def failure(what: str, errors: list[Json]) -> PullbookError:
    remedy = PERMISSIONS if any(error.get("type") == "FORBIDDEN" for error in errors) else RESUME
    return PullbookError(f"Cannot get its {what}: {explain(errors)} {remedy}")

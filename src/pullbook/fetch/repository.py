"""What GitHub says of a repository apart from its items."""

from pullbook.errors import PullbookError
from pullbook.fetch import queries
from pullbook.fetch.client import PERMISSIONS, RESUME, Client
from pullbook.fetch.paging import explain, has_error, insist, page_through
from pullbook.model import addresses
from pullbook.read.vocabulary import Json


def details_query(client: Client) -> str:
    return queries.repository(insist(client, queries.REPOSITORY_FIELDS, {}).data)


def look_up(client: Client, query: str, name: str) -> Json:
    """The details of a repository. GitHub follows renames, so they can carry another name."""
    owner, _, repo = name.partition("/")
    reply = insist(client, query, {"owner": owner, "name": repo})
    about: Json | None = reply.data.get("repository")
    if about and addresses.is_repo_name(about["nameWithOwner"]):  # it becomes a path
        return about
    if has_error(reply.errors, "NOT_FOUND"):
        raise PullbookError(
            f"{client.endpoint.host} has no such repository, or the token cannot see it. Check the name. "
            f"If it is private: {PERMISSIONS}"
        )
    raise failure("details", reply.errors)


def labels_and_milestones(client: Client, about: Json) -> Json:
    return {
        "labels": _whole_list(client, about["id"], queries.LABELS, "labels", sort_key="name"),
        "milestones": _whole_list(client, about["id"], queries.MILESTONES, "milestones", sort_key="number"),
    }


def _whole_list(client: Client, repository_id: str, query: str, field: str, sort_key: str) -> Json:
    entries: Json = {}
    for page in page_through(client, query, repository_id, field):
        if not page.connection:
            raise failure(field, page.errors)
        for entry in filter(None, page.connection["nodes"]):
            entries[entry[sort_key]] = entry
    return {"nodes": [entries[key] for key in sorted(entries)]}


def failure(what: str, errors: list[Json]) -> PullbookError:
    remedy = PERMISSIONS if has_error(errors, "FORBIDDEN") else RESUME
    return PullbookError(f"Cannot get its {what}: {explain(errors)} {remedy}")

"""Reads what a release's authors published on GitHub, from a REST, GraphQL or gh record.

A draft is not public, so a record counts only if it shows that it was published. The others are passed over.
"""

from collections.abc import Iterator
from typing import Any

from pullbook.model import addresses, times
from pullbook.model.items import PublishedRelease, Reading, Repository
from pullbook.read.formats.api_values import Json, text_at
from pullbook.read.formats.other_records import is_from_gitea


def matches(record: Json) -> bool:
    """GitLab's releases have a `tag_name` too, but no `body`."""
    if "tag_name" in record:
        return "body" in record and not is_from_gitea(record, _address(record))
    return "tagName" in record and ("body" in record or "description" in record)


def read(record: Json, repo: str | None = None) -> Reading:
    """`repo` is what the reply around the record calls its repository."""
    release = read_release(record)
    if not release:
        is_draft = record.get("draft") or record.get("isDraft")
        return Reading(passed_over=["draft release" if is_draft else "release"])
    facts = Repository(repo, releases=[release])
    if address := _address(record):
        facts.name, facts.host = address.repo, address.host
    return Reading(repositories=[facts])


def read_release(record: Json) -> PublishedRelease | None:
    """None for a draft, and for what may be one."""
    is_draft = record.get("draft", record.get("isDraft"))
    published_at = times.parse(text_at(record, "published_at", "publishedAt"))
    # A draft's address has a made-up tag.
    page = text_at(record, "html_url", "url") or ""
    has_public_page = "/releases/tag/" in page and "/releases/tag/untagged-" not in page
    if is_draft or not (is_draft is False or published_at or has_public_page):
        return None
    return PublishedRelease(
        tag=record.get("tag_name") or record["tagName"],
        name=record.get("name") or "",
        body=record.get("body") or record.get("description") or "",
        author=text_at(record, "author.login"),
        published_at=published_at,
        updated_at=times.parse(text_at(record, "updated_at", "updatedAt")),
    )


def in_reply(value: Any, repo: str | None = None) -> Iterator[Reading]:
    """Each release in a GraphQL reply, at any depth."""
    if isinstance(value, list):
        for each in value:
            yield from in_reply(each, repo)
    elif isinstance(value, dict) and matches(value):
        yield read(value, repo)
    elif isinstance(value, dict):
        for child in value.values():
            yield from in_reply(child, value.get("nameWithOwner") or repo)


def _address(record: Json) -> addresses.Address | None:
    return addresses.parse(record.get("html_url")) or addresses.parse(record.get("url"))

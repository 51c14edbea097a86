"""Reads the `manifest.json` that python-github-backup saves with each item's attachments.

Gives the address and the saved file of each. Which of them may be copied is decided when a site is built.
"""

from pullbook.model.items import Attachment, Reading, Repository
from pullbook.read.formats.api_values import Json


def matches(value: Json) -> bool:
    entries = value.get("attachments")
    if not isinstance(entries, list):
        return False
    return "manifest_updated_at" in value or any(
        isinstance(entry, dict) and entry.keys() >= {"url", "success"} for entry in entries
    )


def entries(manifest: Json) -> list[Json]:
    """One that is no object becomes an empty one, and so is reported as misshapen."""
    return [entry if isinstance(entry, dict) else {} for entry in manifest["attachments"]]


def read(entries: list[Json]) -> Reading:
    """Its `repository` can be the owner's name alone, so the dumps beside it tell whose it is."""
    return Reading(repositories=[Repository(attachments=list(map(_attachment, entries)))])


def _attachment(entry: Json) -> Attachment:
    if entry["success"]:
        return Attachment(entry["url"], file=entry.get("saved_as"))
    # Its own message is not repeated, as that can hold a signed address.
    status = entry.get("http_status")
    answer = f" (HTTP {status})" if isinstance(status, int) else ""
    return Attachment(entry["url"], error=f"github-backup could not download it{answer}")

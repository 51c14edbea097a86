"""Turns the values that all of GitHub's APIs share, such as states, verdicts and labels, into the model's.

Each format spells them a little differently, and every reader must reach the same result. It also looks up
dotted paths, such as "label.name", in JSON whose shape is not certain.
"""

from typing import Any

from pullbook.model.items import Event, Item, Label, State, Verdict

Json = dict[str, Any]

_VERDICTS: dict[str, Verdict] = {
    "approved": "approved",
    "changes_requested": "changes_requested",
    "commented": "commented",
    "dismissed": "dismissed",
}
_REACTIONS = {"thumbs_up": "+1", "thumbs_down": "-1"}


def set_verdict(review: Event, state: object) -> Event:
    """The review with its verdict. A pending one becomes a marker, so that merging drops its comments."""
    if str(state).lower() == "pending":
        return Event("pending_review", review.anchor)
    review.verdict = verdict_of(state)
    return review


def verdict_of(state: object) -> Verdict | None:
    return _VERDICTS.get(str(state).lower())


def read_label(record: Json | str) -> Label:
    if isinstance(record, str):
        return Label(record)
    return Label(record["name"], record.get("color"), record.get("description") or None)


def reaction_name(content: str) -> str:
    return _REACTIONS.get(content.lower(), content.lower())


def state_of(stated: object, merged: object, draft: object) -> State:
    word = str(stated).lower()
    if merged or word == "merged":
        return "merged"
    if word == "closed":
        return "closed"
    if word == "open":
        return "draft" if draft else "open"
    return "unknown"


def head_name(branch: str | None, owner: str | None, repo: str | None) -> str | None:
    """The name of a pull request's branch, with its owner in front if it is in a fork."""
    is_fork = owner and repo and owner.lower() != repo.partition("/")[0].lower()
    return f"{owner}:{branch}" if branch and is_fork else branch


def forget_uncounted_diff(item: Item) -> None:
    """Of a change too large to count, GitHub gives zeros and no list of files, without an error."""
    if item.counts.get("files") == 0 and item.files is None and not (item.additions or item.deletions):
        item.additions = item.deletions = None
        del item.counts["files"]


def is_private(repository: object) -> bool:
    """An enterprise's internal repositories are not for the public either."""
    if not isinstance(repository, dict):
        return False
    is_flagged = repository.get("private") is True or repository.get("isPrivate") is True
    return is_flagged or str(repository.get("visibility")).lower() in ("private", "internal")


def issue_type(record: Json, key: str) -> str | None:
    """Empty if the record says that there is none, and None if it does not say."""
    if key not in record:
        return None
    stated = record[key] or {"name": ""}
    name = stated.get("name") if isinstance(stated, dict) else None
    return name if isinstance(name, str) else None


def value_at(value: object, path: str) -> object:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *paths: str) -> str | None:
    """The string at the first of these paths that has one."""
    for path in paths:
        if isinstance(found := value_at(value, path), str):
            return found
    return None


def count_at(value: object, *paths: str) -> int | None:
    """The whole number at the first of these paths that has one."""
    for path in paths:
        found = value_at(value, path)
        if type(found) is int and 0 <= found < 2**63:
            return found
    return None

"""Takes out what only the token's owner may see, since dumps get committed and published."""

from typing import Any

from pullbook.read.vocabulary import Json

_REFERENCES = ("CrossReferencedEvent", "ReferencedEvent")


def withhold(item: Json) -> None:
    """Removes unsent reviews, and from a public item all that it says of private repositories."""
    _prune(item, public=not item["repository"]["isPrivate"])


def _prune(node: Json, public: bool) -> None:
    for key, value in node.items():
        if isinstance(value, list):
            node[key] = [entry for entry in value if not _is_withheld(entry, public)]
            for entry in filter(None, node[key]):
                _prune(entry, public)
        elif public and _is_private(value):
            node[key] = None
        elif isinstance(value, dict):
            _prune(value, public)


def _is_withheld(entry: Json | None, public: bool) -> bool:
    if not entry:
        return False
    if entry.get("state") == "PENDING":
        return True
    comments = (entry.get("comments") or {}).get("nodes")
    if comments and all(_is_withheld(comment, public) for comment in comments):
        return True
    if not public:
        return False
    if _is_private(entry):
        return True
    return entry.get("__typename") in _REFERENCES and any(map(_is_private, entry.values()))


def _is_private(value: Any) -> bool:
    """Whether a value is a private repository, or something in one."""
    if not isinstance(value, dict):
        return False
    return bool(value.get("isPrivate")) or _is_private(value.get("repository"))

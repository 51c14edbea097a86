"""Looks up dotted paths such as "label.name" in JSON whose shape is not certain."""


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

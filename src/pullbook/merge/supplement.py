"""What a clone adds to a dump that keeps only links."""

from pullbook.model.items import Item
from pullbook.model.record import Record


class Supplement(Record):
    messages: dict[str, str]  # by a commit's hash
    merged_at: str | None = None


def add_supplement(item: Item, supplement: Supplement) -> None:
    for event in item.timeline:
        if event.kind in ("committed", "merged") and event.sha in supplement.messages:
            event.message = supplement.messages[event.sha]
            event.links = None  # they stood for the message
        if event.kind == "merged" and supplement.merged_at:
            event.at = supplement.merged_at
    if supplement.merged_at:
        item.merged_at = item.closed_at = supplement.merged_at
        item.inferred["merged_at"] = item.inferred["closed_at"] = "GitHub made its merge commit at that time."

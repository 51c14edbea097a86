"""Link dumps: a page's title, meta tags and links, with all the prose between them lost."""

from pullbook.errors import Unreadable
from pullbook.model.items import Reading
from pullbook.read.link_dump.item import item_of_dump
from pullbook.read.link_dump.text import looks_like_dump, split_dumps

__all__ = ["looks_like_dump", "read"]


def read(text: str) -> Reading:
    reading = Reading()
    dumps = split_dumps(text)
    if not dumps:
        raise Unreadable("this link dump is cut off before its title. Dump the page again")
    for position, dump in enumerate(dumps, 1):
        which = f"dump {position} of {len(dumps)}: " if len(dumps) > 1 else ""
        try:
            reading.items.append(item_of_dump(dump))
        except Unreadable as problem:
            if len(dumps) == 1:
                raise
            reading.warnings.append(f"{which}{problem}")
            continue
        if not dump.complete:
            reading.warnings.append(
                f"{which}this link dump is cut off; what it holds was read. Dump the page again for the rest"
            )
    return reading

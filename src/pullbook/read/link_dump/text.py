"""The text layer of a link dump: header lines, meta tags, and links with their text glued to their URL."""

import re
from dataclasses import dataclass, field

from pullbook.model.items import Link

_BANNER = "URL Explorer Experiment"
_SCHEME = re.compile(r"https?://|mailto:")
_TEMPLATE_LINK = "{{ revealButtonHref }}"
_HEADER = re.compile(r"(Title|Open Graph Title|Open Graph Description|Opengraph URL|Domain): ?(.*)")
# Meta names are glued to their values, so only known names can be told apart.
_META = re.compile(
    r"(request-id|og:author:username|turbo-body-classes|user-login"
    r"|octolytics-dimension-repository_(?:id|public))(.*)"
)
_CLOSING_LINES = ("Viewport:", "URLs of crawlers")


@dataclass
class Dump:
    fields: dict[str, str] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    complete: bool = False


def looks_like_dump(text: str) -> bool:
    start = text[:20_000].lstrip()
    if start.partition("\n")[0].rstrip().endswith(_BANNER):
        return True
    has = re.compile(r"^[ \t]*(Title|Domain|Links|Opengraph URL):", re.MULTILINE).findall
    return "Title" in has(start[:500]) and len(set(has(start))) >= 3


def split_dumps(text: str) -> list[Dump]:
    dumps = [Dump()]
    in_links = False
    for raw in text.split("\n"):
        line = raw.strip()
        is_title = line.startswith("Title: ") and (line.endswith("GitHub") or not _SCHEME.search(line[-200:]))
        if line.endswith(_BANNER) or (in_links and is_title):
            dumps[-1].complete |= line.startswith(_CLOSING_LINES)
            dumps.append(Dump())
            in_links = False
        dump = dumps[-1]
        if in_links:
            if link := split_link(line):
                dump.links.append(link)
                dump.complete |= link.text == "Terms" and "github.com/site" in link.url
            else:
                dump.complete |= line.startswith(_CLOSING_LINES)
        elif line == "Links:":
            in_links = True
        elif found := _HEADER.match(line) or _META.match(line):
            dump.fields.setdefault(found[1], found[2].strip())
    return [dump for dump in dumps if dump.fields or dump.links]


def split_link(line: str) -> Link | None:
    """Text can be a URL and a URL can hold another, so neither the first scheme nor the last will do."""
    last_word = line.removesuffix(_TEMPLATE_LINK).rfind(" ") + 1
    starts = [found.start() for found in _SCHEME.finditer(line, last_word)][:20]
    if not starts:
        starts = [found.start() for found in _SCHEME.finditer(line)][-1:]
    if not starts:
        return None
    first, later = starts[0], starts[1:]
    repeats = [at for at in later if line[first:at].rstrip("/") == line[at:].rstrip("/")]
    free = [at for at in later if line[at - 1] not in "=/?&#,:"]
    at = (repeats or free or [first])[-1]
    return Link(line[:at].replace("\xa0", " "), line[at:])

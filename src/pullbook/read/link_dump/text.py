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
_TELLTALE_HEADER = re.compile(r"^[ \t]*(Title|Domain|Links|Opengraph URL):", re.MULTILINE)


@dataclass
class LinkDump:
    fields: dict[str, str] = field(default_factory=dict)  # header lines and meta tags, by name
    links: list[Link] = field(default_factory=list)
    complete: bool = False  # it goes on to the page's footer or its own closing lines


def looks_like_dump(text: str) -> bool:
    start = text[:20_000].lstrip()
    first_line = start.partition("\n")[0].rstrip()
    if first_line.endswith(_BANNER):
        return True
    starts_with_title = "Title" in _TELLTALE_HEADER.findall(start[:500])
    return starts_with_title and len(set(_TELLTALE_HEADER.findall(start))) >= 3


def split_dumps(text: str) -> list[LinkDump]:
    """A file can hold several dumps, pasted one after another."""
    dumps = [LinkDump()]
    in_links = False
    for line in map(str.strip, text.split("\n")):
        if line.endswith(_BANNER) or (in_links and _is_title_line(line)):
            if line.startswith(_CLOSING_LINES):  # the banner is glued to the end of the previous dump
                dumps[-1].complete = True
            dumps.append(LinkDump())
            in_links = False
        if in_links:
            _read_link_line(line, dumps[-1])
        elif line == "Links:":
            in_links = True
        elif found := _HEADER.match(line) or _META.match(line):
            name, value = found.groups()
            dumps[-1].fields.setdefault(name, value.strip())
    return [dump for dump in dumps if dump.fields or dump.links]


def _is_title_line(line: str) -> bool:
    """A link's text can start with "Title: " too, but its line ends with a URL."""
    return line.startswith("Title: ") and (line.endswith("GitHub") or not _SCHEME.search(line[-200:]))


def _read_link_line(line: str, dump: LinkDump) -> None:
    if link := split_link(line):
        dump.links.append(link)
        if link.text == "Terms" and "github.com/site" in link.url:
            dump.complete = True
    elif line.startswith(_CLOSING_LINES):
        dump.complete = True


def split_link(line: str) -> Link | None:
    start = _url_start(line)
    if start is None:
        return None
    return Link(line[:start].replace("\xa0", " "), line[start:])


def _url_start(line: str) -> int | None:
    """Text can be a URL and a URL can hold another, so neither the first scheme nor the last will do."""
    last_word = line.removesuffix(_TEMPLATE_LINK).rfind(" ") + 1
    starts = [found.start() for found in _SCHEME.finditer(line, last_word)][:20]
    if not starts:  # no URL, or one with a space in it
        return max((found.start() for found in _SCHEME.finditer(line)), default=None)
    first, *later = starts
    for start in reversed(later):
        if line[first:start].rstrip("/") == line[start:].rstrip("/"):  # the text is the URL itself
            return start
    for start in reversed(later):
        if line[start - 1] not in "=/?&#,:":  # it is no part of the URL before it
            return start
    return first

"""Takes the text of a link dump, and gives its header lines, meta tags and links.

A link's text is glued to its URL, and a file can hold several dumps. The page's title, which names the
item, is also read here, for saved pages too.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.model import addresses
from pullbook.model.items import ItemType, Link

WRAPPED = (
    "this link dump was wrapped or reflowed, as by a mail program or an editor, and its lines cannot be "
    "put together with certainty. Use the original file, or dump the page again"
)

_BANNER = "URL Explorer Experiment"
SCHEME = re.compile(r"https?://|mailto:")
_TEMPLATE_LINK = "{{ revealButtonHref }}"
_HEADER = re.compile(r"(Title|Open Graph Title|Open Graph Description|Opengraph URL|Domain): ?(.*)")
# Meta names are glued to their values, so only known names can be told apart.
_META = re.compile(
    r"(request-id|og:author:username|turbo-body-classes|user-login"
    r"|octolytics-dimension-repository_(?:id|public))(.*)"
)
_CLOSING_LINES = ("Viewport:", "URLs of crawlers")
_TELLTALE_HEADER = re.compile(r"^[ \t>]*(Title|Domain|Links|Opengraph URL):", re.MULTILINE)
_ANY_HEADER = re.compile(
    r"(?:(?:Open Graph |X )?(?:Title|Description)|Opengraph URL|X|Domain|Generator|Keywords): |direct link$"
)
# How a dump starts once all its white space and quoting is gone, so however it was wrapped.
_SQUEEZED_START = re.compile(r".{0,200}?URLExplorerExperimentTitle:|Title:.{0,600}#[0-9].*Domain:.*Links:")
_OTHER_SCHEME = re.compile(r"[a-z]://|javascript:|tel:")
_FEW_TITLES = 3
_RUN_ON = re.compile(r"https?://[^\s{]+ ")


# Fix the glaze by ada · Pull Request #7 · acme/kiln · GitHub
_TITLE = re.compile(
    r"(?P<heading>.*) · (?P<type>Pull Request|Issue) #(?P<number>[0-9]{1,9})"
    rf" · (?P<repo>{addresses.REPO})(?: · GitHub.*)?"
)
_BYLINE = re.compile(r"(?P<title>.*) by (?P<author>\S+)")


@dataclass
class LinkDump:
    fields: dict[str, str] = field(default_factory=dict)  # header lines and meta tags, by name
    links: list[Link] = field(default_factory=list)
    complete: bool = False  # it goes on to the page's footer or its own closing lines
    strays: list[str] = field(default_factory=list)  # lines among the links that have no URL
    is_reflowed: bool = False  # its lines are not the ones that it was made with


def looks_like_dump(text: str) -> bool:
    start = text[:20_000].lstrip()
    first_line = start.partition("\n")[0].rstrip()
    if first_line.endswith(_BANNER) or _SQUEEZED_START.match(_squeezed(start)):
        return True
    starts_with_title = "Title" in _TELLTALE_HEADER.findall(start[:500])
    return starts_with_title and len(set(_TELLTALE_HEADER.findall(start))) >= 3


def starts_dump(line: str) -> bool:
    return line.rstrip().endswith(_BANNER) or _is_title_line(line.strip())


def starts_known_line(line: str) -> bool:
    return bool(_ANY_HEADER.match(line) or _META.match(line)) or line.startswith(("Links:", *_CLOSING_LINES))


def _squeezed(text: str) -> str:
    return re.sub(r"[\s>]+", "", text)


def split_dumps(text: str) -> list[LinkDump]:
    """A file can hold several dumps, pasted one after another."""
    texts: list[list[str]] = [[]]
    in_links = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        if line.endswith(_BANNER) or (in_links and _is_title_line(line)):
            if line.startswith(_CLOSING_LINES):  # the banner is glued to the end of the previous dump
                texts[-1].append(line)
            texts.append([])
            in_links = False
        texts[-1].append(line)
        in_links = in_links or line == "Links:"
    return [dump for dump in map(_dump_of, texts) if dump.fields or dump.links]


def _dump_of(lines: list[str]) -> LinkDump:
    dump = LinkDump()
    end_of_header = lines.index("Links:") if "Links:" in lines else len(lines)
    _read_header(lines[:end_of_header], dump)
    _read_links(lines[end_of_header + 1 :], dump)
    if end_of_header == len(lines) and "Links:Skiptocontent" in _squeezed("".join(lines)):
        dump.is_reflowed = True
    return dump


def _read_header(lines: list[str], dump: LinkDump) -> None:
    unfinished = None  # the field that a line without a name would continue
    for copied in lines:
        line = copied.replace("\xa0", " ")  # a copy from a web page can have no-break spaces
        if found := _HEADER.match(line) or _META.match(line):
            name, value = found.groups()
            dump.fields.setdefault(name, value.strip())
            unfinished = name
        elif _ANY_HEADER.match(line):
            unfinished = None
        elif unfinished == "Open Graph Description":  # unlike the others, it can have lines of its own
            is_hyphenated = re.search(r"\w-$", dump.fields[unfinished][-2:])
            dump.fields[unfinished] += line if is_hyphenated else f" {line}"
        elif unfinished == "Title" and not dump.fields["Title"].endswith("GitHub") and line != lines[-1]:
            dump.is_reflowed = True


def _read_links(lines: list[str], dump: LinkDump) -> None:
    is_closed = False
    for position, line in enumerate(lines, 1):
        if link := split_link(line):
            dump.links.append(link)
            if link.text == "Terms" and "github.com/site" in link.url:
                dump.complete = True
        elif line.startswith(_CLOSING_LINES):
            dump.complete = is_closed = True
        elif not is_closed and position < len(lines) and not _OTHER_SCHEME.search(line):
            dump.strays.append(line)  # but the last line may only be cut off
    # Text goes on after a URL where a title has one in it, but not in one link of ten.
    run_on = sum(len(_RUN_ON.findall(line[:3000])) for line in lines)
    if run_on > max(len(lines) / 10, _FEW_TITLES):
        dump.is_reflowed = True


def _is_title_line(line: str) -> bool:
    """A link's text can start with "Title: " too, but its line ends with a URL."""
    return line.startswith("Title: ") and (line.endswith("GitHub") or not SCHEME.search(line[-200:]))


def split_link(line: str) -> Link | None:
    start = _url_start(line)
    if start is None:
        return None
    return Link(line[:start].replace("\xa0", " "), line[start:])


def _url_start(line: str) -> int | None:
    """Text can be a URL and a URL can hold another, so neither the first scheme nor the last will do."""
    last_word = line.removesuffix(_TEMPLATE_LINK).rfind(" ") + 1
    starts = [found.start() for found in SCHEME.finditer(line, last_word)][:20]
    if not starts:  # no URL, or one with a space in it
        return max((found.start() for found in SCHEME.finditer(line)), default=None)
    first, *later = starts
    for start in reversed(later):
        if line[first:start].rstrip("/") == line[start:].rstrip("/"):  # the text is the URL itself
            return start
    for start in reversed(later):
        if line[start - 1] not in "=/?&#,:":  # it is no part of the URL before it
            return start
    return first


class PageTitle(NamedTuple):
    item_title: str
    author: str | None  # only that of a pull request is named
    type: ItemType
    number: int
    repo: str


def parse_title(text: str) -> PageTitle | None:
    found = _TITLE.fullmatch(text)
    if not found:
        return None
    item_type: ItemType = "pull" if found["type"] == "Pull Request" else "issue"
    title = PageTitle(found["heading"], None, item_type, int(found["number"]), found["repo"])
    if item_type == "pull" and (byline := _BYLINE.fullmatch(found["heading"])):
        return title._replace(item_title=byline["title"], author=byline["author"])
    return title


def format_title(title: PageTitle) -> str:
    byline = f" by {title.author}" if title.author else ""
    type_name = "Pull Request" if title.type == "pull" else "Issue"
    return f"{title.item_title}{byline} · {type_name} #{title.number} · {title.repo}"

"""The page of a pull request or issue: what happened?

Takes the stored item and its surroundings, and fills templates/item.html with the header, the timeline, the
files and the sidebar. The item is loaded only when its page must be made.
"""

from typing import ClassVar

import msgspec

from pullbook.analyse.summary import Summary
from pullbook.merge.gaps import MISLEADING_GAPS, is_general
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.diff.view import DiffView, diff_view
from pullbook.render.local_links import LocalLinks
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.pages.item.sidebar import ItemSidebar, item_sidebar
from pullbook.render.pages.item.surroundings import FromClone, Surroundings, surroundings
from pullbook.render.pages.releases.backports import AwaitedBackport
from pullbook.render.pages.releases.shipped_in import Shipment
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.rows import Shortlist
from pullbook.render.pages.shared.whose_move import TurnLine
from pullbook.render.rendered_item import RenderedItem
from pullbook.render.templating import Page, render_page
from pullbook.render.timeline.elements import Element
from pullbook.render.timeline.folding import arrange
from pullbook.render.timeline.outline import Outline, outline
from pullbook.render.timeline.steps import timeline_steps
from pullbook.render.timeline.strip import Strip, lifecycle_strip
from pullbook.text import wording
from pullbook.text.direction import isolated

_MOST_FILES = 3000  # as on GitHub

_decode_item = msgspec.msgpack.Decoder(RenderedItem).decode


class LinesChanged(Record):
    additions: int
    deletions: int


class FileLine(Record):
    path: str
    lines: LinesChanged | None
    history: str  # the search for all that changed it
    anchor: str | None  # in the diff


class ItemHeader(Record, kw_only=True):
    title: str | None
    number: int
    state: str
    state_wording: str
    icon: str  # its classes
    state_reason: str | None  # set when the state is a deduction
    author: str | None
    ending: str  # "merged" or "closed"
    ended_by: str | None
    base: str | None
    head: str | None
    lines: LinesChanged | None
    file_count: int | None
    gone: str | None
    url: str  # on GitHub


class GapNotice(Record):
    noun: str  # "pull request" or "issue"
    particular: dict[str, str]  # what this item alone lacks, by the reason
    general: str  # what all such dumps lack
    is_from_link_dump: bool


class ItemPage(Page, kw_only=True):
    template: ClassVar[str] = "item.html"
    description: str
    header: ItemHeader
    shipment: Shipment | None
    awaited_backports: list[AwaitedBackport]
    turn: TurnLine | None
    blind_spots: str | None
    strip: Strip | None
    notice: GapNotice | None
    outline: Outline | None
    timeline: list[Element]
    files: Shortlist[FileLine]
    diff: DiffView | None
    sidebar: ItemSidebar


def item_page_file(context: Context, summary: Summary, stored: str, size: int) -> SiteFile:
    path = context.line(summary).path
    return SiteFile(path, make_item_page, surroundings(context, summary), (stored,), weight=10_000 + 2 * size)


def make_item_page(site: Site, path: str, around: Surroundings, stored: bytes) -> bytes:
    item = _decode_item(stored)
    if around.from_clone:
        _complete(item, around.from_clone)
    return render_page(site, path, _page(site, path, item, around))


def _complete(item: RenderedItem, from_clone: FromClone) -> None:
    item.files = from_clone.files
    item.file_count = len(from_clone.files)
    item.additions = from_clone.additions
    item.deletions = from_clone.deletions
    item.gaps = [gap for gap in item.gaps if gap.key != "files"]


def _page(site: Site, path: str, item: RenderedItem, around: Surroundings) -> ItemPage:
    header = _header(item, around.state)
    links = LocalLinks(path, around.link_targets)
    timeline = arrange(timeline_steps(item, links))
    its_outline = outline(item, timeline)
    repo_to_name = item.repo if site.has_many_repos else None
    return ItemPage(
        heading=f"{isolated(item.title or 'Untitled')} #{item.number}",
        repo=around.repo,
        tab="pulls" if item.type == "pull" else "issues",
        description=f"{header.state_wording}. Opened by {isolated(words.person(item.author))}. {item.teaser}",
        header=header,
        shipment=around.shipment,
        awaited_backports=around.awaited_backports,
        turn=around.turn,
        blind_spots=around.blind_spots,
        strip=lifecycle_strip(
            item, around.metrics, around.as_of, header.state_wording, is_long=bool(its_outline)
        ),
        notice=_notice(item),
        outline=its_outline,
        timeline=timeline,
        files=_files(item, repo_to_name, has_diff=bool(around.diff)),
        diff=diff_view(item, around.diff, repo_to_name) if around.diff else None,
        sidebar=item_sidebar(item, around),
    )


def _header(item: RenderedItem, state: str) -> ItemHeader:
    state = "unknown" if item.gone else state  # for its looks: it was not finished, as a closed one is
    return ItemHeader(
        title=item.title,
        number=item.number,
        state=state,
        state_wording=item.gone.capitalize() if item.gone else words.STATES[state],
        icon=f"{state} issue" if item.type == "issue" else state,
        state_reason=item.state_reason,
        author=item.author,
        ending=item.state,
        ended_by=item.ended_by,
        base=item.base,
        head=item.head,
        lines=_lines(item.additions, item.deletions),
        file_count=item.file_count,
        gone=item.gone,
        url=item.url,
    )


def _files(item: RenderedItem, repo_to_name: str | None, has_diff: bool) -> Shortlist[FileLine]:
    files = item.files or []
    shown = [
        FileLine(
            file.path,
            _lines(file.additions, file.deletions),
            urls.file_history(file.path, repo_to_name),
            urls.diff_anchor(file.path) if has_diff else None,
        )
        for file in files[:_MOST_FILES]
    ]
    return Shortlist(shown, len(files), f"{item.url}/files")


def _lines(additions: int | None, deletions: int | None) -> LinesChanged | None:
    if additions is None or deletions is None:
        return None
    return LinesChanged(additions, deletions)


def _notice(item: RenderedItem) -> GapNotice | None:
    general = []
    by_reason: dict[str, list[str]] = {}
    for gap in item.gaps:
        if gap.key not in MISLEADING_GAPS:
            continue
        if is_general(gap):
            general.append(words.gap(gap.key))
        else:
            by_reason.setdefault(gap.reason, []).append(words.gap(gap.key))
    if not general and not by_reason:
        return None
    noun = "pull request" if item.type == "pull" else "issue"
    particular = {reason: wording.listed(names) for reason, names in by_reason.items()}
    return GapNotice(noun, particular, wording.listed(general) if general else "", item.is_from_link_dump)

"""The queue of each repository, and of them all: whose move is it, and since when?

Takes the piles of analyse/turns/, where the rules are, and fills templates/queue.html. It also gives the
agenda that the page's button copies.
"""

from collections.abc import Iterator

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.turns.queue import Pile, piles
from pullbook.analyse.turns.turn import Turn
from pullbook.export.agenda import agenda
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import Shortlist
from pullbook.render.pages.shared.whose_move import TurnLine, blind_spots, turn_lines
from pullbook.render.templating import Page, page_file

_MOST_IN_A_PILE = 30
_MOST_SET_ASIDE = 10


class PileOfLines(Record):
    anchor: str
    title: str
    is_folded: bool
    lines: Shortlist[TurnLine]


class QueuePage(Page):
    template = "queue.html"
    as_of: str | None
    open_pulls: int
    piles: list[PileOfLines]
    blind_spots: str | None
    quiet_days: int
    dormant_days: int
    agenda_script: str


def queue_of_repository(context: Context, repo: Repo) -> Iterator[SiteFile]:
    return _queue(context, urls.index(repo.name, "queue"), context.findings.turns_of(repo.items), repo)


def queue_of_all(context: Context) -> Iterator[SiteFile]:
    if not context.only_repo:
        yield from _queue(context, urls.QUEUE, list(context.findings.turns.values()), None)


def _queue(context: Context, path: str, turns: list[Turn], repo: Repo | None) -> Iterator[SiteFile]:
    nav = context.nav(repo) if repo else None
    overflow = Overflow(path, "Queue", nav, "queue")
    as_of = repo.as_of if repo else context.catalogue.as_of
    sorted_out = piles(turns)
    shown = []
    for pile, members in sorted_out.items():
        most = _MOST_SET_ASIDE if pile in (Pile.QUIET, Pile.DORMANT) else _MOST_IN_A_PILE
        lines = overflow.cut(turn_lines(context, members, repo), most, "turns", pile.value)
        shown.append(PileOfLines(pile.name.lower(), pile.value, pile is Pile.DORMANT, lines))
    page = QueuePage(
        heading="Queue",
        repo=nav,
        tab="queue",
        as_of=as_of,
        open_pulls=sum(turn.item.type == "pull" and turn.item.is_open for turn in turns),
        piles=shown,
        blind_spots=blind_spots(turns),
        quiet_days=context.settings.quiet_days,
        dormant_days=context.settings.dormant_days,
        agenda_script=urls.data(urls.sibling(path, "agenda")),
    )
    yield page_file(path, page)
    yield from overflow.files
    if sorted_out:
        yield SiteFile(
            page.agenda_script, data_script, agenda(sorted_out, repo.name if repo else None, as_of)
        )

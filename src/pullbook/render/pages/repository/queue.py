"""The queue of each repository, and of them all: whose move is it, and since when?

Takes the piles of analyse/turns/, where the rules are, and fills templates/queue.html. It also gives the
agenda that the page's button copies.
"""

from collections import Counter
from collections.abc import Iterator

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.turns.queue import OWED_BY_MAINTAINERS, Pile, caveat, piles
from pullbook.analyse.turns.turn import Turn
from pullbook.export.agenda import agenda
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile, data_script
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import Shortlist
from pullbook.render.pages.shared.whose_move import TurnLine, turn_lines
from pullbook.render.templating import Page, page_file

_MOST_OWED = 20
_MOST_OF_OTHERS = 10
_SET_ASIDE = (Pile.QUIET, Pile.UNKNOWN, Pile.DORMANT)


class PileOfLines(Record):
    anchor: str
    title: str
    is_folded: bool
    lines: Shortlist[TurnLine]


class QueueOfRepository(Record):
    name: str
    total: int


class QueuePage(Page):
    template = "queue.html"
    as_of: str | None
    open_pulls: int
    issues: int  # only those in a pile
    piles: list[PileOfLines]
    repos: list[QueueOfRepository]  # to which the joint queue can be narrowed
    caveat: str | None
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
    shown: list[PileOfLines] = []
    for pile, members in sorted_out.items():
        lines = turn_lines(context, members, repo)
        for line in lines:
            if line.on == "unknown":
                line.why = ""  # the caveat says it
        most = _MOST_OWED if pile in OWED_BY_MAINTAINERS else _MOST_OF_OTHERS
        is_folded = pile is Pile.DORMANT or (pile in _SET_ASIDE and bool(shown))
        cut = overflow.cut(lines, most, "turns", pile.value)
        shown.append(PileOfLines(pile.name.lower(), pile.value, is_folded, cut))
    by_repo = Counter(turn.item.repo for members in sorted_out.values() for turn in members)
    page = QueuePage(
        heading="Queue",
        repo=nav,
        tab="queue",
        as_of=as_of,
        open_pulls=sum(turn.item.type == "pull" and turn.item.is_open for turn in turns),
        issues=sum(turn.item.type == "issue" for members in sorted_out.values() for turn in members),
        piles=shown,
        repos=[
            QueueOfRepository(name, by_repo[name])
            for name in context.catalogue.repos
            if name in by_repo and not repo
        ],
        caveat=caveat(sorted_out),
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

"""A milestone's page: can we ship?"""

from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from pullbook.analyse import figures
from pullbook.analyse.groups import MilestoneGroup, Repo
from pullbook.analyse.notes import Notes, release_notes
from pullbook.analyse.summary import Move, Summary
from pullbook.export.notes_text import as_markdown
from pullbook.model import times
from pullbook.render import urls
from pullbook.render.charts import MOST_LANES, MOST_NAMED_LANES, Lane
from pullbook.render.outputs import SiteFile, data_script, verbatim
from pullbook.render.pages.context import Context, Mention, milestone_line, split_by_label
from pullbook.render.pages.lists import item_list
from pullbook.render.pages.report import report

# These keep the page small however large the milestone; the lists and the Markdown have the rest.
_MOST_WAITING = 150
_MOST_NOTES = 400
_MOST_MOVES = 20
_MOST_LABELS = 12


def files(context: Context, repo: Repo, group: MilestoneGroup) -> Iterator[SiteFile]:
    path, items = urls.milestone(repo.name, group.facts), group.items
    waiting = context.triage.by_priority(items, repo.as_of)
    notes = release_notes(group, repo.name, context.catalogue, context.relations, context.layout)
    moved_in = [
        (item, move) for item in items for move in item.left[-1:] if repo.milestone(move) is not group
    ]
    due, as_of = group.facts.due_on, repo.as_of
    yield from item_list(
        context,
        path,
        items,
        group.title,
        context.nav(repo),
        "milestones",
        "milestone.html",
        group=milestone_line(repo, group),
        as_of=as_of,
        days_left=(times.seconds(due) - times.seconds(as_of[:10])) // times.DAY if due and as_of else None,
        waits=context.waits(waiting[:_MOST_WAITING], repo),
        reasons=Counter(each.why for each in waiting).most_common(),
        burn_up=figures.burn_up(items, as_of),
        lanes=_lanes(context, repo, items),
        labels=split_by_label(repo, items, _MOST_LABELS),
        moved_in=(len(moved_in), [_move(context, repo, i, m, m.title) for i, m in moved_in[:_MOST_MOVES]]),
        moved_out=(
            len(group.moved_out),
            [_move(context, repo, i, m, None) for i, m in group.moved_out[:_MOST_MOVES]],
        ),
        without_events=sum(any(gap.key == "events" for gap in item.gaps) for item in items),
        notes=_shortened(notes),
        notes_size=notes.size,
        report=report(context, repo, items),
    )
    if notes.size:
        markdown = as_markdown(notes)
        yield SiteFile(urls.notes(path), verbatim, markdown.encode())
        yield SiteFile(urls.data(urls.sibling(path, "notes")), data_script, markdown)


def _lanes(context: Context, repo: Repo, items: list[Summary]) -> list[Lane]:
    pulls = sorted(
        (i for i in items if i.type == "pull" and i.created_at), key=lambda i: (i.created_at, i.number)
    )
    lanes = []
    for pull in pulls[:: -(-len(pulls) // MOST_LANES) or 1]:
        end = pull.closed_at or (None if pull.is_finished else repo.as_of) or pull.active_at
        lanes.append(Lane(pull.number, pull.shown_state, pull.created_at or "", end or ""))
        if len(pulls) <= MOST_NAMED_LANES:
            lanes[-1].title, lanes[-1].path = pull.title or "", context.row(pull).path
    return lanes


def _move(
    context: Context, repo: Repo, item: Summary, move: Move, source: str | None
) -> tuple[Mention, str | None, str | None]:
    """The item, the milestone that it came from or is in now, and when it moved."""
    now = repo.milestone(item.milestone)
    return context.mention(item.key, repo), source or (now.title if now else None), move.at


def _shortened(notes: Notes) -> Notes:
    room, sections = _MOST_NOTES, []
    for title, lines in notes.sections:
        if room > 0:
            sections.append((title, lines[:room]))
        room -= len(lines)
    return structs.replace(notes, sections=sections, thanks=notes.thanks[:_MOST_NOTES])

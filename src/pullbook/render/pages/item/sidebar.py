"""The sidebar of an item's page: its people, its groups, related items, times and sources.

Takes the rendered item and its surroundings, and gives the record that templates/parts/item_sidebar.html
draws, with each reviewer's last verdict.
"""

from itertools import takewhile

from pullbook.analyse.stats.metrics import NAMES
from pullbook.merge.gaps import MISLEADING_GAPS, is_general
from pullbook.model.items import GHOST, UNNAMED_TEAM, by_name, dismissed_reviews
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.pages.item.related import Related
from pullbook.render.pages.item.surroundings import LabelLink, MilestoneLink, SourceLine, Surroundings
from pullbook.render.pages.shared.gap_lines import GapLine, gap_lines
from pullbook.render.rendered_item import RenderedEvent, RenderedItem
from pullbook.text import wording


class RoleHolder(Record):
    login: str
    path: str | None  # of their page
    verdict: str | None = None  # of their review, while it stands
    anchor: str | None = None  # of that review
    note: str | None = None


class Role(Record):
    heading: str
    people: list[RoleHolder]


class TimeTaken(Record):
    name: str
    duration: str


class ItemSidebar(Record, kw_only=True):
    roles: list[Role]
    labels: list[LabelLink]
    milestone: MilestoneLink | None
    related: Related
    similar: str | None  # the path of the search for them
    times: list[TimeTaken]
    participants: list[str]
    sources: list[SourceLine]
    state_reason: str | None
    gaps: list[GapLine]  # those that are particular to the item
    general_gaps: list[str]


def item_sidebar(item: RenderedItem, around: Surroundings) -> ItemSidebar:
    return ItemSidebar(
        roles=_roles(item, around.person_paths),
        labels=around.labels,
        milestone=around.milestone,
        related=around.related,
        similar=urls.similar(item.repo, item.number) if item.title else None,
        times=_times(item, around),
        participants=[words.person(login) for login in item.participants or ()],
        sources=around.sources,
        state_reason=item.state_reason,
        gaps=gap_lines(
            [gap for gap in item.gaps if not is_general(gap)], item.host, [(item.repo, item.number)]
        ),
        general_gaps=_general_gaps(item),
    )


def _roles(item: RenderedItem, paths: dict[str, str]) -> list[Role]:
    authors = [RoleHolder(item.author, paths.get(item.author))] if item.author else []
    assignees = [RoleHolder(login, paths.get(login)) for login in item.assignees or ()]
    roles = [
        Role("Author", authors),
        Role("Reviewers", _reviewers(item, paths)),
        Role("Assignees", assignees),
    ]
    return [role for role in roles if role.people]


def _reviewers(item: RenderedItem, paths: dict[str, str]) -> list[RoleHolder]:
    verdicts = _last_verdicts(item)
    reviewers = []
    for login in sorted({*(item.reviewers or ()), *verdicts} - {GHOST, item.author or ""}, key=by_name):
        reviewer = RoleHolder("A team" if login == UNNAMED_TEAM else login, paths.get(login))
        if given := verdicts.get(login):
            reviewer.verdict, reviewer.note = _worded(given, item)
            reviewer.anchor = given.facts.anchor
        elif login in (item.requested or ()):
            reviewer.note = "is asked" if login == UNNAMED_TEAM else "asked"
        reviewers.append(reviewer)
    return reviewers


def _last_verdicts(item: RenderedItem) -> dict[str, RenderedEvent]:
    dismissed = dismissed_reviews(item.all_facts())
    verdicts: dict[str, RenderedEvent] = {}
    for event in item.timeline:
        review = event.facts
        if review.verdict == "dismissed" or review.anchor in dismissed:
            verdicts.pop(review.actor or "", None)
        elif review.actor and (
            event.approval or event.is_objection or review.verdict in ("approved", "changes_requested")
        ):
            verdicts[review.actor] = event
    return verdicts


def _worded(given: RenderedEvent, item: RenderedItem) -> tuple[str, str]:
    """The class that colours a verdict, and its words."""
    if given.facts.verdict == "changes_requested":
        return "changes_requested", "changes requested"
    if given.is_objection:
        return "changes_requested", "objected in words"
    if _is_of_older_code(given, item):
        return "draft", "approved earlier"
    return "approved", "approved" if given.facts.verdict == "approved" else "approved in words"


def _is_of_older_code(given: RenderedEvent, item: RenderedItem) -> bool:
    """As the queue has it: any push outdates an approval, unless it names the head."""
    named, head = given.approval and given.approval.commit, item.head_sha
    if named and head:
        return not head.startswith(named[: len(head)])
    later = takewhile(lambda event: event is not given, reversed(item.timeline))
    return any(event.facts.kind in ("committed", "head_ref_force_pushed") for event in later)


def _times(item: RenderedItem, around: Surroundings) -> list[TimeTaken]:
    taken = []
    for name in NAMES:
        seconds = around.metrics.value(name, around.as_of)
        was_never_a_draft = name == "in_draft" and not seconds
        repeats_time_to_merge = name == "to_close" and item.merged_at
        if seconds is None or was_never_a_draft or repeats_time_to_merge:
            continue
        duration = wording.duration(seconds, around.metrics.exact)
        taken.append(TimeTaken(words.METRICS[name], duration))
    return taken


def _general_gaps(item: RenderedItem) -> list[str]:
    """Without those that are named above the timeline."""
    return [words.gap(gap.key) for gap in item.gaps if is_general(gap) and gap.key not in MISLEADING_GAPS]

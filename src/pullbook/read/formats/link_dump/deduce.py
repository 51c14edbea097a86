"""Recovers the verbs that a link dump loses, such as whether a label was added or removed.

It takes the events whose kind is open, and settles what the sidebar and the order of the rows allow. Each
deduction records its reason, and the rest stays unknown.
"""

from dataclasses import dataclass
from itertools import cycle, zip_longest

from pullbook.model.addresses import same_account
from pullbook.model.items import Event, Item
from pullbook.read.formats.link_dump.sidebar import Sidebar, is_copilot

# What only happens while a pull request is open.
_WORK = {
    "committed",
    "reviewed",
    "review_requested",
    "review_dismissed",
    "head_ref_force_pushed",
    "deployed",
    "added_to_merge_queue",
    "copilot_work_started",
}
# What a row of each shape could be, if nothing settles it.
_CANDIDATES = {
    "labels": ("labeled", "unlabeled"),
    "milestone": ("milestoned", "demilestoned"),
    "people": ("assigned", "unassigned", "comment_deleted"),
    "request": ("review_requested", "review_request_removed"),
    "commit": ("merged", "closed"),
    "linked": ("connected", "disconnected", "closed", "marked_as_duplicate"),
    "bare_short": ("renamed", "assigned", "unassigned", "locked", "unlocked", "added_to_project_v2"),
    "bare_long": (
        "ready_for_review",
        "convert_to_draft",
        "auto_merge_enabled",
        "auto_merge_disabled",
        "base_ref_changed",
        "review_requested",
        "review_request_removed",
    ),
}
_BRANCH_KINDS = ("head_ref_deleted", "head_ref_restored")


@dataclass
class Clues:
    item: Item
    shapes: dict[str, str]  # anchor -> shape of its row
    sidebar: Sidebar | None
    header_user: str | None  # the merger of a merged pull request, otherwise the author
    rows_hidden: bool
    old_markup: bool

    def shape_of(self, event: Event) -> str:
        return self.shapes.get(event.anchor or "", "")

    def unsettled(self, *shapes: str) -> list[Event]:
        """The events of rows of these shapes whose kind is still unknown."""
        timeline = self.item.timeline
        return [event for event in timeline if event.kind == "unknown" and self.shape_of(event) in shapes]

    def after(self, event: Event) -> list[Event]:
        return self.item.timeline[self._position(event) + 1 :]

    def between(self, earlier: Event, later: Event) -> list[Event]:
        return self.item.timeline[self._position(earlier) + 1 : self._position(later)]

    def _position(self, event: Event) -> int:
        return next(position for position, each in enumerate(self.item.timeline) if each is event)


def deduce(clues: Clues) -> None:
    """Settles the kinds of rows, step by step. Each step sees only what those before it left unsettled."""
    _labels(clues)
    _milestones(clues)
    _assignments(clues)
    _review_requests(clues)
    _copilot_requests(clues)
    _queue(clues)
    _merge(clues)
    _close(clues)
    _branch(clues)
    _name_candidates(clues)


def _settle(event: Event, kind: str, reason: str) -> None:
    event.kind = kind
    event.reason = reason


def _labels(clues: Clues) -> None:
    _labels_named_twice(clues.unsettled("labels"))
    histories: dict[str | None, list[Event]] = {}
    for event in clues.unsettled("labels"):
        histories.setdefault(event.label, []).append(event)
    for label, history in histories.items():
        ends_added = len(history) % 2 == 1
        if clues.sidebar is None:
            reason = "A label has to be added before it can be removed."
        elif ends_added == (label in clues.sidebar.labels):
            reason = "That fits the labels it has now."
        else:
            continue  # a change is hidden, or the label was renamed or deleted
        for event, kind in zip(history, cycle(("labeled", "unlabeled"))):
            _settle(event, kind, reason)


def _labels_named_twice(events: list[Event]) -> None:
    reason = "The label was added and removed at once, and GitHub lists additions first."
    by_row_and_label: dict[tuple[str | None, str | None], list[Event]] = {}
    for event in events:
        by_row_and_label.setdefault((event.anchor, event.label), []).append(event)
    for addition, *removals in by_row_and_label.values():
        if removals:
            _settle(addition, "labeled", reason)
        for removal in removals:
            _settle(removal, "unlabeled", reason)


def _milestones(clues: Clues) -> None:
    events = clues.unsettled("milestone")
    current: int | None = None
    kinds = []
    for event, following in zip_longest(events, events[1:]):
        is_first_of_two = following and following.anchor == event.anchor  # a move from one to another
        if is_first_of_two or event.milestone_number == current:
            kinds.append("demilestoned")
            current = None
        else:
            kinds.append("milestoned")
            current = event.milestone_number
    if clues.sidebar:
        final = clues.sidebar.milestone
        if current != (final.number if final else None):
            return
    for event, kind in zip(events, kinds, strict=True):
        _settle(event, kind, _milestone_reason(event, clues.sidebar))


def _milestone_reason(event: Event, sidebar: Sidebar | None) -> str:
    if not sidebar:
        return "A milestone is set before it is removed."
    reason = "That fits the milestone it has now."
    final = sidebar.milestone
    if final and final.number == event.milestone_number and final.title != event.milestone:
        reason += f" The milestone has since been renamed to “{final.title}”."
    return reason


def _assignments(clues: Clues) -> None:
    if not clues.sidebar:
        return
    for login in clues.sidebar.assignees:
        named = [event for event in clues.unsettled("people") if same_account(event.subject, login)]
        own = [event for event in clues.unsettled("bare_short") if same_account(event.actor, login)]
        if len(named) == 1:
            _settle(named[0], "assigned", f"{login} is assigned to it now.")
        elif own and not named:
            own[0].subject = own[0].actor
            _settle(own[0], "assigned", f"{login} is assigned to it now, and nobody else did that.")


def _review_requests(clues: Clues) -> None:
    histories: dict[str | None, list[Event]] = {}  # each reviewer's reviews, and the rows that name them
    for event in clues.item.timeline:
        if event.kind == "reviewed":
            histories.setdefault(event.actor, []).append(event)
        elif event.kind == "unknown" and clues.shape_of(event) == "request":
            histories.setdefault(event.subject, []).append(event)
    for login, history in histories.items():
        is_pending = False
        for event in history:
            if event.kind == "reviewed":
                is_pending = False
            elif not is_pending:
                reason = f"{login} had not been asked, so this cannot have been a withdrawal."
                _settle(event, "review_requested", reason)
                is_pending = True
        if history[-1].kind == "unknown" and clues.sidebar:
            _last_request(history[-1], clues.sidebar)


def _last_request(event: Event, sidebar: Sidebar) -> None:
    login = event.subject
    if login in sidebar.requested:
        _settle(event, "review_requested", f"{login} is still asked to review it.")
    elif login not in sidebar.reviewed:
        _settle(event, "review_request_removed", f"{login} is no longer among its reviewers.")


def _copilot_requests(clues: Clues) -> None:
    for event in clues.unsettled("bare_long"):
        if is_copilot(event.actor):
            event.subject = event.actor
            event.actor = None
            _settle(event, "review_requested", "This is how GitHub shows an automatic request to Copilot.")


def _queue(clues: Clues) -> None:
    is_queued = False
    for event in clues.unsettled("queue"):
        is_queued = not is_queued and not same_account(event.actor, "github-merge-queue")  # it only removes
        kind = "added_to_merge_queue" if is_queued else "removed_from_merge_queue"
        _settle(event, kind, "It has to join the merge queue before it can leave it.")


def _merge(clues: Clues) -> None:
    """Of the rows that name a commit, the last can be a merge. The others are closes."""
    item = clues.item
    events = clues.unsettled("commit", "queue_merge")
    if events and (reason := _why_a_merge(events[-1], clues)):
        merge = events.pop()
        _settle(merge, "merged", reason)
        _end_with_merge(item, merge, reason)
    elif _header_names_a_merger(clues):
        item.state = "merged"
        item.merged_by = clues.header_user
        reason = "GitHub credits someone other than the author, which it does only for a merge."
        item.inferred |= dict.fromkeys(("merged_by", "state"), reason)
    if clues.header_user or item.type == "issue":
        reason = "A commit ended it, and GitHub does not credit a merge."
        for event in events:
            _settle(event, "closed", reason)


def _header_names_a_merger(clues: Clues) -> bool:
    author = clues.item.author
    return bool(clues.header_user and author) and not same_account(clues.header_user, author)


def _why_a_merge(event: Event, clues: Clues) -> str | None:
    if clues.item.type != "pull":
        return None
    if not event.actor:
        return "This is how GitHub shows a merge by the merge queue."
    if _header_names_a_merger(clues) or same_account(event.actor, clues.header_user):
        return "It ends with a commit, put in by the person whom GitHub credits at the top."
    return None


def _end_with_merge(item: Item, merge: Event, reason: str) -> None:
    item.state = "merged"
    item.merged_by = merge.actor
    item.merge_commit = merge.sha
    item.merged_at = item.closed_at = merge.at
    item.inferred |= dict.fromkeys(("state", "merged_at", "closed_at", "merge_commit"), reason)
    if merge.actor:
        item.inferred["merged_by"] = reason


def _close(clues: Clues) -> None:
    item = clues.item
    if item.state == "merged" or not clues.sidebar or item.type == "issue":
        return
    if close := _lasting_close(clues) or _settle_bare_close(clues):
        item.state = "closed"
        item.closed_at = close.at
        item.inferred |= dict.fromkeys(("state", "closed_at"), close.reason or "")


def _lasting_close(clues: Clues) -> Event | None:
    """The last known close, unless what follows shows or could be a reopening."""
    closes = [event for event in clues.item.timeline if event.kind == "closed"]
    if not closes:
        return None
    later = clues.after(closes[-1])
    if _has_work(later) or any(event in later for event in clues.unsettled("bare_short")):
        return None
    return closes[-1]


def _settle_bare_close(clues: Clues) -> Event | None:
    """Finds the close among the rows that have only an actor and a date."""
    bare = clues.unsettled("bare_short")
    if not bare:
        return None
    close = bare[-1]
    later = clues.after(close)
    if _has_work(later):
        return None
    if any(event in later for event in clues.unsettled("bare_long")):
        reason = "It was not merged, and what follows looks like the deletion of its branch."
    elif len(bare) == 1 or _has_work(clues.between(bare[-2], bare[-1])):
        reason = "It was not merged, and all work on it stops here."
    elif clues.old_markup and not clues.between(bare[-2], bare[-1]):
        reason = "It was not merged, and it ends as closed ones do: a close, then the branch's deletion."
        close = bare[-2]
        _settle(bare[-1], "head_ref_deleted", reason)
    else:
        return None  # the last two could as well be a close and a reopening
    _settle(close, "closed", reason)
    return close


def _has_work(events: list[Event]) -> bool:
    return any(event.kind in _WORK for event in events)


def _ending(clues: Clues) -> Event | None:
    """The merge or close that gave the item its state."""
    item = clues.item
    return next((event for event in reversed(item.timeline) if event.kind == item.state), None)


def _branch(clues: Clues) -> None:
    if not (ending := _ending(clues)):
        return
    later = {event.anchor for event in clues.after(ending)}
    events = [event for event in clues.unsettled("bare_long") if event.anchor in later]
    for event, kind in zip(events, cycle(_BRANCH_KINDS)):
        _settle(event, kind, "Once it has ended, only a change to its branch looks like this.")


def _name_candidates(clues: Clues) -> None:
    after_merge: set[str | None] = set()
    may_have_closed = True
    ending = _ending(clues)
    if ending and ending.kind == "merged":
        after_merge = {event.anchor for event in clues.after(ending)}
        before_merge = [event for event in clues.unsettled("bare_short") if event.anchor not in after_merge]
        # Before a merge, closes and reopenings come in pairs.
        may_have_closed = len(before_merge) > 1 or clues.rows_hidden
    for event in clues.item.timeline:
        if event.kind != "unknown":
            continue
        shape = clues.shape_of(event)
        event.candidates = []
        if shape == "bare_short" and may_have_closed and event.anchor not in after_merge:
            event.candidates += ["closed", "reopened"]
        event.candidates += _CANDIDATES.get(shape, ())
        if (shape == "bare_short" and clues.old_markup) or (shape == "bare_long" and may_have_closed):
            event.candidates += _BRANCH_KINDS

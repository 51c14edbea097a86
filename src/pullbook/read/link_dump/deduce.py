"""Recovers the verbs that a link dump loses. Each deduction records its reason; the rest stays unknown."""

from collections import Counter
from dataclasses import dataclass

from pullbook.model.addresses import same_account
from pullbook.model.items import Event, Item
from pullbook.read.link_dump.sidebar import Sidebar, is_copilot

# What only happens while a pull request is open.
_WORK = {"committed", "reviewed", "review_requested", "review_dismissed", "head_ref_force_pushed", "deployed"}
_WORK |= {"added_to_merge_queue", "copilot_work_started"}
_BEFORE_THE_END = ["ready_for_review", "convert_to_draft", "auto_merge_enabled", "auto_merge_disabled"]
_BEFORE_THE_END += ["base_ref_changed", "review_requested", "review_request_removed"]
_OWN_DOING = ["renamed", "assigned", "unassigned", "locked", "unlocked", "added_to_project_v2"]


@dataclass
class Evidence:
    item: Item
    shapes: dict[str, str]  # anchor -> shape of its row
    sidebar: Sidebar | None
    header_user: str | None  # the merger of a merged pull request, otherwise the author
    rows_hidden: bool
    old_markup: bool

    def open_rows(self, *shapes: str) -> list[Event]:
        """The events of these shapes whose kind is not settled yet."""
        timeline = self.item.timeline
        return [e for e in timeline if e.kind == "unknown" and self.shapes.get(e.anchor or "") in shapes]

    def after(self, event: Event) -> list[Event]:
        timeline = self.item.timeline
        return timeline[next(at for at, each in enumerate(timeline) if each is event) + 1 :]


def deduce(evidence: Evidence) -> None:
    for step in (_labels, _milestones, _assignments, _review_requests, _queue, _merge, _close, _branch):
        step(evidence)
    _name_candidates(evidence)


def _settle(event: Event, kind: str, reason: str) -> None:
    event.kind, event.reason = kind, reason


def _labels(evidence: Evidence) -> None:
    events = evidence.open_rows("labels")
    in_row = Counter((event.anchor, event.label) for event in events)
    changes: dict[str | None, list[Event]] = {}
    for event in events:
        if in_row[event.anchor, event.label] == 1:
            changes.setdefault(event.label, []).append(event)
            continue
        kind = "labeled" if in_row[event.anchor, event.label] else "unlabeled"
        in_row[event.anchor, event.label] = 0
        _settle(event, kind, "The row names this label twice, and lists additions first.")
    for label, history in changes.items():
        if evidence.sidebar is None:
            reason = "A label's changes alternate, starting with its addition."
        elif (label in evidence.sidebar.labels) == (len(history) % 2 == 1):
            reason = "Replaying the label changes this way ends at the labels in the sidebar."
        else:
            continue  # a change is hidden, or the label was renamed or deleted
        for position, event in enumerate(history):
            _settle(event, "unlabeled" if position % 2 else "labeled", reason)


def _milestones(evidence: Evidence) -> None:
    events = evidence.open_rows("milestone")
    in_row = Counter(event.anchor for event in events)
    current: int | None = None
    replay = []
    for event in events:
        leaves = event.milestone_number == current
        if in_row[event.anchor] == 2:  # from one to another
            leaves, in_row[event.anchor] = True, 0
        replay.append("demilestoned" if leaves else "milestoned")
        current = None if leaves else event.milestone_number
    final = evidence.sidebar.milestone if evidence.sidebar else None
    if evidence.sidebar and current != (final.number if final else None):
        return
    for event, kind in zip(events, replay, strict=True):
        reason = "Replaying the milestone changes this way ends at the milestone in the sidebar."
        if not evidence.sidebar:
            reason = "A milestone is set before it is removed."
        elif final and final.number == event.milestone_number and final.title != event.milestone:
            reason += f" It has the same number, so it was since renamed to “{final.title}”."
        _settle(event, kind, reason)


def _assignments(evidence: Evidence) -> None:
    if not evidence.sidebar:
        return
    for login in evidence.sidebar.assignees:
        named = [event for event in evidence.open_rows("people") if same_account(event.subject, login)]
        own = [event for event in evidence.open_rows("bare_short") if same_account(event.actor, login)]
        if len(named) == 1:
            _settle(named[0], "assigned", f"{login} is an assignee in the sidebar.")
        elif own and not named:
            own[0].subject = own[0].actor
            _settle(own[0], "assigned", f"{login} is an assignee, and no other row assigns them.")


def _review_requests(evidence: Evidence) -> None:
    listed = evidence.sidebar.reviewed + evidence.sidebar.requested if evidence.sidebar else []
    history: dict[str | None, list[Event]] = {}
    for event in evidence.item.timeline:
        if event.kind == "reviewed":
            history.setdefault(event.actor, []).append(event)
        elif event.kind == "unknown" and evidence.shapes.get(event.anchor or "") == "request":
            history.setdefault(event.subject, []).append(event)
    for login, events in history.items():
        pending = False
        for position, event in enumerate(events):
            if event.kind == "reviewed":
                pending = False
            elif not pending:
                _settle(
                    event, "review_requested", f"No request to {login} was open, so none could be removed."
                )
                pending = True
            elif evidence.sidebar and login in evidence.sidebar.requested and position == len(events) - 1:
                _settle(event, "review_requested", f"The sidebar shows {login} as still asked to review.")
            elif evidence.sidebar and login not in listed and position == len(events) - 1:
                _settle(event, "review_request_removed", f"{login} is no longer a reviewer in the sidebar.")
    for event in evidence.open_rows("bare_long"):
        if is_copilot(event.actor):
            event.actor, event.subject = None, event.actor
            _settle(event, "review_requested", "Copilot's reviewer has such a row when asked automatically.")


def _queue(evidence: Evidence) -> None:
    queued = False
    for event in evidence.open_rows("queue"):
        queued = not queued and not same_account(event.actor, "github-merge-queue")
        kind = "added_to_merge_queue" if queued else "removed_from_merge_queue"
        _settle(event, kind, "Additions to the merge queue and removals alternate.")


def _merge(evidence: Evidence) -> None:
    item, header_user = evidence.item, evidence.header_user
    events = evidence.open_rows("commit", "queue_merge")
    proven = bool(header_user and item.author and not same_account(header_user, item.author))
    last = events[-1] if events else None
    if item.type == "pull" and last and not last.actor:
        _settle(last, "merged", "A commit with no actor is how the merge queue's merge appears.")
    elif item.type == "pull" and last and (proven or same_account(last.actor, header_user)):
        _settle(last, "merged", "The row names a commit, and its actor is the page header's merger.")
    for event in events:
        if event.kind == "unknown" and (header_user or item.type == "issue"):
            _settle(
                event, "closed", "The row names a commit, but the page header does not show it as a merge."
            )
    if last and last.kind == "merged":
        item.state, item.merged_by, item.merge_commit = "merged", last.actor, last.sha
        item.merged_at = item.closed_at = last.at
    elif proven:
        item.state, item.merged_by = "merged", header_user
        item.inferred["merged_by"] = "The page header names someone other than the author: the merger."
        item.inferred["state"] = item.inferred["merged_by"]
        return
    if last and last.reason and item.state == "merged":
        keys = ("state", "merged_at", "closed_at", "merge_commit", *(["merged_by"] if last.actor else []))
        item.inferred |= dict.fromkeys(keys, last.reason)


def _close(evidence: Evidence) -> None:
    item = evidence.item
    if item.state == "merged" or not evidence.sidebar or item.type == "issue":
        return
    bare = evidence.open_rows("bare_short")
    closes = [event for event in item.timeline if event.kind == "closed"]
    if closes and not any(e.kind in _WORK or e in bare for e in evidence.after(closes[-1])):
        close = closes[-1]
    elif not bare or any(event.kind in _WORK for event in evidence.after(bare[-1])):
        return
    else:
        close = bare[-1]
        deletion_follows = any(e in evidence.open_rows("bare_long") for e in evidence.after(close))
        between = evidence.after(bare[-2])[: -len(evidence.after(close)) - 1] if len(bare) > 1 else None
        reason = "The last row with no subject on an unmerged pull request, and no work follows it."
        if deletion_follows:
            reason = "The last row with no subject, followed by one shaped like a branch deletion."
        elif between is not None and not any(event.kind in _WORK for event in between):
            if not evidence.old_markup or between:
                return  # could as well be a close and a reopening
            close, reason = bare[-2], "Pages of this age end with two such rows: close, then branch deletion."
            _settle(bare[-1], "head_ref_deleted", reason)
        _settle(close, "closed", reason)
    item.state, item.closed_at = "closed", close.at
    item.inferred |= dict.fromkeys(("state", "closed_at"), close.reason or "")


def _ending(evidence: Evidence) -> Event | None:
    return next((e for e in reversed(evidence.item.timeline) if e.kind == evidence.item.state), None)


def _branch(evidence: Evidence) -> None:
    if not (ending := _ending(evidence)):
        return
    later = {event.anchor for event in evidence.after(ending)}
    events = [event for event in evidence.open_rows("bare_long") if event.anchor in later]
    for position, event in enumerate(events):
        kind = "head_ref_restored" if position % 2 else "head_ref_deleted"
        _settle(event, kind, "After a merge or close, a timed row with no subject is about the branch.")


def _name_candidates(evidence: Evidence) -> None:
    ending = _ending(evidence)
    is_merged = ending is not None and ending.kind == "merged"
    after_merge = {event.anchor for event in evidence.after(ending)} if ending and is_merged else set()
    # Before a merge, closes and reopenings come in pairs.
    before = [event for event in evidence.open_rows("bare_short") if event.anchor not in after_merge]
    may_close = not is_merged or len(before) > 1 or evidence.rows_hidden
    branch = ["head_ref_deleted", "head_ref_restored"]
    for event in evidence.item.timeline:
        if event.kind != "unknown":
            continue
        closing = ["closed", "reopened"] if may_close and event.anchor not in after_merge else []
        event.candidates = {
            "labels": ["labeled", "unlabeled"],
            "milestone": ["milestoned", "demilestoned"],
            "people": ["assigned", "unassigned", "comment_deleted"],
            "request": ["review_requested", "review_request_removed"],
            "commit": ["merged", "closed"],
            "linked": ["connected", "disconnected", "closed", "marked_as_duplicate"],
            "bare_short": closing + _OWN_DOING + (branch if evidence.old_markup else []),
            "bare_long": _BEFORE_THE_END + (branch if may_close else []),
        }.get(evidence.shapes.get(event.anchor or "", ""), [])

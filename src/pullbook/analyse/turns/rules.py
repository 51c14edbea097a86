"""Decides whose move it is. docs/queue.md has the rules as a table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.summary import Key, Summary
from pullbook.analyse.turns import labels
from pullbook.analyse.turns.acts import Act, ActKind, unpacked_acts
from pullbook.analyse.turns.review_state import ReviewState, Roles
from pullbook.analyse.turns.turn import Pace, Turn, WaitsOn
from pullbook.config.settings import Settings
from pullbook.model import times
from pullbook.text.direction import isolated


class Wait(NamedTuple):
    on: WaitsOn
    since: str
    until: str


def waits_of(
    pull: Summary, until: str, mergers: set[str], bots: frozenset[str], blocked_labels: list[str] | None
) -> Iterator[Wait]:
    """From when it was first ready for review, one for each stretch between two acts."""
    since = pull.metrics.start
    if not since:
        return
    acts = unpacked_acts(pull.acts)
    moment = _Moment(ReviewState(Roles(pull, acts, mergers, bots)), blocked_labels)
    for act in acts:
        if act.at >= until:
            break
        if act.at > since:
            yield Wait(moment.move(), since, act.at)
            since = act.at
        moment.add(act)
    if until > since:
        yield Wait(moment.move(), since, until)


class _Moment:
    def __init__(self, standing: ReviewState, blocked_labels: list[str] | None) -> None:
        self._standing = standing
        self._blocked_labels = blocked_labels
        self._is_draft = False
        self._labels: set[str] = set()
        self._blockers: set[str | None] = set()

    def add(self, act: Act) -> None:
        self._standing.add(act)
        match act.kind:
            case ActKind.MADE_DRAFT | ActKind.MADE_READY:
                self._is_draft = act.kind is ActKind.MADE_DRAFT
            case ActKind.LABELLED:
                self._labels.add(act.detail or "")
            case ActKind.UNLABELLED:
                self._labels.discard(act.detail or "")
            case ActKind.BLOCKED:
                self._blockers.add(act.detail)
            case ActKind.UNBLOCKED:
                self._blockers.discard(act.detail)

    def move(self) -> WaitsOn:
        standing = self._standing
        if self._blockers or any(labels.blocks(name, self._blocked_labels) for name in self._labels):
            return "blocker"
        if self._is_draft or any(map(labels.waits_on_author, self._labels)) or standing.unheeded_requests():
            return "author"
        if standing.approvals(head=None) and not standing.requests_for_changes():
            return "merger"
        return "author" if standing.promise or standing.unanswered else "reviewers"


def find_turns(catalogue: Catalogue, relations: Relations, settings: Settings) -> dict[Key, Turn]:
    """For every item that is not known to be finished."""
    turns = {}
    for repo in catalogue.repos.values():
        mergers = mergers_of(repo)
        contributors = {pull.author for pull in repo.pulls if pull.state == "merged"}
        for item in repo.items:
            if not item.is_finished:
                fixes = _open_fixes(item, catalogue, relations)
                case = _Case(item, mergers, contributors, catalogue.bots, settings, fixes)
                turns[item.key] = case.turn(repo.as_of)
    return turns


def mergers_of(repo: Repo) -> set[str]:
    return {pull.merged_by.lower() for pull in repo.pulls if pull.merged_by}


def _open_fixes(issue: Summary, catalogue: Catalogue, relations: Relations) -> list[Summary]:
    claims = [relation for relation in relations.incoming.get(issue.key, ()) if relation.kind == "closes"]
    pulls = [catalogue.items[claim.source] for claim in claims]
    return sorted(
        (pull for pull in pulls if pull.is_open), key=lambda pull: pull.active_at or "", reverse=True
    )


class _Case:
    """One item's facts. Each rule yields a turn if it fits, and the first decides."""

    def __init__(
        self,
        item: Summary,
        mergers: set[str],
        contributors: set[str | None],
        bots: frozenset[str],
        settings: Settings,
        fixes: list[Summary],
    ) -> None:
        self._item = item
        self._settings = settings
        self._fixes = fixes
        self._contributors = contributors
        self._acts = unpacked_acts(item.acts)
        self._roles = Roles(item, self._acts, mergers, bots)
        self._standing = ReviewState(self._roles)
        for act in self._acts:
            self._standing.add(act)
        self._approvals = self._standing.approvals(item.head_sha)
        self._author = [item.author] if item.author else []

    def turn(self, as_of: str | None) -> Turn:
        item, standing = self._item, self._standing
        turn = next(self._pull_rules() if item.type == "pull" else self._issue_rules())
        turn.approvers = _actors(self._approvals)
        turn.is_unanswered = item.knows_conversation and not standing.has_response
        last_act = standing.last_by_a_person
        turn.last_act_at = times.newest(item.created_at, last_act.at if last_act else None)
        if not item.knows_conversation:
            turn.last_act_at = item.active_at
        turn.is_by_first_timer = item.type == "pull" and self._is_first_timer()
        turn.as_of = as_of
        turn.pace = self._pace(turn.last_act_at, as_of)
        return turn

    def _pace(self, last_act_at: str | None, as_of: str | None) -> Pace:
        idle_days = times.between(last_act_at, as_of) / times.DAY if last_act_at and as_of else 0
        if idle_days >= self._settings.dormant_days:
            return "dormant"
        return "quiet" if idle_days >= self._settings.quiet_days else "active"

    def _pull_rules(self) -> Iterator[Turn]:
        item, standing = self._item, self._standing
        yield from self._unknown_state()
        yield from self._blocked()
        if item.state == "draft":
            yield self._because(self._last(ActKind.MADE_DRAFT), "author", self._author, "It is a draft")
        yield from self._labelled_for_author()
        if item.has_conflict:
            yield self._because(
                standing.last_push, "author", self._author, "It conflicts with its base branch"
            )
        if item.checks_failed:
            yield self._because(standing.last_push, "author", self._author, "Its checks have failed")
        yield from self._unknown_conversation()
        if unheeded := standing.unheeded_requests():
            why = f"{_named(unheeded)} requested changes"
            yield self._because(unheeded[0], "author", self._author, why)
        if self._approvals and not standing.requests_for_changes():
            yield from self._approved()
        if not item.knows_verdicts:
            yield from self._by_githubs_decision()
        if standing.promise:
            yield self._because(
                standing.promise, "author", self._author, "The author said they would work on it"
            )
        if said := standing.unanswered:
            why = f"{_named([said])} commented, and the author has not acted since"
            yield self._because(said, "author", self._author, why)
        yield self._waiting_for_review()

    def _issue_rules(self) -> Iterator[Turn]:
        item = self._item
        yield from self._unknown_state()
        if self._fixes:
            fix = self._fixes[0]
            name = f"#{fix.number}" if fix.repo == item.repo else f"{fix.repo}#{fix.number}"
            who = [fix.author] if fix.author else []
            yield Turn(item, "fix", who, fix.created_at, f"{name} would fix it", fix=fix.key)
        yield from self._blocked()
        yield from self._labelled_for_author()
        if item.assignees:
            yield self._because(self._last(ActKind.ASSIGNED), "assignees", item.assignees, "It is assigned")
        if self._standing.reviewers or self._is_labelled_by_a_maintainer():
            yield self._because(None, "nobody", [], "It has been seen, and nobody has taken it")
        yield from self._unknown_conversation()
        yield self._because(None, "triage", [], "No maintainer has answered or labelled it")

    def _unknown_state(self) -> Iterator[Turn]:
        if self._item.state == "unknown":
            yield self._because(None, "unknown", [], "The dumps do not say whether it is still open")

    def _unknown_conversation(self) -> Iterator[Turn]:
        if not self._item.knows_conversation:
            yield self._because(None, "unknown", [], "The dumps lack its conversation")

    def _blocked(self) -> Iterator[Turn]:
        for name in self._item.label_names:
            if labels.blocks(name, self._settings.blocked_labels):
                yield self._because_of_label(name, "blocker", [])
        blockers: dict[str | None, Act] = {}
        for act in self._acts:
            if act.kind is ActKind.BLOCKED:
                blockers[act.detail] = act
            elif act.kind is ActKind.UNBLOCKED:
                blockers.pop(act.detail, None)
        for blocker, act in blockers.items():
            other = (blocker or "another item").removeprefix(self._item.repo)
            yield self._because(act, "blocker", [], f"It is marked as blocked by {other}")

    def _labelled_for_author(self) -> Iterator[Turn]:
        for name in filter(labels.waits_on_author, self._item.label_names):
            yield self._because_of_label(name, "author", self._author)

    def _approved(self) -> Iterator[Turn]:
        approvals = self._approvals
        in_words = ", in words" if all(act.kind is ActKind.APPROVED_IN_WORDS for act in approvals) else ""
        if self._item.review_decision == "REVIEW_REQUIRED" and not in_words:
            why = f"{_named(approvals)} approved, but GitHub requires a further review"
            yield self._because(approvals[-1], "reviewers", self._item.requested, why)
        who = self._item.assignees or _actors(approvals)
        when = ", before the last push" if all(map(self._standing.may_be_outdated, approvals)) else ""
        yield self._because(approvals[-1], "merger", who, f"{_named(approvals)} approved{in_words}{when}")

    def _by_githubs_decision(self) -> Iterator[Turn]:
        if self._item.review_decision == "APPROVED":
            yield self._because(None, "merger", self._item.assignees or (), "GitHub says that it is approved")
        if self._item.review_decision == "CHANGES_REQUESTED":
            yield self._because(None, "author", self._author, "GitHub says that changes are requested")

    def _waiting_for_review(self) -> Turn:
        standing = self._standing
        who = self._item.requested or list(standing.reviewers)
        answer = standing.handed_back
        if not standing.reviewers:
            why = "No maintainer has answered" if standing.has_response else "Nobody has answered"
        elif not answer:
            why = (
                "It is welcomed, but not yet reviewed"
                if not standing.verdicts
                else "Its approval is of an earlier commit"
            )
        elif standing.verdicts and not standing.requests_for_changes():
            why = "It has changed since it was approved"
        else:
            why = f"The author {_AUTHORS_VERBS.get(answer.kind, 'replied')}"
        return self._because(answer, "reviewers", who, why)

    def _is_labelled_by_a_maintainer(self) -> bool:
        """Only those with rights can label, except through a template, which does it as the author."""
        names = [name for name in self._item.label_names if not labels.asks_for_triage(name)]
        if len(names) < len(self._item.label_names):
            return False
        if not self._item.knows_events:
            return bool(names)
        return any(
            act.kind is ActKind.LABELLED and self._roles.is_maintainers(act) for act in self._acts
        ) or (bool(names) and self._item.is_by_insider)

    def _is_first_timer(self) -> bool:
        """GitHub tells most tokens NONE for someone who has no commit in the repository yet."""
        item = self._item
        is_new = item.association in ("FIRST_TIME_CONTRIBUTOR", "FIRST_TIMER", "NONE")
        return is_new and self._roles.is_person(item.author) and item.author not in self._contributors

    def _last(self, kind: ActKind, detail: str | None = None) -> Act | None:
        fitting = (act for act in reversed(self._acts) if act.kind is kind and detail in (None, act.detail))
        return next(fitting, None)

    def _because_of_label(self, name: str, on: WaitsOn, who: Sequence[str]) -> Turn:
        return self._because(
            self._last(ActKind.LABELLED, name), on, who, f"It is labelled “{isolated(name)}”"
        )

    def _because(self, evidence: Act | None, on: WaitsOn, who: Sequence[str], why: str) -> Turn:
        """Without an act to date it, the wait is as old as the item."""
        since = evidence.at if evidence and evidence.at else self._item.created_at
        return Turn(self._item, on, list(who), since, why, evidence.anchor if evidence else None)


_AUTHORS_VERBS = {
    ActKind.PUSHED: "pushed changes",
    ActKind.ASKED: "asked for a review",
    ActKind.MADE_READY: "marked it as ready",
}


def _actors(acts: list[Act]) -> list[str]:
    return [act.actor for act in acts if act.actor]


def _named(acts: list[Act]) -> str:
    *others, last = map(isolated, _actors(acts))
    return f"{', '.join(others)} and {last}" if others else last

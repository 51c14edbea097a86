"""Decides whose move an item is, and why. docs/queue.md has the rules as a table.

`find_turns` asks the rules about each unfinished item as it is now. `waits_of` asks the same rules at each
moment of a pull request's past.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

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
    """A stretch of time in which the move was one side's."""

    on: WaitsOn
    since: str
    until: str


def find_turns(catalogue: Catalogue, relations: Relations, settings: Settings) -> dict[Key, Turn]:
    """For every item that is not known to be finished."""
    turns = {}
    for repo in catalogue.repos.values():
        mergers = mergers_of(repo)
        contributors = {pull.author for pull in repo.pulls if pull.state == "merged"}
        for item in repo.items:
            if not item.is_finished:
                acts = unpacked_acts(item.acts)
                state = ReviewState(Roles(item, acts, mergers, catalogue.bots))
                for act in acts:
                    state.add(act)
                fixes = _open_fixes(item, catalogue, relations)
                turn = _Rules(item, state, settings.blocked_labels, fixes).decide()
                _add_details(turn, state, contributors, repo.as_of, settings)
                turns[item.key] = turn
    return turns


def waits_of(
    pull: Summary, until: str, mergers: set[str], bots: frozenset[str], blocked_labels: list[str] | None
) -> Iterator[Wait]:
    """Replays it from when it was first ready for review, and asks the rules between each two acts."""
    since = pull.metrics.start
    if not since:
        return
    acts = unpacked_acts(pull.acts)
    state = ReviewState(Roles(pull, acts, mergers, bots))
    # No dump says since when a conflict, a failed check or GitHub's decision has held.
    as_it_was = structs.replace(
        pull,
        state="open",
        label_names=(),
        head_sha=None,
        has_conflict=None,
        checks_failed=None,
        review_decision=None,
    )
    for act in acts:
        if act.at >= until:
            break
        if act.at > since:
            yield Wait(_Rules(as_it_was, state, blocked_labels).decide().on, since, act.at)
            since = act.at
        state.add(act)
        as_it_was = _after(act, as_it_was)
    if until > since:
        yield Wait(_Rules(as_it_was, state, blocked_labels).decide().on, since, until)


def _after(act: Act, pull: Summary) -> Summary:
    match act.kind:
        case ActKind.MADE_DRAFT:
            return structs.replace(pull, state="draft")
        case ActKind.MADE_READY:
            return structs.replace(pull, state="open")
        case ActKind.LABELLED:
            return structs.replace(pull, label_names=(*pull.label_names, act.detail or ""))
        case ActKind.UNLABELLED:
            return structs.replace(
                pull, label_names=tuple(name for name in pull.label_names if name != act.detail)
            )
    return pull


def mergers_of(repo: Repo) -> set[str]:
    return {pull.merged_by.lower() for pull in repo.pulls if pull.merged_by}


def _open_fixes(issue: Summary, catalogue: Catalogue, relations: Relations) -> list[Summary]:
    claims = [relation for relation in relations.incoming.get(issue.key, ()) if relation.kind == "closes"]
    pulls = [catalogue.items[claim.source] for claim in claims]
    return sorted(
        (pull for pull in pulls if pull.is_open), key=lambda pull: pull.active_at or "", reverse=True
    )


def _add_details(
    turn: Turn, state: ReviewState, contributors: set[str | None], as_of: str | None, settings: Settings
) -> None:
    """What the queue shows besides whose move it is."""
    item, last_act = turn.item, state.last_by_a_person
    turn.approvers = _actors(state.approvals(item.head_sha))
    turn.is_unanswered = item.knows_conversation and not state.has_response
    turn.last_act_at = times.newest(item.created_at, last_act.at if last_act else None)
    if not item.knows_conversation:
        turn.last_act_at = item.active_at
    # GitHub tells most tokens NONE for someone who has no commit in the repository yet.
    is_new = item.type == "pull" and item.association in ("FIRST_TIME_CONTRIBUTOR", "FIRST_TIMER", "NONE")
    turn.is_by_first_timer = is_new and state.roles.is_person(item.author) and item.author not in contributors
    turn.as_of = as_of
    turn.pace = _pace(turn.last_act_at, as_of, settings)


def _pace(last_act_at: str | None, as_of: str | None, settings: Settings) -> Pace:
    idle_days = times.between(last_act_at, as_of) / times.DAY if last_act_at and as_of else 0
    if idle_days >= settings.dormant_days:
        return "dormant"
    return "quiet" if idle_days >= settings.quiet_days else "active"


class _Rules:
    """For one item at one moment. Each rule yields a turn if it fits, and the first decides."""

    def __init__(
        self,
        item: Summary,
        state: ReviewState,
        blocked_labels: list[str] | None,
        fixes: Sequence[Summary] = (),
    ) -> None:
        self._item = item
        self._state = state
        self._blocked_labels = blocked_labels
        self._fixes = fixes
        self._approvals = state.approvals(item.head_sha)
        self._author = [item.author] if item.author else []

    def decide(self) -> Turn:
        return next(self._pull_rules() if self._item.type == "pull" else self._issue_rules())

    def _pull_rules(self) -> Iterator[Turn]:
        item, state = self._item, self._state
        yield from self._unknown_state()
        yield from self._blocked()
        if item.state == "draft":
            yield self._because(
                self._state.latest(ActKind.MADE_DRAFT), "author", self._author, "It is a draft"
            )
        yield from self._labelled_for_author()
        if item.has_conflict:
            yield self._because(state.last_push, "author", self._author, "It conflicts with its base branch")
        if item.checks_failed:
            yield self._because(state.last_push, "author", self._author, "Its checks have failed")
        yield from self._unknown_conversation()
        if unheeded := state.unheeded_requests():
            why = f"{_named(unheeded)} requested changes"
            yield self._because(unheeded[0], "author", self._author, why)
        if self._approvals and not state.requests_for_changes():
            yield from self._approved()
        if not item.knows_verdicts:
            yield from self._by_githubs_decision()
        if state.promise:
            yield self._because(
                state.promise, "author", self._author, "The author said they would work on it"
            )
        if said := state.unanswered:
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
            yield self._because(
                self._state.latest(ActKind.ASSIGNED), "assignees", item.assignees, "It is assigned"
            )
        if self._state.reviewers or self._is_labelled_by_a_maintainer():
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
            if labels.blocks(name, self._blocked_labels):
                yield self._because_of_label(name, "blocker", [])
        for blocker, act in self._state.blockers.items():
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
        when = ", before the last push" if all(map(self._state.may_be_outdated, approvals)) else ""
        yield self._because(approvals[-1], "merger", who, f"{_named(approvals)} approved{in_words}{when}")

    def _by_githubs_decision(self) -> Iterator[Turn]:
        if self._item.review_decision == "APPROVED":
            yield self._because(None, "merger", self._item.assignees or (), "GitHub says that it is approved")
        if self._item.review_decision == "CHANGES_REQUESTED":
            yield self._because(None, "author", self._author, "GitHub says that changes are requested")

    def _waiting_for_review(self) -> Turn:
        state = self._state
        who = self._item.requested or list(state.reviewers)
        answer = state.handed_back
        if not state.reviewers:
            why = "No maintainer has answered" if state.has_response else "Nobody has answered"
        elif not answer:
            why = (
                "It is welcomed, but not yet reviewed"
                if not state.verdicts
                else "Its approval is of an earlier commit"
            )
        elif state.verdicts and not state.requests_for_changes():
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
        acts = unpacked_acts(self._item.acts)
        by_maintainer = any(
            act.kind is ActKind.LABELLED and self._state.roles.is_maintainers(act) for act in acts
        )
        return by_maintainer or (bool(names) and self._item.is_by_insider)

    def _because_of_label(self, name: str, on: WaitsOn, who: Sequence[str]) -> Turn:
        return self._because(
            self._state.latest(ActKind.LABELLED, name), on, who, f"It is labelled “{isolated(name)}”"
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

"""Decides whose move an item is, and why. docs/queue.md has the rules as a table.

`find_turns` asks the rules about each unfinished item as it is now. `waits_of` asks the same rules at each
moment of a pull request's past.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.relations.index import Relations
from pullbook.analyse.summary import Key, Summary
from pullbook.analyse.turns import labels
from pullbook.analyse.turns.acts import Act, ActKind, unpacked_acts
from pullbook.analyse.turns.maintainers import Maintainers
from pullbook.analyse.turns.review_state import ReviewState, Roles
from pullbook.analyse.turns.turn import Pace, Turn, WaitsOn
from pullbook.analyse.turns.wording import marks_unfinished
from pullbook.config.settings import Settings
from pullbook.merge.gaps import is_general
from pullbook.model import times
from pullbook.text.direction import isolated
from pullbook.text.wording import listed


class Wait(NamedTuple):
    """A stretch of time in which the move was one side's."""

    on: WaitsOn
    why: str
    since: str
    until: str


def find_turns(catalogue: Catalogue, relations: Relations, settings: Settings) -> dict[Key, Turn]:
    """For every item that is not known to be finished."""
    turns: dict[Key, Turn] = {}
    maintainers = {name: Maintainers(repo, catalogue.bots) for name, repo in catalogue.repos.items()}
    for kind in ("pull", "issue"):  # an issue may wait on whom its fix waits on
        for repo in catalogue.repos.values():
            known = maintainers[repo.name].known_at(None)
            mergers = maintainers[repo.name].recent_mergers(repo.as_of)
            contributors = {pull.author for pull in repo.pulls if pull.state == "merged"}
            for item in repo.items:
                if item.type == kind and not item.is_finished:
                    state = ReviewState(Roles(item, known, catalogue.bots))
                    for act in unpacked_acts(item.acts):
                        state.add(act)
                    fixes = _open_fixes(item, catalogue, relations) if kind == "issue" else []
                    fix = next((turns[pull.key] for pull in fixes if pull.key in turns), None)
                    turn = _Rules(item, state, settings, mergers, fix).decide()
                    _add_details(turn, state, contributors, repo.as_of, settings)
                    turns[item.key] = turn
    return turns


def waits_of(pull: Summary, until: str, maintainers: Maintainers, settings: Settings) -> Iterator[Wait]:
    """Replays it from when it was first ready for review, and asks the rules between each two acts."""
    since = pull.metrics.start
    if not since:
        return
    state = ReviewState(Roles(pull, maintainers.known_at(since), maintainers.bots))
    acts = unpacked_acts(pull.acts)
    titles = iter([*(act.detail for act in acts if act.kind is ActKind.RENAMED), pull.title])
    # No dump says since when a conflict, a failed check or GitHub's decision has held.
    as_it_was = structs.replace(
        pull,
        state="open",
        title=next(titles),
        label_names=(),
        requested=(),
        head_sha=None,
        has_conflict=None,
        checks_failed=None,
        review_decision=None,
    )
    for act in acts:
        if act.at >= until:
            break
        if act.at > since:
            turn = _Rules(as_it_was, state, settings).decide()
            yield Wait(turn.on, turn.why, since, act.at)
            since = act.at
        state.add(act)
        as_it_was = _after(act, as_it_was, titles)
    if until > since:
        turn = _Rules(as_it_was, state, settings).decide()
        yield Wait(turn.on, turn.why, since, until)


def _after(act: Act, pull: Summary, titles: Iterator[str | None]) -> Summary:
    match act.kind:
        case ActKind.RENAMED:
            return structs.replace(pull, title=next(titles))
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
    # Its newest events may be among those that the dumps lost.
    is_cut_off = not item.updated_at and any(gap.key == "events" and not is_general(gap) for gap in item.gaps)
    turn.pace = "active" if is_cut_off else _pace(turn.last_act_at, as_of, settings)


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
        settings: Settings,
        mergers: Sequence[str] = (),
        fix: Turn | None = None,
    ) -> None:
        self._item = item
        self._state = state
        self._settings = settings
        self._mergers = mergers
        self._fix = fix
        self._approvals = state.approvals(item.head_sha)
        self._author = [state.roles.author] if state.roles.author else []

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
        if marks_unfinished(item.title or ""):
            yield self._because(
                state.latest(ActKind.RENAMED), "author", self._author, "Its title says that it is unfinished"
            )
        yield from self._labelled_for_author()
        if item.has_conflict:
            yield self._because(state.last_push, "author", self._author, "It conflicts with its base branch")
        if item.checks_failed:
            yield self._because(state.last_push, "author", self._author, "Its checks have failed")
        if unheeded := state.unheeded_objections():
            deed = "objected" if unheeded[0].kind is ActKind.OBJECTED else "requested changes"
            alike = [act for act in unheeded if act.kind is unheeded[0].kind]
            yield self._because(unheeded[0], "author", self._author, f"{_named(alike)} {deed}")
        if not item.knows_verdicts:
            yield from self._by_githubs_decision()
        if state.promise:
            yield self._because(
                state.promise, "author", self._author, "The author said they would work on it"
            )
        if (said := state.unanswered) and (item.knows_conversation or not item.knows_pushes):
            why = f"{_named([said])} commented, and the author has not acted since"
            yield self._because(said, "author", self._author, why)
        # Where the dumps lack the pushes, any later act of the author's may have come with one.
        on_the_diff = next(iter(state.open_threads.values()), None) if item.knows_pushes else None
        if self._approvals and not state.objections():
            yield from self._approved(on_the_diff or state.discussion)
        if on_the_diff:
            why = f"{_named([on_the_diff])} commented on the diff, with no reply or push since"
            yield self._because(on_the_diff, "author", self._author, why)
        if call := state.call:
            yield self._because(call, "reviewers", state.called, f"{_named([call])} called them in")
        if not (item.knows_pushes or item.requested or state.reviewers):
            yield from self._unknown_conversation()
        yield self._waiting_for_review()

    def _issue_rules(self) -> Iterator[Turn]:
        item = self._item
        yield from self._unknown_state()
        if waiting := self._fix:
            fix = waiting.item
            name = f"#{fix.number}" if fix.repo == item.repo else f"{fix.repo}#{fix.number}"
            yield Turn(item, "fix", list(waiting.who), waiting.since, f"{name} would fix it", fix=fix.key)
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
            if labels.blocks(name, self._settings.blocked_labels):
                yield self._because_of_label(name, "blocker", [])
        for blocker, act in self._state.blockers.items():
            other = (blocker or "another item").removeprefix(self._item.repo)
            yield self._because(act, "blocker", [], f"It is marked as blocked by {other}")

    def _labelled_for_author(self) -> Iterator[Turn]:
        for name in self._item.label_names:
            holds = labels.marks_work_in_progress(name) or not self._state.is_overtaken(name)
            if holds and labels.waits_on_author(name, self._settings.author_labels):
                yield self._because_of_label(name, "author", self._author)

    def _approved(self, open_comment: Act | None) -> Iterator[Turn]:
        approvals = self._approvals
        if open_comment:
            why = f"{_named(approvals)} approved, but comments are still open"
            yield self._because(open_comment, "reviewers", self._item.requested or _actors(approvals), why)
        in_words = ", in words" if all(act.kind is ActKind.APPROVED_IN_WORDS for act in approvals) else ""
        if self._item.review_decision == "REVIEW_REQUIRED" and not in_words:
            why = f"{_named(approvals)} approved, but GitHub requires a further review"
            yield self._because(approvals[-1], "reviewers", self._item.requested, why)
        yield self._because(
            approvals[-1], "merger", self._who_merges(), f"{_named(approvals)} approved{in_words}"
        )

    def _who_merges(self) -> Sequence[str]:
        """An assignee who merges has it in hand. Where nobody has merged lately, those at hand are named."""
        assigned = [login for login in self._mergers if login in (self._item.assignees or ())]
        return assigned or self._mergers or self._item.assignees or _actors(self._approvals)

    def _by_githubs_decision(self) -> Iterator[Turn]:
        if self._item.review_decision == "APPROVED":
            yield self._because(None, "merger", self._who_merges(), "GitHub says that it is approved")
        if self._item.review_decision == "CHANGES_REQUESTED":
            yield self._because(None, "author", self._author, "GitHub says that changes are requested")

    def _waiting_for_review(self) -> Turn:
        state = self._state
        outdated = [act for act in state.verdicts.values() if act not in self._approvals]  # or objections
        who = self._item.requested or _actors(outdated) or list(state.reviewers)
        answer = state.handed_back
        if not state.reviewers and not self._item.knows_conversation:
            why = "A review is asked" if who else "The dumps show no review of it"
        elif not state.reviewers:
            why = "No maintainer has answered" if state.has_response else "Nobody has answered"
        elif not answer:
            why = (
                "Its approval is of an earlier commit"
                if state.verdicts
                else "It is seen, but not yet reviewed"
            )
        elif state.verdicts and not state.objections():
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
    return listed(_actors(acts))

"""Adds up an item's acts, oldest first, to where its review stands.

That is whose approval holds, and what the author has yet to answer. It keeps only facts: `rules` decides from
them whose move it is.
"""

from pullbook.analyse.coding_agents import owner_of
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.acts import SPEECH, Act, ActKind
from pullbook.model import addresses, times
from pullbook.model.items import GHOST

_APPROVALS = (ActKind.APPROVED, ActKind.APPROVED_IN_WORDS)
_OBJECTIONS = (ActKind.REQUESTED_CHANGES, ActKind.OBJECTED)
_FOR_THE_AUTHOR = (ActKind.SPOKE, ActKind.WITHDREW, *_OBJECTIONS)


class Roles:
    """Who is who in one item."""

    def __init__(self, item: Summary, maintainers: set[str], bots: frozenset[str]) -> None:
        self._bots = bots
        self._maintainers = maintainers
        self._invited: set[str] = set()
        self._opener = item.author
        self.author = owner_of(item, self.is_person)

    def is_person(self, login: str | None) -> bool:
        return bool(login) and login != GHOST and (login or "").lower() not in self._bots

    def is_author(self, login: str | None) -> bool:
        return addresses.same_account(login, self.author) or addresses.same_account(login, self._opener)

    def is_maintainers(self, act: Act) -> bool:
        """Where the dump does not say, every person but the author counts."""
        if not self.is_person(act.actor) or self.is_author(act.actor):
            return False
        login = (act.actor or "").lower()
        return act.is_insider is not False or login in self._maintainers or login in self._invited

    def learn(self, act: Act) -> None:
        """Whom a maintainer asks to review counts as one here. Whom the author asks does not."""
        if act.kind in (ActKind.ASKED, ActKind.CALLED_IN) and self.is_maintainers(act):
            self._invited.update((act.detail or "").lower().split())


class ReviewState:
    def __init__(self, roles: Roles) -> None:
        self.verdicts: dict[str, Act] = {}  # each maintainer's last approval or objection
        self.reviewers: dict[str, None] = {}  # the maintainers who have spoken, in order
        self.unanswered: Act | None = None  # a reviewer's first words since the author last acted
        self.handed_back: Act | None = None  # the author's act that answered them
        self.promise: Act | None = None  # to act on those words, not yet kept
        self.discussion: Act | None = None  # words after an approval that request nothing, as yet unanswered
        self.call: Act | None = None  # the last "cc", until someone whom it names speaks
        self.open_threads: dict[int, Act] = {}  # on the diff, with no reply or push from the author since
        self.last_push: Act | None = None
        self.last_by_a_person: Act | None = None
        self.has_response = False  # from any person but the author
        self.blockers: dict[str | None, Act] = {}  # the items that it is marked as blocked by
        self.roles = roles
        self._latest: dict[tuple[ActKind, str | None], Act] = {}
        self._passed_on_at = ""  # the last push, or a maintainer's last call
        self._unheeded: set[str] = set()  # whose objection the author has not acted on
        self._pushed_over: set[str] = set()  # whose verdict was given before the last push

    def add(self, act: Act) -> None:
        roles = self.roles
        roles.learn(act)
        self._latest[act.kind, None] = self._latest[act.kind, act.detail] = act
        if act.kind is ActKind.BLOCKED:
            self.blockers[act.detail] = act
        elif act.kind is ActKind.UNBLOCKED:
            self.blockers.pop(act.detail, None)
        is_unsigned_push = act.kind is ActKind.PUSHED and not act.actor
        if is_unsigned_push or roles.is_person(act.actor):
            self.last_by_a_person = act
        if act.kind is ActKind.PUSHED:
            self.last_push = act
            self._passed_on_at = act.at
            self._pushed_over = set(self.verdicts)
            self.open_threads.clear()
        if act.thread is not None and roles.is_person(act.actor):
            self._add_to_thread(act, act.thread)
        if is_unsigned_push or roles.is_author(act.actor):
            self._add_authors(act)
        elif act.kind in SPEECH and roles.is_person(act.actor):
            self.has_response = True
            if (act.actor or "").lower() in map(str.lower, self.called):
                self.call = None
            if roles.is_maintainers(act):
                self._add_maintainers(act, act.actor or "")
            elif act.kind is ActKind.REQUESTED_CHANGES or (
                act.kind is ActKind.SPOKE and act.thread is not None
            ):
                self.unanswered = self.unanswered or act

    @property
    def called(self) -> list[str]:
        named = (self.call.detail or "").split() if self.call else []
        return [login for login in named if self.roles.is_person(login)]

    def latest(self, kind: ActKind, detail: str | None = None) -> Act | None:
        return self._latest.get((kind, detail))

    def is_overtaken(self, label: str) -> bool:
        """By a push or a maintainer's call. Few authors can take a label off, so it often stays too long."""
        labelled = self.latest(ActKind.LABELLED, label)
        return labelled is not None and labelled.at < self._passed_on_at

    def objections(self) -> list[Act]:
        return [act for act in self.verdicts.values() if act.kind in _OBJECTIONS]

    def unheeded_objections(self) -> list[Act]:
        return [act for act in self.objections() if act.actor in self._unheeded]

    def approvals(self, head: str | None) -> list[Act]:
        """Those of the present head. Any push outdates one, unless it names `head`."""
        standing = []
        for login, act in self.verdicts.items():
            named = act.detail
            has_moved = (
                not head.startswith(named[: len(head)]) if named and head else login in self._pushed_over
            )
            if act.kind in _APPROVALS and not has_moved:
                standing.append(act)
        return standing

    def _add_to_thread(self, act: Act, thread: int) -> None:
        is_authors = self.roles.is_author(act.actor)
        if act.kind is ActKind.SPOKE and not is_authors:
            self.open_threads.setdefault(thread, act)
        elif is_authors and act.kind is not ActKind.PROMISED:
            self.open_threads.pop(thread, None)

    def _add_authors(self, act: Act) -> None:
        if act.kind not in (*SPEECH, ActKind.PUSHED, ActKind.ASKED, ActKind.MADE_READY):
            return
        if act.kind is ActKind.PROMISED and (self.unanswered or self._unheeded or self.reviewers):
            self.promise = act
            return
        if act.kind is ActKind.ASKED:
            self.open_threads.clear()
        if act.kind is ActKind.CALLED_IN:
            self._call(act)
        # A later push restarts the reviewers' wait. A reminder does not.
        if (
            self.unanswered
            or self._unheeded
            or act.kind is ActKind.MADE_READY
            or (self.reviewers and act.kind is ActKind.PUSHED)
        ):
            self.handed_back = act
        self.promise = self.unanswered = self.discussion = None
        self._unheeded.clear()

    def _add_maintainers(self, act: Act, login: str) -> None:
        self.reviewers[login] = None
        if act.kind in (*_APPROVALS, *_OBJECTIONS):
            self.verdicts.pop(login, None)  # so that they stay in order of time
            self.verdicts[login] = act
            self._pushed_over.discard(login)
        if act.kind is ActKind.WITHDREW:
            self.verdicts.pop(login, None)
        if act.kind in _OBJECTIONS:
            self._unheeded.add(login)
        is_call = act.kind is ActKind.CALLED_IN and self._call(act)
        if is_call:
            self._passed_on_at = act.at
        if is_call or act.kind in _APPROVALS:
            self.unanswered = self.promise = self.discussion = None
            # It settles all comments on the diff but those that come with it.
            self.open_threads = {
                thread: said
                for thread, said in self.open_threads.items()
                if said.actor == login and times.between(said.at, act.at) < times.DAY
            }
        elif act.kind is ActKind.SPOKE and self.approvals(None):
            self._add_after_approval(act)
        elif act.kind in _FOR_THE_AUTHOR and act.detail != "dismissed":
            self.unanswered = self.unanswered or act

    def _add_after_approval(self, act: Act) -> None:
        """Once it is approved, maintainers mostly talk among themselves."""
        is_approvers = any(approval.actor == act.actor for approval in self.approvals(None))
        if act.makes_a_request or (act.thread is not None and not is_approvers):
            self.unanswered = self.unanswered or act
        elif act.raises_a_point or not is_approvers:
            self.discussion = self.discussion or act

    def _call(self, act: Act) -> bool:
        """Whether it calls a person, as "@dependabot rebase please" does not."""
        if calls_a_person := any(map(self.roles.is_person, (act.detail or "").split())):
            self.call = act
        return calls_a_person

"""Adds up an item's acts, oldest first, to where its review stands.

That is whose approval holds, and what the author has yet to answer. It keeps only facts: `rules` decides from
them whose move it is.
"""

from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.acts import SPEECH, Act, ActKind
from pullbook.model import addresses
from pullbook.model.items import GHOST


class Roles:
    """Who is who in one item."""

    def __init__(self, item: Summary, acts: list[Act], mergers: set[str], bots: frozenset[str]) -> None:
        self._author = item.author
        self._bots = bots
        asked = {act.detail for act in acts if act.kind is ActKind.ASKED and act.detail}
        self._maintainers = mergers | {login.lower() for login in (*asked, *item.requested)}

    def is_person(self, login: str | None) -> bool:
        return bool(login) and login != GHOST and (login or "").lower() not in self._bots

    def is_author(self, login: str | None) -> bool:
        return addresses.same_account(login, self._author)

    def is_maintainers(self, act: Act) -> bool:
        """Where the dump does not say, every person but the author counts."""
        if not self.is_person(act.actor) or self.is_author(act.actor):
            return False
        return act.is_insider is not False or (act.actor or "").lower() in self._maintainers


class ReviewState:
    def __init__(self, roles: Roles) -> None:
        self.verdicts: dict[str, Act] = {}  # each maintainer's last approval or request for changes
        self.reviewers: dict[str, None] = {}  # the maintainers who have spoken, in order
        self.unanswered: Act | None = None  # a maintainer's first words since the author last acted
        self.handed_back: Act | None = None  # the author's act that answered them
        self.promise: Act | None = None  # to act on those words, not yet kept
        self.last_push: Act | None = None
        self.last_by_a_person: Act | None = None
        self.has_response = False  # from any person but the author
        self.blockers: dict[str | None, Act] = {}  # the items that it is marked as blocked by
        self.roles = roles
        self._latest: dict[tuple[ActKind, str | None], Act] = {}
        self._unheeded: set[str] = set()  # whose request for changes the author has not acted on
        self._pushed_over: set[str] = set()  # whose verdict was given before the last push

    def add(self, act: Act) -> None:
        roles = self.roles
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
            self._pushed_over = set(self.verdicts)
        if is_unsigned_push or roles.is_author(act.actor):
            self._add_authors(act)
        elif act.kind in SPEECH and roles.is_person(act.actor):
            self.has_response = True
            if roles.is_maintainers(act):
                self._add_maintainers(act, act.actor or "")

    def latest(self, kind: ActKind, detail: str | None = None) -> Act | None:
        return self._latest.get((kind, detail))

    def requests_for_changes(self) -> list[Act]:
        return [act for act in self.verdicts.values() if act.kind is ActKind.REQUESTED_CHANGES]

    def unheeded_requests(self) -> list[Act]:
        return [act for act in self.requests_for_changes() if act.actor in self._unheeded]

    def approvals(self, head: str | None) -> list[Act]:
        """One that names a commit lapses when the head moves on. Without `head`, any push moves it."""
        standing = []
        for login, act in self.verdicts.items():
            named = act.detail
            has_moved = (
                not head.startswith(named[: len(head)]) if named and head else login in self._pushed_over
            )
            if act.kind is not ActKind.REQUESTED_CHANGES and not (named and has_moved):
                standing.append(act)
        return standing

    def may_be_outdated(self, approval: Act) -> bool:
        """Of one that stands. If it names no commit, it outlasts any push, as on GitHub."""
        return not approval.detail and approval.actor in self._pushed_over

    def _add_authors(self, act: Act) -> None:
        if act.kind not in (*SPEECH, ActKind.PUSHED, ActKind.ASKED, ActKind.MADE_READY):
            return
        if act.kind is ActKind.PROMISED and (self.unanswered or self._unheeded):
            self.promise = act
            return
        # A later push restarts the reviewers' wait. A reminder does not.
        if (
            self.unanswered
            or self._unheeded
            or act.kind is ActKind.MADE_READY
            or (self.reviewers and act.kind is ActKind.PUSHED)
        ):
            self.handed_back = act
        self.promise = None
        self.unanswered = None
        self._unheeded.clear()

    def _add_maintainers(self, act: Act, login: str) -> None:
        self.reviewers[login] = None
        if act.kind in (ActKind.APPROVED, ActKind.APPROVED_IN_WORDS, ActKind.REQUESTED_CHANGES):
            self.verdicts.pop(login, None)  # so that they stay in order of time
            self.verdicts[login] = act
            self._pushed_over.discard(login)
        if act.kind is ActKind.WITHDREW:
            self.verdicts.pop(login, None)
        if act.kind is ActKind.REQUESTED_CHANGES:
            self._unheeded.add(login)
        if act.kind in (ActKind.APPROVED, ActKind.APPROVED_IN_WORDS):
            self.unanswered = self.promise = None
        elif act.kind is not ActKind.ENCOURAGED and act.detail != "dismissed":
            self.unanswered = self.unanswered or act

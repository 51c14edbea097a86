"""What is kept of an item once its texts are rendered.

`RenderedItem` is stored for the item's page: its texts are sanitised HTML, and their Markdown is left behind.
`SearchFacts` is the little that stays in memory, for the qualifiers of search.
"""

import re
from collections.abc import Iterable

from pullbook.analyse.stats.metrics import DraftSpan
from pullbook.analyse.turns.wording import WordedApproval
from pullbook.model import times
from pullbook.model.items import ChangedFile, Event, Gap, Item, ItemType, State, all_events, dismissed_reviews
from pullbook.model.record import Record
from pullbook.render.safe_html import SanitisedHtml

_MENTION = re.compile(r'<a href="[^"]*/([\w-]+)">@\1</a>')
# Things that happen elsewhere, and that GitHub does not count as an update.
_FROM_ELSEWHERE = ("cross-referenced", "referenced", "mentioned", "subscribed", "unsubscribed", "committed")
_REVIEW_STATUSES = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes_requested",
    "REVIEW_REQUIRED": "required",
}


class RenderedEvent(Record):
    facts: Event  # a copy, without the texts and comments that the fields below hold
    html: SanitisedHtml | None = None  # None if the dump lacks the text. Of a commit: all but its title
    commit_title: SanitisedHtml | None = None
    is_by_bot: bool = False
    approval: WordedApproval | None = None  # that its text gives, to the pull request of another
    is_objection: bool = False  # in words
    preview: str = ""  # the start of a bot's text, as plain text
    comments: "list[RenderedEvent]" = []


class RenderedItem(Record, kw_only=True):
    """A field with the name of one of `Item`'s means the same."""

    host: str
    repo: str
    number: int
    type: ItemType
    url: str  # on GitHub
    title: str | None
    teaser: str  # the start of the description as plain text, for previews of a link to the page
    excerpt: bool
    author: str | None
    state: State
    state_reason: str | None  # set when the state is a deduction
    ended_by: str | None  # who merged or closed it
    gone: str | None
    created_at: str | None
    merged_at: str | None
    closed_at: str | None
    drafts: list[DraftSpan] | None  # None for an issue, and when the dump cannot tell
    base: str | None
    head: str | None
    head_sha: str | None
    additions: int | None
    deletions: int | None
    file_count: int | None  # GitHub's, which can be more than the dump lists
    files: list[ChangedFile] | None
    assignees: list[str] | None
    requested: list[str] | None
    reviewers: list[str] | None
    participants: list[str] | None
    is_from_link_dump: bool
    gaps: list[Gap]
    timeline: list[RenderedEvent]

    def all_events(self) -> list[RenderedEvent]:
        """The timeline with each thread followed by its comments."""
        return [each for event in self.timeline for each in (event, *event.comments)]

    def all_facts(self) -> list[Event]:
        return [event.facts for event in self.all_events()]


class SearchFacts(Record):
    """What the qualifiers of search ask about an item, and its summary does not say.

    It stays in memory, so lists are joined by line ends.
    """

    updated_at: str | None
    is_draft: bool = False
    reviews: tuple[str, ...] = ()  # the values of `review:` that it has
    reactions: dict[str, int] | None = None
    mentions: str = ""
    paths: str = ""
    unknown: tuple[str, ...] = ()  # the qualifiers about which its dumps do not say


def search_facts_of(item: Item, rendered: RenderedItem, knows_reviews: bool) -> SearchFacts:
    own_times = (event.at for event in all_events(item) if event.kind not in _FROM_ELSEWHERE)
    paths = path_terms(item.files or [], (event.path for event in item.timeline))
    lacks = {
        "review-requested": item.type == "pull" and item.requested is None,
        "reactions": item.reactions is None,
        "type": item.type == "issue" and item.issue_type is None,
    }
    return SearchFacts(
        updated_at=item.updated_at or times.newest(item.created_at, item.closed_at, *own_times),
        is_draft=bool(item.draft) or item.state == "draft",
        reviews=_review_statuses(item, knows_reviews) if item.type == "pull" else (),
        reactions=item.reactions or None,
        mentions="\n".join(sorted(_mentioned(rendered))),
        paths="\n".join(paths),
        unknown=tuple(name for name, is_lacking in lacks.items() if is_lacking),
    )


def path_terms(changed: list[ChangedFile], discussed: Iterable[str | None] = ()) -> list[str]:
    paths = [*(file.path for file in changed), *(file.previous_path for file in changed), *discussed]
    return sorted({" ".join(path.lower().split()) for path in paths if path})


def _review_statuses(item: Item, knows_reviews: bool) -> tuple[str, ...]:
    """GitHub's own decision if the dump has it, and otherwise what each reviewer said last."""
    events = all_events(item)
    reviews = [e for e in events if e.kind in ("reviewed", "review_comment") and e.actor != item.author]
    statuses = ["none"] if knows_reviews and not reviews else []
    verdicts = _standing_verdicts(reviews, dismissed_reviews(events))
    if decision := _REVIEW_STATUSES.get(item.review_decision or ""):
        statuses.append(decision)
    elif verdicts:
        statuses.append("changes_requested" if "changes_requested" in verdicts else "approved")
    return tuple(statuses)


def _standing_verdicts(reviews: list[Event], dismissed: set[str]) -> set[str]:
    last: dict[str | None, str] = {}
    for review in reviews:
        if review.verdict and review.verdict != "commented":
            last[review.actor] = "dismissed" if review.anchor in dismissed else review.verdict
    return set(last.values()) - {"dismissed"}


def _mentioned(item: RenderedItem) -> set[str]:
    texts = [event.html for event in item.all_events() if event.html and event.facts.kind != "committed"]
    return {login.lower() for html in texts if ">@" in html for login in _MENTION.findall(html)}

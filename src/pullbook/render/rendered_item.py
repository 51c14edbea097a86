"""An item as it is stored for its page: its texts are sanitised HTML, and their Markdown is left behind."""

from pullbook.analyse.stats.metrics import DraftSpan
from pullbook.analyse.turns.approvals import WordedApproval
from pullbook.model.items import ChangedFile, Event, Gap, ItemType, State
from pullbook.model.record import Record
from pullbook.render.safe_html import SanitisedHtml


class RenderedEvent(Record):
    facts: Event  # a copy, without the texts and comments that the fields below hold
    html: SanitisedHtml | None = None  # None if the dump lacks the text. Of a commit: all but its title
    commit_title: SanitisedHtml | None = None
    is_by_bot: bool = False
    approval: WordedApproval | None = None  # that its text gives, to the pull request of another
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

"""Pull requests, issues and their events, as every reader gives them and every later stage takes them.

`None` means "not in this dump", and empty means "there are none".
"""

from typing import Literal

from pullbook.model import times
from pullbook.model.formats import Format
from pullbook.model.record import Record

ItemType = Literal["pull", "issue"]
State = Literal["open", "draft", "merged", "closed", "unknown"]
Verdict = Literal["approved", "changes_requested", "commented", "dismissed"]

GITHUB = "github.com"
GHOST = "ghost"  # any deleted account
UNNAMED_TEAM = "unnamed/team"  # any team whose name GitHub kept from the maker of the dump
BOT_SUFFIX = "[bot]"  # readers add it where the dump shows a bot; merging moves the fact to Item.bots

TRANSFERRED = "transferred"  # of the ways in which an item can be gone, the one that leaves it on GitHub
INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")  # the associations of those who have rights in a repository

# The parts of a conversation that a dump can hold whole, in part or not at all.
SECTIONS = ("comments", "events", "reviews", "review_comments", "commits", "files")


class Ref(Record):
    """Another pull request or issue."""

    repo: str
    number: int
    type: ItemType | None = None
    title: str | None = None


class Link(Record):
    text: str
    url: str


class Label(Record):
    name: str
    color: str | None = None  # six hex digits
    description: str | None = None


class Milestone(Record):
    number: int | None = None
    title: str | None = None
    description: str | None = None
    state: str | None = None  # open or closed
    due_on: str | None = None
    open_count: int | None = None  # GitHub's own totals
    closed_count: int | None = None
    updated_at: str | None = None


class ChangedFile(Record):
    path: str
    additions: int | None = None
    deletions: int | None = None
    previous_path: str | None = None  # before a rename
    status: str | None = None  # REST's: added, removed, renamed, ...
    patch: str | None = None  # its hunks


class OpenCounts(Record):
    """How many a repository had open, as its tabs said when a page was dumped."""

    pulls: int | None = None
    issues: int | None = None


class Gap(Record):
    key: str
    reason: str
    remedy: str = ""  # merging adds it, unless the reader knows one


class Event(Record):
    """One fact on a timeline. Kinds are GitHub's REST names, plus `opened`, `review_thread` and `unknown`.

    The comments of a thread are events too, of kind `review_comment`.
    """

    kind: str
    anchor: str | None = None  # GitHub's, without the "#"; commits and threads have none
    actor: str | None = None
    at: str | None = None
    association: str | None = None  # of a text's author with the repository: MEMBER, CONTRIBUTOR, ...
    reason: str | None = None  # set when the kind is a deduction: why we think so
    candidates: list[str] | None = None  # what an `unknown` event could be
    body: str | None = None  # Markdown
    links: list[Link] | None = None  # all that a link dump keeps of a text
    reactions: dict[str, int] | None = None  # by REST name: +1, heart, ...
    edited: bool = False
    minimized: bool = False
    deleted: bool = False  # on GitHub, as a newer dump shows
    subject: str | None = None  # the account or org/team that was assigned, asked, dismissed, ...
    label: str | None = None
    color: str | None = None
    milestone: str | None = None  # its title at the time
    milestone_number: int | None = None
    old: str | None = None  # a title or base branch before the change
    new: str | None = None
    sha: str | None = None
    before: str | None = None  # the commit that a force-push replaced
    repo: str | None = None  # where a referring commit lives
    message: str | None = None  # a commit message: plain text
    authors: list[str] | None = None  # of a commit: logins, or git names where the dump has no login
    ref: Ref | None = None  # the other item of a cross-reference, link, duplicate, sub-issue, ...
    verdict: Verdict | None = None
    dismissed_verdict: Verdict | None = None  # of a dismissal: what the review was until then
    review: str | None = None  # anchor of the review that a thread belongs to, or that was dismissed
    reply_to: str | None = None  # anchor of the review comment that this one answers
    path: str | None = None
    hunk: str | None = None  # the end of the diff hunk; its last line is the commented one
    line: int | None = None
    start_line: int | None = None
    resolved: bool | None = None
    outdated: bool | None = None
    comments: "list[Event] | None" = None
    note: str | None = None  # a close or lock reason, an environment, a project column, an issue type, ...
    url: str | None = None  # a deployment


class Item(Record):
    """A pull request or issue as one dump has it, or as several have it after merging.

    A reader sets only what its dump holds. Merging derives the opened, merged and closed events from the
    times where they are missing, and turns whatever is still None or not in `holds` into gaps.
    """

    format: Format
    repo: str | None = None  # OWNER/REPO
    number: int | None = None
    host: str = GITHUB
    repo_id: int | None = None  # survives a rename
    type: ItemType | None = None
    title: str | None = None
    body: str | None = None
    excerpt: bool = False  # the body is only the start of the description, without its markup
    reactions: dict[str, int] | None = None
    author: str | None = None
    association: str | None = None  # the author's, as on an event
    state: State = "unknown"
    draft: bool | None = None  # a closed pull request can still be one
    created_at: str | None = None
    updated_at: str | None = None
    merged_at: str | None = None
    closed_at: str | None = None
    captured_at: str | None = None
    base: str | None = None
    head: str | None = None  # with an "owner:" prefix for a fork only
    head_sha: str | None = None
    merged_by: str | None = None
    merge_commit: str | None = None
    has_conflict: bool | None = None
    checks_failed: bool | None = None  # those of the head, taken together
    review_decision: str | None = None  # GitHub's: APPROVED, CHANGES_REQUESTED or REVIEW_REQUIRED
    issue_type: str | None = None  # empty if it has none
    labels: list[Label] | None = None
    milestone: Milestone | None = None  # None means "none" when `holds` has "milestone"
    assignees: list[str] | None = None
    requested: list[str] | None = None  # asked to review, and not yet answered
    reviewers: list[str] | None = None  # known to have reviewed or been asked, beyond what the timeline shows
    participants: list[str] | None = None
    closes: list[Ref] | None = None
    additions: int | None = None
    deletions: int | None = None
    files: list[ChangedFile] | None = None
    timeline: list[Event] = []
    holds: list[str] = []  # the SECTIONS that the dump has in full, and "milestone"
    counts: dict[str, int] = {}  # section -> how many entries the dump says GitHub has
    gaps: list[Gap] = []  # why something is short or missing, where the reader knows
    inferred: dict[str, str] = {}  # field -> why we think so
    fragment: bool = False  # a side file: part of a conversation, without the item's own record
    open_in_repository: OpenCounts | None = None
    private: bool | None = None
    default_branch: str | None = None
    gone: str | None = None  # "deleted", "transferred" or "deleted or transferred", since the capture
    bots: list[str] = []


class Attachment(Record):
    url: str
    file: str | None = None  # the saved copy, relative to the folder of the dump that lists it
    error: str | None = None


class PublishedRelease(Record):
    """What the authors of a release wrote on GitHub. It is never a draft."""

    tag: str
    name: str = ""
    body: str = ""  # Markdown
    author: str | None = None
    published_at: str | None = None
    updated_at: str | None = None


class Repository(Record):
    """What a dump says about a repository apart from its items."""

    name: str | None = None  # None: the repository of the dumps in the same folder and below
    id: int | None = None
    host: str = GITHUB
    description: str | None = None
    private: bool | None = None
    default_branch: str | None = None
    synced_at: str | None = None
    has_saved_items: bool = False  # the dumping tool says so, whether or not their files are still there
    labels: list[Label] = []
    milestones: list[Milestone] = []
    failed: list[int] = []  # numbers that the dumping tool could not get
    attachments: list[Attachment] = []
    releases: list[PublishedRelease] = []
    has_all_releases: bool = False  # as of `synced_at`


class Reading(Record):
    """All that one file holds."""

    items: list[Item] = []
    repositories: list[Repository] = []
    warnings: list[str] = []  # each with cause and remedy; the caller adds the file's name
    private_repos: list[str] = []  # those that it marks as private, in lower case
    passed_over: list[str] = []  # the kind of each record that is no part of a dump


def all_events(item: Item) -> list[Event]:
    """The timeline with each thread followed by its comments."""
    events = []
    for event in item.timeline:
        events.append(event)
        if event.comments:
            events += event.comments
    return events


def dismissed_reviews(events: list[Event]) -> set[str]:
    """Their anchors. Some dumps keep a review's verdict, and only a later event says that it fell."""
    return {event.review for event in events if event.kind == "review_dismissed" and event.review}


def last_event_time(item: Item) -> str | None:
    # A commit's date is whatever its author's clock said.
    moments = [event.at for event in all_events(item) if event.kind != "committed"]
    return times.newest(*moments, item.created_at, item.closed_at, item.merged_at)


def stamp(item: Item) -> str:
    """The time by which dumps are compared: that of the capture, or else of the last known change."""
    return item.captured_at or item.updated_at or last_event_time(item) or ""


def by_name(name: str) -> tuple[str, str]:
    """A sort key that ignores case, yet never ties."""
    return name.lower(), name

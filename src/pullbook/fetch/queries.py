"""The text of every GraphQL query.

GitHub charges for each list once for every parent it could have. So no list is asked for inside a timeline
entry or a review comment: reactions and commit comments have queries of their own.
"""

from pullbook.fetch.client import Json

PAGE_INFO = "pageInfo { hasNextPage endCursor }"
COMMIT_ALIAS = "pushedCommit"  # `commit` may be null in other entries, and GraphQL forbids that clash

_WHO = "{ __typename login }"
_REPO = "{ nameWithOwner isPrivate }"
_REF_FIELDS = f"number title url repository {_REPO}"
_ISSUE = f"{{ __typename {_REF_FIELDS} }}"
_REF = f"{{ __typename ... on Issue {{ {_REF_FIELDS} }} ... on PullRequest {{ {_REF_FIELDS} }} }}"
_ACCOUNT = "{ __typename ... on Actor { login } }"
_TEAM = "... on Team { combinedSlug }"
_REVIEWER = f"requestedReviewer {{ __typename ... on Actor {{ login }} {_TEAM} }}"
_COMMENT = f"id url author {_WHO} body createdAt lastEditedAt isMinimized"
_GIT_ACTOR = "{ name user { login } }"
_FORCE_PUSH = ("beforeCommit { oid }", "afterCommit { oid }")

# What each event holds beyond its id, actor and time. A field that the server lacks is left out.
_DETAILS: dict[str, tuple[str, ...]] = {
    "AssignedEvent": (f"assignee {_ACCOUNT}",),
    "UnassignedEvent": (f"assignee {_ACCOUNT}",),
    "AutoMergeDisabledEvent": ("reason",),
    "AutomaticBaseChangeFailedEvent": ("oldBase", "newBase"),
    "AutomaticBaseChangeSucceededEvent": ("oldBase", "newBase"),
    "BaseRefChangedEvent": ("previousRefName", "currentRefName"),
    "BaseRefDeletedEvent": ("baseRefName",),
    "BaseRefForcePushedEvent": _FORCE_PUSH,
    "HeadRefDeletedEvent": ("headRefName",),
    "HeadRefForcePushedEvent": _FORCE_PUSH,
    "BlockedByAddedEvent": (f"blockingIssue {_ISSUE}",),
    "BlockedByRemovedEvent": (f"blockingIssue {_ISSUE}",),
    "BlockingAddedEvent": (f"blockedIssue {_ISSUE}",),
    "BlockingRemovedEvent": (f"blockedIssue {_ISSUE}",),
    "ClosedEvent": (
        "stateReason",
        f"closer {{ __typename ... on Commit {{ oid repository {_REPO} }} "
        f"... on PullRequest {{ {_REF_FIELDS} }} }}",
    ),
    "ReopenedEvent": (),
    "CommentDeletedEvent": (f"deletedCommentAuthor {_WHO}",),
    "ConnectedEvent": (f"source {_REF}", f"subject {_REF}"),
    "DisconnectedEvent": (f"source {_REF}", f"subject {_REF}"),
    "ConvertToDraftEvent": (),
    "ReadyForReviewEvent": (),
    "CrossReferencedEvent": ("willCloseTarget", f"source {_REF}"),
    "DeployedEvent": ("deployment { environment }",),
    "IssueTypeAddedEvent": ("issueType { name }",),
    "IssueTypeChangedEvent": ("issueType { name }", "prevIssueType { name }"),
    "IssueTypeRemovedEvent": ("issueType { name }",),
    "LabeledEvent": ("label { name color }",),
    "UnlabeledEvent": ("label { name color }",),
    "LockedEvent": ("lockReason",),
    "MarkedAsDuplicateEvent": (f"canonical {_REF}",),
    "UnmarkedAsDuplicateEvent": (f"canonical {_REF}",),
    "MergedEvent": ("commit { oid }", "mergeRefName"),
    "MilestonedEvent": ("milestoneTitle",),
    "DemilestonedEvent": ("milestoneTitle",),
    "ParentIssueAddedEvent": (f"parent {_ISSUE}",),
    "ParentIssueRemovedEvent": (f"parent {_ISSUE}",),
    "SubIssueAddedEvent": (f"subIssue {_ISSUE}",),
    "SubIssueRemovedEvent": (f"subIssue {_ISSUE}",),
    "ReferencedEvent": ("commit { oid messageHeadline }", f"commitRepository {_REPO}"),
    "RemovedFromMergeQueueEvent": ("reason",),
    "RenamedTitleEvent": ("previousTitle", "currentTitle"),
    "ReviewDismissedEvent": ("dismissalMessage", "previousReviewState", f"review {{ url author {_WHO} }}"),
    "ReviewRequestedEvent": (_REVIEWER,),
    "ReviewRequestRemovedEvent": (_REVIEWER,),
    "TransferredEvent": (f"fromRepository {_REPO}",),
}
_ENTRIES = {
    "IssueComment": _COMMENT,
    "PullRequestReview": f"{_COMMENT} state submittedAt commit {{ oid }}",
    "PullRequestCommit": f"{COMMIT_ALIAS}: commit {{ oid message authoredDate committedDate "
    f"author {_GIT_ACTOR} }}",
    "PullRequestCommitCommentThread": f"id path {COMMIT_ALIAS}: commit {{ oid }}",
}

_COMMON = (
    f"id number url title body state createdAt updatedAt closedAt author {_WHO} milestone {{ number title }} "
    "repository { databaseId nameWithOwner isPrivate }"
)
_SCALARS = {
    "Issue": f"{_COMMON} stateReason",
    "PullRequest": f"{_COMMON} isDraft mergedAt mergedBy {_WHO} mergeCommit {{ oid }} baseRefName "
    "headRefName headRefOid isCrossRepository headRepositoryOwner { login } additions deletions changedFiles "
    "commits(first: 1) { totalCount }",
}
_THREAD = "id isResolved isOutdated resolvedBy { login } path line startLine originalLine originalStartLine"

# The lists of each type, and what to ask of each entry. Timelines depend on the server.
_SHARED_LISTS = {"labels": "name color", "assignees": "login", "timelineItems": ""}
LISTS = {
    "Issue": _SHARED_LISTS,
    "PullRequest": {
        **_SHARED_LISTS,
        "reviewRequests": _REVIEWER,
        "closingIssuesReferences": _REF_FIELDS,
        "files": "path additions deletions changeType",
        "reviewThreads": _THREAD,
    },
    "PullRequestReviewThread": {
        "comments": f"{_COMMENT} state diffHunk replyTo {{ url }} pullRequestReview {{ url }}"
    },
    "PullRequestCommitCommentThread": {"comments": _COMMENT},
}
_FIRST_THREADS = 9  # each adds a quarter point to a batch of 25, which then just rounds down to 4

SCHEMA = """query Schema {
  pull: __type(name: "PullRequestTimelineItems") { possibleTypes { name fields { name } } }
  issue: __type(name: "IssueTimelineItems") { possibleTypes { name fields { name } } }
}"""
REPOSITORY = """query Repository($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    id databaseId nameWithOwner url description isPrivate hasIssuesEnabled defaultBranchRef { name }
  }
}"""
REACTIONS = """query Reactions($ids: [ID!]!) {
  nodes(ids: $ids) { ... on Reactable { reactionGroups { content reactors(first: 1) { totalCount } } } }
}"""
WHEREABOUTS = """query Whereabouts($ids: [ID!]!) {
  nodes(ids: $ids) { ... on RepositoryNode { repository { databaseId } } }
}"""


def _page(name: str, owner: str, field: str, inside: str, arguments: str = "") -> str:
    return (
        f"query {name}($id: ID!, $size: Int!, $after: String) {{ node(id: $id) {{ ... on {owner} {{ "
        f"{field}(first: $size, after: $after{arguments}) {{ {inside} }} }} }} }}"
    )


LABELS = _page("Labels", "Repository", "labels", f"{PAGE_INFO} nodes {{ name color description }}")
MILESTONES = _page(
    "Milestones",
    "Repository",
    "milestones",
    f"""{PAGE_INFO} nodes {{ number title description state dueOn updatedAt
      openIssues: issues(first: 1, states: [OPEN]) {{ totalCount }}
      closedIssues: issues(first: 1, states: [CLOSED]) {{ totalCount }}
      openPullRequests: pullRequests(first: 1, states: [OPEN]) {{ totalCount }}
      closedPullRequests: pullRequests(first: 1, states: [CLOSED, MERGED]) {{ totalCount }} }}""",
)


def listing(field: str) -> str:
    """Newest change first, as `pullRequests` has no filter by time."""
    inside = f"totalCount {PAGE_INFO} nodes {{ id number updatedAt }}"
    return _page("Listing", "Repository", field, inside, ", orderBy: {field: UPDATED_AT, direction: DESC}")


class ItemQueries:
    """Queries for items, fitted to the server's schema and to the token's scopes.

    An older server rejects a whole query that names a type it lacks, and a newer one has events that are
    not listed here. Those still get their actor and time.
    """

    def __init__(self, schema: Json) -> None:
        self._types = {
            owner: {
                entry["name"]: {field["name"] for field in entry["fields"]}
                for entry in (schema.get(key) or {}).get("possibleTypes") or []
            }
            for owner, key in (("PullRequest", "pull"), ("Issue", "issue"))
        }
        self._teams = self._rare_events = True

    def ask_for_less(self, complaint: str) -> str | None:
        """Gives up an optional part that may need a scope, and names it."""
        if self._teams and "read:org" in complaint:
            self._teams = False
            return "the names of teams asked to review"
        if self._rare_events and "read:org" not in complaint:
            self._rare_events = False
            return "the actor and time of rare kinds of event"
        return None

    def items(self, owner: str, size: int) -> str:
        lists = " ".join(self._first_page(owner, field, size) for field in LISTS[owner])
        fields = f"__typename ... on {owner} {{ {_SCALARS[owner]} {lists} }}"
        return f"query Items($ids: [ID!]!) {{ nodes(ids: $ids) {{ {fields} }} }}"

    def more(self, owner: str, field: str) -> str:
        return _page("More", owner, field, self._inside(owner, field, 20))

    def _first_page(self, owner: str, field: str, size: int) -> str:
        first = min(size, _FIRST_THREADS) if field == "reviewThreads" else size
        return f"{field}(first: {first}) {{ {self._inside(owner, field, min(size, 50))} }}"

    def _inside(self, owner: str, field: str, replies: int) -> str:
        entry = self._timeline(owner) if field == "timelineItems" else LISTS[owner][field]
        if field == "reviewThreads":
            entry += " " + self._first_page("PullRequestReviewThread", "comments", replies)
        return f"{PAGE_INFO} nodes {{ {entry if self._teams else entry.replace(_TEAM, '')} }}"

    def _timeline(self, owner: str) -> str:
        asked = {name: self._entry(name, fields) for name, fields in sorted(self._types[owner].items())}
        return "__typename " + " ".join(f"... on {name} {{ {text} }}" for name, text in asked.items() if text)

    def _entry(self, name: str, fields: set[str]) -> str:
        if not name.endswith("Event"):
            return _ENTRIES.get(name, "")
        # Events of projects need the read:project scope, so they are kept by their type alone.
        if name not in _DETAILS and (not self._rare_events or "Project" in name or "project" in fields):
            return ""
        if name == "ConvertedNoteToIssueEvent":  # likewise; its `project` is deprecated, and so not listed
            return ""
        wanted = ("id", "url", "databaseId", "createdAt", f"actor {_WHO}", *_DETAILS.get(name, ()))
        return " ".join(text for text in wanted if text.partition(" ")[0] in fields)

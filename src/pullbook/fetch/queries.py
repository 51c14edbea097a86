"""The text of every GraphQL query.

GitHub charges for each list once for every parent it could have. So no list is asked for inside a timeline
entry or a review comment: reactions and commit comments have queries of their own.
"""

from pullbook.read.formats.api_values import Json

_PAGE_INFO = "pageInfo { hasNextPage endCursor }"
COMMIT_ALIAS = "pushedCommit"  # `commit` may be null in other entries, and GraphQL forbids that clash
BARE_ALIAS = "bareNodes"  # a timeline's entries once more, without their details

_WHO = "{ __typename login }"
_REPO = "{ nameWithOwner isPrivate }"
_REF_FIELDS = f"number title url repository {_REPO}"
_ISSUE = f"{{ __typename {_REF_FIELDS} }}"
_REF = f"{{ __typename ... on Issue {{ {_REF_FIELDS} }} ... on PullRequest {{ {_REF_FIELDS} }} }}"
_ACCOUNT = "{ __typename ... on Actor { login } }"
_TEAM = "... on Team { combinedSlug }"
_REVIEWER = f"requestedReviewer {{ __typename ... on Actor {{ login }} {_TEAM} }}"
ASSOCIATION = "authorAssociation"
_ISSUE_TYPE = "issueType { name }"
_EARLIER_ISSUE_TYPE = "prevIssueType { name }"
_COMMENT = f"id url author {_WHO} {ASSOCIATION} body createdAt lastEditedAt isMinimized"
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
    "IssueTypeAddedEvent": (_ISSUE_TYPE,),
    "IssueTypeChangedEvent": (_ISSUE_TYPE, _EARLIER_ISSUE_TYPE),
    "IssueTypeRemovedEvent": (_ISSUE_TYPE,),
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
_BASICS = ("id", "url", "databaseId", "createdAt", f"actor {_WHO}")
# A detail of these cannot be null, so GitHub answers null for the whole event when the token may not see it.
# References are not listed: one from a place that is hidden is not to be saved.
_LOST_WITH_A_DETAIL = ("ConnectedEvent", "DeployedEvent", "DisconnectedEvent")
# The entries of a timeline that are not events.
_ENTRIES = {
    "IssueComment": _COMMENT,
    "PullRequestReview": f"{_COMMENT} state submittedAt commit {{ oid }}",
    "PullRequestCommit": f"{COMMIT_ALIAS}: commit {{ oid message authoredDate committedDate "
    f"author {_GIT_ACTOR} }}",
    "PullRequestCommitCommentThread": f"id path {COMMIT_ALIAS}: commit {{ oid }}",
}

_COMMON = (
    f"id number url title body state createdAt updatedAt closedAt author {_WHO} milestone {{ number title }} "
    f"repository {{ databaseId nameWithOwner isPrivate }} {ASSOCIATION}"
)
_DIFF_STATISTICS = "additions deletions changedFiles"
# The parts of an item on which GitHub can fail while the rest is fine, and the fields of each.
FRAGILE_PARTS = {"files": ("files", *_DIFF_STATISTICS.split()), "timelineItems": ("timelineItems",)}
_SCALARS = {
    "Issue": f"{_COMMON} stateReason {_ISSUE_TYPE}",
    "PullRequest": f"{_COMMON} isDraft mergedAt mergedBy {_WHO} mergeCommit {{ oid }} baseRefName "
    "headRefName headRefOid isCrossRepository headRepositoryOwner { login } "
    "commits(first: 1) { totalCount }",
}
_THREAD = "id isResolved isOutdated resolvedBy { login } path line startLine originalLine originalStartLine"

# The lists of each type, and what to ask of each entry. Timelines depend on the server.
_SHARED_LISTS = {
    "labels": "name color",
    "assignees": "__typename ... on Actor { login }",
    "timelineItems": "",
}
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
# Each thread asked for adds a quarter point to the cost of 25 items. With 9, that still rounds down to 4.
_FIRST_THREADS = 9
# How many comments come with each thread: of an item's first threads, and of its later ones.
_REPLIES_IN_FIRST_THREADS = 50
_REPLIES_IN_LATER_THREADS = 20

SCHEMA = """query Schema {
  pull: __type(name: "PullRequestTimelineItems") { possibleTypes { name fields { name } } }
  issue: __type(name: "IssueTimelineItems") { possibleTypes { name fields { name } } }
}"""
# Apart, as GitHub allows `fields` only twice in a query.
ITEM_FIELDS = """query ItemFields {
  PullRequest: __type(name: "PullRequest") { fields { name } }
  Issue: __type(name: "Issue") { fields { name } }
}"""
REPOSITORY_FIELDS = 'query RepositoryFields { __type(name: "Repository") { fields { name } } }'
REACTIONS = """query Reactions($ids: [ID!]!) {
  nodes(ids: $ids) { ... on Reactable { reactionGroups { content reactors(first: 1) { totalCount } } } }
}"""
TEXTS = "query Texts($ids: [ID!]!) { nodes(ids: $ids) { ... on Comment { body lastEditedAt } } }"
WHEREABOUTS = """query Whereabouts($ids: [ID!]!) {
  nodes(ids: $ids) { ... on RepositoryNode { repository { databaseId } } }
}"""
# The fields of an open pull request that change without its `updatedAt`, and what to ask of each.
READINESS = {"mergeable": "", "reviewDecision": "", "statusCheckRollup": "{ state }"}


def repository(schema: Json) -> str:
    """`schema` is the answer to REPOSITORY_FIELDS: an older server cannot switch pull requests off."""
    switch = _among(("hasPullRequestsEnabled",), _field_names(schema.get("__type") or {}))
    inside = f"id databaseId nameWithOwner url description isPrivate hasIssuesEnabled {switch}"
    return (
        "query Repository($owner: String!, $name: String!) { repository(owner: $owner, name: $name) "
        f"{{ {inside} defaultBranchRef {{ name }} }} }}"
    )


def readiness(field: str) -> str:
    inside = f"... on PullRequest {{ headRefOid {field} {READINESS[field]} }}"
    return f"query Readiness($ids: [ID!]!) {{ nodes(ids: $ids) {{ {inside} }} }}"


def number_alias(number: int) -> str:
    return f"item{number}"


def by_number(numbers: list[int]) -> str:
    """Finds items of one repository, without knowing which of them are pull requests."""
    entry = "{ id number updatedAt repository { databaseId } }"
    inside = f"{{ __typename ... on Issue {entry} ... on PullRequest {entry} }}"
    items = " ".join(f"{number_alias(each)}: issueOrPullRequest(number: {each}) {inside}" for each in numbers)
    return f"query ByNumber($id: ID!) {{ node(id: $id) {{ ... on Repository {{ {items} }} }} }}"


def _paged_query(name: str, node_type: str, field: str, inside: str, arguments: str = "") -> str:
    return (
        f"query {name}($id: ID!, $size: Int!, $after: String) {{ node(id: $id) {{ ... on {node_type} {{ "
        f"{field}(first: $size, after: $after{arguments}) {{ {inside} }} }} }} }}"
    )


LABELS = _paged_query("Labels", "Repository", "labels", f"{_PAGE_INFO} nodes {{ name color description }}")
MILESTONES = _paged_query(
    "Milestones",
    "Repository",
    "milestones",
    f"""{_PAGE_INFO} nodes {{ number title description state dueOn updatedAt
      openIssues: issues(first: 1, states: [OPEN]) {{ totalCount }}
      closedIssues: issues(first: 1, states: [CLOSED]) {{ totalCount }}
      openPullRequests: pullRequests(first: 1, states: [OPEN]) {{ totalCount }}
      closedPullRequests: pullRequests(first: 1, states: [CLOSED, MERGED]) {{ totalCount }} }}""",
)
RELEASES = _paged_query(
    "Releases",
    "Repository",
    "releases",
    f"{_PAGE_INFO} nodes {{ tagName name description url isDraft isPrerelease publishedAt updatedAt "
    "author { login } }",
)


def listing(field: str) -> str:
    """Lists a repository's items, newest change first, as `pullRequests` has no filter by time."""
    inside = f"totalCount {_PAGE_INFO} nodes {{ id number updatedAt }}"
    return _paged_query(
        "Listing", "Repository", field, inside, ", orderBy: {field: UPDATED_AT, direction: DESC}"
    )


class ItemQueries:
    """Queries for items, fitted to the server's schema and to the token's scopes.

    An older server rejects a whole query that names a type it lacks, and a newer one has events that are
    not listed here. Those still get their actor and time.
    """

    def __init__(self, schema: Json) -> None:
        self._timeline_types = {
            "PullRequest": _fields_by_type(schema.get("pull")),
            "Issue": _fields_by_type(schema.get("issue")),
        }
        self.pull_fields = _field_names(schema.get("PullRequest") or {})
        issue_fields = _field_names(schema.get("Issue") or {})
        # `assignees` leaves out bots. The alias keeps the key that the stored format has.
        self._aliased = {"assignees": "assignees: assignedActors"} if "assignedActors" in issue_fields else {}
        self._left_out = set() if "issueType" in issue_fields else {_ISSUE_TYPE}  # texts cut from every query
        self._asks_for_rare_events = True

    def ask_for_less(self, needed_scopes: set[str]) -> str | None:
        """Gives up an optional part that may need a scope, and names it."""
        if "read:org" in needed_scopes and self._leave_out(_TEAM):
            return "the names of teams asked to review"
        if self._asks_for_rare_events:
            self._asks_for_rare_events = False
            return "the actor and time of rare kinds of event"
        return "the types of issues" if self._leave_out(_ISSUE_TYPE, _EARLIER_ISSUE_TYPE) else None

    def give_up_associations(self) -> bool:
        """False if that was done before."""
        return self._leave_out(ASSOCIATION)

    def _leave_out(self, *texts: str) -> bool:
        is_new = not self._left_out.issuperset(texts)
        self._left_out.update(texts)
        return is_new

    def _trimmed(self, query: str) -> str:
        for text in self._left_out:
            query = query.replace(text, "")
        return query

    def items(self, node_type: str, size: int, without: tuple[str, ...] = ()) -> str:
        """The query for a batch of items, with the first `size` entries of each of their lists."""
        wanted = [field for field in LISTS[node_type] if field not in without]
        lists = " ".join(self._first_page(node_type, field, size) for field in wanted)
        statistics = _DIFF_STATISTICS if "files" in wanted else ""
        fields = f"__typename ... on {node_type} {{ {_SCALARS[node_type]} {statistics} {lists} }}"
        return self._trimmed(f"query Items($ids: [ID!]!) {{ nodes(ids: $ids) {{ {fields} }} }}")

    def more(self, node_type: str, field: str) -> str:
        """The query for the later pages of one list."""
        inside = self._inside_list(node_type, field, _REPLIES_IN_LATER_THREADS)
        return self._trimmed(_paged_query("More", node_type, self._aliased.get(field, field), inside))

    def _first_page(self, node_type: str, field: str, size: int) -> str:
        first = min(size, _FIRST_THREADS) if field == "reviewThreads" else size
        inside = self._inside_list(node_type, field, min(size, _REPLIES_IN_FIRST_THREADS))
        return f"{self._aliased.get(field, field)}(first: {first}) {{ {inside} }}"

    def _inside_list(self, node_type: str, field: str, replies: int) -> str:
        entry = self._timeline_entry(node_type) if field == "timelineItems" else LISTS[node_type][field]
        if field == "reviewThreads":
            entry += " " + self._first_page("PullRequestReviewThread", "comments", replies)
        bare = self._bare_entries(node_type) if field == "timelineItems" else ""
        return f"{_PAGE_INFO} nodes {{ {entry} }} {bare}"

    def _bare_entries(self, node_type: str) -> str:
        """Asks for the same page again, which costs no points. Events of other types come empty."""
        fragments = [
            f"... on {event_type} {{ __typename {_among(_BASICS, offered)} }}"
            for event_type, offered in sorted(self._timeline_types[node_type].items())
            if event_type in _LOST_WITH_A_DETAIL
        ]
        return f"{BARE_ALIAS}: nodes {{ {' '.join(fragments)} }}" if fragments else ""

    def _timeline_entry(self, node_type: str) -> str:
        fragments = []
        for entry_type, offered in sorted(self._timeline_types[node_type].items()):
            if selection := self._selection(entry_type, offered):
                fragments.append(f"... on {entry_type} {{ {selection} }}")
        return "__typename " + " ".join(fragments)

    def _selection(self, entry_type: str, offered: set[str]) -> str:
        """What to ask of one type of timeline entry. If that is nothing, only its type is kept."""
        if not entry_type.endswith("Event"):
            return _ENTRIES.get(entry_type, "")
        is_rare = entry_type not in _DETAILS
        if is_rare and (not self._asks_for_rare_events or _needs_project_scope(entry_type, offered)):
            return ""
        return _among(_BASICS + _DETAILS.get(entry_type, ()), offered)


def _among(wanted: tuple[str, ...], offered: set[str]) -> str:
    return " ".join(text for text in wanted if text.partition(" ")[0] in offered)


def _field_names(graphql_type: Json) -> set[str]:
    return {field["name"] for field in graphql_type.get("fields") or ()}


def _fields_by_type(union: Json | None) -> dict[str, set[str]]:
    members = (union or {}).get("possibleTypes") or []
    return {member["name"]: _field_names(member) for member in members}


def _needs_project_scope(event_type: str, offered: set[str]) -> bool:
    if event_type == "ConvertedNoteToIssueEvent":  # its `project` is deprecated, and so not listed
        return True
    return "Project" in event_type or "project" in offered

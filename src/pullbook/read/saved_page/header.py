"""State, branches, counts and diff size, from the top of a page."""

import re

from pullbook.model import times
from pullbook.model.items import Item, State
from pullbook.read.graphql.lookup import count_at, text_at, value_at
from pullbook.read.saved_page import dom, embedded
from pullbook.read.saved_page.dom import Node, attr, first, select, words
from pullbook.read.saved_page.page import HEADER, SavedPage, time_of

_BADGE = '.State, [data-status], [data-testid="header-state"]'
_STATES: dict[str, State] = {
    "open": "open",
    "queued": "open",
    "draft": "draft",
    "merged": "merged",
    "closed": "closed",
}
_TABS = {
    "commits": "#commits_tab_counter, #prs-commits-anchor-tab",
    "files": "#files_tab_counter, #prs-files-anchor-tab",
}
_DIFF_SIZE = re.compile(
    r"Lines changed: ([\d,]+) additions? & ([\d,]+) deletions?"  # Lines changed: 5 additions & 1 deletion
    r"|^\+([\d,]+) [−-]([\d,]+)"  # +5 -1
)


def read_header(page: SavedPage, item: Item) -> None:
    header = first(page.root, HEADER)
    if page.type == "pull":
        _read_branches(page.branch_labels, item)
        _read_tab_counts(page, item)
        _read_diff_size(page, header, item)
        _read_embedded(page, item)
    # A browser keeps the badge up to date, and the embedded data as it was loaded.
    badge = first(header, _BADGE) or first(page.root, '[data-testid="header-state"]')
    item.state = _STATES.get(words(badge).partition(" ")[0].lower(), item.state)
    if item.state in ("open", "draft"):
        item.closed_at = None
    elif item.state == "merged" and header and not item.merged_at:
        summary = first(header, '.gh-header-meta, [class*="PullRequestHeaderSummary"]')
        if " merged " in words(summary):
            item.merged_at = time_of(summary)
            item.merged_by = item.merged_by or page.account(first(summary, "a"))


def _read_branches(branches: list[str], item: Item) -> None:
    if not branches:
        return
    owner, _, base = branches[0].rpartition(":")
    item.base = base or None
    if len(branches) == 2 and " " not in branches[1]:  # a deleted fork reads "unknown repository"
        item.head = branches[1].removeprefix(f"{owner}:") or None


def _read_tab_counts(page: SavedPage, item: Item) -> None:
    for section, selector in _TABS.items():
        counter = first(first(page.root, selector), '.Counter, [class*="CounterLabel"]')
        if counter and "hidden" not in counter.attributes and not page.is_cut(counter):
            count = dom.number(attr(counter, "title") or words(counter))
            if count is not None:
                item.counts[section] = count


def _read_diff_size(page: SavedPage, header: Node | None, item: Item) -> None:
    for node in select(page.root, "#diffstat") + select(header, ".sr-only"):
        if not page.is_cut(node) and (size := _DIFF_SIZE.search(words(node))):
            added, deleted = filter(None, size.groups())
            item.additions = dom.number(added)
            item.deletions = dom.number(deleted)
            return


def _read_embedded(page: SavedPage, item: Item) -> None:
    for document in embedded.documents(page.root, "react-app"):
        route = value_at(document, "payload.pullRequestsLayoutRoute") or value_at(document, "payload")
        pull = value_at(route, "pullRequest")
        name = text_at(route, "repository.name") or ""
        owner = text_at(route, "repository.ownerLogin") or ""
        if count_at(pull, "number") == page.number and page.is_own_repo(f"{owner}/{name}"):
            item.default_branch = text_at(route, "repository.defaultBranch")
            _read_embedded_pull(pull, owner, item)


def _read_embedded_pull(pull: object, owner: str, item: Item) -> None:
    item.title = text_at(pull, "title") or item.title
    item.state = _STATES.get((text_at(pull, "state") or "").lower(), "unknown")
    item.created_at = times.parse(value_at(pull, "createdTime")) or item.created_at
    item.closed_at = times.parse(value_at(pull, "closedTime"))
    item.merged_at = times.parse(value_at(pull, "mergedTime"))
    item.merged_by = text_at(pull, "mergedBy")
    item.head_sha = text_at(pull, "headSha")
    item.base = item.base or text_at(pull, "baseBranch")
    if head := text_at(pull, "headBranch"):
        head_owner = text_at(pull, "headRepositoryOwnerLogin") or owner
        item.head = head if head_owner.lower() == owner.lower() else f"{head_owner}:{head}"
    if (commits := count_at(pull, "commitsCount")) is not None:
        item.counts.setdefault("commits", commits)

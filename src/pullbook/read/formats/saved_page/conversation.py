"""Takes a page that GitHub's server drew, and gives its item, with what the page lacks.

The header has the state, branches, counts and size of the diff. The sidebar has the people, labels,
milestone and linked issues. `timeline` reads what lies between them.
"""

import re
from itertools import islice

from pullbook.model import times
from pullbook.model.items import Event, Gap, Item, Milestone, State, all_events
from pullbook.read.formats.api_values import count_at, text_at, value_at
from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, select, words
from pullbook.read.formats.saved_page.page import HEADER, SavedPage, label_of, new_item, time_of
from pullbook.read.formats.saved_page.timeline import ShownTimeline, read_timeline

CUT_OFF = "the saved page is cut off"

_SECTIONS = {
    "pull": ("comments", "events", "reviews", "review_comments", "commits"),
    "issue": ("comments", "events"),
}


_SECTION_OF_KIND = {"commented": "comments", "reviewed": "reviews", "review_comment": "review_comments"}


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


SIDEBAR = "#partial-discussion-sidebar"

_AWAITED = '[id^="awaiting-review"], .octicon-dot-fill, .octicon-primitive-dot'
# Older pages link to a milestone by its title.
_MILESTONE_LINK = re.compile(r"/milestone/(?P<number>[0-9]{1,9})(?:\?|$)|/milestones/(?!new$).")


def read_conversation(page: SavedPage) -> Item | None:
    """None if the page has no timeline in this markup."""
    discussion = first(page.root, ".js-discussion")
    if not discussion:
        return None
    timeline = read_timeline(page, discussion)
    if not timeline.events or timeline.events[0].kind != "opened":
        return None
    item = new_item(page)
    read_header(page, item)
    read_sidebar(page, item)
    item.timeline = timeline.events
    take_description(item)
    item.excerpt = timeline.has_cut_description
    is_cut = page.is_cut(discussion)
    read_ending(item, [] if is_cut else timeline.events[timeline.last_fold :])

    shortfalls = _shortfalls(item, timeline, is_cut)
    for section in _SECTIONS[page.type]:
        if section in shortfalls:
            item.gaps.append(Gap(section, shortfalls[section]))
        else:
            item.holds.append(section)
    if page.unfinished:
        _note_fields_cut_off(item)
    return item


def take_description(item: Item) -> None:
    """Moves the text, reactions and badge of the opening comment to the item."""
    opened = item.timeline[0]
    item.author = opened.actor or item.author
    item.created_at = opened.at or item.created_at
    item.body = opened.body
    item.reactions = opened.reactions
    item.association = opened.association
    opened.body = opened.reactions = opened.association = None


def read_ending(item: Item, latest: list[Event]) -> None:
    """Takes the facts of a merge or close from the timeline.

    `latest` is the end of the timeline, after any hidden part. A close before that may have been undone.
    """
    if merge := next((event for event in item.timeline if event.kind == "merged"), None):
        item.state = "merged"
        item.merge_commit = merge.sha
        item.merged_at = merge.at or item.merged_at
        item.merged_by = merge.actor or item.merged_by
    if item.state == "merged":
        item.closed_at = item.closed_at or item.merged_at
    elif item.state == "closed":
        changes = [event for event in latest if event.kind in ("closed", "reopened")]
        if changes and changes[-1].kind == "closed":
            item.closed_at = changes[-1].at or item.closed_at


def folded(count: int | None) -> str:
    """The reason for a gap that a "Load more" button leaves."""
    what = "part of the timeline"
    if count:
        what = "1 timeline item" if count == 1 else f"{count:,} timeline items"
    return f"GitHub had folded {what} when the page was saved"


def _shortfalls(item: Item, timeline: ShownTimeline, is_cut: bool) -> dict[str, str]:
    """The reason for each section that the page does not hold in full."""
    if is_cut:
        reasons = dict.fromkeys(_SECTIONS["pull"], CUT_OFF)
    elif timeline.fold_sizes:
        size = None if None in timeline.fold_sizes else sum(filter(None, timeline.fold_sizes))
        reasons = dict.fromkeys(_SECTIONS["pull"], folded(size))
    else:
        reasons = _withheld_texts(item, timeline)
    # The header's count settles whether the commits are all there, whatever else is missing.
    if (stated := item.counts.get("commits")) is not None:
        listed = sum(event.kind == "committed" for event in item.timeline)
        if listed < stated:
            reasons.setdefault("commits", f"the page lists {listed:,} of {stated:,} commits")
        else:
            reasons.pop("commits", None)
    return reasons


def _withheld_texts(item: Item, timeline: ShownTimeline) -> dict[str, str]:
    reasons = {}
    for event in all_events(item):
        if event.kind in _SECTION_OF_KIND and event.body is None:
            reasons[_SECTION_OF_KIND[event.kind]] = "the page does not show the text of hidden comments"
    collapsed = sum(event.kind == "review_thread" and not event.comments for event in item.timeline)
    if timeline.has_folded_threads:
        reasons["review_comments"] = "GitHub had folded some review comments when the page was saved"
    elif collapsed:
        what = "1 review thread" if collapsed == 1 else f"{collapsed} review threads"
        reasons["review_comments"] = f"GitHub had collapsed {what} when the page was saved"
    return reasons


def _note_fields_cut_off(item: Item) -> None:
    is_lost = {
        "labels": item.labels is None,
        "assignees": item.assignees is None,
        "milestone": "milestone" not in item.holds,
        "body": item.body is None or item.excerpt,
    }
    item.gaps += [Gap(key, CUT_OFF) for key in is_lost if is_lost[key]]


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
    for document in dom.documents(page.root, "react-app"):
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


def read_sidebar(page: SavedPage, item: Item) -> None:
    for section in select(first(page.root, SIDEBAR), ".discussion-sidebar-item"):
        if page.is_cut(section):
            continue
        heading = words(first(section, ".discussion-sidebar-heading"))
        if heading.startswith("Reviewers"):
            _read_reviewers(page, section, item)
        elif heading.startswith("Assignees"):
            item.assignees = _accounts(page, select(section, "a.assignee"))
        elif heading.startswith("Labels"):
            item.labels = [label_of(node) for node in select(section, ".IssueLabel")]
        elif heading.startswith("Milestone") and "milestone" not in item.holds:
            item.milestone = _milestone(section)
            item.holds.append("milestone")
        elif heading.startswith(("Development", "Linked issues")) and page.type == "pull":
            refs = filter(None, map(page.ref, select(section, "a[href]")))
            item.closes = list({(ref.repo, ref.number): ref for ref in refs}.values())
        elif re.search(r"\bparticipants?$", heading):
            item.participants = _accounts(page, select(section, "a.participant-avatar"))


def _accounts(page: SavedPage, links: list[Node]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(page.account, links))))


def _read_reviewers(page: SavedPage, section: Node, item: Item) -> None:
    item.reviewers, item.requested = [], []
    for link in select(section, ".assignee"):
        name = page.account(link) or words(link)
        line = _line_with_status(link, section)
        if not name or not line:  # a mere suggestion has no status
            continue
        if first(line, _AWAITED):
            item.requested.append(name)
        else:
            item.reviewers.append(name)


def _line_with_status(link: Node, section: Node) -> Node | None:
    for line in islice(dom.ancestors(link, section), 2):
        if first(line, f'.reviewers-status-icon, [id^="review-status"], {_AWAITED}'):
            return None if first(line, ".js-suggested-reviewer") else line
    return None


def _milestone(section: Node) -> Milestone | None:
    for link in select(section, 'a[href*="/milestone"]'):
        if found := _MILESTONE_LINK.search(attr(link, "href")):
            title = attr(link, "title") or words(link)
            return Milestone(dom.number(found["number"] or ""), title or None)
    return None

"""Takes a merged item, and gives what its dumps lack, each with the reason and a remedy.

It compares what the dumps say that the item has with what they hold of it, so that a page never shows
"none" where the truth is "not known".
"""

from collections import Counter

from pullbook.model import formats
from pullbook.model.formats import Format
from pullbook.model.items import SECTIONS, Event, Gap, Item, all_events

ABSENT = "not in the dumps"
MISCOUNTED = "GitHub counted"  # how that reason begins
LIMITED = ("GitHub lists at most", "GitHub's API lists only")

_FETCH = "run `pullbook fetch` and add its dumps"
_CLONE = "give `--git` a clone that has its merge"
_BACKUP_FLAGS = {
    "comments": "--issue-comments --pull-comments",
    "review_comments": "--pull-comments",
    "events": "--issue-timeline",
    "reviews": "--pull-reviews",
    "commits": "--pull-commits",
    "merged_by": "--pull-details",
}
_PERCEVAL_CATEGORIES = {
    "comments": "issue",
    **dict.fromkeys(("reviews", "review_comments", "reviewers", "base", "head"), "pull_request"),
    **dict.fromkeys(("merged_at", "merged_by", "merge_commit"), "pull_request"),
}
# For what the format can hold, but this dump of it lost or cut short.
_ANOTHER_TRY = {
    formats.LINK_DUMP: "open every folded part of the page and dump it again",
    formats.SAVED_PAGE: "open every folded part of the page and save all of it again",
    formats.GRAPHQL: "ask for all of it in the query",
    formats.REST: "get every page, as `gh api --paginate` does",
}


# The kind of event that a section consists of, where GitHub counts them.
_COUNTED_KINDS = {"comments": "commented", "review_comments": "review_comment", "commits": "committed"}
_COMMENT_KINDS = ("commented", "review_comment")
_MOST_COMMITS = 250
# The fields that gh calls by another name.
_GH_FIELDS = {
    "created_at": "createdAt",
    "merged_at": "mergedAt",
    "closed_at": "closedAt",
    "base": "baseRefName",
    "head": "headRefName",
    "merged_by": "mergedBy",
    "merge_commit": "mergeCommit",
    "reviewers": "reviewRequests",
}


def find_gaps(item: Item) -> list[Gap]:
    """What the item lacks, and why. A section whose count shows it to be whole is added to `item.holds`."""
    missing = {key: _why_absent(item, key) for key in _missing_fields(item)}
    if item.excerpt:
        missing["body"] = "only the start of it is in the dump"
    events = all_events(item)
    missing |= _short_sections(item, events)
    if any(event.body is None for event in events if event.kind in _COMMENT_KINDS):
        has_links = any(event.links is not None for event in events)
        missing["comment_text"] = "a link dump keeps only their links" if has_links else ABSENT
    if any(event.verdict is None for event in events if event.kind == "reviewed"):
        missing["verdicts"] = ABSENT
    if item.created_at and len(item.created_at) == 10:
        missing["exact_times"] = "most are known only to the day"
    is_merged = item.state == "merged"
    readers_remedies = {(gap.key, gap.reason): gap.remedy for gap in item.gaps}
    return [
        Gap(
            key,
            reason,
            readers_remedies.get((key, reason)) or remedy_for(key, reason, item.format, is_merged),
        )
        for key, reason in missing.items()
    ]


def _short_sections(item: Item, events: list[Event]) -> dict[str, str]:
    by_kind = Counter(event.kind for event in events)
    counts = {section: by_kind[kind] for section, kind in _COUNTED_KINDS.items()}
    counts["files"] = len(item.files or ())
    sections = SECTIONS if item.type == "pull" else ("comments", "events")
    short = {}
    for section in sections:
        stated = item.counts.get(section)
        count = counts.get(section, 0)
        if stated is not None and count < stated and (count or section in item.holds):
            short[section] = f"{MISCOUNTED} {stated:,}, and the dumps hold {count:,}"
        elif stated is not None and count >= stated and section in counts:
            item.holds = sorted({*item.holds, section})
        elif section not in item.holds:
            short[section] = _why_absent(item, section)
        elif section == "commits" and count == _MOST_COMMITS:
            short[section] = f"GitHub lists at most {_MOST_COMMITS}"
    return short


def _missing_fields(item: Item) -> list[str]:
    expected = ["title", "body", "author", "created_at", "labels", "assignees"]
    if item.type == "pull":
        expected += ["base", "head", "reviewers"]
    if item.state == "merged":
        expected += ["merged_at", "merged_by", "merge_commit"]
    if item.state == "closed":
        expected.append("closed_at")
    missing = [name for name in expected if getattr(item, name) is None]
    if item.state == "unknown":
        missing.insert(0, "state")
    if not item.milestone and "milestone" not in item.holds:
        missing.append("milestone")
    return missing


def _why_absent(item: Item, key: str) -> str:
    for gap in item.gaps:  # a reader may know
        if gap.key == key:
            return gap.reason
    if item.format.has_gh_field_list and key not in ("events", "review_comments"):
        return f"add {_GH_FIELDS.get(key, key)} to gh's --json list"
    return ABSENT


def remedy_for(key: str, reason: str, dump_format: Format, is_merged: bool) -> str:
    """Empty where the reason already says what to do."""
    in_dumps = _remedy_in_dumps(key, reason, dump_format)
    if key != "files" or not is_merged:
        return in_dumps
    return f"{_CLONE}, or {in_dumps}" if in_dumps and not reason.startswith(LIMITED) else _CLONE


def _remedy_in_dumps(key: str, reason: str, dump_format: Format) -> str:
    if reason.startswith("add "):
        return ""
    if reason.startswith(LIMITED):
        return "only GitHub's own page has the rest"
    if reason.startswith(MISCOUNTED):
        return "dump it again; if the counts still differ, GitHub no longer shows the rest"
    if dump_format == formats.FETCHED:
        return "run `pullbook fetch` again, with a token that may read it"
    if dump_format == formats.PYTHON_BACKUP and key in _BACKUP_FLAGS:
        return f"run a recent `github-backup` with `{_BACKUP_FLAGS[key]}`, or {_FETCH}"
    if dump_format == formats.PERCEVAL and key in _PERCEVAL_CATEGORIES:
        return (
            f"add what a recent `perceval github --category {_PERCEVAL_CATEGORIES[key]}` prints, or {_FETCH}"
        )
    is_beyond_the_format = reason == ABSENT or key in ("body", "comment_text", "exact_times", "state")
    if dump_format in _ANOTHER_TRY and not is_beyond_the_format:
        return f"{_ANOTHER_TRY[dump_format]}, or {_FETCH}"
    return _FETCH

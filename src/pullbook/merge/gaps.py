"""Compares what the dumps say that an item has with what they hold of it."""

from collections import Counter

from pullbook.merge.remedies import ABSENT, MISCOUNTED, remedy_for
from pullbook.model.items import SECTIONS, Event, Gap, Item, all_events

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

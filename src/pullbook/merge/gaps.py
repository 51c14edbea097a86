"""Compares what the dumps say that an item has with what they hold of it."""

from collections import Counter

from pullbook.model.items import SECTIONS, Gap, Item, all_events

ABSENT = "not in the dumps"

_KINDS = {"comments": "commented", "review_comments": "review_comment", "commits": "committed"}
_SPOKEN = ("commented", "review_comment")
_MOST_COMMITS = 250
_GH_FIELDS = {
    "created_at": "createdAt",
    "merged_at": "mergedAt",
    "closed_at": "closedAt",
    "base": "baseRefName",
}
_GH_FIELDS |= {"head": "headRefName", "merged_by": "mergedBy", "merge_commit": "mergeCommit"}
_GH_FIELDS |= {"reviewers": "reviewRequests"}


def find_gaps(item: Item) -> list[Gap]:
    given = {gap.key: gap.reason for gap in reversed(item.gaps)}
    missing = {key: given.get(key, _absent(item, key)) for key in _missing_fields(item)}
    if item.excerpt:
        missing["body"] = "only the start of it is in the dump"
    events = all_events(item)
    held = Counter(event.kind for event in events)
    for section in SECTIONS if item.type == "pull" else ("comments", "events"):
        stated = item.counts.get(section)
        count = len(item.files or ()) if section == "files" else held[_KINDS.get(section, "")]
        if stated is not None and count < stated and (count or section in item.holds):
            missing[section] = f"GitHub counted {stated:,}, and the dumps hold {count:,}"
        elif stated is not None and count >= stated and (section in _KINDS or section == "files"):
            item.holds = sorted({*item.holds, section})
        elif section not in item.holds:
            missing[section] = given.get(section, _absent(item, section))
        elif section == "commits" and count == _MOST_COMMITS:
            missing[section] = f"GitHub lists at most {_MOST_COMMITS}"
    if any(event.body is None for event in events if event.kind in _SPOKEN):
        has_links = any(event.links is not None for event in events)
        missing["comment_text"] = "a link dump keeps only their links" if has_links else ABSENT
    if any(event.verdict is None for event in events if event.kind == "reviewed"):
        missing["verdicts"] = ABSENT
    if item.created_at and len(item.created_at) == 10:
        missing["exact_times"] = "most are known only to the day"
    return [Gap(key, reason) for key, reason in missing.items()]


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


def _absent(item: Item, key: str) -> str:
    if item.format.has_gh_field_list and key not in ("events", "review_comments"):
        return f"add {_GH_FIELDS.get(key, key)} to gh's --json list"
    return ABSENT

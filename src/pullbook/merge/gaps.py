"""Takes a merged item, and gives what its dumps lack, each with the reason and a remedy.

It compares what the dumps say that the item has with what they hold of it, so that a page never shows
"none" where the truth is "not known". A gap is either general, as every dump that was made in that way has
it, or particular to the item, as when its dump was cut off.
"""

import shlex
from collections import Counter
from collections.abc import Sequence

from pullbook.model import formats
from pullbook.model.formats import Format
from pullbook.model.items import GITHUB, SECTIONS, Event, Gap, Item, all_events

ABSENT = "not in the dumps"
MISCOUNTED = "GitHub counted"  # how that reason begins
LIMITED = ("GitHub lists at most", "GitHub's API lists only")
# Without these a timeline would mislead, so an item's page names them above it.
MISLEADING_GAPS = (
    "state",
    "title",
    "comments",
    "reviews",
    "review_comments",
    "events",
    "commits",
    "comment_text",
    "verdicts",
)

_ONLY_THE_START = "only the start of it is in the dump"
_ONLY_LINKS = "a link dump keeps only their links"
_ONLY_DAYS = "most are known only to the day"
# How the reasons begin that lie in a format, or in the options that its tool was run with.
_GENERAL_REASONS = (
    ABSENT,
    _ONLY_THE_START,
    _ONLY_LINKS,
    _ONLY_DAYS,
    "add ",
    "Perceval ",
    "the query asked for ",
    "no link says ",
    "the page loads its timeline in the browser",
)

# `with_arguments` completes these commands, so that items with the same gap can share one record of it.
FETCH = "run `pullbook fetch` and add its dumps"
CLONE = "run `git clone --mirror` and give `--git`"
_MOST_FETCHED_BY_NAME = 20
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
    formats.REST: "ask for every page",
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
        missing["body"] = _ONLY_THE_START
    events = all_events(item)
    missing |= _short_sections(item, events)
    if any(event.body is None for event in events if event.kind in _COMMENT_KINDS):
        has_links = any(event.links is not None for event in events)
        missing["comment_text"] = _ONLY_LINKS if has_links else ABSENT
    if any(event.verdict is None for event in events if event.kind == "reviewed"):
        missing["verdicts"] = ABSENT
    if item.created_at and len(item.created_at) == 10:
        missing["exact_times"] = _ONLY_DAYS
    readers_remedies = {(gap.key, gap.reason): gap.remedy for gap in item.gaps}
    gaps = [Gap(key, reason) for key, reason in missing.items()]
    for gap in gaps:
        gap.remedy = readers_remedies.get((gap.key, gap.reason)) or _remedy(gap, item)
    return gaps


def is_general(gap: Gap) -> bool:
    """No format lacks titles: an item without one has lost its own record."""
    return gap.reason.startswith(_GENERAL_REASONS) and gap.key != "title"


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


def _remedy(gap: Gap, item: Item) -> str:
    """That of a general gap leaves out fetching, which fills them all. So it may be empty."""
    if gap.key == "files" and (item.state == "merged" or item.head_sha):
        return CLONE
    if is_general(gap):
        return _option_of_the_tool(gap.key, item.format)
    if gap.reason.startswith(LIMITED):
        return "only GitHub's own page has the rest"
    if gap.reason.startswith(MISCOUNTED):
        return f"{FETCH}; if the counts still differ, GitHub no longer shows the rest"
    if item.format == formats.FETCHED:
        return "run `pullbook fetch` again, with a token that may read it"
    if item.format in _ANOTHER_TRY and gap.reason != ABSENT:
        return f"{_ANOTHER_TRY[item.format]}, or {FETCH}"
    return FETCH


def _option_of_the_tool(key: str, dump_format: Format) -> str:
    if dump_format == formats.PYTHON_BACKUP and key in _BACKUP_FLAGS:
        return f"a recent github-backup saves this with `{_BACKUP_FLAGS[key]}`"
    if dump_format == formats.PERCEVAL and key in _PERCEVAL_CATEGORIES:
        return f"a recent Perceval saves this with `--category {_PERCEVAL_CATEGORIES[key]}`"
    return ""


def with_arguments(remedy: str, host: str, items: Sequence[tuple[str, int]]) -> str:
    """The remedy for these items, each a repository and a number, with commands that work as they are."""
    repos = [repo for repo, _ in Counter(repo for repo, _ in items).most_common()]
    if remedy == CLONE:
        url, folder = shlex.quote(f"https://{host}/{repos[0]}.git"), f"{repos[0].partition('/')[2]}.git"
        others = ", and likewise for the other repositories" if len(repos) > 1 else ""
        return f"run `git clone --mirror {url}` and give `--git {folder}`{others}"
    names = [f"{repo}#{number}" for repo, number in items] if len(items) <= _MOST_FETCHED_BY_NAME else repos
    api = [] if host == GITHUB else ["--api-url", shlex.quote(f"https://{host}")]
    return remedy.replace("`pullbook fetch", " ".join(["`pullbook fetch", *names, *api]))

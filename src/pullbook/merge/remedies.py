"""How to fill a gap, given the format that has it."""

from pullbook.model import formats
from pullbook.model.formats import Format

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

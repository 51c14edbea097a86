"""What a pull request's page tells static/diff/view.js, so that it can load the diff and place the threads.

The threads themselves are copied from the page's timeline, so that no comment is in the site twice.
"""

from collections.abc import Iterator

from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.diff.bundles import bundle_path
from pullbook.render.outputs import StoredDiff
from pullbook.render.rendered_item import RenderedItem


class DiffView(Record):
    bundle: str
    original: str  # on GitHub
    search: str  # the address of a search, but for its last term
    file_count: int
    differs: bool  # from GitHub's, by the counts of lines that the dumps state
    threads: str  # such as "discussion_r1:12 discussion_r2:outdated"


def diff_view(item: RenderedItem, diff: StoredDiff, repo_to_name: str | None) -> DiffView:
    stated = item.additions, item.deletions
    differs = None not in stated and stated != (diff.additions, diff.deletions)
    is_short = any(gap.key == "files" for gap in item.gaps)  # the dump lists only some of the files
    return DiffView(
        bundle=bundle_path(item.repo, item.number),
        original=f"{item.url}/files",
        search=urls.search_for(f"repo:{repo_to_name} " if repo_to_name else ""),
        file_count=max(diff.file_count, item.file_count or 0) if is_short else diff.file_count,
        differs=differs,
        threads=" ".join(_threads(item)),
    )


def _threads(item: RenderedItem) -> Iterator[str]:
    """Each by the anchor of its first comment."""
    for event in item.timeline:
        if event.comments and event.facts.path and (anchor := event.comments[0].facts.anchor):
            yield f"{anchor}:{'outdated' if event.facts.outdated else event.facts.line or 0}"

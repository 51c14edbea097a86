"""Counts the commits that reached the default branch without a pull request, day by day."""

from collections import Counter

from pullbook.analyse.shipping.contents import contents_of_commits
from pullbook.analyse.shipping.released import ReleasedHistory
from pullbook.model import times


def direct_commits_by_day(history: ReleasedHistory, first_day: str) -> dict[str, int]:
    """As in release notes, a merge is not counted itself, and dates all that it brings in."""
    graph, releases, branch = history.graph, history.releases, history.default_branch
    on_branch = [commit for commit in reversed(graph.oldest_first) if releases.is_on(branch, commit.sha)]
    direct = set(contents_of_commits(history, on_branch).direct)
    since = times.seconds(first_day) if first_day else 0
    by_day: Counter[str] = Counter()
    for arrival in graph.first_parents(releases.branches[branch]):
        if arrival.committed >= since:
            brought = graph.brought_in_by(arrival) if arrival.is_merge else [arrival]
            if count := sum(commit.sha in direct and not commit.is_merge for commit in brought):
                by_day[times.from_seconds(arrival.committed)[:10]] += count
    return dict(by_day)

"""Counts the commits that reached the default branch without a pull request, day by day."""

from collections import Counter

from pullbook.analyse.shipping.contents import contents_of_commits
from pullbook.analyse.shipping.released import ReleasedHistory
from pullbook.model import times


def direct_commits_by_day(history: ReleasedHistory) -> dict[str, int]:
    """As in release notes, a merge is not counted itself, and dates all that it brings in."""
    graph, tip = history.graph, history.releases.branches[history.default_branch]
    commits = {commit.sha: commit for commit in graph.between(None, tip)}
    direct = set(contents_of_commits(history, list(commits.values())).direct)
    by_day: Counter[int] = Counter()
    for arrival in reversed(list(graph.first_parents(tip))):
        brought = [arrival.sha]
        while brought:
            if commit := commits.pop(brought.pop(), None):
                brought += commit.parents
                if commit.sha in direct and not commit.is_merge:
                    by_day[max(arrival.committed, 0) // times.DAY] += 1
    return {times.from_seconds(day * times.DAY)[:10]: count for day, count in by_day.items()}

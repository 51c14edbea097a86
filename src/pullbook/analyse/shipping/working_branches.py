"""Follows work that is gathered on a branch such as `develop`, and then squashed into the released one.

To git, such a squash is one new commit, and the pull requests behind it are in no release. Here it gains the
squashed commit as a second parent, so that all else can treat it as the merge that it stands for.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import TopologicalSorter
from itertools import product

from msgspec import structs

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.shipping.changed_paths import ChangedPaths
from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.releases import Releases
from pullbook.model.history import Commit, History

# Gives, for each of some commits, a value that is equal where all their files are.
Trees = Callable[[list[str]], dict[str, str]]

_WORKING = re.compile(r"dev|devel|develop|development|next|staging|integration|unstable", re.IGNORECASE)
_MOST_FILES = 0.8  # of those that the work changed: a squash lacks the ones that were changed back
RELEASED_BRANCHES = ("main", "master", "stable", "production")


def is_working_branch(name: str | None) -> bool:
    return bool(name and _WORKING.fullmatch(name))


def find_squashes(repo: Repo, history: History, trees: Trees) -> dict[str, str]:
    """By the hash of each squash of a working branch, the last commit that it took in."""
    working = [tip for name, tip in history.branches.items() if is_working_branch(name)]
    released = [tip for name, tip in history.branches.items() if name in RELEASED_BRANCHES]
    if not working:
        return {}
    graph = Graph(history.commits)
    on_working = graph.containment(working)
    on_released = {each.sha: each for tip in released for each in graph.first_parents(tip)}
    work = [each for each in graph.oldest_first if on_working[each.sha] and each.sha not in on_released]
    squashes = [each for each in on_released.values() if len(each.parents) == 1]
    pairs = [*_by_files(squashes, work, trees), *_by_dumps(repo, graph)]

    merges = {pull.merge_commit for pull in repo.pulls if is_working_branch(pull.base)}
    found = {}
    for squash, last in pairs:
        if len(squash.parents) == 1 and last.committed <= squash.committed:
            taken_in = graph.between(squash.sha, last.sha)
            has_pulls = any(each.pulls or each.sha in merges for each in taken_in)
            if has_pulls and not graph.leads_to(squash.sha, last.sha):
                found[squash.sha] = last.sha
    return found


def _by_dumps(repo: Repo, graph: Graph) -> Iterator[tuple[Commit, Commit]]:
    for pull in repo.pulls:
        if pull.state == "merged" and is_working_branch(pull.head) and pull.head != pull.base:
            squash, last = graph.find(pull.merge_commit), graph.find(pull.head_sha)
            if squash and last:
                yield squash, last


def _by_files(squashes: list[Commit], work: list[Commit], trees: Trees) -> Iterator[tuple[Commit, Commit]]:
    """A squash has the files of the working branch: as it was then, or once the squash was merged back."""
    if not squashes or not work:
        return
    tree = trees([each.sha for each in (*squashes, *work)])
    by_tree = defaultdict(list)
    for commit in work:
        by_tree[tree[commit.sha]].append(commit)
    by_sha = {commit.sha: commit for commit in work}
    for squash in squashes:
        for alike in by_tree[tree[squash.sha]]:
            merged_with = [sha for sha in alike.parents if sha != squash.sha]
            is_merged_back = squash.sha in alike.parents and merged_with
            if last := by_sha.get(merged_with[0]) if is_merged_back else alike:
                yield squash, last


def with_squashes_as_merges(history: History, squashes: dict[str, str]) -> History:
    if not squashes:
        return history
    commits = {commit.sha: commit for commit in history.commits}
    for sha, last in squashes.items():
        commits[sha] = structs.replace(
            commits[sha], parents=(*commits[sha].parents, last), is_squash_of_branch=True
        )
    parents_first = TopologicalSorter({sha: commit.parents for sha, commit in commits.items()}).static_order()
    return structs.replace(history, commits=[commits[sha] for sha in parents_first])


def perhaps_squashed(graph: Graph, releases: Releases, paths: ChangedPaths) -> set[str]:
    """The working branch's commits that a release may have by a squash which nothing proves.

    Such a squash is a later commit on the released branch that changes most of the same files.
    """
    tips = releases.branches
    doubted: set[str] = set()
    for working, released in product(filter(is_working_branch, tips), tips.keys() & RELEASED_BRANCHES):
        line = list(graph.first_parents(tips[released]))
        on_line = {commit.sha for commit in line}
        work = [each for each in graph.first_parents(tips[working]) if each.sha not in on_line]
        start = min((each.committed for each in work), default=None)
        for squash in reversed(line):
            is_candidate = start is not None and squash.committed >= start and not squash.is_merge
            release = releases.first(squash.sha) if is_candidate else None
            if not release:
                continue
            waiting = [
                each.sha
                for each in work
                if each.committed <= squash.committed
                and not (each.is_merge and each.parents[1] in on_line)
                and each.sha not in doubted
                and not releases.has(release, each.sha)
            ]
            changed = {path for sha in waiting for path in paths.of(sha) or ()}
            if waiting[1:] and len(changed.intersection(paths.of(squash.sha) or ())) > _MOST_FILES * len(
                changed
            ):
                doubted.update(waiting)
    return doubted

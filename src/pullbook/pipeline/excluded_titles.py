"""Gathers the titles of excluded pull requests from the dumps and clones, so that no revert repeats them."""

from msgspec import structs

from pullbook.analyse.shipping.graph import Graph
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.merge.collection import Collection
from pullbook.merge.quoted_titles import ExclusionsWithTitles
from pullbook.model.history import History
from pullbook.pipeline.collecting import whole_item
from pullbook.pipeline.store import Store


def hide_excluded_titles(histories: dict[str, History], collection: Collection, store: Store) -> None:
    """Changes the commits now, and the items when they are assembled. `histories` is by repository."""
    if not collection.rules.exclude.items:
        return
    exclude = ExclusionsWithTitles(**structs.asdict(collection.rules.exclude))
    for entry in collection.left_out:
        if exclude.covers(entry.repo, entry.number):
            exclude.add_item(whole_item(entry, collection, store))
    for repo, history in histories.items():
        _add_from_history(exclude, repo, history)
    collection.rules.exclude = exclude
    # Commits are matched to the dumps by subject, so both must lose the same words.
    for repo, history in histories.items():
        for commit in history.commits:
            exclude.hide_in_commit(commit, repo)


def _add_from_history(exclude: ExclusionsWithTitles, repo: str, history: History) -> None:
    graph = None
    for commit in history.commits:
        for name in commit.pulls:
            if exclude.covers_pull(name.repo or repo, name.number):
                exclude.add_title(name.title)
                graph = graph or Graph(history.commits)
                for each in graph.between(commit.parents[0], commit.sha) if commit.is_merge else [commit]:
                    exclude.add_title(each.subject)


def hide_reverts_of_excluded_commits(shipped: Shipped, collection: Collection) -> None:
    """Only now is it known which commits a rebased pull request had, if its dump does not list them."""
    exclude = collection.rules.exclude
    if not isinstance(exclude, ExclusionsWithTitles):
        return
    repo = shipped.repo.name
    hidden = structs.replace(exclude, titles={})
    for number in shipped.left_out:
        for commit in shipped.commits_of.get(number, ()) if exclude.covers(repo, number) else ():
            hidden.add_title(commit.subject)
    if hidden.titles.keys() - exclude.titles.keys():
        for commit in shipped.graph.oldest_first:
            hidden.hide_in_commit(commit, repo)
        for pull in shipped.absent.values():
            pull.title = hidden.hide_in_title(pull.title, repo)

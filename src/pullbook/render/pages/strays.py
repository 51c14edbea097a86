"""Items that a project's milestones have lost."""

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render import urls, words

LEFT_BEHIND = "Open in a closed milestone"

_MERGES_THAT_SHOW_A_HABIT = 100


class Strays(Record):
    wording: str
    path: str  # of their list


def strays_of(repo: Repo) -> list[Strays]:
    found = []
    if left := len(left_behind(repo)):
        wording = f"{words.count(left, 'item is', 'items are')} open in a closed milestone"
        found.append(Strays(wording, left_behind_path(repo)))
    loose = sum(item.state == "merged" for item in repo.without_milestone)
    if loose and _gives_merges_a_milestone(repo):
        wording = f"{words.count(loose, 'pull request was', 'pull requests were')} merged with no milestone"
        found.append(Strays(wording, urls.filtered(urls.milestone(repo.name, None), state="merged")))
    return found


def left_behind(repo: Repo) -> list[Summary]:
    closed = [group for group in repo.milestones if group.facts.state == "closed"]
    return [item for group in closed for item in group.items if item.is_open]


def left_behind_path(repo: Repo) -> str:
    return urls.sibling(urls.index(repo.name, "milestones"), "left")


def _gives_merges_a_milestone(repo: Repo) -> bool:
    merged = [pull for pull in repo.pulls if pull.state == "merged" and pull.knows_milestone]
    latest = merged[:_MERGES_THAT_SHOW_A_HABIT]
    return 2 * sum(bool(pull.milestone) for pull in latest) > len(latest)

"""Every commit of a release, each under its pull request or on its own."""

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.shipping.contents import Contents
from pullbook.model import addresses
from pullbook.model.history import Commit
from pullbook.model.record import Record
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Mention


class CommitName(Record, array_like=True):
    sha: str
    subject: str


class CommitGroup(Record):
    pull: Mention | None  # None for a direct commit
    commits_url: str  # a hash completes it
    commits: list[CommitName]
    author: str | None = None  # of a direct commit


def commit_groups(context: Context, repo: Repo, contents: Contents) -> list[CommitGroup]:
    """The pull requests and then the direct commits, each newest first."""
    commits_url = addresses.commit_url(repo.host, repo.name, sha="")
    mentions = {pull.number: context.mention(pull.key, repo) for pull in contents.pulls}
    for absent in contents.absent:
        url = addresses.item_url(repo.host, repo.name, "pull", absent.number)
        mentions[absent.number] = Mention(url, f"#{absent.number}", absent.title)
    groups = [
        CommitGroup(mentions[number], commits_url, [_name(commit) for commit in commits])
        for number, commits in reversed(contents.commits_of.items())
    ]
    groups += [
        CommitGroup(None, commits_url, [_name(commit)], commit.author) for commit in reversed(contents.direct)
    ]
    return groups


def _name(commit: Commit) -> CommitName:
    return CommitName(commit.sha[:12], commit.subject)

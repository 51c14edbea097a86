"""What `pullbook why` finds, as the records that `--json` prints and that its text is written from."""

import re
import textwrap
from typing import NamedTuple

from msgspec import Struct

from pullbook.analyse.shipping.blame import Kind, Origin
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.model import addresses, times
from pullbook.model.history import Commit

_LONGEST_DESCRIPTION = 500
# What a template leaves in a description: its hints, its headings and its checklist.
_TEMPLATE = re.compile(r"<!--.*?(?:-->|\Z)|^(?:#+ |\s*[-*] \[[ xX]\])[^\n]*", re.DOTALL | re.MULTILINE)


class ChangeRow(Struct, kw_only=True):
    """A pull request or a direct commit. One that may not be named has only its repository and kind."""

    repo: str
    kind: str  # a `Kind`, in lower case
    number: int | None = None
    sha: str | None = None  # of a direct commit
    title: str | None = None
    author: str | None = None
    state: str | None = None  # merged, landed, not_merged or committed_directly
    day: str | None = None
    released_in: list[str] | None = None  # None if that is unknown
    url: str | None = None


class Passed(ChangeRow, kw_only=True):
    how: str  # white_space, moved or ignored
    lines: list[int]


class NumberedLine(Struct):
    number: int
    text: str


class Message(Struct):
    sha: str
    message: str
    lines: list[int]


class Issue(Struct):
    repo: str
    number: int
    title: str
    url: str
    closed_by_it: bool  # or else it only says so


class Comment(Struct):
    author: str | None
    body: str | None


class Thread(Struct):
    url: str
    resolved: bool | None
    comments: list[Comment]


class Reason(ChangeRow, kw_only=True):
    """The lines that one change wrote, and what people said of it."""

    path: str
    lines: list[NumberedLine]
    commits: list[Message] = []
    description: str | None = None  # its start
    issues: list[Issue] = []
    threads: list[Thread] = []
    lacks: str | None = None  # what the dumps lack: pull or threads
    passed_over: list[Passed] = []


class Answer(NamedTuple):
    """About lines, it has reasons. About a whole file, it has changes."""

    names: list[str]  # the file's, the newest first
    changes: list[ChangeRow]
    reasons: list[Reason]


def change_of(origin: Origin, shipped: Shipped) -> ChangeRow:
    repo = shipped.repo
    change = ChangeRow(repo=repo.name, kind=origin.kind.name.lower())
    if origin.kind is Kind.DIRECT:
        commit = shipped.graph[origin.sha]
        change.sha, change.title, change.author = commit.sha, commit.subject, commit.login or commit.author
        change.state, change.day = "committed_directly", times.from_seconds(commit.committed)[:10]
        change.released_in = _tags(shipped.releases_of_commit(commit), commit, shipped)
        change.url = addresses.commit_url(repo.host, repo.name, commit.sha)
    elif number := origin.number:
        change.number, change.url = number, addresses.item_url(repo.host, repo.name, "pull", number)
        if landing := shipped.landings.get(number):
            change.day = times.from_seconds(landing.commit.committed)[:10]
            change.released_in = _tags(shipped.releases_of_pull(number), landing.commit, shipped)
        if pull := shipped.pulls.get(number):
            change.title, change.author = title_line(pull.title), pull.author
            change.day = pull.merged_at[:10] if pull.merged_at else change.day
            change.state = "merged" if pull.state == "merged" else "landed" if landing else "not_merged"
        else:
            absent = shipped.absent[number]
            change.title, change.author = title_line(absent.title), absent.login or absent.author
            change.state = "merged"
    return change


def title_line(title: str | None) -> str:
    return " ".join((title or "Untitled").split())


def start_of(description: str | None) -> str | None:
    return (
        textwrap.shorten(_TEMPLATE.sub("", description or ""), _LONGEST_DESCRIPTION, placeholder="…") or None
    )


def _tags(releases: list[Release], commit: Commit, shipped: Shipped) -> list[str] | None:
    may_lack_releases = shipped.may_lack_releases_on(shipped.branch_with(commit)) or not shipped.has_releases
    # Its lines are here all the same, so "unreleased" is no answer.
    is_reverted = commit.sha in shipped.reverts.undone_by
    is_unknown = commit.sha in shipped.perhaps_squashed or (
        not releases and (may_lack_releases or is_reverted)
    )
    return None if is_unknown else [release.tag for release in releases]

"""Takes a clone and its refs, and gives its published history, or only adds what is new since the last one.

What GitHub is not known to have is held back, so that unpushed work stays off the site. Single commits and
tags can also be read by their hashes.
"""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from pullbook.model import commit_authors
from pullbook.model.commit_authors import co_authors_in, credit_of
from pullbook.model.history import Commit, History, Tag
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.refs import Refs
from pullbook.text import commit_messages

_WHOLE_HASH = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_SIGNATURE = re.compile(
    rb"^(?:committer|tagger) .*?<(?P<address>[^<>]*)> (?P<time>[0-9]{1,12}) [+-][0-9]+$", re.MULTILINE
)
_ENCODING = re.compile(rb"^encoding ([\w-]+)$", re.MULTILINE)
_FIELDS = ("%H", "%P", "%ct", "%at", "%an", "%ae", "%s", "%b")
_HASH = re.compile("[0-9a-f]{7,64}")
_LONGEST_SUBJECT = 300
_LATEST_TIME = 2**35  # a commit can claim any date


class NothingPublished(Exception):
    """Neither the clone nor the dumps show that GitHub has any of its commits."""


class Merge(NamedTuple):
    """A pull request that the dumps say was merged. GitHub has its commit, and all that led to it."""

    branch: str | None
    commit: str  # may be abbreviated


class HeldBack(NamedTuple):
    """What the clone has, with no evidence that GitHub has it too."""

    commits: int
    tags: list[str]
    tags_on_published: list[str]  # those of them whose commit is published


def read_history(
    clone: Clone, refs: Refs, merges: Callable[[], list[Merge]], earlier: History | None
) -> tuple[History, HeldBack]:
    """`merges` gives the oldest first. That is slow, so it is asked only where the refs leave a doubt."""
    tagged = _tagged_commits(clone, refs.tags)
    branches = refs.branches or _branches_by_merges(clone, merges(), refs.default_branch)
    if not branches:
        raise NothingPublished
    known = _commits_behind(clone, {*branches.values(), *tagged.values()}, earlier)
    published = _published_tags(tagged, refs, known, list(branches.values()))
    if len(published) < len(tagged):
        merged = _whole_hashes(clone, [merge.commit for merge in merges()])
        published = _published_tags(tagged, refs, known, [*branches.values(), *merged.values()])

    annotations = read_objects(clone, {refs.tags[name] for name in published} - known.keys())
    tags = []
    for name, sha in published.items():
        annotation = annotations.get(refs.tags[name])
        made = annotation.made if annotation else None
        tags.append(Tag(name, sha, min(made or known[sha].committed, _LATEST_TIME)))
    tips = [*branches.values(), *published.values()]
    reachable = _reachable(known, tips)
    commits = [commit for sha, commit in known.items() if sha in reachable]

    held = [name for name in tagged if name not in published]
    held_back = HeldBack(
        commits=_count(clone, {*refs.local_branches.values(), *tagged.values()} - reachable, tips),
        tags=held,
        tags_on_published=[name for name in held if tagged[name] in reachable],
    )
    return History(commits, branches, tags, refs.default_branch), held_back


class Written(NamedTuple):
    """A commit or an annotated tag."""

    message: str  # with its e-mail addresses
    made: int | None  # Unix time, by its committer or tagger
    is_by_github: bool


def read_objects(clone: Clone, hashes: Collection[str]) -> dict[str, Written]:
    """Those that the clone has."""
    wanted = list(filter(_WHOLE_HASH.fullmatch, hashes))
    found = clone.objects(wanted) if wanted else ()
    return {sha: _written(content) for sha, kind, content in found if kind in ("commit", "tag")}


def _written(content: bytes) -> Written:
    headers, _, message = content.partition(b"\n\n")
    signature = _SIGNATURE.search(headers)
    encoding = _ENCODING.search(headers)
    try:
        text = message.decode(encoding[1].decode() if encoding else "utf-8", "replace")
    except (LookupError, UnicodeError):
        text = message.decode(errors="replace")
    return Written(
        message=text.encode(errors="replace").decode().strip(),  # some codecs give lone surrogates
        made=int(signature["time"]) if signature else None,
        is_by_github=signature is not None and signature["address"] == b"noreply@github.com",
    )


def _published_tags(
    tagged: dict[str, str], refs: Refs, commits: dict[str, Commit], tips: list[str]
) -> dict[str, str]:
    """git keeps no lasting note of a tag's push or fetch, so a commit that GitHub has speaks for its tag."""
    received = [tagged[name] for name in refs.received_tags if name in tagged]
    on_github = _reachable(commits, [*tips, *received])
    # Without a tag that precedes a received one, its work would count for the wrong release.
    before_received = [parent for sha in received for parent in commits[sha].parents]
    superseded = _reachable(commits, before_received) if refs.doubtful_tags else set()
    return {
        name: sha
        for name, sha in tagged.items()
        if name not in refs.foreign_tags and sha in (superseded if name in refs.doubtful_tags else on_github)
    }


def _branches_by_merges(clone: Clone, merges: list[Merge], default: str | None) -> dict[str, str]:
    """Each branch as it was after the last merge into it that the clone has."""
    whole = _whole_hashes(clone, [merge.commit for merge in merges])
    return {
        merge.branch or default or "main": whole[merge.commit] for merge in merges if merge.commit in whole
    }


def _whole_hashes(clone: Clone, commits: list[str]) -> dict[str, str]:
    """Of those that the clone has."""
    wanted = list(filter(_HASH.fullmatch, commits))
    found = clone.read("rev-list", "--no-walk", "--ignore-missing", "--stdin", lines=wanted).decode().split()
    by_start = {sha[:length]: sha for length in set(map(len, wanted)) for sha in found}
    return {start: by_start[start] for start in wanted if start in by_start}


def _count(clone: Clone, tips: set[str], published: list[str]) -> int:
    lines = [*tips, *(f"^{sha}" for sha in published)]
    return int(clone.read("rev-list", "--count", "--ignore-missing", "--stdin", lines=lines)) if tips else 0


def _commits_behind(clone: Clone, tips: set[str], earlier: History | None) -> dict[str, Commit]:
    """By hash, parents first. Those of the earlier reading stay, even if no tip leads to them."""
    known = {commit.sha: commit for commit in earlier.commits} if earlier else {}
    if new_tips := sorted(tips - known.keys()):
        old_tips = [*earlier.branches.values(), *(tag.commit for tag in earlier.tags)] if earlier else []
        for commit in _commits(clone, new_tips, old_tips):
            known.setdefault(commit.sha, commit)
        parents = {parent for commit in known.values() for parent in commit.parents}
        if missing := (tips | parents) - known.keys():
            raise GitFailed(f"commit {min(missing)[:7]} is missing")
    return known


def _tagged_commits(clone: Clone, tags: dict[str, str]) -> dict[str, str]:
    """Without the tags of a blob or a tree."""
    answers = clone.read("cat-file", "--batch-check", lines=[f"{sha}^{{}}" for sha in tags.values()])
    found = {}
    for name, answer in zip(tags, answers.decode().splitlines(), strict=True):
        sha, kind, *_ = answer.split()
        if kind == "missing":  # its work would count for the next release
            raise GitFailed(f"what the tag {name} names is missing")
        if kind == "commit":
            found[name] = sha
    return found


def _commits(clone: Clone, tips: list[str], known_tips: list[str]) -> list[Commit]:
    # A known tip is missing once a force-push has replaced it and git has cleaned up.
    options = (
        "--ignore-missing",
        "--topo-order",
        "--reverse",
        "--format=%x00" + "%x00".join(_FIELDS) + "%x00",
    )
    output = clone.read("rev-list", *options, "--stdin", lines=[*tips, *(f"^{sha}" for sha in known_tips)])
    fields = output.decode(errors="replace").split("\0")
    size = len(_FIELDS) + 1  # rev-list puts a line of its own before each
    return [_commit(*fields[start + 1 : start + size]) for start in range(0, len(fields) - 1, size)]


def _commit(
    sha: str, parents: str, committed: str, authored: str, name: str, address: str, subject: str, body: str
) -> Commit:
    subject = _one_line(subject)
    first_line, _, rest = body.strip().partition("\n")  # a merge has its pull request's title there
    author = credit_of(name, address)
    return Commit(
        sha=sha,
        parents=tuple(parents.split()),
        committed=_time(committed),
        authored=_time(authored),
        author=author.name,
        subject=subject,
        login=author.login,
        pulls=commit_messages.pulls_named(subject, _one_line(first_line) + "\n" + rest),
        picked_from=commit_messages.picked_from(body),
        reverts=commit_messages.reverted(body),
        co_authors=co_authors_in(body),
    )


def _one_line(text: str) -> str:
    """Masked before it is cut, or half an address could stay."""
    return commit_authors.masked(text[: 3 * _LONGEST_SUBJECT])[:_LONGEST_SUBJECT]


def _time(text: str) -> int:
    return min(int(text), _LATEST_TIME) if text.isdecimal() else 0


def _reachable(commits: dict[str, Commit], tips: Iterable[str]) -> set[str]:
    reached = set(tips)
    for commit in reversed(commits.values()):
        if commit.sha in reached:
            reached.update(commit.parents)
    return reached

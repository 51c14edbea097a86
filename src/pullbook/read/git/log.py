"""Reads a clone's published history, or only what is new since an earlier reading."""

import re
from collections.abc import Iterable

from pullbook.model.credits import co_authors_in, credit_of
from pullbook.model.history import Commit, History, Tag
from pullbook.read.git import messages
from pullbook.read.git.clone import Clone
from pullbook.read.git.refs import Refs

_FIELDS = ("%H", "%P", "%ct", "%at", "%an", "%ae", "%s", "%b")
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b")
_TAGGER_TIME = re.compile(rb"^tagger .* ([0-9]+) [+-][0-9]+$", re.MULTILINE)
_LONGEST_SUBJECT = 300
_LATEST_TIME = 2**35  # a commit can claim any date


def read_history(clone: Clone, refs: Refs, earlier: History | None) -> History:
    tagged = _tagged_commits(clone, refs.tags)
    tips = {*refs.branches.values(), *tagged.values()}
    known = {commit.sha: commit for commit in earlier.commits} if earlier else {}
    if new_tips := sorted(tips - known.keys()):
        old_tips = [*earlier.branches.values(), *(tag.commit for tag in earlier.tags)] if earlier else []
        for commit in _commits(clone, new_tips, old_tips):
            known.setdefault(commit.sha, commit)

    unpublished = _only_on_local_branches(clone, refs)
    tagged = {name: sha for name, sha in tagged.items() if sha not in unpublished}
    tagger_times = _tagger_times(clone, {refs.tags[name] for name in tagged} - known.keys())
    tags = [
        Tag(name, sha, tagger_times.get(refs.tags[name], known[sha].committed))
        for name, sha in tagged.items()
    ]
    reachable = _reachable(known, [*refs.branches.values(), *tagged.values()])
    return History(
        [commit for sha, commit in known.items() if sha in reachable],
        refs.branches,
        tags,
        refs.default_branch,
    )


def _tagged_commits(clone: Clone, tags: dict[str, str]) -> dict[str, str]:
    """Without the tags of a blob or a tree."""
    answers = clone.read("cat-file", "--batch-check", lines=[f"{sha}^{{commit}}" for sha in tags.values()])
    found = {}
    for name, answer in zip(tags, answers.decode().splitlines(), strict=True):
        sha, kind, *_ = answer.split()
        if kind == "commit":
            found[name] = sha
    return found


def _tagger_times(clone: Clone, annotated: set[str]) -> dict[str, int]:
    output = clone.read("cat-file", "--batch", lines=annotated) if annotated else b""
    made = {}
    start = 0
    while start < len(output):
        end_of_header = output.index(b"\n", start)
        sha, _, size = output[start:end_of_header].split()
        start = end_of_header + 1 + int(size) + 1
        headers = output[end_of_header:start].partition(b"\n\n")[0]
        if tagger := _TAGGER_TIME.search(headers):
            made[sha.decode()] = _time(tagger[1].decode())
    return made


def _only_on_local_branches(clone: Clone, refs: Refs) -> set[str]:
    if not refs.local_branches:
        return set()
    lines = [*refs.local_branches.values(), *(f"^{sha}" for sha in refs.branches.values())]
    return set(clone.read("rev-list", "--stdin", lines=lines).decode().split())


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
    subject = _ADDRESS.sub("…@…", subject[:_LONGEST_SUBJECT])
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
        pulls=messages.pulls_named(subject, _ADDRESS.sub("…@…", first_line[:_LONGEST_SUBJECT]) + "\n" + rest),
        picked_from=messages.picked_from(body),
        reverts=messages.reverted(body),
        co_authors=co_authors_in(body),
    )


def _time(text: str) -> int:
    return min(int(text), _LATEST_TIME) if text.isdecimal() else 0


def _reachable(commits: dict[str, Commit], tips: Iterable[str]) -> set[str]:
    reached = set(tips)
    for commit in reversed(commits.values()):
        if commit.sha in reached:
            reached.update(commit.parents)
    return reached

"""Reads a clone's published history, or only what is new since an earlier reading."""

from collections.abc import Iterable

from pullbook.model import emails
from pullbook.model.credits import co_authors_in, credit_of
from pullbook.model.history import Commit, History, Tag
from pullbook.read.git import messages
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.objects import read_objects
from pullbook.read.git.refs import Refs

_FIELDS = ("%H", "%P", "%ct", "%at", "%an", "%ae", "%s", "%b")
_LONGEST_SUBJECT = 300
_LATEST_TIME = 2**35  # a commit can claim any date


def read_history(clone: Clone, refs: Refs, earlier: History | None) -> tuple[History, list[str]]:
    """Also gives the tags that are left out, as only a local branch or a stash has their commit."""
    tagged = _tagged_commits(clone, refs.tags)
    known = _commits_behind(clone, {*refs.branches.values(), *tagged.values()}, earlier)
    only_local = _only_local(clone, refs)
    published = {name: sha for name, sha in tagged.items() if sha not in only_local}
    annotations = read_objects(clone, {refs.tags[name] for name in published} - known.keys())
    tags = []
    for name, sha in published.items():
        annotation = annotations.get(refs.tags[name])
        made = annotation.made if annotation else None
        tags.append(Tag(name, sha, min(made or known[sha].committed, _LATEST_TIME)))
    reachable = _reachable(known, [*refs.branches.values(), *published.values()])
    commits = [commit for sha, commit in known.items() if sha in reachable]
    history = History(commits, refs.branches, tags, refs.default_branch)
    return history, [name for name in tagged if name not in published]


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


def _only_local(clone: Clone, refs: Refs) -> set[str]:
    """The commits that the stash or another branch has, and no published branch."""
    tips = refs.other_tips - set(refs.branches.values())
    if not tips:
        return set()
    lines = [*tips, *(f"^{sha}" for sha in refs.branches.values())]
    return set(clone.read("rev-list", "--ignore-missing", "--stdin", lines=lines).decode().split())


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
        pulls=messages.pulls_named(subject, _one_line(first_line) + "\n" + rest),
        picked_from=messages.picked_from(body),
        reverts=messages.reverted(body),
        co_authors=co_authors_in(body),
    )


def _one_line(text: str) -> str:
    """Masked before it is cut, or half an address could stay."""
    return emails.masked(text[: 3 * _LONGEST_SUBJECT])[:_LONGEST_SUBJECT]


def _time(text: str) -> int:
    return min(int(text), _LATEST_TIME) if text.isdecimal() else 0


def _reachable(commits: dict[str, Commit], tips: Iterable[str]) -> set[str]:
    reached = set(tips)
    for commit in reversed(commits.values()):
        if commit.sha in reached:
            reached.update(commit.parents)
    return reached

"""Which of a clone's branches and tags it has received from the repository on GitHub.

A clone also holds work that was never pushed, and whatever other remotes gave it. A ref counts as received
if it is a branch of the repository's remote, if the last fetch saw it there, or if it came with the clone.
"""

from typing import NamedTuple

from pullbook.errors import PullbookError
from pullbook.read.git.clone import Clone, Unusable, readable_name
from pullbook.read.git.remotes import RefOrigins, Remote, RemoteUrl, read_remotes

_BRANCHES = "refs/heads/"
_TAGS = "refs/tags/"
_STASH = "refs/stash"


class OnGitHub(NamedTuple):
    """The repository that the dumps are of."""

    host: str
    names: set[str]  # all that it has had, in lower case
    is_named_by_user: bool  # the clone was given as OWNER/REPO=CLONE

    def is_at(self, address: RemoteUrl) -> bool:
        return address.is_on(self.host) and address.repo.lower() in self.names


class Refs(NamedTuple):
    """Branches and tags are hashes by name."""

    branches: dict[str, str]  # the received ones
    local_branches: dict[str, str]
    default_branch: str | None
    tags: dict[str, str]  # all
    received_tags: set[str]
    foreign_tags: set[str]  # of the rest, those that came from another repository
    doubtful_tags: set[str]  # and those that may have
    remote: Remote | None  # the repository's, if the clone has one
    tracks_remote: bool  # the branches are that remote's, and not the clone's own


def read_refs(clone: Clone, github: OnGitHub, visited: tuple[Clone, ...] = ()) -> Refs:
    """`visited` are the clones that were made from this one, and led here."""
    hashes, targets = _list_refs(clone)
    remotes = read_remotes(clone)
    own = [remote for remote in remotes if _is_own(remote, clone, github, visited)]
    fetched = [remote for remote in remotes if _under(hashes, _prefix(remote))]
    tracked = next((remote for remote in fetched if remote in own), None)
    if fetched and own and not tracked and not clone.is_bare:
        raise Unusable(f"its remote {own[0].name} was never fetched", f"Run `git fetch {own[0].name}` there")
    prefix = _prefix(tracked)
    if not fetched and not _under(hashes, _BRANCHES):
        raise Unusable("it has no branch", "Run `git fetch` there")

    sources = _Sources(clone, github, remotes, own, _under(hashes, prefix))
    received = sources.came_with_clone(hashes, tracked) | sources.seen_on_github
    if tracked and not sources.was_repointed:
        branches = _under(hashes, prefix)
    else:
        present = _under(hashes, prefix)
        branches = {name: sha for name, sha in _under(received, _BRANCHES).items() if name in present}

    tags = _under(hashes, _TAGS)
    received_tags = _same(tags, _under(received, _TAGS))
    foreign_tags = set(tags) if sources.is_other_copy else _same(tags, _under(sources.seen_elsewhere, _TAGS))
    added_tags = tags.keys() - _same(tags, _under(sources.origins.packed or hashes, _TAGS))
    head = targets.get(f"{prefix}HEAD" if tracked else "HEAD", "")
    return Refs(
        branches=branches,
        local_branches=_under(hashes, _BRANCHES),
        default_branch=readable_name(head.removeprefix(prefix)) or None,
        tags=tags,
        received_tags=received_tags,
        foreign_tags=foreign_tags - received_tags,
        doubtful_tags=added_tags - received_tags if sources.has_others else set(),
        remote=tracked or next(iter(own), None),
        tracks_remote=tracked is not None,
    )


class _Sources:
    """Where a clone has taken refs from: the repository on GitHub, or others."""

    def __init__(
        self, clone: Clone, github: OnGitHub, remotes: list[Remote], own: list[Remote], tips: dict[str, str]
    ) -> None:
        self.origins = RefOrigins(clone)
        self._is_bare = clone.is_bare
        self._is_mirror = not remotes or any(remote.is_mirror for remote in own)
        others = [remote for remote in remotes if remote not in own]
        is_known = bool(own) or (not remotes and github.is_named_by_user)

        self.seen_on_github: dict[str, str] = {}
        self.seen_elsewhere: dict[str, str] = {}
        self.has_others = bool(others)
        for address, refs in self.origins.last_fetched().items():
            # A remote that was since removed, or a folder that it no longer names, is known by its branches.
            is_former = (not remotes or not address.host) and all(address != r.rewritten for r in others)
            is_own = github.is_at(address) or any(address == remote.rewritten for remote in own)
            if is_own or (is_known and is_former and _under(refs, _BRANCHES) == tips):
                self.seen_on_github |= refs
            else:
                self.seen_elsewhere |= refs
                self.has_others = True

        first = self.origins.cloned_from()
        is_still_a_remote = any(first == remote.rewritten for remote in remotes)
        self.was_repointed = bool(first and first.host and not github.is_at(first) and not is_still_a_remote)
        origin = next((remote.rewritten for remote in others if remote.name == "origin"), None)
        other_origin = first if self.was_repointed else origin
        self._is_clone_of_github = is_known and not other_origin
        # A fork on GitHub starts with the repository's tags. Of any other copy, nothing is known.
        self.is_other_copy = not is_known or bool(other_origin and not other_origin.is_on(github.host))

    def came_with_clone(self, hashes: dict[str, str], tracked: Remote | None) -> dict[str, str]:
        """The refs as GitHub gave them, unless they can no longer be told from later ones."""
        origins = self.origins
        if not self._is_clone_of_github:
            return {}
        if not self._is_bare and not tracked and not origins.has_had_a_remote():
            return hashes  # no copy of anything, so it is the repository itself
        is_untouched = not (self.has_others or origins.has_own_commits() or _STASH in hashes)
        if self._is_bare:
            # What is pushed into a bare clone leaves no trace, but nobody works in a mirror.
            was_never_cloned = not origins.packed and not origins.is_reftable
            is_intact = origins.is_packed_before("HEAD") or (
                is_untouched and (self._is_mirror or was_never_cloned)
            )
            return (origins.packed or hashes) if is_intact else {}
        if is_untouched:
            branches = {name: sha for name, sha in hashes.items() if name.startswith(_BRANCHES)}
            return (origins.packed or hashes) | ({} if tracked else branches)
        is_intact = not _under(origins.packed, _BRANCHES) and origins.is_packed_before(
            f"{_prefix(tracked)}HEAD"
        )
        return origins.packed if tracked and is_intact else {}


def _is_own(remote: Remote, clone: Clone, github: OnGitHub, visited: tuple[Clone, ...]) -> bool:
    """Whether it is the repository, or a folder that holds nothing but what it received from there."""
    if github.is_at(remote.address) or github.is_at(remote.rewritten):
        return True
    if remote.rewritten.host or remote.name != "origin":
        return False
    folder = remote.folder(clone)
    if not folder:
        return github.is_named_by_user and not remote.address.host  # as good as having no remote
    try:
        source = Clone(str(folder))
        if any(source.git_folder == each.git_folder for each in (clone, *visited)):
            return False
        refs = read_refs(source, github, (clone, *visited))
    except PullbookError:
        return False
    return refs.local_branches.items() <= refs.branches.items() and refs.received_tags == set(refs.tags)


def _list_refs(clone: Clone) -> tuple[dict[str, str], dict[str, str]]:
    """By a ref's whole name: its hash, or else the branch that it only stands for, as HEAD does."""
    hashes, targets = {}, {}
    fields = "--format=%(objectname) %(refname) %(symref) %(HEAD)"
    lines = clone.ask("for-each-ref", fields, _BRANCHES, "refs/remotes", _STASH, _TAGS)
    for line in lines.split("\n")[:-1]:
        sha, name, target, mark = line.split(" ", 3)
        if target and not name.startswith(_TAGS):
            targets[name] = target
        else:
            hashes[name] = sha
        if mark == "*":
            targets["HEAD"] = name
    return hashes, targets


def _prefix(remote: Remote | None) -> str:
    return f"refs/remotes/{remote.name}/" if remote else _BRANCHES


def _under(refs: dict[str, str], prefix: str) -> dict[str, str]:
    return {
        readable_name(name.removeprefix(prefix)): sha for name, sha in refs.items() if name.startswith(prefix)
    }


def _same(refs: dict[str, str], others: dict[str, str]) -> set[str]:
    return {name for name, sha in refs.items() if others.get(name) == sha}

"""Matches each clone to its repository, and reads its history."""

from dataclasses import dataclass

from pullbook.config.clones import CloneSetting
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.hashing import encode
from pullbook.merge.collection import Collection
from pullbook.model.history import History
from pullbook.pipeline.collecting import Request
from pullbook.pipeline.store import Store
from pullbook.pipeline.supplementing import supplement_link_dumps
from pullbook.read.git.clone import Clone, Unusable, unless_unusable
from pullbook.read.git.log import read_history
from pullbook.read.git.refs import Refs, Remote, read_refs, read_remotes

_MOST_NAMED = 5


@dataclass
class Opened:
    clone: Clone
    repo: str
    is_known_by_remote: bool
    refs: Refs
    history: History
    unpushed_tags: list[str]


def open_clones(request: Request, collection: Collection, store: Store, console: Reporter) -> list[Opened]:
    """A clone that cannot give true answers gets a warning, and is not used.

    This comes before the items are assembled, as it adds to the entries of link dumps.
    """
    opened: list[Opened] = []
    for setting in map(CloneSetting.parse, request.settings.git):
        clone = Clone(setting.path)
        with unless_unusable(clone, console):
            remotes = read_remotes(clone)
            repo = _repo_of(setting, remotes, collection)
            if not repo:
                continue
            if any(each.repo == repo for each in opened):
                raise PullbookError(f"{clone.path} is a second clone of {repo}. Give only one")
            own = [remote for remote in remotes if collection.aliases.get(remote.repo.lower()) == repo]
            opening = _open(clone, repo, own, remotes, store)
            supplement_link_dumps(clone, repo, collection, store)
            opened.append(opening)
    return opened


def _repo_of(setting: CloneSetting, remotes: list[Remote], collection: Collection) -> str | None:
    """None for a repository that the user has chosen to do without."""
    wanted = [setting.repo] if setting.repo else [remote.repo for remote in remotes if remote.repo]
    for name in wanted:
        if repo := collection.aliases.get(name.lower()):
            return repo
    if any(name.lower() in collection.unselected for name in wanted):
        return None
    held = ", ".join(list(collection.repositories)[:_MOST_NAMED])
    if setting.repo:
        raise Unusable(f"it is given for {setting.repo}, and the dumps have {held}", "Correct the name")
    whose = (
        f"its remotes are {', '.join(dict.fromkeys(wanted))}" if wanted else "no remote names its repository"
    )
    raise Unusable(f"{whose}, and the dumps have {held}", f"Name its repository as OWNER/REPO={setting.path}")


def _open(clone: Clone, repo: str, own: list[Remote], remotes: list[Remote], store: Store) -> Opened:
    if clone.is_shallow:
        raise Unusable(
            "it is a shallow clone, which cannot tell what was released",
            "Run `git fetch --unshallow --tags` there, or check out with `fetch-depth: 0`",
        )
    refs = read_refs(clone, own, remotes)
    key = f"history {repo}"
    earlier = store.load(key, History) if key in store else None
    history, unpushed_tags = read_history(clone, refs, earlier)
    if history != earlier:
        store.put(key, encode(history))
    return Opened(clone, repo, bool(own), refs, history, unpushed_tags)

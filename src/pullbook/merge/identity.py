"""Takes the parts that the files hold, and groups them by the repository and the item that they belong to.

Repositories get renamed, and a side file may not name its item. A part that belongs to none is reported.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from pullbook.merge.parts import Found, Part
from pullbook.model import addresses
from pullbook.model.items import Repository
from pullbook.model.sources import File, Notice

ItemKey = tuple[str, int]  # repository and number

_LARGEST_NUMBER = 999_999_999
_NO_OWNER = (
    "this side file does not say which pull request it belongs to. "
    "Put that one's own dump beside it, and its number in this file's name"
)
_NO_RECORD = (
    "it has events or other parts of {items} whose own record is in none of the dumps, so they were skipped. "
    "Add the file with their pull request or issue records"
)


class _RepoId(NamedTuple):
    host: str
    id: int  # 0 when the dump has none


class _Sighting(NamedTuple):
    """The name of a repository, as a dump has it. Sightings sort from old to new."""

    stamp: str
    name: str
    repo_id: _RepoId
    is_capture: bool


class _Problem(NamedTuple):
    path: str
    text: str  # "{items}" stands for how many of the file's items have the problem
    repo: str | None = None


class Names:
    """A repository goes by the spelling of its newest dump. Its id shows a rename."""

    def __init__(self, parts: list[Part], repositories: list[Repository]) -> None:
        sightings = _sightings(parts, repositories)
        doubtful = _doubtful_ids(sightings)
        usable = sorted(each for each in sightings if addresses.is_repo_name(each.name))
        identified = [each for each in usable if each.repo_id.id and each.repo_id not in doubtful]
        # In all of these, a newer sighting replaces an older one.
        self._spelled = _spellings([each.name for each in usable])
        self._by_id = {each.repo_id: each.name.lower() for each in identified}
        ids_by_name = {each.name.lower(): each.repo_id for each in identified}
        in_use = set(self._by_id.values())
        self.renames = {
            self._spelled[lower]: self._spelled[self._by_id[repo_id]]
            for lower, repo_id in ids_by_name.items()
            if lower not in in_use
        }
        self._renamed = {old.lower(): new for old, new in self.renames.items()}

    def current(self, name: str | None, host: str = "", id: int | None = None) -> str | None:
        """The name in use for the repository that has this id or, failing that, had this name."""
        lower = self._by_id.get(_RepoId(host, id or 0)) or (name or "").lower()
        return self._renamed.get(lower) or self._spelled.get(lower)

    def aliases(self) -> dict[str, str]:
        """Every known name in lower case, to the name in use."""
        return dict(sorted((self._spelled | self._renamed).items()))


def _sightings(parts: list[Part], repositories: list[Repository]) -> set[_Sighting]:
    sightings = set()
    for part in parts:
        if part.repo:
            repo_id = _RepoId(part.host, part.repo_id or 0)
            sightings.add(_Sighting(part.stamp, part.repo, repo_id, part.is_capture))
    for repository in repositories:
        if repository.name:
            repo_id = _RepoId(repository.host, repository.id or 0)
            sightings.add(_Sighting(repository.synced_at or "", repository.name, repo_id, is_capture=False))
    return sightings


def _doubtful_ids(sightings: set[_Sighting]) -> set[_RepoId]:
    """Two names captured at the same moment are two repositories, even if they have one id."""
    names_seen = Counter((each.repo_id, each.stamp) for each in sightings if each.is_capture)
    return {repo_id for (repo_id, _), count in names_seen.items() if count > 1}


def _spellings(names: list[str]) -> dict[str, str]:
    """From each name in lower case to the last of its spellings."""
    # One spelling for each owner too: on Windows and macOS, two would share a folder.
    owners = [name.partition("/")[0] for name in names]
    owner_spellings = {owner.lower(): owner for owner in owners}
    spellings = {}
    for name in names:
        owner, _, repo = name.partition("/")
        spellings[name.lower()] = f"{owner_spellings[owner.lower()]}/{repo}"
    return spellings


def group_parts(
    found: list[Found], names: Names, assumed: str | None, notices: list[Notice]
) -> dict[ItemKey, list[Found]]:
    """The parts of each item. Those that belong to none are reported in `notices`."""
    groups: dict[ItemKey, list[Found]] = defaultdict(list)
    side_files: list[Found] = []  # that name no item
    problems: Counter[_Problem] = Counter()
    for each in found:
        part = each.part
        repo = _repo_of(part, names, assumed)
        if repo and part.number and 0 < part.number <= _LARGEST_NUMBER:
            groups[repo, part.number].append(each)
        elif part.fragment and not part.number:
            side_files.append(each)
        else:
            problems[_Problem(each.file.path, _what_is_missing(part, repo))] += 1
    if side_files:
        owners = _Owners(groups)
        for each in side_files:
            repo = _repo_of(each.part, names, assumed)
            if key := owners.of(repo, each):
                groups[key].append(each)
            else:
                problems[_Problem(each.file.path, _NO_OWNER, repo)] += 1
    for key, members in list(groups.items()):
        if not any(each.part.has_words for each in members):
            del groups[key]
            problems.update(_Problem(each.file.path, _NO_RECORD) for each in members)
    notices += _notices(problems, found)
    return {key: groups[key] for key in sorted(groups, key=_by_repo_and_number)}


def _repo_of(part: Part, names: Names, assumed: str | None) -> str | None:
    repo = names.current(part.repo, part.host, part.repo_id)
    if not repo and not part.repo and assumed:
        return names.current(assumed) or assumed
    return repo


def _by_repo_and_number(key: ItemKey) -> ItemKey:
    repo, number = key
    return repo.lower(), number


def _notices(problems: Counter[_Problem], found: list[Found]) -> list[Notice]:
    files_by_path = {each.file.path: each.file for each in found}
    notices = []
    for problem, count in problems.items():
        items = "1 item" if count == 1 else f"{count:,} items"
        notices.append(Notice(files_by_path[problem.path], problem.text.format(items=items), problem.repo))
    return notices


def _what_is_missing(part: Part, repo: str | None) -> str:
    if part.repo and not repo:
        return "{items} in it had an impossible repository name. Make the dump again"
    if part.format.has_gh_field_list:
        how = "Add the field `url` to gh's --json list"
    else:
        how = "Ask for the item's URL too"
    if part.number and not repo:
        return f"{{items}} in it named no repository. {how}, or pass --assume-repo OWNER/REPO"
    return f"{{items}} in it had no usable number. {how}"


class _Owners:
    """Finds the item of a side file that names none."""

    def __init__(self, groups: dict[ItemKey, list[Found]]) -> None:
        self._by_repo: dict[str, set[ItemKey]] = defaultdict(set)
        self._by_head: dict[str, set[ItemKey]] = defaultdict(set)
        self._by_number: dict[int, set[ItemKey]] = defaultdict(set)
        self._by_folder: dict[str, set[ItemKey]] = defaultdict(set)
        for key, members in groups.items():
            repo, number = key
            self._by_repo[repo].add(key)
            self._by_number[number].add(key)
            for each in members:
                self._by_folder[each.file.folder].add(key)
                if each.part.head_sha:
                    self._by_head[each.part.head_sha].add(key)

    def of(self, repo: str | None, side: Found) -> ItemKey | None:
        """The clues are the head commit, then a number in the file's name, then the folder."""
        beside = self._by_folder[side.file.folder]
        clues = [self._by_head[side.part.head_sha or ""]]
        clues += [self._by_number[number] for number in _numbers_in(side.file)]
        own_name = side.file.name.rpartition("/")[2]
        if not re.search("[0-9]", own_name):  # or else it is named for an item that is not here
            clues.append(beside)
        for options in clues:
            fitting = options if repo is None else options & self._by_repo[repo]
            fitting = (fitting & beside) or fitting
            if len(fitting) == 1:
                return next(iter(fitting))
        return None


def _numbers_in(file: File) -> list[int]:
    """The numbers in a file's name or, if it has none, in its folder's."""
    for name in reversed(file.name.split("/")[-2:]):
        if numbers := re.findall("[0-9]{1,9}", name):
            return [int(number) for number in numbers]
    return []

"""Decides which repository and item each part belongs to."""

import re
from collections import Counter, defaultdict

from pullbook.merge.parts import Found, Part
from pullbook.model import addresses
from pullbook.model.items import Repository
from pullbook.model.sources import File, Notice

ItemKey = tuple[str, int]

_LARGEST_NUMBER = 999_999_999


class Names:
    """A repository goes by the spelling of its newest dump. Its id shows a rename."""

    def __init__(self, parts: list[Part], repositories: list[Repository]) -> None:
        sightings = {(p.stamp, p.repo, p.host, p.repo_id, p.is_capture) for p in parts if p.repo}
        sightings |= {(r.synced_at or "", r.name, r.host, r.id, False) for r in repositories if r.name}
        # Two names at the moment of one capture are two repositories, whatever their ids say.
        moments = Counter((host, id, at) for at, _, host, id, is_capture in sightings if id and is_capture)
        doubtful = {(host, id) for (host, id, _), count in moments.items() if count > 1}
        self._by_id: dict[tuple[str, int | None], str] = {}
        ids: dict[str, tuple[str, int]] = {}
        spelled: dict[str, str] = {}
        owners: dict[str, str] = {}
        for _, name, host, id, _ in sorted(sightings, key=lambda each: (*each[:3], each[3] or 0)):
            if not addresses.is_repo_name(name):
                continue
            spelled[name.lower()] = name
            owners[name.lower().partition("/")[0]] = name.partition("/")[0]
            if id and (host, id) not in doubtful:
                self._by_id[host, id], ids[name.lower()] = name.lower(), (host, id)
        # One spelling for each owner too: on Windows and macOS, two would share a folder.
        self._spelled = {
            lower: f"{owners[lower.partition('/')[0]]}/{name.partition('/')[2]}"
            for lower, name in spelled.items()
        }
        in_use = set(self._by_id.values())
        self.renames = {
            self._spelled[lower]: self._spelled[self._by_id[id]]
            for lower, id in ids.items()
            if lower not in in_use
        }
        self._renamed = {old.lower(): new for old, new in self.renames.items()}

    def current(self, name: str | None, host: str = "", id: int | None = None) -> str | None:
        lower = self._by_id.get((host, id)) or (name or "").lower()
        return self._renamed.get(lower) or self._spelled.get(lower)

    def aliases(self) -> dict[str, str]:
        """Every known name in lower case, to the name in use."""
        return dict(sorted((self._spelled | self._renamed).items()))


def group_parts(
    found: list[Found], names: Names, assumed: str | None, notices: list[Notice]
) -> dict[ItemKey, list[Found]]:
    groups: dict[ItemKey, list[Found]] = defaultdict(list)
    loose: list[tuple[str | None, Found]] = []
    problems: Counter[tuple[str, str, str | None]] = Counter()
    files = {each.file.path: each.file for each in found}
    for each in found:
        part = each.part
        repo = names.current(part.repo, part.host, part.repo_id)
        if not repo and not part.repo and assumed:
            repo = names.current(assumed) or assumed
        if repo and part.number and 0 < part.number <= _LARGEST_NUMBER:
            groups[repo, part.number].append(each)
        elif part.fragment and not part.number:
            loose.append((repo, each))
        else:
            problems[each.file.path, _what_is_missing(part, repo), None] += 1
    owners = _Owners(groups) if loose else None
    for repo, each in loose:
        if owners and (key := owners.of(repo, each)):
            groups[key].append(each)
        else:
            problems[each.file.path, _NO_OWNER, repo] += 1
    for key, members in list(groups.items()):
        if not any(each.part.has_words for each in members):
            del groups[key]
            problems.update((each.file.path, _NO_RECORD, None) for each in members)
    for (path, text, repo), count in problems.items():
        notices.append(Notice(files[path], text.format(items=f"{count:,} item{'s' * (count != 1)}"), repo))
    return dict(sorted(groups.items(), key=lambda pair: (pair[0][0].lower(), pair[0][1])))


_NO_OWNER = (
    "this side file does not say which pull request it belongs to. "
    "Put that one's own dump beside it, and its number in this file's name"
)
_NO_RECORD = (
    "it has events or other parts of {items} whose own record is in none of the dumps, so they were skipped. "
    "Add the file with their pull request or issue records"
)


def _what_is_missing(part: Part, repo: str | None) -> str:
    if part.repo and not repo:
        return "{items} in it had an impossible repository name. Make the dump again"
    how = (
        "Add the field `url` to gh's --json list"
        if part.format.has_gh_field_list
        else "Ask for the item's URL too"
    )
    if part.number and not repo:
        return f"{{items}} in it named no repository. {how}, or pass --assume-repo OWNER/REPO"
    return f"{{items}} in it had no usable number. {how}"


class _Owners:
    """Finds the item of a side file that names none."""

    def __init__(self, groups: dict[ItemKey, list[Found]]) -> None:
        self._by_head: dict[str, set[ItemKey]] = defaultdict(set)
        self._by_number: dict[int, set[ItemKey]] = defaultdict(set)
        self._by_folder: dict[str, set[ItemKey]] = defaultdict(set)
        for key, members in groups.items():
            self._by_number[key[1]].add(key)
            for each in members:
                self._by_folder[each.file.folder].add(key)
                if each.part.head_sha:
                    self._by_head[each.part.head_sha].add(key)

    def of(self, repo: str | None, side: Found) -> ItemKey | None:
        by_head = self._by_head.get(side.part.head_sha or "", set())
        beside = self._by_folder.get(side.file.folder, set())
        named = [self._by_number.get(number, set()) for number in _numbers_in(side.file)]
        in_own_name = re.search("[0-9]", side.file.name.rpartition("/")[2])
        for options in (by_head, *named, set() if in_own_name else beside):
            fitting = {key for key in options if repo in (None, key[0])}
            fitting = fitting & beside or fitting
            if len(fitting) == 1:
                return fitting.pop()
        return None


def _numbers_in(file: File) -> list[int]:
    """Those of the file's name, or else of its folder's."""
    for name in reversed(file.name.split("/")[-2:]):
        if numbers := re.findall("[0-9]{1,9}", name):
            return [int(number) for number in numbers]
    return []

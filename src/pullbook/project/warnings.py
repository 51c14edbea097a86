"""Warns of three mistakes in the inputs that would otherwise go unseen.

They are undated dumps that disagree, a pullbook.toml among the dumps that is not used, and entries of
`[exclude]` that match nothing. The last are for the terminal alone: on the site they would give the names
away.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path
from string import digits
from typing import NamedTuple

from msgspec.structs import astuple

from pullbook.analyse.relations.wording import claims
from pullbook.config.exclusions import Exclusions
from pullbook.config.settings import DEFAULT_FILE, load_settings
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.merge.exclusions import targets_of
from pullbook.merge.identity import ItemKey
from pullbook.merge.items import newest_first
from pullbook.merge.parts import Found, accounts_in
from pullbook.merge.undated_dumps import conflicts
from pullbook.model.history import History
from pullbook.model.items import Item, all_events
from pullbook.model.sources import File, Notice
from pullbook.project.store import Store
from pullbook.read.files.decoding import read_text

_NUMBERS_NAMED = 5
_NEAR = 0.75  # how alike two names must be for one to pass as a slip of the other
_COMMENT_PREFIXES = ("issuecomment-", "discussion_r", "pullrequestreview-", "commitcomment-")


class _Pair(NamedTuple):
    used: str  # the path of a file
    overruled: str
    repo: str


@dataclass
class _Dispute:
    numbers: set[int] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    is_from_gh: bool = False


def conflict_notices(groups: dict[ItemKey, list[Found]], store: Store) -> list[Notice]:
    """One for each pair of files and repository, however many items they dispute."""
    disputes: dict[_Pair, _Dispute] = defaultdict(_Dispute)
    files: dict[str, File] = {}
    for (repo, number), found in groups.items():
        if len({each.part.key for each in found if each.part.is_undated}) < 2:
            continue
        files |= {each.file.path: each.file for each in found}
        loaded = [store.load(each.part.key, Item) for each in found]
        parts = newest_first(loaded)
        paths = [found[loaded.index(part)].file.path for part in parts]
        for conflict in conflicts(parts):
            dispute = disputes[_Pair(paths[conflict.used], paths[conflict.overruled], repo)]
            dispute.numbers.add(number)
            dispute.facts.add(conflict.fact)
            dispute.is_from_gh |= parts[conflict.used].format.has_gh_field_list

    notices = []
    for pair, dispute in disputes.items():
        used, overruled = files[pair.used], files[pair.overruled]
        if used is overruled:
            notices.append(Notice(used, _disagreement("two of its entries", pair.repo, dispute), pair.repo))
        elif used.name == overruled.name:  # the site shows the text, so it cannot have a path
            text = _disagreement(f"it and another {used.name}", pair.repo, dispute)
            notices += [Notice(used, text, pair.repo), Notice(overruled, text, pair.repo)]
        else:
            notices.append(
                Notice(used, _disagreement(f"it and {overruled.name}", pair.repo, dispute), pair.repo)
            )
    return notices


def _disagreement(who: str, repo: str, dispute: _Dispute) -> str:
    numbers = sorted(dispute.numbers)
    items = ", ".join(f"#{number}" for number in numbers[:_NUMBERS_NAMED])
    if len(numbers) > _NUMBERS_NAMED:
        items += f" and {len(numbers) - _NUMBERS_NAMED:,} more"
    remedy = (
        "Add the field `updatedAt` to gh's --json list" if dispute.is_from_gh else "Ask for `updatedAt` too"
    )
    return (
        f"{who} disagree about {repo}{items} ({', '.join(sorted(dispute.facts))}), and nothing shows "
        f"which is later. {remedy}, or remove the older dump"
    )


def report_stray_settings(
    paths: list[str], dump_folders: Iterable[str], config: str | None, exclude: Exclusions, console: Reporter
) -> None:
    """A hint, or a warning if the file would leave out something that the settings in use do not."""
    _report_code_page(Path(config or DEFAULT_FILE), console)
    in_use = os.path.realpath(config or DEFAULT_FILE)
    for folder in sorted(_folders_to_search(paths, dump_folders)):
        file = folder / DEFAULT_FILE
        if not os.path.isfile(file) or os.path.realpath(file) == in_use:
            continue
        remedy = f"To use it, pass --config {file}"
        if _may_hide_more(file, exclude):
            console.warn(f"{file} is not used, so what its [exclude] names is not left out. {remedy}.")
        else:
            console.info(f"{file} is not used: settings are not read from among the dumps. {remedy}.")


def _report_code_page(settings: Path, console: Reporter) -> None:
    """Settings in Windows-1252 must go on opening, but nothing tells them from those in another code page."""
    try:
        if settings.is_file():
            read_text(settings)
    except PullbookError:
        console.warn(f"{settings} is not in UTF-8, so it was read as Windows-1252. Save it as UTF-8.")


def _folders_to_search(paths: list[str], dump_folders: Iterable[str]) -> set[Path]:
    """Those that hold dumps, and those above them as far as the paths that the user named."""
    named = {Path(path) for path in paths}
    folders = set(named)
    for folder in map(Path, set(dump_folders)):
        folders.add(folder)
        folders.update(above for above in folder.parents if named.intersection(above.parents))
    return folders


def _may_hide_more(file: Path, in_use: Exclusions) -> bool:
    try:
        unused = load_settings(str(file)).exclude
    except PullbookError:
        return True
    return any(set(theirs) - set(ours) for theirs, ours in zip(astuple(unused), astuple(in_use), strict=True))


class _Inventory:
    """What an entry could name, in lower case. That includes what the dumps only refer to."""

    def __init__(self, aliases: dict[str, str]) -> None:
        self._aliases = aliases
        self.repositories = set(aliases)
        self.items: set[str] = set()
        self.comments: dict[str, ItemKey] = {}  # by anchor
        self.users: set[str] = set()

    def add_target(self, repo: str, number: int | None) -> None:
        self.repositories.add(repo.lower())
        if number:
            self.items.add(self.item_name(repo, number))

    def add_part(self, key: ItemKey, part: Item) -> None:
        self.users.update(login.lower() for login in accounts_in(part))
        for event in all_events(part):
            for anchor in filter(None, (event.anchor, event.review)):
                self.comments[anchor.lower()] = key
            for target in targets_of(event, home=key[0]):
                self.add_target(*target)
        for claim in claims(part):
            self.add_target(claim.repo or key[0], claim.number)

    def item_name(self, repo: str, number: int | str) -> str:
        """The same under every name of a renamed repository."""
        return f"{self._aliases.get(repo.lower(), repo).lower()}#{number}"

    def lacking(self, exclude: Exclusions) -> Exclusions:
        return Exclusions(
            repositories=[repo for repo in exclude.repositories if repo not in self.repositories],
            items=[item for item in exclude.items if self.item_name(*item.split("#")) not in self.items],
            comments=[anchor for anchor in exclude.comments if anchor not in self.comments],
            users=[login for login in exclude.users if login not in self.users],
        )


def unmatched_exclusions(
    exclude: Exclusions, everything: dict[ItemKey, list[Found]], aliases: dict[str, str], store: Store
) -> Iterator[tuple[str, str]]:
    """Each such entry, with its warning. `everything` is all the dumps, whatever `--repo` selects."""
    if exclude == Exclusions():
        return
    inventory = _Inventory(aliases)
    for key in everything:
        inventory.add_target(*key)
    missing = inventory.lacking(exclude)
    for key, found in everything.items():
        if missing == Exclusions():  # loading the parts is the slow step
            return
        for each in found:
            inventory.add_part(key, store.load(each.part.key, Item))
        missing = inventory.lacking(missing)

    for repo in missing.repositories:
        yield repo, _warning("repositories", repo, _nearest_repository(repo, inventory.repositories))
    for item in missing.items:
        yield item, _warning("items", item, _nearest_item(item, inventory))
    for anchor in missing.comments:
        yield anchor, _warning("comments", anchor, _nearest_comment(anchor, inventory))
    for login in missing.users:
        close = get_close_matches(login, inventory.users, n=1, cutoff=_NEAR)
        yield login, _warning("users", login, f'"{close[0]}"' if close else None)


def unless_in_clones(
    warnings: dict[str, str], histories: dict[str, History], aliases: dict[str, str], unread: set[str]
) -> Iterator[str]:
    """Of the warnings by item, those that no commit answers. `unread` have a clone that might."""
    for item, warning in warnings.items():
        repo, _, number = item.partition("#")
        history = histories.get(aliases.get(repo, ""))
        names = (name for commit in history.commits for name in commit.pulls) if history else ()
        is_named = any(
            name.number == int(number) and aliases.get((name.repo or repo).lower()) == aliases[repo]
            for name in names
        )
        if not is_named and repo not in unread:
            yield warning


def _warning(key: str, entry: str, nearest: str | None) -> str:
    fault = f'`exclude.{key}` has "{entry}", which matches nothing in the dumps'
    if nearest:
        return f"{fault}. Did you mean {nearest}? That is not left out until the entry is corrected."
    return f"{fault}, and nothing there is like it. Check it, or remove it if these dumps never hold it."


def _nearest_repository(name: str, known: Iterable[str]) -> str | None:
    close = _similar_repositories(name, known)
    return f'"{close[0]}"' if close else None


def _similar_repositories(name: str, known: Iterable[str]) -> list[str]:
    """The most alike first. The owner is no evidence, as most repositories in the dumps share it."""
    short_name = name.partition("/")[2]
    alike = [
        other for other in known if SequenceMatcher(a=short_name, b=other.partition("/")[2]).ratio() >= _NEAR
    ]
    return get_close_matches(name, alike, n=10, cutoff=0)


def _nearest_item(name: str, inventory: _Inventory) -> str | None:
    repo, _, number = name.partition("#")
    in_same_repo = [inventory.item_name(repo, other) for other in _one_slip_from(number)]
    similar_repos = _similar_repositories(repo, inventory.repositories)
    with_same_number = [inventory.item_name(other, number) for other in similar_repos]
    return next((f'"{item}"' for item in in_same_repo + with_same_number if item in inventory.items), None)


def _nearest_comment(anchor: str, inventory: _Inventory) -> str | None:
    prefix = anchor.rstrip(digits)
    number = anchor.removeprefix(prefix)
    of_other_kinds = [other + number for other in _COMMENT_PREFIXES]
    for candidate in of_other_kinds + [prefix + other for other in _one_slip_from(number)]:
        if candidate in inventory.comments:
            repo, item_number = inventory.comments[candidate]
            return f'"{candidate}" in {repo}#{item_number}'
    return None


def _one_slip_from(number: str) -> list[str]:
    """The numbers with one digit dropped, added, changed or swapped with the next. The closest is first."""
    slips = set()
    for position in range(len(number) + 1):
        start, rest = number[:position], number[position:]
        slips.add(start + rest[1:])
        slips.add(start + rest[1:2] + rest[:1] + rest[2:])
        slips.update(start + digit + end for digit in digits for end in (rest, rest[1:]))
    slips.discard("")
    return sorted(slips, key=lambda slip: (abs(int(slip) - int(number)), slip))

"""Says who wrote a pull request or some commits, without bots.

Git knows people by name and GitHub by login. The two are matched from the repository's own pull requests and
commits, so that nobody is thanked twice.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.coding_agents import owner_of
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.merge.bots import is_named_like_a_bot
from pullbook.model.commit_authors import Credit
from pullbook.model.history import Commit
from pullbook.model.items import GHOST

_MACHINE = re.compile(
    r".*(?:\[bot\]| bot)|github[ -]actions?|(?:github )?copilot|cursor ?agent"
    r"|claude(?: (?:code|\w+ [0-9]).*)?",
    re.IGNORECASE,
)
_SHORTEST_TELLING_NAME = 4


class Authorship:
    def __init__(self, repo: Repo, catalogue: Catalogue, shipped: Shipped | None) -> None:
        self._catalogue = catalogue
        self._shipped = shipped
        self._usual_name: dict[str, str] = {}  # by login
        self._login: dict[str, str] = {}  # by name, in lower case
        self._first_commit: dict[str, Commit] = {}  # by name or login, in lower case
        self._credited = cache(self._beside)  # the same people write most changes
        self._learn_from_pulls(repo.pulls)
        for commit in shipped.graph.oldest_first if shipped else ():
            if commit.login:
                self._login.setdefault(commit.author.lower(), commit.login)
            for name in filter(None, (commit.author, commit.login)):
                self._first_commit.setdefault(name.lower(), commit)

    def of_pull(self, pull: Summary) -> list[Credit]:
        """Its author first, or whoever had a coding agent write it. Bots and deleted users are left out."""
        commits = self.commits_of(pull.number)
        helpers = [each for commit in commits for each in commit.co_authors] if commits else pull.co_authors
        return self._credited(
            owner_of(pull, self._catalogue.is_person), tuple(self._writers(pull)), tuple(helpers)
        )

    def of_commit(self, commit: Commit) -> list[Credit]:
        return self._credited(None, (Credit(commit.author, commit.login),), commit.co_authors)

    def of_commits(self, commits: list[Commit], opened_by: str | None) -> list[Credit]:
        writers = [Credit(commit.author, commit.login) for commit in commits]
        return self._beside(opened_by, writers, [each for commit in commits for each in commit.co_authors])

    def first_commit(self, login: str, number: int) -> Commit | None:
        """The oldest in the clone by the author of this pull request, under any name known for them."""
        if not self._shipped:
            return None
        names = {login, self._usual_name.get(login, login)}
        writers = [Credit(commit.author, commit.login) for commit in self.commits_of(number)]
        names.update(each.name for each in writers if self._could_be(each, login))
        firsts = filter(None, (self._first_commit.get(name.lower()) for name in names))
        position = self._shipped.graph.position
        return min(firsts, key=lambda commit: position[commit.sha], default=None)

    def _learn_from_pulls(self, pulls: list[Summary]) -> None:
        """A login's name is the one on most of its pull requests, unless another login uses it more."""
        names: dict[str, Counter[str]] = defaultdict(Counter)
        logins: dict[str, Counter[str]] = defaultdict(Counter)
        for pull in pulls:
            writers = self._writers(pull)
            if pull.author and pull.author != GHOST and len({each.name for each in writers}) == 1:
                name = writers[0].name.lower()
                names[pull.author][name] += 1
                if self._catalogue.is_person(pull.author):
                    logins[name][writers[0].login or pull.author] += 1
        self._usual_name = {login: counts.most_common(1)[0][0] for login, counts in names.items()}
        for name, counts in logins.items():
            (login, most), *others = counts.most_common(2)
            is_theirs = self._usual_name.get(login) == name or most > 1 or _alike(name, login)
            if is_theirs and all(count < most for _, count in others):
                self._login[name] = login

    def commits_of(self, number: int) -> list[Commit]:
        """A pull request's, from the clone: oldest first, and without merges."""
        commits = self._shipped.commits_of.get(number, []) if self._shipped else []
        return [commit for commit in reversed(commits) if not commit.is_merge]

    def _writers(self, pull: Summary) -> list[Credit]:
        from_clone = [Credit(commit.author, commit.login) for commit in self.commits_of(pull.number)]
        return from_clone or list(pull.commit_authors)

    def _beside(
        self, login: str | None, writers: Sequence[Credit], helpers: Sequence[Credit]
    ) -> list[Credit]:
        credits = [Credit(login, login)] if login else []
        own_names = [each.name for each in writers if login and self._could_be(each, login)][:1]
        for each in (*writers, *helpers):
            if known := self._login_of(each):
                credits.append(Credit(known, known))
            elif each.name and each.name not in own_names:
                is_own = any(_alike(each.name, name) for name in (*own_names, login or ""))
                if not is_own:
                    credits.append(each)
        return distinct(filter(self._is_person, credits))

    def _could_be(self, writer: Credit, login: str) -> bool:
        if known := self._login_of(writer):
            return known.lower() == login.lower()
        usual = self._usual_name.get(login)
        is_bot = login != GHOST and not self._catalogue.is_person(login)
        return not is_bot and (not usual or usual == writer.name.lower() or _alike(writer.name, usual))

    def _login_of(self, credit: Credit) -> str | None:
        login = credit.login or self._login.get(credit.name.lower())
        person = self._catalogue.people.get((login or credit.name).lower())
        if login:
            return person.login if person else login
        return person.login if person and person.login == credit.name else None

    def _is_person(self, credit: Credit) -> bool:
        if _MACHINE.fullmatch(credit.name) or not self._catalogue.is_person(credit.name):
            return False
        is_settled = credit.name.lower() in self._catalogue.people  # the settings have had their say
        return is_settled or not is_named_like_a_bot(credit.name)


def distinct(credits: Iterable[Credit]) -> list[Credit]:
    found: dict[str, Credit] = {}
    for credit in credits:
        found.setdefault(credit.name.lower(), credit)
    return list(found.values())


def _alike(first: str, second: str) -> bool:
    """Such as "Ana Silva" and "ana-silva7"."""
    shorter, longer = sorted((re.sub(r"[\W_]", "", name.lower()) for name in (first, second)), key=len)
    return bool(shorter) and (
        shorter == longer or (len(shorter) >= _SHORTEST_TELLING_NAME and shorter in longer)
    )

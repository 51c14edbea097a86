"""What planning any page may draw on.

Takes the settings and the findings, and answers what many pages ask: a repository's tabs, an item's row, the
path of a person's page. Each is worked out once, so that planning stays linear.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pullbook.analyse.backports.branches import release_branches
from pullbook.analyse.backports.status import (
    BackportStatus,
    BranchBackports,
    outstanding_by_original,
    status_by_branch,
)
from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.relations.linked import Linked, find_linked
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Key, Summary
from pullbook.config.release_notes import Layout
from pullbook.config.settings import Settings
from pullbook.merge.collection import Collection
from pullbook.model import addresses
from pullbook.render import urls, words
from pullbook.render.attachments import Attachments
from pullbook.render.outputs import StoredDiff
from pullbook.render.pages.shared.rows import Chip, ItemLine, Mention
from pullbook.render.templating import Nav


def person_path(catalogue: Catalogue, login: str | None) -> str | None:
    person = catalogue.people.get((login or "").lower())
    return urls.person(person.login) if person else None


def odd_author_paths(catalogue: Catalogue) -> dict[str, str]:
    """The authors whose page is not at `urls.plain_person`, with its path: empty if they have none."""
    authors = sorted({item.author for item in catalogue.items.values() if item.author})
    paths = {login: person_path(catalogue, login) or "" for login in authors}
    return {login: path for login, path in paths.items() if path != urls.plain_person(login)}


@dataclass
class Context:
    settings: Settings
    collection: Collection
    findings: Findings
    attachments: Attachments
    layout: Layout
    diffs: dict[Key, StoredDiff]  # of the pull requests that have one on the site
    _lines: dict[Key, ItemLine] = field(default_factory=dict)
    _linked: dict[str, Linked] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.catalogue = self.findings.catalogue
        self.relations = self.findings.relations
        self._awaited = {
            name: outstanding_by_original(self.ledgers(repo)) for name, repo in self.catalogue.repos.items()
        }
        self._navs = {name: self._nav(repo) for name, repo in self.catalogue.repos.items()}
        self._live_branches = {name: _live_branches(each) for name, each in self.findings.shipped.items()}
        self._person_paths = {login: person_path(self.catalogue, login) for login in self.catalogue.people}
        self._odd_author_paths = odd_author_paths(self.catalogue)
        self._chips = {
            (repo.name, name): Chip(name, words.tint(name, label.facts.color))
            for repo in self.catalogue.repos.values()
            for name, label in repo.labels.items()
        }

    @cached_property
    def only_repo(self) -> Repo | None:
        repos = self.catalogue.repos
        return next(iter(repos.values())) if len(repos) == 1 else None

    def nav(self, repo: Repo) -> Nav:
        return self._navs[repo.name]

    def _nav(self, repo: Repo) -> Nav:
        shipped = self.findings.shipped.get(repo.name)
        is_shown = {
            "queue": not all(item.is_finished for item in repo.items),
            "activity": True,
            "pulls": True,
            "issues": bool(repo.issues),
            "releases": bool(shipped and shipped.has_releases),
            "milestones": bool(repo.milestones),
            "labels": bool(repo.labels),
            "backports": any(not ledger.is_empty for ledger in self.ledgers(repo)),
        }
        return Nav(repo.name, [tab for tab in is_shown if is_shown[tab]])

    def ledgers(self, repo: Repo) -> list[BranchBackports]:
        return self.findings.once(status_by_branch, repo)

    def awaited_backports(self, item: Summary) -> dict[str, BackportStatus]:
        """By each live branch that still waits for one of it."""
        return self._awaited[item.repo].get(item.key, {})

    def scope(self, repo: Repo, qualifier: str) -> str:
        """The search for one repository's items with that qualifier."""
        return qualifier if self.only_repo else f"repo:{repo.name} {qualifier}"

    def live_branches(self, repo: str) -> list[str]:
        """Those of its clone that a next release may come from, the default one first."""
        return self._live_branches.get(repo, [])

    def linked(self, repo: Repo) -> Linked:
        """What its dumps refer to and do not hold. Found once, as several pages count it."""
        if repo.name not in self._linked:
            exclude, unselected = self.collection.rules.exclude, self.collection.unselected
            gone = self.collection.gone.keys()
            self._linked[repo.name] = find_linked(repo, self.catalogue, exclude, unselected, gone)
        return self._linked[repo.name]

    def line(self, item: Summary) -> ItemLine:
        """Made once, as an item is in many lists."""
        line = self._lines.get(item.key)
        if not line:
            milestone = self.catalogue.repos[item.repo].milestone(item.milestone)
            lacks = {"label": item.labels is None, "milestone": not item.knows_milestone}
            line = self._lines[item.key] = ItemLine(
                path=urls.item(item.repo, item.type, item.number),
                repo=item.repo,
                number=item.number,
                type=item.type,
                title=item.title,
                state=item.shown_state,
                author=item.author,
                created=(item.created_at or "")[:10],
                updated=(item.active_at or "")[:10],
                comments=item.comments,
                milestone=milestone.title if milestone else None,
                labels=[self._chips[item.repo, name] for name in item.label_names],
                odd_author_path=self._odd_author_paths.get(item.author or ""),
                unknown=tuple(name for name, is_lacking in lacks.items() if is_lacking),
            )
        return line

    def lines(self, items: Iterable[Summary]) -> list[ItemLine]:
        return [self.line(item) for item in items]

    def mention(self, key: Key, seen_from: Repo | None) -> Mention:
        repo, number = key
        name = f"#{number}" if seen_from and repo == seen_from.name else f"{repo}#{number}"
        if item := self.catalogue.items.get(key):
            return Mention(self.line(item).path, name, item.title, item.shown_state, item.type)
        return Mention(addresses.item_url(seen_from.host if seen_from else "", repo, None, number), name)

    def person_path(self, login: str | None) -> str | None:
        return self._person_paths.get((login or "").lower())


def _live_branches(shipped: Shipped) -> list[str]:
    live = [branch.name for branch in release_branches(shipped.repo, shipped) if branch.is_live]
    return [shipped.default_branch, *(name for name in live if name in shipped.release_branches)]

"""The page of each release, and of each live branch's unreleased work: what is in it, and who made it?

Takes what the clone says has shipped, and gives pages of templates/release.html, with notes, figures and
every commit, and their index (templates/releases.html).
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.notes.records import Notes
from pullbook.analyse.notes.scopes import notes_of_contents
from pullbook.analyse.shipping.contents import ReleaseContents, contents_of_release
from pullbook.analyse.shipping.packages import Package
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.stats import figures
from pullbook.analyse.stats.figures import Figure
from pullbook.analyse.summary import Summary
from pullbook.model import addresses, times
from pullbook.model.items import Link
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.releases.compare import comparison_files
from pullbook.render.pages.releases.notes import NotesPanel, notes_panel
from pullbook.render.pages.releases.published import Published, published
from pullbook.render.pages.releases.shipped_in import ReleaseLink, release_link
from pullbook.render.pages.releases.unreleased import Waiting, doubt_about, waiting_by_package
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Listing, Overflow, in_pages
from pullbook.render.pages.shared.rows import Mention, Shortlist
from pullbook.render.templating import Page, page_file
from pullbook.text.direction import isolated

_MOST_ISSUES = 40
_MOST_COMMIT_GROUPS = 150
_RELEASES_A_PAGE = 100


class CommitName(Record, array_like=True):
    sha: str
    subject: str


class CommitGroup(Record, array_like=True):
    pull: Mention | None  # None for a direct commit
    commits_url: str  # a hash completes it
    commits: list[CommitName]
    author: str | None = None  # of a direct commit


class _CommitGroups:
    """Makes each group once, as a release lists what its pre-releases had."""

    def __init__(self, context: Context, shipped: Shipped) -> None:
        self._context = context
        self._shipped = shipped
        self._commits_url = addresses.commit_url(shipped.repo.host, shipped.repo.name, sha="")
        self._group = cache(self._new_group)

    def of(self, contents: ReleaseContents) -> list[CommitGroup]:
        """The pull requests and then the direct commits, each newest first."""
        return [
            *(self._group(number, *commits) for number, commits in reversed(contents.commits_of.items())),
            *(self._group(None, sha) for sha in reversed(contents.repeats + contents.direct)),
        ]

    def _new_group(self, number: int | None, *hashes: str) -> CommitGroup:
        repo, graph = self._shipped.repo, self._shipped.graph
        names = [CommitName(sha[:12], graph[sha].subject) for sha in hashes]
        if not number:
            return CommitGroup(None, self._commits_url, names, graph[hashes[0]].author)
        if absent := self._shipped.absent.get(number):
            pull = Mention(
                addresses.item_url(repo.host, repo.name, "pull", number), f"#{number}", absent.title
            )
        else:
            pull = self._context.mention((repo.name, number), repo)
        return CommitGroup(pull, self._commits_url, names)


class ReleaseFigures(Record):
    pulls: int
    commits: int
    direct_commits: int
    contributors: int
    new_contributors: int
    issues: int
    to_merge: Figure | None
    seconds_in_the_making: int | None


class Contributor(Record):
    name: str
    path: str | None
    is_new: bool


class ReleasePage(Page):
    template = "release.html"
    kind: str
    tagged_at: str | None  # None for a branch
    branch: str | None
    package: Link | None  # where there are several
    doubt: str
    by_package: list[Link]  # for a whole branch: the pages of its packages
    as_of: str
    merged_since: int  # after the clone's last commit
    previous: ReleaseLink | None
    milestones: list[Link]
    url: str  # on GitHub
    comparison_path: str | None  # None for a branch
    figures: ReleaseFigures
    previous_figures: ReleaseFigures | None
    published: Published | None
    notes: NotesPanel
    issues: Shortlist[Mention]
    contributors: list[Contributor]
    commits: Shortlist[CommitGroup]
    commits_left_out: int


class ReleaseLine(Record):
    name: str
    path: str
    at: str | None
    is_final: bool
    previous: str | None
    figures: ReleaseFigures
    is_in_doubt: bool = False  # its package's folders are not known


class ReleasesPage(Page):
    template = "releases.html"
    as_of: str
    merged_since: int  # after the clone's last commit
    branches: list[ReleaseLine]
    listing: Listing[ReleaseLine]
    most_pulls: int
    packages: list[Link]  # empty for a single one
    package: Link | None  # the one that this list is about
    doubt: str
    comparison_path: str


class _Holdings(NamedTuple):
    """What a release or branch holds."""

    contents: ReleaseContents
    notes: Notes
    issues: list[Summary]
    figures: ReleaseFigures


def release_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    shipped = context.findings.shipped.get(repo.name)
    if shipped and shipped.has_releases:
        yield from _ReleasePlanner(context, shipped).site_files()


class _ReleasePlanner:
    def __init__(self, context: Context, shipped: Shipped) -> None:
        self._context = context
        self._shipped = shipped
        self._repo = repo = shipped.repo
        self._commit_groups = _CommitGroups(context, shipped)
        self._issues_by_commit: dict[str, list[Summary]] = defaultdict(list)
        self._issues_by_pull: dict[int, list[Summary]] = defaultdict(list)
        for issue in repo.issues:
            if fix := shipped.fix_of(issue):
                self._issues_by_pull[fix.number].append(issue)
            elif commit := shipped.commit_behind(issue):
                self._issues_by_commit[commit.sha].append(issue)
        self._milestones: dict[Release | None, list[Link]] = defaultdict(list)
        for group in repo.milestones:
            for release in shipped.releases.named_by(group.title):
                self._milestones[release].append(Link(group.title, urls.milestone(repo.name, group.facts)))
        self._holdings = {
            release: self._find_holdings(
                release.tag,
                context.findings.keep(contents_of_release, shipped, release.tag),
                release.previous,
                release.at,
            )
            for release in shipped.releases.oldest_first
        }

    def site_files(self) -> Iterator[SiteFile]:
        context, name, shipped = self._context, self._repo.name, self._shipped
        cards: dict[Package | None, list[ReleaseLine]] = defaultdict(list)  # None: on the list of all
        for branch in context.live_branches(name):
            of_packages = waiting_by_package(shipped, branch)
            for waiting in (Waiting(shipped, branch), *of_packages):
                last, package = waiting.last_release, waiting.package
                holdings = self._find_holdings(
                    waiting.title, waiting.contents(context.findings), last, shipped.ends_at
                )
                yield from self._page(waiting.path, waiting.title, holdings, last, package, branch=branch)
                since = last.tag if last else None
                card = ReleaseLine(
                    waiting.title,
                    waiting.path,
                    None,
                    False,
                    since,
                    holdings.figures,
                    bool(doubt_about(package)),
                )
                if package:
                    cards[package].append(card)
                # Among many packages, those with nothing to release would hide the rest.
                if not package or holdings.notes.size > holdings.notes.folded_size:
                    cards[None].append(card)

        lines: dict[Package | None, list[ReleaseLine]] = defaultdict(list)
        for release, holdings in reversed(self._holdings.items()):
            path, previous = urls.release(name, release.tag), release.previous
            package = shipped.packages.get(release.version.series)
            yield from self._page(path, release.tag, holdings, previous, package, release=release)
            since = previous.tag if previous else None
            line = ReleaseLine(
                release.tag,
                path,
                release.at,
                release.is_final,
                since,
                holdings.figures,
                bool(doubt_about(package)),
            )
            for each in {None, package}:
                lines[each].append(line)
        for package in (None, *shipped.packages.values()):
            yield from self._list(package, cards[package], lines[package])
        contents = {release: holdings.contents for release, holdings in self._holdings.items()}
        yield from comparison_files(context, shipped, contents)

    def _link(self, package: Package) -> Link:
        return Link(package.name, urls.package(self._repo.name, package.series))

    def _list(
        self, package: Package | None, cards: list[ReleaseLine], lines: list[ReleaseLine]
    ) -> Iterator[SiteFile]:
        name, shipped = self._repo.name, self._shipped
        link = self._link(package) if package else None
        for listing in in_pages(link.url if link else urls.index(name, "releases"), lines, _RELEASES_A_PAGE):
            page = ReleasesPage(
                heading=f"Releases of {isolated(package.name)}" if package else "Releases",
                repo=self._context.nav(self._repo),
                tab="releases",
                as_of=shipped.ends_at,
                merged_since=len(shipped.merged_since),
                branches=cards if listing.number == 1 else [],
                listing=listing,
                # A first release holds all of early history, and would dwarf the others.
                most_pulls=max((line.figures.pulls for line in listing.entries if line.previous), default=0),
                packages=list(map(self._link, shipped.packages.values())),
                package=link,
                doubt=doubt_about(package),
                comparison_path=urls.comparison(name, to_tag=lines[0].name if package else None),
            )
            yield page_file(listing.path, page)

    def _find_holdings(
        self, title: str, contents: ReleaseContents, previous: Release | None, at: str
    ) -> _Holdings:
        context, repo = self._context, self._repo
        notes = notes_of_contents(title, contents, repo, context.findings, context.layout)
        dumped = [
            self._shipped.pulls[number] for number in contents.commits_of if number in self._shipped.pulls
        ]
        pulls = [pull for pull in dumped if pull.number not in contents.reverted]
        direct = [sha for sha in contents.direct if sha not in contents.reverted]
        issues = [issue for pull in pulls for issue in self._issues_by_pull.get(pull.number, ())]
        issues += [issue for sha in direct for issue in self._issues_by_commit.get(sha, ())]
        to_merge = figures.figure("to_merge", dumped, repo.as_of)
        counted = ReleaseFigures(
            pulls=len(contents.commits_of),
            commits=contents.commit_count,
            direct_commits=len(contents.direct),
            contributors=len(notes.thanks),
            new_contributors=len(notes.new_contributors),
            issues=len(issues),
            to_merge=to_merge if to_merge.exact else None,
            seconds_in_the_making=times.between(previous.at, at) if previous else None,
        )
        return _Holdings(contents, notes, sorted(issues, key=lambda issue: -issue.number), counted)

    def _page(
        self,
        path: str,
        heading: str,
        holdings: _Holdings,
        previous: Release | None,
        package: Package | None,
        release: Release | None = None,
        branch: str | None = None,
    ) -> Iterator[SiteFile]:
        context, repo = self._context, self._repo
        overflow = Overflow(path, heading, context.nav(repo), "releases")
        panel, notes_files = notes_panel(context, repo, path, holdings.notes)
        issues = [context.mention(issue.key, repo) for issue in holdings.issues]
        commits = self._commit_groups.of(holdings.contents)
        if release:
            url = addresses.release_url(repo.host, repo.name, release.tag)
        else:
            url = addresses.branch_url(repo.host, repo.name, branch or "")
        page = ReleasePage(
            heading=heading,
            repo=context.nav(repo),
            tab="releases",
            kind=_kind(release),
            tagged_at=release.at if release else None,
            branch=branch,
            package=self._link(package) if package else None,
            doubt=doubt_about(package),
            by_package=[
                Link(each.package.name, each.path)
                for each in (waiting_by_package(self._shipped, branch) if branch and not package else ())
                if each.package
            ],
            as_of="" if release else self._shipped.ends_at,
            merged_since=sum(pull.base == branch for pull in self._shipped.merged_since) if branch else 0,
            previous=release_link(repo.name, previous) if previous else None,
            milestones=self._milestones[release],
            url=url,
            comparison_path=urls.comparison(repo.name, to_tag=release.tag) if release else None,
            figures=holdings.figures,
            previous_figures=self._holdings[previous].figures if previous and previous.previous else None,
            published=published(context, repo, release.tag) if release else None,
            notes=panel,
            issues=overflow.cut(issues, _MOST_ISSUES, "mentions", "Issues closed"),
            contributors=[
                Contributor(
                    each.name, context.person_path(each.login), each.login in holdings.notes.new_contributors
                )
                for each in holdings.notes.thanks
            ],
            commits=overflow.cut(commits, _MOST_COMMIT_GROUPS, "commits", "Every commit"),
            commits_left_out=holdings.contents.left_out,
        )
        yield page_file(path, page)
        yield from notes_files
        yield from overflow.files


def _kind(release: Release | None) -> str:
    if not release:
        return "Branch"
    return "Release" if release.is_final else "Pre-release"

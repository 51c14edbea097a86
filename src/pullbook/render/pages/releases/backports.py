"""A repository's backports: what is each release branch owed, and what has it got?

Takes each branch's status from analyse/backports/, where the rules are, and gives the index
(templates/backports.html) and a page for each branch (templates/backport_branch.html).
"""

from collections.abc import Iterator

from pullbook.analyse.backports.by_branch import Backport, PullOrCommit
from pullbook.analyse.backports.status import BackportStatus, BranchBackports, Original
from pullbook.analyse.catalogue import Repo
from pullbook.analyse.summary import Summary
from pullbook.model import addresses
from pullbook.model.history import Commit
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import Mention, Shortlist, shortlist
from pullbook.render.templating import Page, page_file

_MOST_OUTSTANDING = 50
_MOST_SETTLED = 15
_MOST_ON_INDEX = 5
_MOST_OLD_BRANCHES = 20
_MOST_PORTS = 4


class PortLine(Record):
    port: Mention
    evidence: str


class BackportLine(Record):
    """An original, or a change that matches none."""

    change: Mention
    standing: str
    at: str | None
    label: str | None = None
    ports: tuple[PortLine, ...] = ()
    further_ports: int = 0
    commit: Mention | None = None  # by which the branch has it
    reverted_by: Mention | None = None
    release: str | None = None
    is_unreleased: bool = False
    comment: str | None = None  # that says it is done


class BranchLine(Record):
    name: str  # empty for what names no branch
    path: str
    is_live: bool
    changed_at: str | None
    owed: Shortlist[BackportLine]
    in_progress: int
    done: int
    unmatched: int


class BackportsPage(Page):
    template = "backports.html"
    live: list[BranchLine]
    old: Shortlist[BranchLine]
    unused: list[str]  # older branches with nothing to show


class BranchPage(Page):
    template = "backport_branch.html"
    name: str
    is_live: bool
    changed_at: str | None
    has_clone: bool
    owed: Shortlist[BackportLine]
    in_progress: Shortlist[BackportLine]
    done: Shortlist[BackportLine]
    unmatched: Shortlist[BackportLine]
    not_owed: Shortlist[BackportLine]


def backport_pages(context: Context, repo: Repo) -> Iterator[SiteFile]:
    branches = []
    for ledger in context.ledgers(repo):
        if ledger.is_empty and not ledger.branch.is_live:
            continue
        writer = _LineWriter(context, repo, ledger.branch.name)
        yield from _branch_pages(context, repo, ledger, writer)
        branches.append(_branch_line(repo, ledger, writer))
    path = urls.index(repo.name, "backports")
    unused = [each.branch.name for each in context.ledgers(repo) if each.is_empty and not each.branch.is_live]
    overflow = Overflow(path, "Backports", context.nav(repo), "backports")
    old = [branch for branch in branches if not branch.is_live]
    page = BackportsPage(
        live=[branch for branch in branches if branch.is_live],
        old=overflow.cut(old, _MOST_OLD_BRANCHES, "branches", "Older branches"),
        unused=list(filter(None, unused)),
        heading="Backports",
        repo=context.nav(repo),
        tab="backports",
    )
    yield page_file(path, page)
    yield from overflow.files


class Outstanding(Record):
    """What a live branch still waits for."""

    branch: str
    lines: Shortlist[BackportLine]


def outstanding(context: Context, repo: Repo, ledger: BranchBackports) -> Outstanding:
    name = ledger.branch.name
    lines = _LineWriter(context, repo, name).originals([*ledger.owed, *ledger.in_progress])
    return Outstanding(name, shortlist(lines, _MOST_SETTLED, urls.backports(repo.name, name)))


class AwaitedBackport(Record):
    """A line on the original's own page."""

    branch: str  # empty if its label names none
    path: str
    is_in_progress: bool


def awaited_backports(context: Context, item: Summary) -> list[AwaitedBackport]:
    return [
        AwaitedBackport(branch, urls.backports(item.repo, branch), status is BackportStatus.IN_PROGRESS)
        for branch, status in context.awaited_backports(item).items()
    ]


def _branch_line(repo: Repo, ledger: BranchBackports, writer: "_LineWriter") -> BranchLine:
    path = urls.backports(repo.name, ledger.branch.name)
    return BranchLine(
        name=ledger.branch.name,
        path=path,
        is_live=ledger.branch.is_live,
        changed_at=ledger.branch.changed_at,
        owed=shortlist(writer.originals(ledger.owed), _MOST_ON_INDEX, path),
        in_progress=len(ledger.in_progress),
        done=len(ledger.done),
        unmatched=len(ledger.unmatched),
    )


def _branch_pages(
    context: Context, repo: Repo, ledger: BranchBackports, writer: "_LineWriter"
) -> Iterator[SiteFile]:
    name = ledger.branch.name
    path = urls.backports(repo.name, name)
    heading = f"Backports to {name}" if name else "Backports that name no branch"
    overflow = Overflow(path, heading, context.nav(repo), "backports")

    def cut(lines: list[BackportLine], most: int, title: str) -> Shortlist[BackportLine]:
        return overflow.cut(lines, most, "backports", title)

    page = BranchPage(
        name=name,
        is_live=ledger.branch.is_live,
        changed_at=ledger.branch.changed_at,
        has_clone=repo.name in context.findings.shipped,
        owed=cut(writer.originals(ledger.owed), _MOST_OUTSTANDING, "Owed"),
        in_progress=cut(writer.originals(ledger.in_progress), _MOST_OUTSTANDING, "In progress"),
        done=cut(writer.originals(ledger.done), _MOST_SETTLED, "Done"),
        unmatched=cut([writer.unmatched(port) for port in ledger.unmatched], _MOST_SETTLED, "No original"),
        not_owed=cut(writer.originals(ledger.not_owed), _MOST_SETTLED, "Not owed"),
        heading=heading,
        repo=context.nav(repo),
        tab="backports",
    )
    yield page_file(path, page)
    yield from overflow.files


class _LineWriter:
    def __init__(self, context: Context, repo: Repo, branch: str) -> None:
        self._context = context
        self._repo = repo
        self._branch = branch
        self._shipped = context.findings.shipped.get(repo.name)

    def originals(self, originals: list[Original]) -> list[BackportLine]:
        return [self._original(original) for original in originals]

    def unmatched(self, port: Backport) -> BackportLine:
        line = BackportLine(self._mention(port.change), "unmatched", port.at)
        line.reverted_by = self._mention(port.reverted_by) if port.reverted_by else None
        self._add_release(line, port.commit)
        return line

    def _original(self, original: Original) -> BackportLine:
        # Attempts that were closed matter only until one succeeds.
        ports = [port for port in original.backports if port.stands] or original.backports
        line = BackportLine(
            change=self._mention(original.change),
            standing=original.status.value,
            at=original.at,
            label=original.label,
            comment=original.comment,
            ports=tuple(
                PortLine(self._mention(port.change), port.originals[original.change])
                for port in ports[:_MOST_PORTS]
            ),
            further_ports=len(ports[_MOST_PORTS:]),
            commit=self._mention(original.commit.sha) if original.commit else None,
            reverted_by=self._mention(original.reverted_by) if original.reverted_by else None,
        )
        self._add_release(line, original.commit)
        return line

    def _add_release(self, line: BackportLine, commit: Commit | None) -> None:
        if commit and self._shipped and self._shipped.has_releases:
            shipped = self._shipped
            releases = shipped.releases_from(self._branch, commit)
            finals = [release for release in releases if release.is_final]
            line.release = (finals or releases)[0].tag if releases else None
            is_in_doubt = shipped.untold_packages(commit.sha) or shipped.may_lack_releases_on(
                shipped.branch_with(commit, self._branch)
            )
            line.is_unreleased = not (releases or is_in_doubt or line.reverted_by)

    def _mention(self, change: PullOrCommit) -> Mention:
        if isinstance(change, str):
            assert self._shipped
            url = addresses.commit_url(self._repo.host, self._repo.name, change)
            return Mention(url, change[:7], self._shipped.graph[change].subject)
        mention = self._context.mention(change, self._repo)
        repo, number = change
        if self._shipped and repo == self._repo.name and number in self._shipped.absent:
            mention.title = self._shipped.absent[number].title
        return mention

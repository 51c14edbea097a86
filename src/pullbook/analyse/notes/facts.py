"""Gathers all that the line of a pull request or a direct commit can depend on, as plain data.

Notes are composed from these records alone. So the cache can keep each release's notes until one of its own
changes is edited, whatever happens in the rest of the repository.
"""

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.credit import Authorship
from pullbook.analyse.notes.fixes import issues_by_their_fixes, issues_named_in
from pullbook.analyse.notes.records import NoteLink
from pullbook.analyse.relations.reverting import claims_all_of, is_only_a_revert
from pullbook.analyse.summary import Key, Summary
from pullbook.model.commit_authors import Credit
from pullbook.model.history import Commit
from pullbook.model.record import Record
from pullbook.text import titles


class ClosedIssue(Record, array_like=True):
    number: int
    labels: tuple[str, ...]  # with its type, and the prefixes of its title: "[BUG]"


class Description(Record, array_like=True):
    """What a change says of itself, and a backport takes over from its original."""

    title: str | None
    authors: list[Credit]
    labels: tuple[str, ...] = ()
    release_note: str | None = None
    is_breaking: bool = False


class Original(Record, array_like=True):
    key: Key
    description: Description | None  # None if the dumps lack it
    issues: list[ClosedIssue]


class Undoing(Record):
    """What a change says or shows that it takes back."""

    commits: list[str]  # those that its messages name, but no merges
    merged_pulls: list[int | None]  # the owners of the merges that they name
    claimed: list[Key | None]  # None for one that it claims only in part
    reverts: list[str]  # that it undoes by making the first change anew
    is_only_a_revert: bool  # by its description


class ChangeFacts(Record, array_like=True):
    source: NoteLink
    description: Description
    author: str | None  # a login, even a bot's; else a name from git
    commits: list[str]  # from the clone, without merges
    paths: tuple[str, ...]  # the files that it changed, where a clone tells
    issues: list[ClosedIssue]
    originals: list[Original]
    undoing: Undoing | None
    # These depend on which notes it is in.
    shipped_in: str | None = None
    earlier_candidate: str | None = None  # in a pre-release's notes: the one before, if that had it
    is_outside_packages: bool = False


class ChangeFactsFinder:
    """For one repository. Take it from `Findings.once`, as releases, milestones and months all ask."""

    def __init__(self, findings: Findings, repo: Repo) -> None:
        self.authorship = Authorship(repo, findings.catalogue, findings.shipped.get(repo.name))
        self._findings = findings
        self._repo = repo
        self._shipped = findings.shipped.get(repo.name)
        self._issues_by_fix = issues_by_their_fixes(repo, findings)
        self._found: dict[int | str, ChangeFacts] = {}

    def of_pull(self, number: int) -> ChangeFacts:
        """It may be one that only the clone knows."""
        if number not in self._found:
            pull = self._findings.catalogue.items.get((self._repo.name, number))
            self._found[number] = self._of_dumped(pull) if pull else self._of_absent(number)
        return self._found[number]

    def of_commit(self, commit: Commit) -> ChangeFacts:
        """For one that belongs to no pull request."""
        assert self._shipped
        if commit.sha not in self._found:
            source = NoteLink(None, commit.sha)
            self._found[commit.sha] = ChangeFacts(
                source=source,
                description=Description(commit.subject, self.authorship.of_commit(commit)),
                author=commit.login or commit.author,
                commits=[commit.sha],
                paths=self._shipped.paths_of_commit(commit.sha) or (),
                issues=self._closed_by(source, commit.subject),
                originals=[],
                undoing=self._undoing([commit], None, self._shipped.reverts.undoes.get(commit.sha, [])),
            )
        return self._found[commit.sha]

    def _of_dumped(self, pull: Summary) -> ChangeFacts:
        return self._of_pull(pull.number, self._description(pull), pull.author, pull)

    def _of_absent(self, number: int) -> ChangeFacts:
        assert self._shipped
        pull = self._shipped.absent[number]
        # A merge names the owner of the branch, which for a branch of the repository itself is no person.
        is_owner = (pull.login or "").lower() == self._repo.name.partition("/")[0].lower()
        authors = self.authorship.of_commits(
            self.authorship.commits_of(number), None if is_owner else pull.login
        )
        return self._of_pull(number, Description(pull.title, authors), pull.login or pull.author, None)

    def _of_pull(
        self, number: int, description: Description, author: str | None, pull: Summary | None
    ) -> ChangeFacts:
        commits = self.authorship.commits_of(number)
        named = [each.target for each in self._findings.relations.of(pull, "backport_of")] if pull else []
        return ChangeFacts(
            source=NoteLink(number),
            description=description,
            author=author,
            commits=[commit.sha for commit in commits],
            paths=(self._shipped.paths_of(number) if self._shipped else None) or (),
            issues=self._closed_by(NoteLink(number), description.title),
            originals=list(map(self._original, named or self._picked_from(number, commits))),
            undoing=self._undoing(commits, pull, []),
        )

    def _description(self, pull: Summary) -> Description:
        authors = self.authorship.of_pull(pull)
        return Description(pull.title, authors, pull.label_names, pull.release_note, pull.declares_a_break)

    def _picked_from(self, number: int, commits: list[Commit]) -> list[Key]:
        if not self._shipped:
            return []
        originals = dict.fromkeys(map(self._shipped.original_of, commits))
        if None in originals:  # with work of its own besides, it is more than a backport
            return []
        unlisted = {number, *self._shipped.left_out}
        return [(self._repo.name, each) for each in originals if each and each not in unlisted]

    def _original(self, key: Key) -> Original:
        name, number = key
        catalogue = self._findings.catalogue
        pull = catalogue.items.get(key)
        title = pull.title if pull else None
        issues = self._closed_by(NoteLink(number), title) if name == self._repo.name else []
        if not pull:
            return Original(key, None, issues)
        of_its_repository = self._findings.once(ChangeFactsFinder, catalogue.repos[name])
        return Original(key, of_its_repository._description(pull), issues)

    def _closed_by(self, source: NoteLink, title: str | None) -> list[ClosedIssue]:
        named = issues_named_in(title or "", self._repo, self._findings)
        return list(map(_closed_issue, self._issues_by_fix.get(source, []) + named))

    def _undoing(self, commits: list[Commit], pull: Summary | None, reverts: list[str]) -> Undoing | None:
        hashes = [sha for commit in commits for sha in commit.reverts]
        claims = self._findings.relations.of(pull, "reverts") if pull else []
        is_only = bool(pull and (hashes or claims) and is_only_a_revert(pull))
        if not (hashes or claims or reverts):
            return None
        undoing = Undoing([], [], [], reverts, is_only)
        if shipped := self._shipped:
            for commit in filter(None, map(shipped.graph.find, hashes)):
                if commit.is_merge:
                    undoing.merged_pulls.append(shipped.owner.get(commit.sha))
                else:
                    undoing.commits.append(commit.sha)
        for claim in claims:
            target = self._findings.catalogue.items.get(claim.target)
            undoing.claimed.append(
                claim.target if not (pull and target) or claims_all_of(pull, target) else None
            )
        return undoing


def _closed_issue(issue: Summary) -> ClosedIssue:
    names = (*issue.label_names, issue.issue_type, *titles.read_prefixes(issue.title or "").prefixes)
    return ClosedIssue(issue.number, tuple(filter(None, names)))

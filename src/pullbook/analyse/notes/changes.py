"""Turns a pull request, or a commit that belongs to none, into a `Change` with its line of the notes.

The later steps then need not care where a change came from. A backport takes over the title, labels and
authors of its original, or joins its line.
"""

from dataclasses import dataclass, field, replace

from msgspec import structs

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.credit import distinct
from pullbook.analyse.notes.file_kinds import is_changelog, is_test
from pullbook.analyse.notes.fixes import issues_closed_by, issues_named_in
from pullbook.analyse.notes.records import NoteLine, NoteLink
from pullbook.analyse.shipping.ownership import AbsentPull
from pullbook.analyse.summary import Key, Summary
from pullbook.model.history import Commit
from pullbook.text import titles


@dataclass(eq=False)
class Change:
    line: NoteLine
    title: str  # the line may have a release note instead
    author: str | None  # a login, even a bot's; else a name from git
    labels: tuple[str, ...] = ()
    is_breaking: bool = False
    pull: Summary | None = None
    commits: list[Commit] = field(default_factory=list)  # from the clone, without merges
    originals: list[Key] = field(default_factory=list)
    paths: tuple[str, ...] = ()  # the files that it changed, where a clone tells
    issue_labels: tuple[str, ...] = ()  # of the issues that it closed, with their types and prefixes: "[BUG]"
    earlier_candidate: str | None = None  # in a pre-release's notes: the one before, if that had it
    is_outside_packages: bool = False

    @property
    def source(self) -> NoteLink:
        return self.line.sources[0]


def change_of_pull(pull: Summary, repo: Repo, findings: Findings) -> Change:
    title = titles.plain_title(pull.title)
    line = NoteLine(
        pull.release_note or title, [NoteLink(pull.number)], findings.authorship(repo).of_pull(pull)
    )
    commits = _commits(pull.number, repo, findings)
    change = Change(line, title, pull.author, pull.label_names, pull.declares_a_break, pull, commits)
    change.originals = [relation.target for relation in findings.relations.of(pull, "backport_of")]
    return _with_originals(change, repo, findings)


def change_of_absent(pull: AbsentPull, repo: Repo, findings: Findings) -> Change:
    title = titles.plain_title(pull.title)
    commits = _commits(pull.number, repo, findings)
    # A merge names the owner of the branch, which for a branch of the repository itself is no person.
    is_owner = (pull.login or "").lower() == repo.name.partition("/")[0].lower()
    authors = findings.authorship(repo).of_commits(commits, None if is_owner else pull.login)
    line = NoteLine(title, [NoteLink(pull.number)], authors)
    return _with_originals(Change(line, title, pull.login or pull.author, commits=commits), repo, findings)


def change_of_commit(commit: Commit, repo: Repo, findings: Findings) -> Change:
    title = titles.plain_title(commit.subject)
    line = NoteLine(title, [NoteLink(sha=commit.sha)], findings.authorship(repo).of_commits([commit]))
    return Change(line, title, commit.login or commit.author, commits=[commit])


def add_files_and_issues(change: Change, repo: Repo, findings: Findings) -> None:
    """A backport has closed what its original did."""
    source = change.source
    if shipped := findings.shipped.get(repo.name):
        paths = shipped.paths_of_commit(source.sha) if source.sha else shipped.paths_of(source.number or 0)
        change.paths = paths or ()
        change.line.has_tests = any(map(is_test, change.paths))
        change.line.edits_changelog = any(map(is_changelog, change.paths))
    originals = [NoteLink(number) for name, number in change.originals if name == repo.name]
    issues = [issue for each in (source, *originals) for issue in issues_closed_by(each, repo, findings)]
    issues += issues_named_in(change.title, repo, findings)
    change.line.issues = sorted({issue.number for issue in issues})
    change.issue_labels = tuple(
        name
        for issue in issues
        for name in (*issue.label_names, issue.issue_type, *titles.read_prefixes(issue.title or "").prefixes)
        if name
    )


def one_for_each_original(change: Change, repo: Repo, findings: Findings) -> list[Change]:
    """A batch called "Backports" says nothing, so each change in it gets its own line."""
    is_batch = len(change.originals) > 1 and titles.ONLY_SAYS_BACKPORT.match(change.title)
    if not is_batch or not all(key in findings.catalogue.items for key in change.originals):
        return [change]
    parts = []
    for key in change.originals:
        line = structs.replace(change.line, sources=[change.source])
        line.authors = findings.authorship(repo).of_pull(change.pull) if change.pull else []
        parts.append(_with_originals(replace(change, line=line, originals=[key]), repo, findings))
    return parts


def join_backports(changes: list[Change], repo: Repo) -> list[Change]:
    """A backport whose originals are all here becomes a second number on their lines."""
    originals = {(repo.name, each.source.number): each for each in changes if not each.originals}
    kept = []
    for change in changes:
        if change.originals and all(key in originals for key in change.originals):
            for key in change.originals:
                originals[key].line.sources.append(change.source)
        else:
            kept.append(change)
    return kept


def _commits(number: int, repo: Repo, findings: Findings) -> list[Commit]:
    shipped = findings.shipped.get(repo.name)
    commits = shipped.commits_of.get(number, []) if shipped else []
    return [commit for commit in reversed(commits) if not commit.is_merge]


def _with_originals(change: Change, repo: Repo, findings: Findings) -> Change:
    """A backport credits those who wrote the original, and takes over what was said of it."""
    shipped = findings.shipped.get(repo.name)
    if shipped and not change.originals:
        numbers = dict.fromkeys(map(shipped.original_of, change.commits))
        if None not in numbers:  # with work of its own besides, it is more than a backport
            unlisted = {change.source.number, *shipped.left_out}
            change.originals = [
                (repo.name, number) for number in numbers if number and number not in unlisted
            ]
    if not change.originals:
        return change

    line, catalogue = change.line, findings.catalogue
    line.originals = [f"{'' if name == repo.name else name}#{number}" for name, number in change.originals]
    known = [catalogue.items[key] for key in change.originals if key in catalogue.items]
    opener = next((each.login for each in line.authors[:1] if each.login == change.author), None)
    line.authors = distinct(
        credit for pull in known for credit in findings.authorship(catalogue.repos[pull.repo]).of_pull(pull)
    )
    line.backporter = None if any(each.login == opener for each in line.authors) else opener
    if len(known) == len(change.originals) == 1:
        _take_over(change, known[0])
    return change


def _take_over(backport: Change, original: Summary) -> None:
    backport.labels += original.label_names
    backport.is_breaking |= original.declares_a_break
    title = titles.plain_title(original.title)
    if original.title and (
        titles.ONLY_SAYS_BACKPORT.match(backport.title) or titles.without_numbers(title) in backport.title
    ):
        backport.title = title
    own_note = backport.pull and backport.pull.release_note
    backport.line.title = own_note or original.release_note or backport.title

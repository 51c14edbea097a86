"""Turns the facts of a pull request, or of a commit that belongs to none, into its line of the notes.

A backport takes over the title, labels and authors of its original, or joins its line.
"""

from dataclasses import dataclass

from pullbook.analyse.notes.credit import distinct
from pullbook.analyse.notes.facts import ChangeFacts, Description, Original
from pullbook.analyse.notes.file_kinds import is_changelog, is_test
from pullbook.analyse.notes.records import NoteLine, NoteLink
from pullbook.analyse.summary import Key
from pullbook.text import titles


@dataclass(eq=False)
class Change:
    facts: ChangeFacts
    line: NoteLine
    title: str  # the line may have a release note instead
    labels: tuple[str, ...]
    is_breaking: bool
    originals: list[Key]
    issue_labels: tuple[str, ...]  # of the issues that it closed

    @property
    def source(self) -> NoteLink:
        return self.facts.source

    @property
    def author(self) -> str | None:
        return self.facts.author

    @property
    def paths(self) -> tuple[str, ...]:
        return self.facts.paths


def changes_of(facts: ChangeFacts, repo: str) -> list[Change]:
    """A batch called "Backports" says nothing, so each change in it gets its own line."""
    whole = change_of(facts, facts.originals, repo)
    is_batch = len(facts.originals) > 1 and titles.ONLY_SAYS_BACKPORT.match(whole.title)
    if is_batch and all(each.description for each in facts.originals):
        return [change_of(facts, [each], repo) for each in facts.originals]
    return [whole]


def change_of(facts: ChangeFacts, originals: list[Original], repo: str) -> Change:
    own = facts.description
    title = titles.plain_title(own.title)
    # A backport has closed what its original did.
    issues = [*facts.issues, *(issue for each in originals for issue in each.issues)]
    line = NoteLine(
        title=own.release_note or title,
        sources=[facts.source],
        authors=own.authors,
        shipped_in=facts.shipped_in,
        issues=sorted({issue.number for issue in issues}),
        has_tests=any(map(is_test, facts.paths)),
        edits_changelog=any(map(is_changelog, facts.paths)),
    )
    issue_labels = tuple(name for issue in issues for name in issue.labels)
    change = Change(
        facts, line, title, own.labels, own.is_breaking, [each.key for each in originals], issue_labels
    )
    if originals:
        _as_backport(change, originals, repo)
    return change


def join_backports(changes: list[Change], repo: str) -> list[Change]:
    """A backport whose originals are all here becomes a second number on their lines."""
    originals = {(repo, each.source.number): each for each in changes if not each.originals}
    kept = []
    for change in changes:
        if change.originals and all(key in originals for key in change.originals):
            for key in change.originals:
                originals[key].line.sources.append(change.source)
        else:
            kept.append(change)
    return kept


def _as_backport(change: Change, originals: list[Original], repo: str) -> None:
    """It credits those who wrote the original, and takes over what was said of it."""
    line = change.line
    line.originals = [f"{'' if name == repo else name}#{number}" for name, number in change.originals]
    known = [each.description for each in originals if each.description]
    opener = next((each.login for each in line.authors[:1] if each.login == change.author), None)
    line.authors = distinct(credit for each in known for credit in each.authors)
    line.backporter = None if any(each.login == opener for each in line.authors) else opener
    if len(known) == len(originals) == 1:
        _take_over(change, known[0])


def _take_over(backport: Change, original: Description) -> None:
    backport.labels += original.labels
    backport.is_breaking |= original.is_breaking
    title = titles.plain_title(original.title)
    if original.title and (
        titles.ONLY_SAYS_BACKPORT.match(backport.title) or titles.without_numbers(title) in backport.title
    ):
        backport.title = title
    backport.line.title = backport.facts.description.release_note or original.release_note or backport.title

"""Compares a changelog that people wrote with a release's notes: what it forgot, and what it cites wrongly.

It runs in CI, where a false alarm costs more than a miss. So a citation is only called wrong where the dumps
or the clone show where the work went instead.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.fixes import fixes_of
from pullbook.analyse.notes.records import NoteLine, NoteLink, Notes
from pullbook.analyse.notes.scopes import OfMilestone, OfRelease, Scope
from pullbook.analyse.shipping.landed import landed_at
from pullbook.analyse.summary import Summary
from pullbook.errors import PullbookError
from pullbook.text import titles
from pullbook.text.changelogs import ChangelogSection, Entry, WrittenVersion, read_changelog, version_in
from pullbook.text.references import Reference, references_in
from pullbook.text.versions import is_release_branch

# An entry with such words may cite other work as its background.
_GIVES_BACKGROUND = re.compile(
    r"\b(?:regress|revert|introduced|caused|broke|follow[- ]?up|since|see\b|original|based on|supersede)",
    re.IGNORECASE,
)
_FEWEST_WITH_TESTS = 3
_FEWEST_IN_A_RECAP = 3  # so many citations of earlier releases are no slip
_BARE_FOR_EACH_CITING = 4  # with more entries than that which cite nothing, any change may be one of them
_ALREADY_SHIPPED = "had already shipped in"


class Problem(NamedTuple):
    line: int
    text: str


def check_changelog(
    path: str, text: str, notes: Notes, title: str | None, scope: Scope, findings: Findings
) -> list[Problem]:
    """`title` is the name that the user gave the release, if any."""
    check = _Check(notes, scope, findings)
    everything = read_changelog(text)
    sections = check.sections_among(everything, title)
    if not sections:
        if not any(check.omissions([], everything)):
            return []
        known = ", ".join(f'"{each.heading}"' for each in everything[:5])
        wanted = title or (not check.branch and check.name) or "unreleased changes"
        raise PullbookError(
            f"{path} has no section for {wanted}. Add one, or name its version with --title. "
            + (f"Its first sections are {known}" if known else "No heading in it names a version")
        )
    omissions = list(check.omissions(sections, everything))
    if omissions and _seldom_cites(sections) and _seldom_cites(everything):
        raise PullbookError(
            f"cannot tell what {path} forgot, as its entries seldom cite a pull request or an issue. "
            "Add their numbers, or leave out --check and compare the notes by eye"
        )
    return sorted([*omissions, *check.wrong_citations(sections)], key=lambda each: each.line)


def _seldom_cites(sections: list[ChangelogSection]) -> bool:
    entries = [entry for section in sections for entry in section.entries]
    citing = sum(bool(entry.citations or entry.commits) for entry in entries)
    return len(entries) - citing > _BARE_FOR_EACH_CITING * citing


class _Check:
    def __init__(self, notes: Notes, scope: Scope, findings: Findings) -> None:
        self._findings = findings
        self._repo = notes.repo
        self._shipped = shipped = findings.shipped.get(notes.repo)
        self._lines = [line for section in notes.sections for line in section.lines]
        self._titles = {titles.comparable(line.title) for line in self._lines}
        self.name = notes.title if isinstance(scope, OfMilestone) else ""
        self.branch = None
        self._start = None
        self._release = None
        if shipped and isinstance(scope, OfRelease):
            self.name = scope.tag_or_branch
            self._start = version_in(scope.from_tag or "")
            self._release = shipped.releases.by_tag.get(self.name)
            self.branch = None if self._release else self.name

    def sections_among(self, sections: list[ChangelogSection], title: str | None) -> list[ChangelogSection]:
        """A release's own and its candidates'. Until it is tagged or final, "Unreleased" counts too."""
        unreleased = [each for each in sections if not each.version]
        version = version_in(title or "") or (None if self.branch else version_in(self.name))
        if not version:
            return unreleased + self._untagged(sections)
        same = [each for each in sections if each.version and each.version.numbers == version.numbers]
        series = self._release.version.series.lower() if self._release else ""
        same = [each for each in same if series in each.heading.lower()] or same  # packages may share a file
        found = [each for each in same if each.version and each.version <= version]
        if version.is_early and not any(each.version == version for each in found):
            found = same + unreleased
        elif not self._release and (self.branch or not found):
            found += unreleased
        if found and (start := self._start):
            found += [each for each in sections if each.version and start < each.version < version]
        return list(dict.fromkeys(found))

    def _untagged(self, sections: list[ChangelogSection]) -> list[ChangelogSection]:
        """Those of the versions that the branch has yet to release."""
        latest = self._shipped.releases.latest_on(self.branch) if self._shipped and self.branch else None
        last = self._start or (version_in(latest.tag) if latest else None)
        if not self.branch or not self._shipped:
            return []
        tagged = {version_in(each.tag) for each in self._shipped.releases.oldest_first if each.is_final}

        def is_coming(version: WrittenVersion) -> bool:
            if last and is_release_branch(self.name) and (*version.numbers, 0)[:2] != (*last.numbers, 0)[:2]:
                return False
            return (not last or version > last) and (bool(self._start) or version not in tagged)

        return [each for each in sections if each.version and is_coming(each.version)]

    def omissions(
        self, sections: list[ChangelogSection], everything: list[ChangelogSection]
    ) -> Iterator[Problem]:
        cited = {number for section in sections for number in self._cited_in(section)}
        hashes = {sha[:7] for section in sections for entry in section.entries for sha in entry.commits}
        has_bare_entries = any(entry.is_bare_item for section in sections for entry in section.entries)
        for line in self._expected():
            if line.edits_changelog and has_bare_entries:
                continue  # it wrote its own entry, before it had a number
            # A commit that closed no issue has no number to cite.
            names = [f"#{source.number}" for source in line.sources if source.number]
            if not names and not line.issues:
                continue
            numbers = self._numbers_of(line)
            if numbers & cited or hashes & self._hashes_of(line):
                continue
            closes = (
                f", which closed {', '.join(f'#{number}' for number in line.issues)}" if line.issues else ""
            )
            text = f"missing: {line.title} ({', '.join(names) or line.sources[0].name}{closes})"
            if other := next((each for each in everything if numbers & self._cited_in(each)), None):
                text += f'. It is cited under "{other.heading}"'
            yield Problem(sections[0].line if sections else 1, text)

    def _expected(self) -> list[NoteLine]:
        """Where changes come with tests, one that has none and only a title to go by is seldom news."""
        lines = [line for line in self._lines if line.concern != "none" and not line.shipped_in]
        has_habit = sum(line.has_tests for line in lines) >= _FEWEST_WITH_TESTS
        return [line for line in lines if line.concern == "stated" or line.has_tests or not has_habit]

    def wrong_citations(self, sections: list[ChangelogSection]) -> list[Problem]:
        found = list(self._not_here(sections))
        others = [each for each in found if _ALREADY_SHIPPED not in each.text]
        return others if len(found) - len(others) >= _FEWEST_IN_A_RECAP else found

    def _not_here(self, sections: list[ChangelogSection]) -> Iterator[Problem]:
        standing = [line for line in self._lines if not line.reverted_by]
        here = {number for line in standing for number in self._numbers_of(line)}
        here.update(source.number for line in self._lines for source in line.reverted_by if source.number)
        seen = set(here)
        for entry in (entry for section in sections for entry in section.entries):
            numbers = {self._own(reference): line for reference, line in entry.citations.items()}
            is_backed = bool(here.intersection(numbers))
            for number, line in numbers.items():
                if number and number not in seen and (why := self._why_not(number, entry, is_backed, here)):
                    seen.add(number)
                    yield Problem(line, f"not in {self.name or 'these changes'}: #{number} {why}")

    def _why_not(self, number: int, entry: Entry, is_backed: bool, here: set[int]) -> str | None:
        """`is_backed`: the entry also cites something that the release has."""
        is_background = bool(_GIVES_BACKGROUND.search(entry.text))
        for line in self._lines:
            if line.reverted_by and number in self._numbers_of(line):
                return None if is_background else f"was reverted in {line.reverted_by[0].name}"
        item = self._findings.catalogue.items.get((self._repo, number))
        if item and item.type == "issue":
            # Work on an issue can take several releases, and need not close it.
            if is_backed or self._is_mentioned(item, here):
                return None
            fix = self._fix_of(item)
            where = self._elsewhere(fix, is_background) if fix else None
            return f"was closed by {fix.name}, which {where}" if fix and where else None
        if item and item.is_open:
            return None if is_backed and is_background else "is still open"
        if item and item.state == "closed" and landed_at(item, self._findings) is None:
            # Maintainers who push directly often apply a pull request by hand.
            is_by_hand = any(line.sources[0].sha and line.concern != "none" for line in self._lines)
            is_redone = is_backed or is_background or is_by_hand or self._is_mentioned(item, here)
            return None if is_redone else "was closed without being merged"
        return self._elsewhere(NoteLink(number), is_backed or is_background)

    def _elsewhere(self, work: NoteLink, may_be_older: bool) -> str | None:
        """Where the clone shows it to be instead. None if it is here, or the clone cannot tell."""
        shipped = self._shipped
        if not shipped or not (self._release or self.branch):
            return None
        if work.sha:
            commits = [shipped.graph[work.sha]]
            commits += [
                shipped.graph[sha] for sha, copy in shipped.copies.items() if copy.original is commits[0]
            ]
            releases = shipped.releases_with(commits[0])
        elif work.number in shipped.landings and work.number not in shipped.left_out:
            commits = [shipped.landings[work.number].commit, *shipped.backport_commits(work.number)]
            releases = shipped.releases_of_pull(work.number)
        else:
            return None
        if self._release:
            held = [each for each in commits if shipped.releases.has(self._release, each.sha)]
            before = self._release.previous
        else:
            held = [each for each in commits if shipped.releases.is_on(self.branch, each.sha)]
            before = shipped.releases.latest_on(self.name)
        if titles.comparable(commits[0].subject) in self._titles:
            return None  # perhaps a cherry-pick that was changed on the way
        finals = [each.tag for each in releases if each.is_final]
        if any(self._shares_the_section(each.tag) for each in releases):
            return None
        if not held:
            return f"shipped in {', '.join(finals)}" if finals else "landed later, or on another branch"
        is_older = before and not self._start and any(shipped.releases.has(before, each.sha) for each in held)
        # A new line's section often repeats the fixes of the patch releases before it.
        is_repeated = any(each.is_final and any(each.version.numbers[2:]) for each in releases)
        is_patch = self._release and any(self._release.version.numbers[2:])
        if is_older and finals and not may_be_older and (is_patch or not is_repeated):
            return f"{_ALREADY_SHIPPED} {finals[0]}"
        return None

    def _shares_the_section(self, tag: str) -> bool:
        """A re-release does, and so does an earlier candidate, whose branch may have been squashed."""
        own, other = version_in(self.name), version_in(tag)
        return bool(own and other and other.numbers == own.numbers and (other < own or not own.is_early))

    def _fix_of(self, issue: Summary) -> NoteLink | None:
        if pull := next(fixes_of(issue, self._findings), None):
            return NoteLink(pull.number)
        commit = self._shipped.commit_behind(issue) if self._shipped else None
        return NoteLink(sha=commit.sha) if commit else None

    def _is_mentioned(self, item: Summary, here: set[int]) -> bool:
        """By one of the release's pull requests or commits."""
        commits = {sha[:7] for sha in item.event_commits.split()}
        if any(commits & self._hashes_of(line) for line in self._lines):
            return True
        relations = self._findings.relations.incoming.get(item.key, ())
        return any(each.source[0] == self._repo and each.source[1] in here for each in relations)

    def _numbers_of(self, line: NoteLine) -> set[int]:
        """All that it may be cited by: also its originals, its backports and what it says it fixes."""
        named = references_in(" ".join([line.title, *line.originals]))
        numbers = {source.number for source in line.sources} | set(map(self._own, named))
        relations = self._findings.relations
        for key in [(self._repo, number) for number in numbers if number]:
            others = [each.target for each in relations.outgoing.get(key, ()) if each.kind == "closes"]
            others += [each.source for each in relations.incoming.get(key, ()) if each.kind == "backport_of"]
            numbers.update(number for repo, number in others if repo == self._repo)
        return {number for number in (*numbers, *line.issues) if number}

    def _hashes_of(self, line: NoteLine) -> set[str]:
        commits_of = self._shipped.commits_of if self._shipped else {}
        commits = [commit for source in line.sources for commit in commits_of.get(source.number or 0, ())]
        return {each.sha[:7] for each in commits} | {each.name for each in line.sources if each.sha}

    def _cited_in(self, section: ChangelogSection) -> set[int]:
        references = [each for entry in section.entries for each in entry.citations]
        return set(filter(None, map(self._own, [*references, *section.in_comments])))

    def _own(self, reference: Reference) -> int | None:
        """Its number, unless it is another repository's."""
        is_own = not reference.repo or self._findings.catalogue.repo_name(reference.repo) == self._repo
        return reference.number if is_own else None

"""Pairs issues with the changes that closed them.

An issue's labels say what kind of change its fix is, and a changelog often cites the issue and not the fix.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.records import NoteLink
from pullbook.analyse.relations.closing import ClosingResult, closing_result
from pullbook.analyse.summary import Summary
from pullbook.text.references import ITEMS, NUMBERED, references_in

_CLOSES = re.compile(rf"\b(?i:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? {ITEMS}")


def fixes_of(issue: Summary, findings: Findings) -> Iterator[Summary]:
    """The pull requests of its own repository that closed it."""
    catalogue, relations = findings.catalogue, findings.relations
    if issue.state != "closed":
        return
    named = issue.closer.item
    found = [catalogue.find(named.repo, named.number)] if named else []
    if issue.closer.commit:
        found += relations.with_commit(issue.repo, issue.closer.commit)[:1]
    if shipped := findings.shipped.get(issue.repo):
        found.append(shipped.fix_of(issue))
    for claim in relations.incoming.get(issue.key, ()):
        if claim.kind == "closes" and closing_result(claim, catalogue, relations) is ClosingResult.CLOSED_IT:
            found.append(catalogue.items[claim.source])
    yield from (pull for pull in found if pull and pull.repo == issue.repo and pull.type == "pull")


def issues_named_in(title: str, repo: Repo, findings: Findings) -> list[Summary]:
    """The closed issues that it says it fixes. For a commit on a release branch, GitHub closes none."""
    if not NUMBERED.search(title):
        return []
    references = [each for found in _CLOSES.finditer(title) for each in references_in(found["references"])]
    items = (findings.catalogue.find(each.repo or repo.name, each.number) for each in references)
    return [
        each
        for each in items
        if each and (each.repo, each.type, each.state) == (repo.name, "issue", "closed")
    ]


def issues_by_their_fixes(repo: Repo, findings: Findings) -> dict[NoteLink, list[Summary]]:
    shipped = findings.shipped.get(repo.name)
    closed = defaultdict(list)
    for issue in reversed(repo.issues):
        sources = {NoteLink(pull.number) for pull in fixes_of(issue, findings)}
        if shipped and not sources and (commit := shipped.commit_behind(issue)):
            owner = shipped.owner.get(commit.sha)
            sources.add(NoteLink(owner) if owner else NoteLink(sha=commit.sha))
        for source in sources:
            closed[source].append(issue)
    return closed

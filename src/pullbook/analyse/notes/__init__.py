"""Release notes: every merged pull request of a milestone, once, in sections."""

import re

from pullbook.analyse.findings import Findings
from pullbook.analyse.groups import Catalogue, MilestoneGroup, Repo
from pullbook.analyse.relations import Relations
from pullbook.analyse.shipping.contents import Contents
from pullbook.analyse.summary import Summary
from pullbook.config.note_layout import Layout
from pullbook.model.items import BOT_SUFFIX
from pullbook.model.record import Record

OTHER = "Other changes"

_PREFIX = re.compile(r"\s*(\w+)(?:\([^()]*\))?(!)?: ")


class Line(Record):
    number: int
    title: str
    authors: list[str]
    originals: list[str]  # of a backport: "#12" or "owner/repo#12"
    backporter: str | None


class Chapter(Record):
    """The lines under one heading."""

    title: str
    lines: list[Line]


class Notes(Record):
    title: str
    host: str
    repo: str
    chapters: list[Chapter]
    thanks: list[str]
    excluded: int
    new_contributors: list[str] = []

    @property
    def size(self) -> int:
        return sum(len(chapter.lines) for chapter in self.chapters)


def notes_of_milestone(group: MilestoneGroup, repo: Repo, findings: Findings, layout: Layout) -> Notes:
    return _notes(
        group.title, [item for item in group.items if item.state == "merged"], repo, findings, layout
    )


def notes_of_contents(
    title: str, contents: Contents, repo: Repo, findings: Findings, layout: Layout
) -> Notes:
    return _notes(title, contents.pulls, repo, findings, layout)


def notes_of_period(
    title: str,
    since: str,
    until: str | None,
    base: str | None,
    repo: Repo,
    findings: Findings,
    layout: Layout,
) -> Notes:
    """Both days count. Without `base`, it is the default branch."""
    pulls = [
        pull
        for pull in repo.pulls
        if pull.merged_at
        and since <= pull.merged_at[:10] <= (until or "9999")
        and (pull.base == base if base else repo.is_default_branch(pull.base))
    ]
    return _notes(title, pulls, repo, findings, layout)


def _notes(title: str, pulls: list[Summary], repo: Repo, findings: Findings, layout: Layout) -> Notes:
    catalogue, relations = findings.catalogue, findings.relations
    merged = sorted(pulls, key=lambda item: item.number)
    sections: dict[str | None, list[Line]] = {section.title: [] for section in layout.sections}
    sections.setdefault(OTHER, [])
    for pull in merged:
        sections.setdefault(_section_of(layout, pull), []).append(_line(pull, catalogue, relations))
    shown = [Chapter(title, lines) for title, lines in sections.items() if title and lines]
    listed = [line for chapter in shown for line in chapter.lines]
    people = {login for line in listed for login in (*line.authors, line.backporter) if login}
    thanks = sorted(people, key=lambda login: (login.lower(), login))
    return Notes(title, repo.host, repo.name, shown, thanks, len(sections.get(None, ())))


def _section_of(layout: Layout, pull: Summary) -> str | None:
    """None for one that the project keeps out of its notes."""
    labels = {name.lower() for name in pull.label_names}
    author = (pull.author or "").lower().removesuffix(BOT_SUFFIX)
    if labels & layout.excluded_labels or author in layout.excluded_authors:
        return None
    if not layout.is_projects_own:  # "type: bug" and "kind/bug" are "bug"
        labels |= {re.split("[:/] ?", name)[-1] for name in labels}
    prefix = _PREFIX.match(pull.title or "")
    open_to_it = [
        s for s in layout.sections if not labels & s.excluded_labels and author not in s.excluded_authors
    ]
    by_label = (
        s for s in open_to_it if labels & s.labels or "*" in s.labels or (prefix and prefix[2] in s.prefixes)
    )
    by_prefix = (s for s in open_to_it if prefix and prefix[1].lower() in s.prefixes)
    section = next(by_label, None) or next(by_prefix, None)
    return section.title if section else OTHER


def _line(pull: Summary, catalogue: Catalogue, relations: Relations) -> Line:
    author = pull.author if catalogue.is_person(pull.author) else None
    line = Line(
        pull.number, " ".join((pull.title or "Untitled").split()), [author] if author else [], [], None
    )
    if targets := [relation.target for relation in relations.of(pull, "backport_of")]:
        line.originals = [f"{'' if repo == pull.repo else repo}#{number}" for repo, number in targets]
        writers = (catalogue.items[key].author for key in targets if key in catalogue.items)
        line.authors = list(dict.fromkeys(login for login in writers if login and catalogue.is_person(login)))
        line.backporter = author if author not in line.authors else None
    return line

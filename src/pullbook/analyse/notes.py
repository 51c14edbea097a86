"""Release notes: every merged pull request of a milestone, once, in sections."""

import re
from dataclasses import dataclass, field

from pullbook import addresses
from pullbook.analyse.groups import Catalogue, MilestoneGroup
from pullbook.analyse.relations import Relations
from pullbook.analyse.summary import Summary
from pullbook.model import BOT_SUFFIX, Record

OTHER = "Other changes"

_PREFIX = re.compile(r"\s*(\w+)(?:\([^()]*\))?(!)?: ")
_MARKUP = re.compile(r"[\\`*_\[\]<>~&|$#@!]|:(?=//|[\w+-]+:)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)")


@dataclass
class Section:
    title: str
    labels: frozenset[str]  # lower case; "*" takes everything
    prefixes: frozenset[str] = frozenset()
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()


def _usual(title: str, labels: str, prefixes: str) -> Section:
    return Section(title, frozenset(labels.split(", ")), frozenset(prefixes.split()))


@dataclass
class Layout:
    """A pull request goes to the first section that takes one of its labels, else its title's prefix."""

    sections: list[Section] = field(
        default_factory=lambda: [
            _usual("Breaking changes", "breaking, breaking change, breaking-change, api break", "!"),
            _usual("Security", "security", "security"),
            _usual("Features", "feature, enhancement, feat, new feature", "feat feature"),
            _usual("Fixes", "bug, fix, bugfix, bug fix, regression", "fix bugfix hotfix"),
            _usual("Performance", "performance, perf", "perf"),
            _usual("Documentation", "documentation, docs, doc", "docs doc"),
            _usual("Dependencies", "dependencies, deps", "deps"),
            _usual(
                "Maintenance",
                "ci, ci/cd, build, chore, cleanup, refactor, refactoring, test, tests, testing, maintenance",
                "ci build chore cleanup refactor test tests style",
            ),
        ]
    )
    excluded_labels: frozenset[str] = frozenset()
    excluded_authors: frozenset[str] = frozenset()
    is_projects_own: bool = False

    def section_of(self, pull: Summary) -> str | None:
        """None for one that the project keeps out of its notes."""
        labels = {name.lower() for name in pull.label_names}
        author = (pull.author or "").lower().removesuffix(BOT_SUFFIX)
        if labels & self.excluded_labels or author in self.excluded_authors:
            return None
        if not self.is_projects_own:  # "type: bug" and "kind/bug" are "bug"
            labels |= {re.split("[:/] ?", name)[-1] for name in labels}
        prefix = _PREFIX.match(pull.title or "")
        open_to_it = [
            s for s in self.sections if not labels & s.excluded_labels and author not in s.excluded_authors
        ]
        by_label = (
            s
            for s in open_to_it
            if labels & s.labels or "*" in s.labels or (prefix and prefix[2] in s.prefixes)
        )
        by_prefix = (s for s in open_to_it if prefix and prefix[1].lower() in s.prefixes)
        section = next(by_label, None) or next(by_prefix, None)
        return section.title if section else OTHER


class Line(Record):
    number: int
    title: str
    authors: list[str]
    originals: list[str]  # of a backport: "#12" or "owner/repo#12"
    backporter: str | None


class Notes(Record):
    title: str
    host: str
    repo: str
    sections: list[tuple[str, list[Line]]]
    thanks: list[str]
    excluded: int

    @property
    def size(self) -> int:
        return sum(len(lines) for _, lines in self.sections)


def release_notes(
    group: MilestoneGroup, repo: str, catalogue: Catalogue, relations: Relations, layout: Layout
) -> Notes:
    merged = sorted((item for item in group.items if item.state == "merged"), key=lambda item: item.number)
    sections: dict[str | None, list[Line]] = {section.title: [] for section in layout.sections}
    sections.setdefault(OTHER, [])
    for pull in merged:
        sections.setdefault(layout.section_of(pull), []).append(_line(pull, catalogue, relations))
    shown = [(title, lines) for title, lines in sections.items() if title and lines]
    people = {
        login for _, lines in shown for line in lines for login in (*line.authors, line.backporter) if login
    }
    thanks = sorted(people, key=lambda login: (login.lower(), login))
    return Notes(group.title, catalogue.repos[repo].host, repo, shown, thanks, len(sections.get(None, ())))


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


def as_markdown(notes: Notes) -> str:
    rows = [f"# {_as_text(notes.title)}"]
    for title, lines in notes.sections:
        rows += ["", f"## {_as_text(title)}", "", *(_markdown_line(notes, line) for line in lines)]
    if not notes.sections:
        rows += ["", "No merged pull requests."]
    if notes.thanks:
        rows += ["", f"Thanks to {_mentions(notes.thanks)}."]
    return "\n".join(rows) + "\n"


def _markdown_line(notes: Notes, line: Line) -> str:
    url = addresses.item_url(notes.host, notes.repo, "pull", line.number)
    text = f"- {_as_text(line.title)} ([#{line.number}]({url}))"
    if line.authors:
        text += f" by {_mentions(line.authors)}"
    if line.originals:
        text += f", backport of {', '.join(line.originals)}"
    if line.backporter:
        text += f" (backported by {_mentions([line.backporter])})"
    return text


def _mentions(logins: list[str]) -> str:
    return ", ".join("@" + (login if re.fullmatch(r"[\w-]+", login) else _as_text(login)) for login in logins)


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))

"""Answers "why is this code here?", for `pullbook why` and for coding agents.

git gives the commits behind a file or its lines, and the project gives the pull requests, issues and review
threads behind those commits.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial

from msgspec import structs

from pullbook.analyse.shipping.blame import Kind, Origin, commented_lines, issues_by_fix, origin_of
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.console import Recorder, Reporter, Silent
from pullbook.errors import PullbookError
from pullbook.export.why_records import (
    Answer,
    Comment,
    Issue,
    Message,
    NumberedLine,
    Passed,
    Reason,
    Thread,
    change_of,
    start_of,
    title_line,
)
from pullbook.merge.privacy import without_secrets
from pullbook.merge.quoted_titles import MARK, ExclusionsWithTitles
from pullbook.model import addresses, commit_authors
from pullbook.model.items import Event
from pullbook.project.file_lines import Line, Located, lines_of, locate
from pullbook.project.project import Project, Request
from pullbook.read.git.blame import Blamed, blame, file_history, file_text
from pullbook.read.git.clone import GitFailed, readable_name
from pullbook.read.git.log import read_objects

_CREDIT = re.compile(r"^ *[a-z-]+-by: .*\n?", re.IGNORECASE | re.MULTILINE)  # Signed-off-by: Ana


def explain(target: str, request: Request, console: Reporter) -> Answer:
    """`target` is FILE, FILE:LINE, FILE:LINE-LINE or FILE:FUNCTION."""
    try:
        located = locate(target, request.settings.git)
        request = replace(request, settings=structs.replace(request.settings, git=[located.setting]))
        if not located.lines:
            return request.run(console, partial(_about_file, located))
        lines = lines_of(located, located.lines)
        committed = [line.committed_as for line in lines if line.committed_as]
        with ThreadPoolExecutor(1) as meanwhile:  # git takes as long as opening the project from its cache
            blamed = meanwhile.submit(blame, located.clone, located.tip, located.path, committed)
            return request.run(console, partial(_about_lines, located, lines, blamed.result))
    except GitFailed as error:
        raise PullbookError(
            f"git cannot read the history of {target} ({error}). "
            "Clone it again, without `--filter` or `--depth`"
        ) from None


def _shipped(located: Located, project: Project) -> Shipped:
    """What is said while the clone is joined is about releases, so it is passed on only if that fails."""
    _ = project.relations  # the warnings about the dumps come first, and are wanted
    console, held_back = project.console, Recorder(Silent())
    project.console = held_back
    clones = project.clones
    project.console = console
    if not clones:
        Recorder(console).catch_up(held_back.messages)
        raise PullbookError(
            f"{located.clone.path} is no usable clone of a repository that is kept. "
            "Follow the warning above, or check --repo and the settings"
        )
    (joined,) = clones.values()
    return joined.shipped


def _about_file(located: Located, project: Project) -> Answer:
    shipped = _shipped(located, project)
    history = file_history(located.clone, located.tip, located.path)
    position = shipped.graph.position

    def arrival(origin: Origin) -> tuple[int, int, str]:
        landing = shipped.landings.get(origin.number)
        sha = landing.commit.sha if landing else origin.sha
        return position.get(sha, len(position)), origin.number, origin.kind.name

    origins = {origin_of(sha, shipped, project.findings) for sha in history.commits}
    # A pull request and its cherry-picks make one row.
    once_each = {each._replace(kind=Kind.PULL) if each.kind is Kind.PICKED else each for each in origins}
    newest_first = sorted(once_each, key=arrival, reverse=True)
    return Answer(history.names, [change_of(origin, shipped) for origin in newest_first], [])


def _about_lines(
    located: Located, lines: list[Line], wait_for_git: Callable[[], dict[int, Blamed]], project: Project
) -> Answer:
    reasons = _Reasons(located, project)
    by_committed_number = wait_for_git()
    blamed = {line.number: by_committed_number[line.committed_as] for line in lines if line.committed_as}
    by_origin: dict[Origin, list[Line]] = defaultdict(list)
    for line in lines:
        origin = reasons.origin(blamed[line.number].sha) if line.committed_as else Origin(Kind.UNCOMMITTED)
        by_origin[origin].append(line)
    # A change that is left with only blank lines explains nothing, unless those are all that was asked for.
    with_code = {origin: its for origin, its in by_origin.items() if any(line.text.strip() for line in its)}
    found = [reasons.of(origin, its, blamed) for origin, its in (with_code or by_origin).items()]
    return Answer([readable_name(located.path)], [], found)


class _Reasons:
    """Gathers what people said about the lines of one file."""

    def __init__(self, located: Located, project: Project) -> None:
        self._located = located
        self._project = project
        self._shipped = _shipped(located, project)
        self._closed = issues_by_fix(self._shipped)
        self._file_text = cache(partial(file_text, located.clone))

    def origin(self, sha: str) -> Origin:
        return origin_of(sha, self._shipped, self._project.findings)

    def of(self, origin: Origin, lines: list[Line], all_blamed: dict[int, Blamed]) -> Reason:
        blamed = {line.number: all_blamed[line.number] for line in lines if line.committed_as}
        reason = Reason(
            **structs.asdict(change_of(origin, self._shipped)),
            path=readable_name(self._located.path),
            lines=[NumberedLine(line.number, line.text) for line in lines],
            passed_over=self._passed_over(origin, blamed),
        )
        if not reason.url:  # it may not be named
            return reason
        reason.commits, reason.issues = self._messages(blamed), self._issues(origin)
        if pull := self._shipped.pulls.get(origin.number):
            item = self._project.item(pull.key)
            reason.description = start_of(item.body)
            threads = (event for event in item.timeline if event.kind == "review_thread")
            reason.threads = [_thread(each, reason.url) for each in threads if self._is_on(each, blamed)]
            if any(gap.key == "review_comments" for gap in pull.gaps):
                reason.lacks = "threads"
        elif origin.number:
            reason.lacks = "pull"
        return reason

    def _passed_over(self, writer: Origin, blamed: dict[int, Blamed]) -> list[Passed]:
        """A pull request that tidied its own lines is not named twice."""
        lines: dict[tuple[Origin, str], set[int]] = defaultdict(set)
        for number, each in blamed.items():
            for passed in each.passed_over:
                lines[self.origin(passed.sha), passed.how].add(number)
        return [
            Passed(**structs.asdict(change_of(origin, self._shipped)), how=how, lines=sorted(numbers))
            for (origin, how), numbers in lines.items()
            if origin != writer
        ]

    def _messages(self, blamed: dict[int, Blamed]) -> list[Message]:
        """Only those of published commits."""
        lines: dict[str, list[int]] = defaultdict(list)
        for number, each in blamed.items():
            if self._shipped.graph.find(each.sha):
                lines[each.sha].append(number)
        written = read_objects(self._located.clone, lines)
        return [Message(sha, self._fit_to_show(sha, written[sha].message), lines[sha]) for sha in lines]

    def _fit_to_show(self, sha: str, message: str) -> str:
        """Without e-mail addresses and the titles of excluded items, as its subject already is."""
        commit, exclude = self._shipped.graph[sha], self._project.collection.rules.exclude
        if commit.subject.startswith(MARK):
            return commit.subject
        message = without_secrets(commit_authors.masked(message.replace("\r\n", "\n")))
        subject, _, body = message.partition("\n")
        if MARK in commit.subject:  # git's subject is the whole first paragraph
            subject, body = commit.subject, "\n" + message.partition("\n\n")[2]
        lines = _CREDIT.sub("", body).split("\n")
        if isinstance(exclude, ExclusionsWithTitles):
            lines = [exclude.hide_in_title(line, self._shipped.repo.name, commit.is_merge) for line in lines]
        return "\n".join([subject, *lines]).strip()

    def _issues(self, origin: Origin) -> list[Issue]:
        closed = self._closed.get(Origin(Kind.PULL, origin.number) if origin.number else origin, [])
        pull = self._shipped.pulls.get(origin.number)
        named = self._project.relations.targets(pull, "closes") if pull else []
        issues = {issue.key: issue for issue in (*closed, *named) if issue.type == "issue"}
        return [
            Issue(
                issue.repo,
                issue.number,
                title_line(issue.title),
                addresses.item_url(issue.host, issue.repo, issue.type, issue.number),
                closed_by_it=issue in closed,
            )
            for issue in issues.values()
        ]

    def _is_on(self, thread: Event, blamed: dict[int, Blamed]) -> bool:
        written: dict[tuple[str, str], set[int]] = defaultdict(set)
        for each in blamed.values():
            if thread.path in (readable_name(each.place.path), readable_name(self._located.path)):
                written[each.sha, each.place.path].add(each.place.line)
        return any(
            numbers.intersection(commented_lines(thread, self._file_text(sha, path)))
            for (sha, path), numbers in written.items()
        )


def _thread(thread: Event, pull_url: str) -> Thread:
    comments = thread.comments or [thread]
    url = f"{pull_url}#{comments[0].anchor}" if comments[0].anchor else pull_url
    return Thread(url, thread.resolved, [Comment(each.actor, each.body) for each in comments])

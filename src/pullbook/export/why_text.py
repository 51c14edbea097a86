"""Writes the answers of `pullbook why` as text for a terminal.

For some lines, that is the pull request behind them, its release and what reviewers said. For a file, it is a
table of all that changed it.
"""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from pullbook.analyse.shipping.blame import Kind, Origin, issues_closed_by
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.model import addresses, times
from pullbook.model.history import Commit
from pullbook.model.items import Event

_WIDTH = 100
_LONGEST_COMMENT = 280
_MOST_LINES_SHOWN = 6
_MOST_THREADS = 8
_SHORTEST_TELLING_LINE = 8  # a lone brace is in every hunk
_NOT_SAID = re.compile(r"<!--.*?(?:-->|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_SUGGESTION = re.compile(r"```suggestion\b(?P<code>.*?)(?:```|\Z)", re.DOTALL)
_WITHOUT_A_PULL = {
    Kind.LEFT_OUT: "Left out by the settings",
    Kind.UNPUSHED: "Committed, but on no published branch",
    Kind.UNCOMMITTED: "Not committed yet",
}


class Explained(NamedTuple):
    """The lines that have one origin."""

    origin: Origin
    lines: dict[int, str]  # by number
    threads: list[Event]  # its review threads on the file


class _OriginFacts(NamedTuple):
    name: str
    title: str
    author: str | None
    verb: str
    day: str
    releases: list[str] | None  # None if they are unknown
    url: str


def about_lines(path: str, parts: list[Explained], shipped: Shipped) -> str:
    return "\n\n".join("\n".join(_part(path, part, shipped)) for part in parts) + "\n"


def about_file(names: list[str], origins: list[Origin], shipped: Shipped) -> str:
    """`names` and `origins` have the newest first."""
    rows = [_facts(origin, shipped) for origin in origins if origin.kind not in _WITHOUT_A_PULL]
    direct = sum(origin.kind is Kind.DIRECT for origin in origins)
    counts = _count(len(rows) - direct, "pull request")
    if direct:
        counts += f" and {_count(direct, 'direct commit')}"
    lines = [f"{names[0]}: {counts}"]
    if names[1:]:
        lines.append(f"Earlier names: {', '.join(names[1:])}")
    if rows:
        lines += ["", *_table(rows), ""]
    if Origin(Kind.LEFT_OUT) in origins:
        lines.append("Some changes are left out by the settings.")
    if Origin(Kind.UNPUSHED) in origins:
        lines.append("Some commits are on no published branch.")
    if len(rows) > direct:
        lines.append(f"Each is at https://{shipped.repo.host}/{shipped.repo.name}/pull/NUMBER")
    return "\n".join(lines).rstrip() + "\n"


def _table(rows: list[_OriginFacts]) -> Iterator[str]:
    releases = [_release_cell(row.releases) for row in rows]
    name_width = max(len(row.name) for row in rows)
    release_width = max(map(len, releases))
    for row, release in zip(rows, releases, strict=True):
        credit = f" ({row.author})" if row.author else ""
        yield f"{row.name:>{name_width}}  {row.day:10}  {release:{release_width}}  {row.title}{credit}"


def _release_cell(tags: list[str] | None) -> str:
    if tags is None:
        return "-"
    return ", ".join(tags) or "unreleased"


def _part(path: str, part: Explained, shipped: Shipped) -> Iterator[str]:
    yield f"{path}:{_ranges(list(part.lines))}"
    yield from _code(part.lines)
    yield ""
    if part.origin.kind in _WITHOUT_A_PULL:
        yield f"  {_WITHOUT_A_PULL[part.origin.kind]}."
        return
    facts = _facts(part.origin, shipped)
    yield f"  {facts.name} {facts.title}"
    yield f"  {_story(facts)}"
    if part.origin.kind is Kind.PICKED:
        yield "  These lines are from a cherry-pick of it."
    if pull := shipped.pulls.get(part.origin.number):
        for issue in issues_closed_by(pull, shipped):
            yield f"  Closed #{issue.number} {_one_line(issue.title)}"
        if not part.threads and any(gap.key == "review_comments" for gap in pull.gaps):
            yield "  The dumps lack some or all of its review threads."
    elif part.origin.number:
        yield "  The dumps lack it, so this is from its commit."
    yield f"  {facts.url}"
    on_lines = [thread for thread in part.threads if _is_on(thread, part.lines)]
    elsewhere = [thread for thread in part.threads if not _is_on(thread, part.lines)]
    yield from _threads("Review of these lines", on_lines, facts.url, with_replies=True)
    heading = "Review of the rest of the file" if on_lines else "Review of this file"
    yield from _threads(heading, elsewhere, facts.url, with_replies=False)


def _facts(origin: Origin, shipped: Shipped) -> _OriginFacts:
    repo = shipped.repo
    if origin.kind is Kind.DIRECT:
        commit = shipped.graph[origin.sha]
        return _OriginFacts(
            name=commit.sha[:7],
            title=commit.subject,
            author=commit.login or commit.author,
            verb="committed directly",
            day=times.from_seconds(commit.committed)[:10],
            releases=_tags(shipped.releases_of_commit(commit), commit, shipped),
            url=addresses.commit_url(repo.host, repo.name, commit.sha),
        )
    number = origin.number
    landing = shipped.landings.get(number)
    day = times.from_seconds(landing.commit.committed) if landing else ""
    if pull := shipped.pulls.get(number):
        title, author, day = pull.title, pull.author, pull.merged_at or day
        verb = "merged" if pull.state == "merged" else "landed" if landing else "not merged"
    else:
        absent = shipped.absent[number]
        title, author, verb = absent.title, absent.login or absent.author, "merged"
    return _OriginFacts(
        name=f"#{number}",
        title=_one_line(title),
        author=author,
        verb=verb,
        day=day[:10],
        releases=_tags(shipped.releases_of_pull(number), landing.commit, shipped) if landing else None,
        url=addresses.item_url(repo.host, repo.name, "pull", number),
    )


def _tags(releases: list[Release], commit: Commit, shipped: Shipped) -> list[str] | None:
    may_lack_releases = shipped.may_lack_releases_on(shipped.branch_with(commit)) or not shipped.has_releases
    is_reverted = (
        commit.sha in shipped.reverts.undone_by
    )  # yet its lines are here, so "unreleased" is no answer
    is_unknown = commit.sha in shipped.perhaps_squashed or (
        not releases and (may_lack_releases or is_reverted)
    )
    return None if is_unknown else [release.tag for release in releases]


def _story(facts: _OriginFacts) -> str:
    opening = f"By {facts.author}, {facts.verb}" if facts.author else facts.verb.capitalize()
    story = f"{opening} on {facts.day}." if facts.day else f"{opening}."
    if facts.releases is None:
        return story
    if not facts.releases:
        return f"{story} Not released yet."
    return f"{story} Shipped in {', '.join(facts.releases)}."


def _code(lines: dict[int, str]) -> Iterator[str]:
    numbers = list(lines)
    shown = numbers if len(numbers) <= _MOST_LINES_SHOWN else numbers[: _MOST_LINES_SHOWN - 1]
    width = len(str(shown[-1]))
    for number in shown:
        text = lines[number].expandtabs(4)
        yield f"  {number:>{width}} | {_cut(text, _WIDTH - width - 5)}".rstrip()
    if shown != numbers:
        yield f"  {'':>{width}} | … and {_count(len(numbers) - len(shown), 'more line')}"


def _is_on(thread: Event, lines: dict[int, str]) -> bool:
    """Lines move, so it is their text that tells."""
    last_of_hunk = (thread.hunk or "").rstrip("\n").rpartition("\n")[2]
    commented = last_of_hunk[1:].strip()  # without the diff's + or -
    return len(commented) >= _SHORTEST_TELLING_LINE and commented in map(str.strip, lines.values())


def _threads(heading: str, threads: list[Event], url: str, with_replies: bool) -> Iterator[str]:
    if threads:
        yield from ("", f"  {heading}: {_count(len(threads), 'thread')}")
    most_discussed = sorted(threads, key=lambda thread: len(thread.comments or ()), reverse=True)
    for thread in most_discussed[:_MOST_THREADS]:
        first, *replies = thread.comments or [thread]
        yield _comment(first, "  - ")
        if with_replies:
            yield from (_comment(reply, "    ") for reply in replies)
        notes = [_count(len(replies), "reply", "replies")] if replies and not with_replies else []
        notes += ["resolved"] if thread.resolved else []
        link = f"{url}#{first.anchor}" if first.anchor else url
        yield f"    {link} ({', '.join(notes)})" if notes else f"    {link}"
    if len(threads) > _MOST_THREADS:
        yield f"  … and {len(threads) - _MOST_THREADS:,} more, at {url}"


def _comment(comment: Event, indent: str) -> str:
    said = _SUGGESTION.sub(
        lambda found: f"[suggests: {found['code'].strip() or 'delete it'}]",
        _NOT_SAID.sub("", comment.body or ""),
    )
    words = _one_line(said.strip() or comment.body or "[the dump lacks the text]")
    text = f"{comment.actor or 'Someone'}: {_cut(words, _LONGEST_COMMENT)}"
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=" " * 6,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _ranges(numbers: list[int]) -> str:
    """Such as 3-5,9."""
    present = set(numbers)
    starts = [number for number in numbers if number - 1 not in present]
    ends = [number for number in numbers if number + 1 not in present]
    return ",".join(
        f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=True)
    )


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _one_line(title: str | None) -> str:
    return " ".join((title or "Untitled").split())


def _count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"

"""Writes the answers of `pullbook why` as text for a terminal.

For some lines, that is the change that wrote them and the reasons that people gave for it. For a file, it is
a table of all that changed it.
"""

import re
import textwrap
from collections.abc import Iterator

from pullbook.export.why_records import Answer, ChangeRow, Comment, Reason, Thread
from pullbook.text.wording import count

_WIDTH = 100
_LONGEST_COMMENT = 280
_MOST_LINES_SHOWN = 6
_MOST_MESSAGE_LINES = 16
_MOST_THREADS = 8
_SUGGESTION = re.compile(r"```suggestion\b(?P<code>.*?)(?:```|\Z)", re.DOTALL)
_NOT_SAID = re.compile(r"<!--.*?(?:-->|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_UNNAMED = {
    "left_out": "Left out by the settings",
    "unpushed": "Committed, but on no published branch",
    "uncommitted": "Not committed yet",
}
_COSMETIC = {"white_space": "white space", "moved": "moved", "ignored": "in .git-blame-ignore-revs"}


def as_text(answer: Answer) -> str:
    if answer.reasons:
        return "\n\n".join("\n".join(_reason(reason)) for reason in answer.reasons) + "\n"
    return _about_file(answer.names, answer.changes)


def _about_file(names: list[str], changes: list[ChangeRow]) -> str:
    rows = [change for change in changes if change.kind not in _UNNAMED]
    pulls = [change for change in rows if change.number]
    counts = count(len(pulls), "pull request")
    if direct := len(rows) - len(pulls):
        counts += f" and {count(direct, 'direct commit')}"
    lines = [f"{names[0]}: {counts}"]
    if names[1:]:
        lines.append(f"Earlier names: {', '.join(names[1:])}")
    if rows:
        lines += ["", *_table(rows), ""]
    if any(change.kind == "left_out" for change in changes):
        lines.append("Some changes are left out by the settings.")
    if any(change.kind == "unpushed" for change in changes):
        lines.append("Some commits are on no published branch.")
    if pulls and pulls[0].url:
        lines.append(f"Each is at {pulls[0].url.rpartition('/')[0]}/NUMBER")
    return "\n".join(lines).rstrip() + "\n"


def _name(change: ChangeRow) -> str:
    return f"#{change.number}" if change.number else (change.sha or "")[:7]


def _table(rows: list[ChangeRow]) -> Iterator[str]:
    releases = [_release_cell(row.released_in) for row in rows]
    name_width = max(len(_name(row)) for row in rows)
    release_width = max(map(len, releases))
    for row, release in zip(rows, releases, strict=True):
        credit = f" ({row.author})" if row.author else ""
        day = row.day or ""
        yield f"{_name(row):>{name_width}}  {day:10}  {release:{release_width}}  {row.title}{credit}"


def _release_cell(tags: list[str] | None) -> str:
    if tags is None:
        return "-"
    return ", ".join(tags) or "unreleased"


def _reason(reason: Reason) -> Iterator[str]:
    yield f"{reason.path}:{_ranges([line.number for line in reason.lines])}"
    yield from _code({line.number: line.text for line in reason.lines})
    yield ""
    if reason.kind in _UNNAMED:
        yield f"  {_UNNAMED[reason.kind]}."
    else:
        yield from _change(reason)
        yield from _words(reason)
        yield from _threads(reason.threads, reason.url)
    if reason.passed_over:
        yield from ("", "  Passed over:")
    for passed in reason.passed_over:
        what = _UNNAMED.get(passed.kind) or f"{_name(passed)} {passed.title}"
        yield f"  - {what} ({_COSMETIC[passed.how]}: {_lines(passed.lines)})"


def _change(reason: Reason) -> Iterator[str]:
    yield f"  {_name(reason)} {reason.title}"
    yield f"  {_story(reason)}"
    if reason.kind == "picked":
        yield "  These lines are from a cherry-pick of it."
    for issue in reason.issues:
        name = f"{issue.repo if issue.repo != reason.repo else ''}#{issue.number}"
        yield f"  {'Closed' if issue.closed_by_it else 'Meant to close'} {name} {issue.title}"
    if reason.lacks == "pull":
        yield "  The dumps lack it, so this is from its commit."
    elif reason.lacks == "threads":
        yield "  The dumps lack some or all of its review threads."
    yield f"  {reason.url}"


def _words(reason: Reason) -> Iterator[str]:
    """The commits' messages and the description, without what repeats the title or each other."""
    for commit in reason.commits:
        subject, _, body = commit.message.partition("\n")
        if subject.removesuffix(f" (#{reason.number})") != reason.title:
            which = f" ({_lines(commit.lines)})" if len(reason.commits) > 1 else ""
            yield from ("", f"  Commit {commit.sha[:7]}{which}: {subject}")
        elif body.strip():
            yield from ("", f"  Commit {commit.sha[:7]}:")
        lines = body.strip().splitlines()
        yield from (_filled(line, "    ", "    ") for line in lines[:_MOST_MESSAGE_LINES])
        if len(lines) > _MOST_MESSAGE_LINES:
            yield f"    … and {count(len(lines) - _MOST_MESSAGE_LINES, 'more line')}"
    said = _one_line(" ".join(commit.message for commit in reason.commits))
    if reason.description and reason.description.removesuffix("…") not in said:
        yield from ("", "  Description:", _filled(reason.description, "    ", "    "))


def _story(change: ChangeRow) -> str:
    verb = (change.state or "").replace("_", " ")
    opening = f"By {change.author}, {verb}" if change.author else verb.capitalize()
    story = f"{opening} on {change.day}." if change.day else f"{opening}."
    if change.released_in is None:
        return story
    if not change.released_in:
        return f"{story} Not released yet."
    return f"{story} Shipped in {', '.join(change.released_in)}."


def _code(lines: dict[int, str]) -> Iterator[str]:
    numbers = list(lines)
    shown = numbers if len(numbers) <= _MOST_LINES_SHOWN else numbers[: _MOST_LINES_SHOWN - 1]
    width = len(str(shown[-1]))
    for number in shown:
        text = lines[number].expandtabs(4)
        yield f"  {number:>{width}} | {_cut(text, _WIDTH - width - 5)}".rstrip()
    if shown != numbers:
        yield f"  {'':>{width}} | … and {count(len(numbers) - len(shown), 'more line')}"


def _threads(threads: list[Thread], url: str | None) -> Iterator[str]:
    if threads:
        yield from ("", f"  Review of these lines: {count(len(threads), 'thread')}")
    most_discussed = sorted(threads, key=lambda thread: len(thread.comments), reverse=True)
    for thread in most_discussed[:_MOST_THREADS]:
        first, *replies = thread.comments
        yield _comment(first, "  - ")
        yield from (_comment(reply, "    ") for reply in replies)
        yield f"    {thread.url} (resolved)" if thread.resolved else f"    {thread.url}"
    if len(threads) > _MOST_THREADS:
        yield f"  … and {len(threads) - _MOST_THREADS:,} more, at {url}"


def _comment(comment: Comment, indent: str) -> str:
    said = _SUGGESTION.sub(
        lambda found: f"[suggests: {found['code'].strip() or 'delete it'}]",
        _NOT_SAID.sub("", comment.body or ""),
    )
    words = _one_line(said.strip() or comment.body or "[the dump lacks the text]")
    return _filled(f"{comment.author or 'Someone'}: {_cut(words, _LONGEST_COMMENT)}", indent, " " * 6)


def _filled(text: str, first: str, rest: str) -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _lines(numbers: list[int]) -> str:
    return f"{'lines' if numbers[1:] else 'line'} {_ranges(numbers)}"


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


def _one_line(text: str) -> str:
    return " ".join(text.split())

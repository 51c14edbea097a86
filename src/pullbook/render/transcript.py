"""An item with its whole conversation, as one Markdown text. Events are worded as on its page."""

import json
import re
from collections.abc import Iterator

from pullbook.analyse.summary import NOISE
from pullbook.console import printable
from pullbook.export.records import Exported, ExportRecord
from pullbook.model import addresses
from pullbook.model.items import GHOST, UNNAMED_TEAM, Event, Item
from pullbook.render.timeline.event_styles import style_of, vaguest_wording
from pullbook.text.direction import CONTROLS
from pullbook.text.markdown import as_code, backticks, lightly_escaped, lightly_escaped_title

_SHOWN_BELOW = ("body", "timeline", "files", "gaps")
_SPOKEN_KINDS = ("commented", "commit-commented", "reviewed", "review_comment")
_LINE_END = re.compile(r"\r\n?|\n")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_UNFIT_FOR_YAML = re.compile(f"[\x7f-\x9f{CONTROLS}\u2028\u2029\ufffe\uffff]")
_UNFIT_FOR_URL = re.compile(r"[\s<>]")


def transcript(exported: Exported) -> bytes:
    record, item = exported.record, exported.item
    title = lightly_escaped_title(item.title or "Untitled")
    blocks = [
        _front_matter(record),
        f"# {lightly_escaped(record['repo'])}#{record['number']}: {title}",
        *below_the_title(record, item),
    ]
    return printable("\n\n".join(blocks) + "\n").encode()


def below_the_title(record: ExportRecord, item: Item) -> list[str]:
    """The blocks of Markdown: the conversation, the files and the gaps."""
    gaps = [f"{gap['key']}: {lightly_escaped(gap['reason'])}" for gap in record["gaps"]]
    return [
        *_conversation(item),
        *_section("Files", [_file(file) for file in record["files"] or ()]),
        *_section("Not in the dumps", gaps),
    ]


def _front_matter(record: ExportRecord) -> str:
    """YAML, of which JSON is a part. Its first two keys are how an export is known among the dumps."""
    known = {key: value for key, value in record.items() if value is not None and key not in _SHOWN_BELOW}
    lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in known.items())
    escaped = _UNFIT_FOR_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", lines)
    return f"---\n{escaped}---"


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"## {title}", "\n".join(f"- {line}" for line in lines)] if lines else []


def _file(file: ExportRecord) -> str:
    is_counted = file["additions"] is not None and file["deletions"] is not None
    return as_code(file["path"]) + (f" +{file['additions']} -{file['deletions']}" if is_counted else "")


def _conversation(item: Item) -> Iterator[str]:
    """Words get a heading and a quotation. The events between them make a list."""
    run: list[str] = []
    for event in item.timeline:
        if event.kind in NOISE:
            continue
        if blocks := _blocks(event, item):
            if run:
                yield "\n".join(run)
                run = []
            yield from blocks
        else:
            run.append(_list_entry(event, item))
    if run:
        yield "\n".join(run)


def _blocks(event: Event, item: Item) -> list[str]:
    """Empty for an event without words."""
    if event.kind == "opened":
        return [f"## {_sentence(event, item)}", *_words(item.body, event, item)]
    if event.kind == "review_thread":
        return list(_thread(event, item))
    if event.kind in _SPOKEN_KINDS or event.body:
        return [f"## {_sentence(event, item)}", *_words(event.body, event, item)]
    return []


def _thread(thread: Event, item: Item) -> Iterator[str]:
    place = f"{thread.path}:{thread.line}" if thread.path and thread.line else thread.path
    marks = [mark for mark in ("resolved", "outdated") if getattr(thread, mark)]
    yield f"### Thread on {as_code(place) if place else 'the diff'}" + "".join(f", {mark}" for mark in marks)
    if thread.hunk:
        fence = backticks(thread.hunk, at_least=3)
        yield _quotation(f"{fence}diff\n{thread.hunk}\n{fence}")
    for comment in thread.comments or ():
        yield f"#### {_sentence(comment, item)}"
        yield from _words(comment.body, comment, item)


def _words(body: str | None, event: Event, item: Item) -> Iterator[str]:
    if body and body.strip():
        yield _quotation(body)
    elif body is None and event.kind != "reviewed":
        page = addresses.item_url(item.host, item.repo or "", item.type, item.number or 0)
        yield "*The dumps lack its text.*" + (f" {_url(f'{page}#{event.anchor}')}" if event.anchor else "")
    if event.links:
        yield "\n".join(f"- Link: {lightly_escaped(link.text)} {_url(link.url)}" for link in event.links)
    if event.reactions:
        yield "Reactions: " + ", ".join(
            f"{lightly_escaped(name)} ({count})" for name, count in event.reactions.items()
        )


def _list_entry(event: Event, item: Item) -> str:
    entry = f"- {_sentence(event, item)}"
    if event.kind != "committed" or not event.message:
        return entry
    title, _, rest = _LINE_END.sub("\n", event.message.strip()).partition("\n")
    quoted = [f"  > {lightly_escaped(line)}".rstrip() for line in rest.strip().splitlines()]
    return "\n".join([f"{entry}: {lightly_escaped_title(title)}", *quoted])


def _sentence(event: Event, item: Item) -> str:
    """Who did what, and when."""
    if event.kind == "committed":
        who = ", ".join(event.authors or ()) or event.actor
        what = f"committed {as_code(event.sha[:12])}" if event.sha else "committed"
    else:
        who = event.actor
        what = _filled(style_of(event).wording, _details(event, item))
    sentence = f"{lightly_escaped(who or 'Someone')} {what}"
    if event.at:
        sentence += f" ({event.at}{', edited' if event.edited else ''})"
    if event.deleted:
        sentence += ". Deleted on GitHub"
    if event.candidates:
        sentence += f". It could be: {lightly_escaped('; '.join(map(vaguest_wording, event.candidates)))}"
    elif event.reason:
        sentence += f". Inferred: {lightly_escaped(event.reason)}"
    return sentence


def _filled(wording: str, details: dict[str, str]) -> str:
    """The first of the wording's alternatives whose details are all known."""
    *alternatives, vaguest = wording.split("|")
    fitting = (each for each in alternatives if details.keys() >= set(_PLACEHOLDER.findall(each)))
    return _PLACEHOLDER.sub(lambda found: details.get(found[1], ""), next(fitting, vaguest))


def _details(event: Event, item: Item) -> dict[str, str]:
    """By their names in the wordings; only those that are known."""
    codes = {
        "sha": event.sha and event.sha[:12],
        "before": event.before and event.before[:12],
        "label": event.label,
        "milestone": event.milestone,
        "old": event.old,
        "new": event.new,
        "base": item.base,
        "head": item.head,
        "kind": event.kind,
    }
    texts = {
        "ref": event.ref and f"{event.ref.repo}#{event.ref.number} {event.ref.title or ''}",
        "repo": event.repo if event.repo != item.repo else None,
        "message": event.message and f"“{_LINE_END.split(event.message)[0]}”",
        "subject": "a team" if event.subject == UNNAMED_TEAM else event.subject,
        "note": event.note,
        "reason": event.note and event.note.replace("_", " "),
        "review": "review",
        "a_review": "a review",
    }
    details = {name: as_code(value) for name, value in codes.items() if value}
    details |= {name: lightly_escaped(value) for name, value in texts.items() if value}
    if event.actor != GHOST and addresses.same_account(event.actor, event.subject):
        details["self"] = ""
    return details


def _quotation(markdown: str) -> str:
    """Inside one, no text can pass for a heading of the transcript, or leave a code block open."""
    return "\n".join(f"> {line}" if line else ">" for line in _LINE_END.split(markdown.strip("\r\n")))


def _url(url: str) -> str:
    is_plain = url.startswith(("https://", "http://")) and not _UNFIT_FOR_URL.search(url)
    return f"<{url}>" if is_plain else as_code(url)

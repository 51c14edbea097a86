"""REST's comments, reviews, commits and timeline events. Both backup tools store these shapes."""

from typing import Any

from pullbook.model import addresses, times
from pullbook.model.items import BOT_SUFFIX, GHOST, Event, Ref
from pullbook.model.weaving import in_time_order, interleave
from pullbook.read.threads import threads_of
from pullbook.read.vocabulary import Json, set_verdict

_OTHER_ITEM = ("sub_issue", "parent_issue", "blocking", "blocked_by", "subject")


def account(user: Any) -> str:
    if not user:
        return GHOST
    if isinstance(user, str):  # a --jq filter picked the login
        return user
    login: str = user.get("login") or GHOST
    if user.get("type") == "Bot" and not login.endswith(BOT_SUFFIX):  # Copilot goes by two names
        app = addresses.account(user.get("html_url") or "") or login
        return app.removesuffix(BOT_SUFFIX) + BOT_SUFFIX
    return login


def reactions(record: Json) -> dict[str, int] | None:
    counts = record.get("reactions")
    if not isinstance(counts, dict) or not counts.get("total_count"):
        return None
    return {name: count for name, count in counts.items() if count and name not in ("url", "total_count")}


def _anchor(prefix: str, number: object) -> str | None:
    return f"{prefix}{number}" if isinstance(number, int) else None


def _spoken(kind: str, prefix: str, record: Json, time_key: str = "created_at") -> Event:
    anchor = _anchor(prefix, record.get("id")) or (record.get("html_url") or "").partition("#")[2] or None
    author = account(record.get("user") or record.get("actor"))
    at = times.parse(record.get(time_key))
    return Event(kind, anchor, author, at, body=record.get("body") or "", reactions=reactions(record))


def comment(record: Json) -> Event:
    event = _spoken("commented", "issuecomment-", record)
    event.minimized = bool(record.get("minimized"))
    event.edited = bool(event.at) and (times.parse(record.get("updated_at")) or event.at) != event.at
    return event


def review(record: Json) -> Event:
    event = _spoken("reviewed", "pullrequestreview-", record, "submitted_at")
    event.sha = record.get("commit_id")
    return set_verdict(event, record.get("state"))


def review_comment(record: Json) -> Event:
    event = _spoken("review_comment", "discussion_r", record)
    event.review = _anchor("pullrequestreview-", record.get("pull_request_review_id"))
    event.reply_to = _anchor("discussion_r", record.get("in_reply_to_id"))
    event.path, event.hunk = record.get("path"), record.get("diff_hunk")
    # The hunk is that of the original commit, so its line numbers are too.
    original = "original_" if record.get("original_line") else ""
    event.line, event.start_line = record.get(f"{original}line"), record.get(f"{original}start_line")
    if record.get("position", 0) is None and record.get("original_position") is not None:
        event.outdated = True
    return event


def commit(record: Json) -> Event:
    """From the commits list, which has accounts, or from the timeline, which has git names only."""
    git = record.get("commit") or record
    user = record.get("author") if git is not record else None
    login = account(user) if user and user.get("login") else None
    name = login or (git.get("author") or {}).get("name")
    at = times.parse((git.get("committer") or git.get("author") or {}).get("date"))
    authors = [name] if name else None
    return Event(
        "committed", None, login, at, sha=record.get("sha"), message=git.get("message"), authors=authors
    )


def reference(record: Any) -> Ref | None:
    address = (
        addresses.parse(record.get("html_url") or record.get("url")) if isinstance(record, dict) else None
    )
    if not address or not address.number:
        return None
    item_type = "pull" if record.get("pull_request") else address.type
    return Ref(address.repo, address.number, item_type, record.get("title"))


def regular_event(record: Json) -> Event:
    kind = record.get("event") or "unknown"
    at = times.parse(record.get("created_at"))
    event = Event(kind, _anchor("event-", record.get("id")), account(record.get("actor")), at)
    if sha := record.get("commit_id"):
        event.sha = sha
        if kind in ("referenced", "closed") and (address := addresses.parse(record.get("commit_url"))):
            event.repo = address.repo
    if kind not in ("referenced", "subscribed", "mentioned", "head_ref_force_pushed"):  # most, and bare
        _add_subject(event, record)
    return event


def _add_subject(event: Event, record: Json) -> None:
    if label := record.get("label"):
        event.label, event.color = label.get("name"), label.get("color")
    elif milestone := record.get("milestone"):
        event.milestone = milestone.get("title")
    elif rename := record.get("rename"):
        event.old, event.new = rename.get("from"), rename.get("to")
    elif event.kind in ("assigned", "unassigned"):
        event.subject = account(record.get("assignee"))
        if record.get("assigner"):  # on the events endpoint, the actor is the assignee
            event.actor = account(record["assigner"])
    elif team := record.get("requested_team"):
        event.subject = team_name(team)
    elif "requested_reviewer" in record:
        event.subject = account(record["requested_reviewer"])
    elif dismissed := record.get("dismissed_review"):
        event.review = _anchor("pullrequestreview-", dismissed.get("review_id"))
        event.sha, event.note = dismissed.get("dismissal_commit_id"), dismissed.get("dismissal_message")
    elif card := record.get("project_card"):
        event.note = card.get("column_name")
    elif issue_type := record.get("issue_type") or record.get("prev_issue_type"):
        event.note = issue_type.get("name")
    elif source := record.get("source"):
        event.anchor, event.ref = None, reference(source.get("issue"))
        if event.ref and (number := source["issue"].get("id")) and event.ref.type == "issue":
            event.anchor = f"ref-issue-{number}"
    else:
        event.ref = next(filter(None, (reference(record.get(key)) for key in _OTHER_ITEM)), None)
        event.note = record.get("state_reason") or record.get("lock_reason")


def team_name(team: Json) -> str:
    path = (team.get("html_url") or "").split("/")
    organisation = path[-3] if len(path) > 3 else "team"
    return f"{organisation}/{team.get('slug') or team.get('name')}"


def timeline(records: list[Json], review_comments: list[Json]) -> list[Event]:
    """Events in the order given, with the threads of these review comments placed by time."""
    events: list[Event] = []
    inline = [review_comment(record) for record in review_comments]
    for record in records:
        match record.get("event"):
            case "commented":
                events.append(comment(record))
            case "reviewed":
                events.append(review(record))
            case "committed":
                events.append(commit(record))
            case "line-commented":
                inline += map(review_comment, record.get("comments") or ())
            case "commit-commented":
                for each in record.get("comments") or ():
                    events.append(_spoken("commit-commented", "commitcomment-", each))
                    events[-1].sha, events[-1].path = each.get("commit_id"), each.get("path")
            case _:
                events.append(regular_event(record))
    return interleave(events, in_time_order(threads_of(inline))) if inline else events

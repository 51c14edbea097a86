"""Takes REST's comments, reviews, commits and timeline entries, and gives the events of one timeline.

Every format that stores REST's shapes reads them here, so an event is the same whichever tool saved it.
"""

from typing import Any

from pullbook.model import addresses, times
from pullbook.model.items import BOT_SUFFIX, GHOST, Event, Ref
from pullbook.model.timelines import in_time_order, interleave
from pullbook.read.formats.api_values import Json, set_verdict, verdict_of
from pullbook.read.formats.review_threads import place_in_diff, threads_of

_OTHER_ITEM_KEYS = ("sub_issue", "parent_issue", "blocking", "blocked_by", "subject")
# The commonest events have no details beyond a commit, so none are looked for.
_BARE_KINDS = ("referenced", "subscribed", "mentioned", "head_ref_force_pushed")


def login_of(user: Any) -> str:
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


def _anchor_in(url: str | None) -> str | None:
    return (url or "").partition("#")[2] or None


def _spoken(kind: str, prefix: str, record: Json, time_key: str = "created_at") -> Event:
    """An event with a text: a comment of any kind, or a review."""
    anchor = _anchor(prefix, record.get("id")) or _anchor_in(record.get("html_url"))
    author = login_of(record.get("user") or record.get("actor"))
    at = times.parse(record.get(time_key))
    event = Event(kind, anchor, author, at, body=record.get("body") or "", reactions=reactions(record))
    event.association = record.get("author_association")
    return event


def comment(record: Json) -> Event:
    event = _spoken("commented", "issuecomment-", record)
    event.minimized = bool(record.get("minimized"))
    updated_at = times.parse(record.get("updated_at"))
    event.edited = bool(event.at and updated_at and updated_at != event.at)
    return event


def review(record: Json) -> Event:
    event = _spoken("reviewed", "pullrequestreview-", record, "submitted_at")
    event.sha = record.get("commit_id")
    return set_verdict(event, record.get("state"))


def _review_comment(record: Json) -> Event:
    event = _spoken("review_comment", "discussion_r", record)
    event.review = _anchor("pullrequestreview-", record.get("pull_request_review_id"))
    event.reply_to = _anchor("discussion_r", record.get("in_reply_to_id"))
    place_in_diff(event, record)
    return event


def _commit_comment(record: Json) -> Event:
    event = _spoken("commit-commented", "commitcomment-", record)
    event.sha = record.get("commit_id")
    event.path = record.get("path")
    return event


def commit(record: Json) -> Event:
    """A commit from the list of commits, which has accounts, or from a timeline, which has only git names."""
    git = record.get("commit") or record
    user = record.get("author") if git is not record else None
    login = login_of(user) if user and user.get("login") else None
    name = login or (git.get("author") or {}).get("name")
    signature = git.get("committer") or git.get("author") or {}
    return Event(
        "committed",
        actor=login,
        at=times.parse(signature.get("date")),
        sha=record.get("sha"),
        message=git.get("message"),
        authors=[name] if name else None,
    )


def _reference(record: Any) -> Ref | None:
    if not isinstance(record, dict):
        return None
    address = addresses.parse(record.get("html_url") or record.get("url"))
    if not address or not address.number:
        return None
    item_type = "pull" if record.get("pull_request") else address.type
    return Ref(address.repo, address.number, item_type, record.get("title"))


def _regular_event(record: Json) -> Event:
    kind = record.get("event") or "unknown"
    at = times.parse(record.get("created_at"))
    event = Event(kind, _anchor("event-", record.get("id")), login_of(record.get("actor")), at)
    if sha := record.get("commit_id"):
        event.sha = sha
        if kind in ("referenced", "closed") and (address := addresses.parse(record.get("commit_url"))):
            event.repo = address.repo
    if kind not in _BARE_KINDS:
        _add_details(event, record)
    return event


def _add_details(event: Event, record: Json) -> None:
    if label := record.get("label"):
        event.label = label.get("name")
        event.color = label.get("color")
    elif milestone := record.get("milestone"):
        event.milestone = milestone.get("title")
    elif rename := record.get("rename"):
        event.old = rename.get("from")
        event.new = rename.get("to")
    elif event.kind in ("assigned", "unassigned"):
        event.subject = login_of(record.get("assignee"))
        if record.get("assigner"):  # on the events endpoint, the actor is the assignee
            event.actor = login_of(record["assigner"])
    elif team := record.get("requested_team"):
        event.subject = team_name(team)
    elif "requested_reviewer" in record:
        event.subject = login_of(record["requested_reviewer"])
    elif dismissed := record.get("dismissed_review"):
        event.review = _anchor("pullrequestreview-", dismissed.get("review_id"))
        event.dismissed_verdict = verdict_of(dismissed.get("state"))
        event.sha = dismissed.get("dismissal_commit_id")
        event.note = dismissed.get("dismissal_message")
    elif card := record.get("project_card"):
        event.note = card.get("column_name")
    elif issue_type := record.get("issue_type") or record.get("prev_issue_type"):
        event.note = issue_type.get("name")
    elif source := record.get("source"):
        event.ref = _reference(source.get("issue"))
        issue_id = source["issue"].get("id") if event.ref and event.ref.type == "issue" else None
        event.anchor = f"ref-issue-{issue_id}" if issue_id else None
    else:
        other_items = (_reference(record.get(key)) for key in _OTHER_ITEM_KEYS)
        event.ref = next(filter(None, other_items), None)
        event.note = record.get("state_reason") or record.get("lock_reason")


def team_name(team: Json) -> str:
    path = (team.get("html_url") or "").split("/")  # it ends in ORGANISATION/teams/SLUG
    organisation = path[-3] if len(path) > 3 else "team"
    return f"{organisation}/{team.get('slug') or team.get('name')}"


def timeline(records: list[Json], review_comments: list[Json]) -> list[Event]:
    """Events in the order given, with the threads of these review comments placed by time."""
    events: list[Event] = []
    inline = [_review_comment(record) for record in review_comments]
    for record in records:
        match record.get("event"):
            case "commented":
                events.append(comment(record))
            case "reviewed":
                events.append(review(record))
            case "committed":
                events.append(commit(record))
            case "line-commented":
                inline += map(_review_comment, record.get("comments") or ())
            case "commit-commented":
                events += map(_commit_comment, record.get("comments") or ())
            case _:
                events.append(_regular_event(record))
    return interleave(events, in_time_order(threads_of(inline))) if inline else events

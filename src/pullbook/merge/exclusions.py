"""Takes an item, and removes what the `[exclude]` settings name, so that no later stage can show it.

Warnings are sifted too, as even a file's name can give away an excluded item.
"""

import re
from collections.abc import Iterator

from pullbook.config.exclusions import Exclusions
from pullbook.merge.identity import ItemKey
from pullbook.merge.parts import Found
from pullbook.merge.quoted_titles import ExclusionsWithTitles
from pullbook.model import addresses
from pullbook.model.items import Event, Item, Ref, all_events
from pullbook.model.sources import Notice

_REVIEWING = ("reviewed", "review_comment")
_NAME_IN_WORDS = re.compile(
    rf"(?P<repo>{addresses.REPO})(?<!\.)(?:#(?P<number>[0-9]{{1,9}}))?"  # owner/repo, or owner/repo#12
    r"|#(?P<own_number>[0-9]{1,9})"  # #12
)

Target = tuple[str, int | None]  # a repository, or one of its items


def leave_out(exclude: Exclusions, item: Item) -> None:
    if exclude == Exclusions():
        return
    if isinstance(exclude, ExclusionsWithTitles):
        exclude.hide_in_item(item)
    before = all_events(item)
    reviewed_before = _actors(before, _REVIEWING)
    acted_before = _actors(before)
    item.timeline = _kept(exclude, item.timeline)
    if item.closes:
        item.closes = [ref for ref in item.closes if not _covers_ref(exclude, ref)]
    after = all_events(item)
    for event in after:
        _remove_words(exclude, event)
        _remove_pointers(exclude, event, item.repo or "")

    # Nobody stays listed for something that is gone.
    asked = {login.lower() for login in item.requested or ()}
    item.reviewers = _without(item.reviewers, reviewed_before - _actors(after, _REVIEWING) - asked)
    item.participants = _without(item.participants, {*acted_before, *exclude.users} - _actors(after))


def targets_of(event: Event, home: str) -> Iterator[Target]:
    """The repositories and items that an event points to, apart from those in what somebody wrote."""
    if event.ref:
        yield event.ref.repo, event.ref.number
    if event.repo:
        yield event.repo, None
    for url in (event.url, *(link.url for link in event.links or ())):
        if address := addresses.parse(url):
            yield address.repo, address.number
    yield from _targets_in_note(event, home)


def fit_to_publish(
    notices: list[Notice], exclude: Exclusions, everything: dict[ItemKey, list[Found]]
) -> list[Notice]:
    """Without those that would name something that is left out. A saved page's file name has its title."""
    if not notices or exclude == Exclusions():
        return notices
    hidden_files: set[str] = set()
    shown_files: set[str] = set()
    for key, found in everything.items():
        files = hidden_files if exclude.covers(*key) else shown_files
        files.update(each.file.path for each in found)
    hidden_files -= shown_files
    return [each for each in notices if each.file.path not in hidden_files and not _gives_away(each, exclude)]


def _gives_away(notice: Notice, exclude: Exclusions) -> bool:
    """Whether a notice names a repository that is left out, even if its file could not be read."""
    for repo in exclude.repositories:
        name = repo.partition("/")[2]
        as_a_word = rf"(?<![a-z0-9]){re.escape(name)}(?![a-z])"  # as in acme_internal-2.json
        if re.search(as_a_word, notice.file.name.lower()) or f"/{name}" in notice.text.lower():
            return True
    return exclude.covers(notice.repo or "")


def _kept(exclude: Exclusions, events: list[Event]) -> list[Event]:
    kept = []
    for event in events:
        if event.comments:
            opener = event.comments[0]
            opener_review = opener.review or event.review  # a page names the review on the thread alone
            comments = event.comments[1:] if opener_review in exclude.comments else event.comments
            event.comments = _kept(exclude, comments)
            if event.comments:
                event.actor = event.comments[0].actor
                event.at = event.comments[0].at
                kept.append(event)
        elif not _is_left_out(exclude, event):
            kept.append(event)
    return kept


def _is_left_out(exclude: Exclusions, event: Event) -> bool:
    match event.kind:
        case "cross-referenced":
            return _covers_ref(exclude, event.ref)
        case "referenced":
            return exclude.covers(event.repo or "")
        case "commented":
            return _is_silenced(exclude, event)
        case "commit-commented":
            return _is_silenced(exclude, event) or exclude.covers(event.repo or "")
        case "review_comment" | "review_thread":
            return _is_silenced(exclude, event) or event.review in exclude.comments
        case "reviewed":  # one with a verdict stays, without its words
            return _is_silenced(exclude, event) and event.verdict == "commented"
        case _:
            return False


def _remove_words(exclude: Exclusions, event: Event) -> None:
    if not _is_silenced(exclude, event) or event.kind == "opened":
        return
    event.body = "" if event.kind == "reviewed" else None
    event.links = None
    event.reactions = None
    if event.kind in ("review_dismissed", "unknown"):
        event.note = None


def _remove_pointers(exclude: Exclusions, event: Event, home: str) -> None:
    if _covers_ref(exclude, event.ref):
        event.ref = None
    if event.repo and exclude.covers(event.repo):
        # Its commit goes too, or it would pass for one of this repository.
        event.repo = event.sha = event.message = event.authors = None
    if _covers_url(exclude, event.url):
        event.url = None
    if any(exclude.covers(*target) for target in _targets_in_note(event, home)):
        event.note = None
    if event.reply_to and event.reply_to.lower() in exclude.comments:
        event.reply_to = None
    if event.links:
        event.links = [link for link in event.links if not _covers_url(exclude, link.url)]


def _targets_in_note(event: Event, home: str) -> Iterator[Target]:
    """A note can be GitHub's own sentence, such as "transferred this issue from owner/repo"."""
    if not event.note or event.kind == "review_dismissed":  # there it is what somebody wrote
        return
    for found in _NAME_IN_WORDS.finditer(event.note):
        number = found["number"] or found["own_number"]
        yield found["repo"] or home, int(number) if number else None


def _actors(events: list[Event], kinds: tuple[str, ...] | None = None) -> set[str]:
    return {event.actor.lower() for event in events if event.actor and (not kinds or event.kind in kinds)}


def _without(logins: list[str] | None, gone: set[str]) -> list[str] | None:
    return logins and [login for login in logins if login.lower() not in gone]


def _is_silenced(exclude: Exclusions, event: Event) -> bool:
    return (event.anchor or "").lower() in exclude.comments or (event.actor or "").lower() in exclude.users


def _covers_ref(exclude: Exclusions, ref: Ref | None) -> bool:
    return ref is not None and exclude.covers(ref.repo, ref.number)


def _covers_url(exclude: Exclusions, url: str | None) -> bool:
    address = addresses.parse(url)
    return address is not None and exclude.covers(address.repo, address.number)

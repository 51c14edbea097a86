"""A part is one dump's account of one item. Only its index entry stays in memory."""

from pullbook.hashing import digest, encode
from pullbook.merge.bots import is_named_like_a_bot
from pullbook.merge.undated_dumps import is_undated
from pullbook.model.formats import Format
from pullbook.model.items import BOT_SUFFIX, Item, all_events, stamp
from pullbook.model.record import Record
from pullbook.model.sources import File

_ACCOUNT_LISTS = ("assignees", "requested", "reviewers", "participants")


class Part(Record):
    """What is needed to tell which item a part belongs to."""

    key: str  # of the whole part, in the store
    format: Format
    host: str
    repo: str | None
    repo_id: int | None
    number: int | None
    stamp: str
    is_capture: bool  # the stamp is the time of the dump itself
    is_undated: bool  # the stamp is only that of its last event
    private: bool | None  # its repository, if it says
    other_repos: tuple[str, ...]  # those that it points to, in lower case
    fragment: bool
    has_words: bool  # it is worth a page: it has the item's own record, or a comment
    head_sha: str | None
    holds: list[str]
    bots: list[str]
    named_like_bots: list[str]
    accounts: tuple[str, ...]  # everyone in it, in lower case
    gone: str | None  # as on an item


class Found(Record):
    """A part, and a file that has it."""

    part: Part
    file: File


def part_of(item: Item, other_repos: tuple[str, ...]) -> tuple[Part, bytes]:
    """The index entry of a part, and the bytes to store under its key."""
    _note_bots(item)
    blob = encode(item)
    accounts = accounts_in(item)
    part = Part(
        key=f"part {digest(blob)}",
        format=item.format,
        host=item.host,
        repo=item.repo,
        repo_id=item.repo_id,
        number=item.number,
        stamp=stamp(item),
        is_capture=bool(item.captured_at),
        is_undated=is_undated(item),
        private=item.private,
        other_repos=other_repos,
        fragment=item.fragment,
        has_words=not item.fragment or any(event.body for event in all_events(item)),
        head_sha=item.head_sha,
        holds=item.holds if item.fragment else [],
        bots=item.bots,
        named_like_bots=sorted({login.lower() for login in accounts if is_named_like_a_bot(login)}),
        accounts=tuple(sorted({login.lower() for login in accounts})),
        gone=item.gone,
    )
    return part, blob


def accounts_in(item: Item) -> set[str]:
    logins = {item.author, item.merged_by}
    for name in _ACCOUNT_LISTS:
        logins.update(getattr(item, name) or ())
    for event in all_events(item):
        logins.add(event.actor)
        logins.add(event.subject)
    return {login for login in logins if login}


def _note_bots(item: Item) -> None:
    """Formats spell a bot in several ways, so logins go bare and the fact moves to `item.bots`."""
    bots = set(item.bots)

    def bare(login: str) -> str:
        if login.endswith(BOT_SUFFIX):
            login = login.removesuffix(BOT_SUFFIX)
            bots.add(login.lower())
        return login

    if item.author:
        item.author = bare(item.author)
    if item.merged_by:
        item.merged_by = bare(item.merged_by)
    for name in _ACCOUNT_LISTS:
        if logins := getattr(item, name):
            distinct = dict.fromkeys(map(bare, logins))
            setattr(item, name, list(distinct))
    for event in all_events(item):
        if event.actor:
            event.actor = bare(event.actor)
        if event.subject:
            event.subject = bare(event.subject)
        if event.authors:
            event.authors = list(map(bare, event.authors))
    item.bots = sorted(bots)

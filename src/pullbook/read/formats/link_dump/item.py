"""Takes one link dump, and puts its header, timeline and sidebar together as an item.

What the links only imply is marked as inferred, with the reason.
"""

import re

from pullbook.errors import Unreadable
from pullbook.model import addresses, formats, times
from pullbook.model.addresses import Address
from pullbook.model.items import GITHUB, SECTIONS, ChangedFile, Event, Gap, Item, Label, Link, OpenCounts
from pullbook.read.formats.link_dump.deduce import Clues, deduce
from pullbook.read.formats.link_dump.events import own_commits, row_events
from pullbook.read.formats.link_dump.rows import LinkRow, split_rows
from pullbook.read.formats.link_dump.sidebar import Sidebar, read_sidebar
from pullbook.read.formats.link_dump.text import LinkDump, parse_title
from pullbook.read.formats.link_dump.tokens import LinkToken, letters, token_of

_REQUEST_ID = re.compile(r"(?:[0-9A-F]+:)+(?P<unix_time>[0-9A-F]{8})")
_TAB_COUNT = re.compile(r"(?P<tab>Commits|Files changed) ?.*?(?P<count>[0-9][0-9,]{0,9})\)?")  # Commits 3 (3)
# Issues219 (219). A rounded count, such as 5k+, is passed over.
_REPOSITORY_TAB = re.compile(r"(?P<tab>Issues|Pull requests) ?(?P<count>[0-9]{1,3})(?: \((?P=count)\))?")
_SECTION_OF_TAB = {"Commits": "commits", "Files changed": "files"}
# "ana wants to merge into main from fix". An old page links the default branch to the repository itself.
_HEADER_SENTENCE = re.compile("U[Bx]B|UB")
_SIDEBAR_MARKERS = ("Sign in to comment", "Markdown is supported", "Sign in.")
_MAY_BE_FOLDED = 50  # GitHub shows about 60 entries before it folds, and some share a row
_CUT_OFF = "the dump is cut off"
_SIDEBAR = ("labels", "milestone", "assignees", "reviewers")
_CONVERSATION = ("comments", "events", "reviews", "review_comments")


def item_of_dump(dump: LinkDump) -> Item:
    item, own = _identify(dump)
    _read_meta_tags(item, dump.fields)
    tokens = [token_of(link, own) for link in _without_footer(dump)]
    start = _timeline_start(tokens)
    _read_tab_counts(item, tokens[:start])
    header_user = _read_header_sentence(item, tokens[:start])
    if start == len(tokens):
        _read_without_timeline(item, tokens, dump.complete)
    else:
        _read_conversation(item, dump, tokens[start:], header_user)
    return item


def _read_conversation(item: Item, dump: LinkDump, tokens: list[LinkToken], header_user: str | None) -> None:
    """The tokens are those of the timeline and the sidebar."""
    signed_in = "logged-in" in dump.fields.get("turbo-body-classes", "") or "user-login" in dump.fields
    end = _timeline_end(tokens)
    rows = split_rows(_without_merge_box(tokens[:end]))
    has_reloads = "R" in letters(tokens[:end])
    events = [event for row in rows for event in row_events(row, signed_in, texts_are_closed=has_reloads)]
    item.timeline = _nest_threads(events)
    item.created_at = item.timeline[0].at
    item.author = item.timeline[0].actor or item.author

    sidebar = None
    if end < len(tokens) and dump.complete:
        sidebar = read_sidebar(tokens[end + 1 :], rows, item.author, signed_in)
        _apply_sidebar(item, sidebar)
    elif item.type == "issue":
        _read_issue_facts(item, rows)

    commits = sum(event.kind == "committed" for event in item.timeline)
    rows_hidden = commits < item.counts.get("commits", 0)
    shapes = {row.anchor: row.shape for row in rows}
    deduce(Clues(item, shapes, sidebar, header_user, rows_hidden, old_markup=not has_reloads))
    # A page that the browser draws has "on May 2" as the text of its dates.
    is_drawn_on_server = sidebar is not None and not tokens[1].text.startswith("on ")
    _note_gaps(item, dump.complete, rows_hidden, is_drawn_on_server)


def _identify(dump: LinkDump) -> tuple[Item, Address]:
    """An item with what the title says, and its address."""
    fallback = dump.fields.get("Open Graph Title", "")
    heading = dump.fields.get("Title") or fallback
    title = parse_title(heading) or parse_title(fallback)
    is_cut_in_title = len(dump.fields) == 1 and not dump.links  # so perhaps in the repository's name
    if not title or is_cut_in_title:
        raise Unreadable(_why_no_item(dump, heading))
    stated = addresses.parse(dump.fields.get("Opengraph URL"))
    host = stated.host if stated else GITHUB
    item = Item(formats.LINK_DUMP, title.repo, title.number, host, type=title.type, title=title.item_title)
    item.author = dump.fields.get("og:author:username") or title.author
    return item, Address(host, title.repo, title.type, title.number, "")


def _read_meta_tags(item: Item, fields: dict[str, str]) -> None:
    repo_id = fields.get("octolytics-dimension-repository_id", "")
    if re.fullmatch("[0-9]{1,15}", repo_id):
        item.repo_id = int(repo_id)
    public = fields.get("octolytics-dimension-repository_public", "")
    item.private = {"true": False, "false": True}.get(public)
    if request := _REQUEST_ID.fullmatch(fields.get("request-id", "")):
        item.captured_at = times.from_seconds(int(request["unix_time"], 16))
    excerpt = fields.get("Open Graph Description", "")
    # Without a description, GitHub advertises the repository instead.
    if excerpt and not excerpt.endswith((f" {item.repo}", "development by creating an account on GitHub.")):
        item.body = excerpt
        item.excerpt = True


def _why_no_item(dump: LinkDump, heading: str) -> str:
    if heading.startswith("Page not found"):
        return "a link dump of GitHub's 404 page. Check the address, and that the repository is public"
    if heading.startswith("Sign in to GitHub"):
        return "a link dump of GitHub's sign-in page. Save the page from a signed-in browser instead"
    if not dump.links and not dump.complete:
        return "this link dump is cut off before it names a pull request. Dump the page again"
    site = dump.fields.get("Domain", GITHUB)
    what = f"a page of {site}" if site != GITHUB else f"the page “{heading[:80]}”"
    return (
        f"a link dump of {what}, not of a GitHub pull request or issue. Dump such a page, or remove the file"
    )


def _without_footer(dump: LinkDump) -> list[Link]:
    terms = [at for at, link in enumerate(dump.links) if link.text == "Terms" and "/site" in link.url]
    return dump.links[: terms[-1]] if terms else dump.links


def _timeline_start(tokens: list[LinkToken]) -> int:
    """The position of the author's name above the description."""
    for position, token in enumerate(tokens):
        if token.letter == "d" and token.value.startswith("issue-"):
            return max(position - 1, 0)
    return len(tokens)


def _timeline_end(tokens: list[LinkToken]) -> int:
    """The position of the link that parts the timeline from the sidebar."""
    last_date = max(at for at, token in enumerate(tokens) if token.letter in "dD")
    later = range(last_date, len(tokens))
    markers = [at for at in later if tokens[at].text in _SIDEBAR_MARKERS]
    # Where nobody may comment, as in an archived repository, only a template's link ends the timeline.
    markers = markers or [at for at in later if "{{" in tokens[at].link.url]
    return markers[-1] if markers else len(tokens)


def _without_merge_box(tokens: list[LinkToken]) -> list[LinkToken]:
    """Signed-in pages end the timeline with checks and the comment form, whose reload links own no text."""
    found = re.search("(?P<form>ARn$)|nn[^dD]*$", letters(tokens[-200:]))
    if not found:
        return tokens
    start = len(tokens) - len(found[0])
    # Two links of boilerplate start the box only if the second is a template's.
    return tokens[:start] if found["form"] or "{{" in tokens[start + 1].link.url else tokens


def _read_tab_counts(item: Item, header: list[LinkToken]) -> None:
    for token in header:
        if found := _TAB_COUNT.fullmatch(token.text):
            item.counts[_SECTION_OF_TAB[found["tab"]]] = int(found["count"].replace(",", ""))
    tabs = filter(None, (_REPOSITORY_TAB.fullmatch(token.text) for token in header))
    if counts := {tab["tab"]: int(tab["count"]) for tab in tabs}:
        item.open_in_repository = OpenCounts(counts.get("Pull requests"), counts.get("Issues"))


def _read_header_sentence(item: Item, header: list[LinkToken]) -> str | None:
    """Sets a pull request's branches, and returns the account that its header names."""
    found = _HEADER_SENTENCE.search(letters(header))
    if item.type != "pull" or not found:
        return None
    user, base, *head = header[found.start() : found.end()]
    owner, _, item.base = base.text.rpartition(":")
    if head:
        item.head = head[0].text.removeprefix(f"{owner}:") if owner else head[0].text
    return user.value


def _read_without_timeline(item: Item, tokens: list[LinkToken], complete: bool) -> None:
    """The commits and files tabs, or a dump that stops early."""
    item.timeline += _tab_commits(tokens)
    item.files = _tab_files(tokens) or None
    reason = "the dump is not of the conversation tab" if complete else _CUT_OFF
    item.gaps += [Gap(key, reason) for key in (*_CONVERSATION, *_SIDEBAR, "state")]
    if not complete:
        item.gaps.append(Gap("commits", _CUT_OFF))
    if complete and item.timeline and len(item.timeline) == item.counts.get("commits"):
        item.holds.append("commits")


def _tab_commits(tokens: list[LinkToken]) -> list[Event]:
    """A commit for each title, with its authors and links where a hash follows it."""
    with_hash = {commit.event.sha: commit.event for commit in own_commits(tokens)}
    commits: dict[str, Event] = {}
    for token in tokens:
        sha = token.value
        if token.letter == "c" and sha not in commits:
            commits[sha] = with_hash.get(sha) or Event("committed", sha=sha, message=token.text)
    return list(commits.values())


def _tab_files(tokens: list[LinkToken]) -> list[ChangedFile]:
    paths = dict.fromkeys(token.text for token in tokens if token.letter == "P")
    # The file tree repeats each file under its bare name.
    bare_names = {path.rpartition("/")[2] for path in paths if "/" in path}
    return [ChangedFile(path) for path in paths if path not in bare_names]


def _nest_threads(events: list[Event]) -> list[Event]:
    """Moves each review comment into the thread before it, and ties each thread to the review before it."""
    timeline: list[Event] = []
    review_anchor = None
    for event in events:
        if event.kind == "review_comment":
            if not timeline or timeline[-1].kind != "review_thread":
                timeline.append(Event("review_thread", review=review_anchor, comments=[]))
            _add_to_thread(timeline[-1], event)
            continue
        if event.kind == "reviewed":
            review_anchor = event.anchor
        elif event.kind == "review_thread":
            event.review = review_anchor
        timeline.append(event)
    return timeline


def _add_to_thread(thread: Event, comment: Event) -> None:
    if thread.comments:
        thread.comments.append(comment)
    else:
        thread.comments = [comment]
        thread.actor = comment.actor
        thread.at = comment.at


def _apply_sidebar(item: Item, sidebar: Sidebar) -> None:
    item.labels = [Label(name) for name in sidebar.labels]
    item.milestone = sidebar.milestone
    item.holds.append("milestone")
    item.participants = sidebar.participants
    if item.type == "issue":  # it has no reviewers, so those who looked like them are assignees
        sidebar.assignees += sidebar.requested
        sidebar.requested = []
    else:
        item.reviewers = sidebar.reviewed
        item.requested = sidebar.requested
        item.closes = sidebar.linked
    item.assignees = sidebar.assignees


def _read_issue_facts(item: Item, rows: list[LinkRow]) -> None:
    """Newer issue pages have no sidebar marker; their labels and milestone follow the last row."""
    sidebar = read_sidebar(rows[-1].tail, [], None, signed_in=False)
    item.labels = [Label(name) for name in sidebar.labels] or None
    item.milestone = sidebar.milestone


def _note_gaps(item: Item, complete: bool, rows_hidden: bool, is_drawn_on_server: bool) -> None:
    short = None
    if not complete:
        short = _CUT_OFF
        item.gaps += [Gap(key, _CUT_OFF) for key in (*_SIDEBAR, "state")]
    elif rows_hidden:
        short = "GitHub had folded part of the timeline away when the page was dumped"
    elif sum(event.kind != "review_thread" for event in item.timeline) >= _MAY_BE_FOLDED:
        short = "GitHub folds a timeline of this length, and a link dump cannot show whether it was opened"
    elif not is_drawn_on_server:
        short = "the page loads its timeline in the browser, so the dump may lack part of it"
    sections = [key for key in SECTIONS if key != "files"]
    if short:
        item.gaps += [Gap(key, short) for key in sections]
    elif any(event.kind == "review_thread" and not event.comments for event in item.timeline):
        item.gaps.append(Gap("review_comments", "the page had resolved threads folded"))
        item.holds += [key for key in sections if key != "review_comments"]
    else:
        item.holds += sections
    if item.state == "unknown" and complete:
        item.gaps.append(Gap("state", "no link says whether it is open, a draft or closed"))

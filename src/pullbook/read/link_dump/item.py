"""Puts one link dump's header, timeline and sidebar together as an item."""

import re

from pullbook.errors import Unreadable
from pullbook.model import addresses, formats, times
from pullbook.model.addresses import Address
from pullbook.model.items import GITHUB, SECTIONS, ChangedFile, Event, Gap, Item, Label, Link
from pullbook.read.link_dump.deduce import Evidence, deduce
from pullbook.read.link_dump.events import row_events, undated_events
from pullbook.read.link_dump.rows import Row, split_rows
from pullbook.read.link_dump.sidebar import Sidebar, read_sidebar
from pullbook.read.link_dump.text import Dump
from pullbook.read.link_dump.tokens import Token, classify, letters

_TITLE = re.compile(rf"(.*) · (Pull Request|Issue) #([0-9]{{1,9}}) · ({addresses.REPO})(?: · GitHub.*)?")
_SIDEBAR_MARKERS = ("Sign in to comment", "Markdown is supported", "Sign in.")
_CONVERSATION = ("comments", "events", "reviews", "review_comments")


def read_item(dump: Dump) -> Item:
    item, page = _identify(dump)
    signed_in = "logged-in" in dump.fields.get("turbo-body-classes", "") or "user-login" in dump.fields
    tokens = [classify(link, page) for link in _without_footer(dump)]
    start = _timeline_start(tokens)
    header_user = _read_header(item, tokens[:start])
    if start == len(tokens):
        _read_without_timeline(item, tokens, dump.complete)
        return item

    marker = _sidebar_start(tokens, start)
    rows = split_rows(_without_merge_box(tokens[start:marker]))
    has_reloads = "R" in letters(tokens[start:marker])
    item.timeline = _nest_threads(
        [event for row in rows for event in row_events(row, signed_in, has_reloads)]
    )
    item.created_at = item.timeline[0].at
    item.author = item.timeline[0].actor or item.author
    sidebar = None
    if marker < len(tokens) and dump.complete:
        sidebar = read_sidebar(tokens[marker + 1 :], rows, item.author, signed_in)
        _apply_sidebar(item, sidebar)
    elif item.type == "issue":
        _read_issue_facts(item, rows)

    commits = sum(event.kind == "committed" for event in item.timeline)
    rows_hidden = commits < item.counts.get("commits", 0)
    shapes = {row.anchor: row.shape for row in rows}
    deduce(Evidence(item, shapes, sidebar, header_user, rows_hidden, old_markup=not has_reloads))
    _note_gaps(
        item, dump.complete, rows_hidden, bool(sidebar) and not tokens[start + 1].text.startswith("on ")
    )
    return item


def _identify(dump: Dump) -> tuple[Item, Address]:
    fields = dump.fields
    heading = fields.get("Title") or fields.get("Open Graph Title", "")
    found = _TITLE.fullmatch(heading) or _TITLE.fullmatch(fields.get("Open Graph Title", ""))
    if not found:
        raise Unreadable(_why_no_item(dump, heading))
    title, kind, number, repo = found.groups()
    item = Item(
        formats.LINK_DUMP, repo, int(number), type="pull" if kind == "Pull Request" else "issue", title=title
    )
    own = addresses.parse(fields.get("Opengraph URL"))
    item.host = own.host if own else GITHUB
    item.author = fields.get("og:author:username") or None
    if item.type == "pull" and (byline := re.fullmatch(r"(.*) by (\S+)", title)):
        item.title, item.author = byline[1], item.author or byline[2]
    if re.fullmatch("[0-9]{1,15}", repo_id := fields.get("octolytics-dimension-repository_id", "")):
        item.repo_id = int(repo_id)
    item.private = {"true": False, "false": True}.get(
        fields.get("octolytics-dimension-repository_public", "")
    )
    if clock := re.fullmatch(r"(?:[0-9A-F]+:)+([0-9A-F]{8})", fields.get("request-id", "")):
        item.captured_at = times.from_seconds(int(clock[1], 16))
    excerpt = fields.get("Open Graph Description", "")
    # Without a description, GitHub advertises the repository instead.
    if excerpt and not excerpt.endswith((f" {repo}", "development by creating an account on GitHub.")):
        item.body, item.excerpt = excerpt, True
    return item, Address(item.host, repo, item.type, item.number, "")


def _why_no_item(dump: Dump, heading: str) -> str:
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


def _without_footer(dump: Dump) -> list[Link]:
    terms = [at for at, link in enumerate(dump.links) if link.text == "Terms" and "/site" in link.url]
    return dump.links[: terms[-1]] if terms else dump.links


def _timeline_start(tokens: list[Token]) -> int:
    for position, token in enumerate(tokens):
        if token.letter == "d" and token.value.startswith("issue-"):
            return max(position - 1, 0)
    return len(tokens)


def _sidebar_start(tokens: list[Token], start: int) -> int:
    last_date = max(at for at, token in enumerate(tokens) if token.letter in "dD")
    later = range(max(start, last_date), len(tokens))
    markers = [at for at in later if tokens[at].text in _SIDEBAR_MARKERS]
    # Where nobody may comment, as in an archived repository, only a template's link ends the timeline.
    markers = markers or [at for at in later if "{{" in tokens[at].link.url]
    return markers[-1] if markers else len(tokens)


def _without_merge_box(tokens: list[Token]) -> list[Token]:
    """Signed-in pages end the timeline with checks and the comment form, whose reload links own no text."""
    form = re.search("ARn$|nn[^dD]*$", letters(tokens[-200:]))
    if form and (form[0] == "ARn" or "{{" in tokens[len(tokens) - len(form[0]) + 1].link.url):
        return tokens[: -len(form[0])]
    return tokens


def _read_header(item: Item, tokens: list[Token]) -> str | None:
    """`USER base head`; an old page links the default branch to the repository itself."""
    for token in tokens:
        if count := re.fullmatch(r"(Commits|Files changed) ?.*?([0-9][0-9,]{0,9})\)?", token.text):
            item.counts["commits" if count[1] == "Commits" else "files"] = int(count[2].replace(",", ""))
    headers = list(re.finditer("U[Bx]B|UB", letters(tokens)))
    if item.type != "pull" or not headers:
        return None
    user, base, *head = tokens[headers[0].start() : headers[0].end()]
    owner, _, item.base = base.text.rpartition(":")
    if head:
        item.head = head[0].text.removeprefix(f"{owner}:") if owner else head[0].text
    return user.value


def _read_without_timeline(item: Item, tokens: list[Token], complete: bool) -> None:
    """The commits and files tabs, or a dump that stops early."""
    commits = {token.value: token.text for token in reversed(tokens) if token.letter == "c"}
    listed = {event.sha: event for event in undated_events(tokens) if event.kind == "committed"}
    for sha in dict.fromkeys(token.value for token in tokens if token.letter == "c"):
        item.timeline.append(listed.get(sha) or Event("committed", sha=sha, message=commits[sha]))
    paths = dict.fromkeys(token.text for token in tokens if token.letter == "P")
    # The file tree repeats each file under its bare name.
    names = {path.rpartition("/")[2] for path in paths if "/" in path}
    item.files = [ChangedFile(path) for path in paths if path not in names] or None
    reason = "the dump is not of the conversation tab" if complete else "the dump is cut off"
    item.gaps += [Gap(key, reason) for key in (*_CONVERSATION, "labels", "milestone", "state")]
    if complete and item.timeline and len(item.timeline) == item.counts.get("commits"):
        item.holds.append("commits")


def _nest_threads(events: list[Event]) -> list[Event]:
    timeline: list[Event] = []
    review = None
    for event in events:
        if event.kind == "reviewed":
            review = event.anchor
        elif event.kind == "review_thread":
            event.review = review
        elif event.kind == "review_comment":
            if not timeline or timeline[-1].kind != "review_thread":
                timeline.append(Event("review_thread", review=review, comments=[]))
            thread = timeline[-1]
            if not thread.comments:
                thread.actor, thread.at = event.actor, event.at
            thread.comments = [*(thread.comments or []), event]
            continue
        timeline.append(event)
    return timeline


def _apply_sidebar(item: Item, sidebar: Sidebar) -> None:
    item.labels = [Label(name) for name in sidebar.labels]
    item.milestone = sidebar.milestone
    item.holds.append("milestone")
    item.participants = sidebar.participants
    if item.type == "issue":
        sidebar.assignees += sidebar.requested
        sidebar.requested = []
    else:
        item.reviewers, item.requested, item.closes = sidebar.reviewed, sidebar.requested, sidebar.linked
    item.assignees = sidebar.assignees


def _read_issue_facts(item: Item, rows: list[Row]) -> None:
    """Newer issue pages have no sidebar marker; their labels and milestone follow the last row."""
    sidebar = read_sidebar(rows[-1].tail, [], None, signed_in=False)
    item.labels = [Label(name) for name in sidebar.labels] or None
    item.milestone = sidebar.milestone


def _note_gaps(item: Item, complete: bool, rows_hidden: bool, is_drawn_on_server: bool) -> None:
    short = None
    if not complete:
        short = "the dump is cut off"
    elif rows_hidden:
        short = "GitHub had folded part of the timeline away when the page was dumped"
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

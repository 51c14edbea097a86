"""The page of a pull request or issue: what happened?"""

import re
from html import escape, unescape

import msgspec
from markupsafe import Markup

from pullbook.analyse.metrics import NAMES, Metrics
from pullbook.analyse.summary import Summary
from pullbook.model import addresses
from pullbook.model.items import Gap, Item
from pullbook.model.record import Record
from pullbook.render import urls, words
from pullbook.render.attachments import IMAGES
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.pages.context import Context, Mention
from pullbook.render.strip import lifecycle
from pullbook.render.templating import Nav, from_template
from pullbook.render.timeline import Timeline

_HEADINGS = {
    ("closes", True): "Closes",
    ("closes", False): "Closed by",
    ("backport_of", True): "Backport of",
    ("backport_of", False): "Backported in",
    ("reverts", True): "Reverts",
    ("reverts", False): "Reverted in",
    ("mentions", False): "Mentioned in",
    ("mentions", True): "Mentions",
}
_COMMIT = re.compile(r"/commit/([0-9a-f]{7,40})")
# The sanitiser escapes "<" in text and in attributes, so this finds tags only.
_ADDRESS = re.compile(r'(<(?:a|(img)) (?:[a-z]+="[^"]*" )*?(?:href|src)=")(https://[^"]*)')

_decode_item = msgspec.msgpack.Decoder(Item).decode


class Surroundings(Record):
    """All that the page takes from outside its item."""

    repo: Nav
    state: str
    links: dict[str, str]  # GitHub's address -> ours
    people: dict[str, str]
    labels: list[tuple[str, str, str]]  # name, tint, page
    milestone: tuple[str, str] | None
    related: list[tuple[str, list[tuple[Mention, str]]]]
    sources: list[tuple[str, str, str]]  # file, format, capture time
    metrics: Metrics
    as_of: str | None


def file(context: Context, item: Summary, stored: str, size: int) -> SiteFile:
    repo = context.catalogue.repos[item.repo]
    group = repo.milestone(item.milestone)
    related: dict[str, list[tuple[Mention, str]]] = {}
    for is_outgoing, relations in ((True, context.relations.outgoing), (False, context.relations.incoming)):
        for relation in relations.get(item.key, ()):
            other = context.mention(relation.target if is_outgoing else relation.source, repo)
            other.title = other.title or relation.title
            related.setdefault(_HEADINGS[relation.kind, is_outgoing], []).append((other, relation.evidence))
    logins = (item.author, *(item.assignees or ()), *(item.reviewers or ()))
    found = context.collection.sources[item.key]
    surroundings = Surroundings(
        repo=context.nav(repo),
        state=item.shown_state,
        links={url: path for url in (*item.links, *item.event_links) if (path := _local(context, item, url))},
        people={login: path for login in logins if login and (path := context.person_path(login))},
        labels=[(name, tint, urls.label(repo.name, name)) for name, tint in context.row(item).labels],
        milestone=(group.title, urls.milestone(repo.name, group.facts)) if group else None,
        related=[(heading, related[heading]) for heading in _HEADINGS.values() if heading in related],
        sources=sorted({(f.name, f.format, f.stamp if f.is_capture else "") for f in found}),
        metrics=item.metrics,
        as_of=None if item.is_finished else repo.as_of,
    )
    return SiteFile(context.row(item).path, item_page, surroundings, stored, weight=10_000 + 2 * size)


def _local(context: Context, item: Summary, url: str) -> str | None:
    if copy := context.attachments.local(url):
        return copy
    address = addresses.parse(url)
    if not address:
        return context.person_path(url.partition(f"https://{item.host}/")[2])
    if address.number:
        target = context.catalogue.find(address.repo, address.number)
        tab, _, anchor = address.rest.partition("#")
        if anchor[:1] == "r" and anchor[1:].isdecimal():  # a review comment, as the files tab names it
            tab, anchor = "", f"discussion_{anchor}"
        # What the page does not have is better found on GitHub.
        if not target or tab.strip("/") or (anchor and f" {anchor} " not in f" {target.anchors} "):
            return None
        return context.row(target).path + (f"#{anchor}" if anchor else "")
    if (commit := _COMMIT.fullmatch(address.rest)) and (
        owners := context.relations.with_commit(address.repo, commit[1])
    ):
        owner = item if any(each is item for each in owners) else owners[0]
        is_listed = f" {commit[1][:7]}" in f" {owner.commits}"
        return context.row(owner).path + (f"#{urls.commit_anchor(commit[1])}" if is_listed else "")
    return None


def item_page(site: Site, path: str, around: Surroundings, stored: bytes) -> bytes:
    item = _decode_item(stored)
    folder = path.rpartition("/")[0]

    def link(url: str) -> str:
        local = around.links.get(url)
        return (
            url
            if not local
            else local[len(path) :]
            if local.startswith(f"{path}#")
            else urls.relative(folder, local)
        )

    def relink(found: re.Match[str]) -> str:
        local = link(unescape(found[3]) if "&" in found[3] else found[3])
        return (
            found[0]
            if local.startswith("https://") or (found[2] and not local.endswith(IMAGES))
            else found[1] + escape(local)
        )

    def finish(html: str) -> Markup:
        """The one place where text from a dump is marked safe. It was sanitised before it was stored."""
        return Markup(_ADDRESS.sub(relink, html) if around.links and '="https://' in html else html)

    verdicts = {
        e.actor: e.verdict
        for e in item.timeline
        if e.verdict in ("approved", "changes_requested", "dismissed")
    }
    durations = [(name, around.metrics.value(name, around.as_of)) for name in NAMES]
    values = {
        "item": item,
        "around": around,
        "repo": around.repo,
        "url": addresses.item_url(item.host, around.repo.name, item.type, item.number or 0),
        "entries": Timeline(item, link, finish).entries(),
        "strip": lifecycle(item, around.metrics, around.as_of),
        "verdicts": verdicts,
        "gaps": _worded(item.gaps),
        "is_thin": any(gap.key in ("comment_text", "state", "title") for gap in item.gaps),
        "durations": [
            (name, seconds)
            for name, seconds in durations
            if seconds is not None
            and (name != "in_draft" or seconds)
            and (name != "to_close" or not item.merged_at)
        ],
    }
    return from_template(site, path, ("item.html", values), stored)


def _worded(gaps: list[Gap]) -> list[tuple[str, str]]:
    by_reason: dict[str, list[str]] = {}
    for gap in gaps:
        by_reason.setdefault(gap.reason, []).append(words.gap(gap.key))
    return [(words.listed(names).capitalize(), reason) for reason, names in by_reason.items()]

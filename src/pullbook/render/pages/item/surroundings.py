"""All that an item's page takes from outside the item.

Takes the item's summary, and gives its release, whose move it is, its related items, and the page that each
of its links leads to. The page is made again when any of this changes.
"""

import re
from typing import NamedTuple

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats.metrics import Metrics
from pullbook.analyse.summary import SHA_DIGITS, Summary
from pullbook.analyse.turns.queue import blind_spots
from pullbook.model import addresses
from pullbook.model.items import ChangedFile
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import StoredDiff
from pullbook.render.pages.item.related import Related, related_to
from pullbook.render.pages.releases.backports import AwaitedBackport, awaited_backports
from pullbook.render.pages.releases.shipped_in import Shipment, shipment_of
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.whose_move import TurnLine, turn_line
from pullbook.render.templating import Nav

_COMMIT = re.compile("/commit/([0-9a-fA-F]{7,40})")
_COMMIT_OF_PULL = re.compile("/(?:commits|changes)/([0-9a-fA-F]{7,40})")  # after /pull/12
_REVIEW_COMMENT = re.compile("r[0-9]+")  # its anchor beside a diff
_DIFF = re.compile(r"/(?:files|changes)(?:/(?P<commits>[0-9a-f.]{7,82}))?")  # after /pull/12
_PLACE_IN_DIFF = re.compile("(?P<file>diff-[0-9a-f]{32,64})(?:[LR][0-9]+(?:-[LR][0-9]+)?)?")
_DESCRIPTION = re.compile("issue-[0-9]+")


class LabelLink(Record):
    name: str
    tint: str
    path: str


class MilestoneLink(Record):
    title: str
    path: str


class SourceLine(NamedTuple):
    file: str
    format: str
    captured_at: str  # empty if the dump does not say


class FromClone(Record):
    files: list[ChangedFile]
    additions: int | None
    deletions: int | None


class Surroundings(Record, kw_only=True):
    repo: Nav
    state: str  # as it is shown
    shipment: Shipment | None
    awaited_backports: list[AwaitedBackport]
    turn: TurnLine | None
    blind_spots: str | None
    link_targets: dict[str, str]
    person_paths: dict[str, str]  # by login
    labels: list[LabelLink]
    milestone: MilestoneLink | None
    related: Related
    sources: list[SourceLine]
    from_clone: FromClone | None
    diff: StoredDiff | None
    metrics: Metrics
    as_of: str | None  # None once the item is finished, so that a newer dump leaves its page alone


def surroundings(context: Context, item: Summary) -> Surroundings:
    repo = context.catalogue.repos[item.repo]
    labels = [
        LabelLink(chip.name, chip.tint, urls.label(repo.name, chip.name))
        for chip in context.line(item).labels
    ]
    turn = context.findings.turns.get(item.key)
    files = context.findings.files.get(item.key)
    return Surroundings(
        repo=context.nav(repo),
        state=item.shown_state,
        shipment=shipment_of(context, item),
        awaited_backports=awaited_backports(context, item),
        turn=turn_line(context, turn, repo) if turn else None,
        blind_spots=blind_spots([turn]) if turn else None,
        link_targets=_link_targets(context, item),
        person_paths=_person_paths(context, item),
        labels=labels,
        milestone=_milestone(repo, item),
        related=related_to(context, repo, item),
        sources=_sources(context, item),
        from_clone=None if files is None else FromClone(files, item.additions, item.deletions),
        diff=context.diffs.get(item.key),
        metrics=item.metrics,
        as_of=None if item.is_finished else repo.as_of,
    )


def _person_paths(context: Context, item: Summary) -> dict[str, str]:
    paths = {}
    for login in (item.author, *(item.assignees or ()), *(item.reviewers or ()), *item.reviewed_by):
        if login and (path := context.person_path(login)):
            paths[login] = path
    return paths


def _milestone(repo: Repo, item: Summary) -> MilestoneLink | None:
    group = repo.milestone(item.milestone)
    if not group:
        return None
    return MilestoneLink(group.title, urls.milestone(repo.name, group.facts))


def _sources(context: Context, item: Summary) -> list[SourceLine]:
    lines = set()
    for source in context.collection.sources[item.key]:
        lines.add(SourceLine(source.name, source.format, source.stamp if source.is_capture else ""))
    return sorted(lines)


def _link_targets(context: Context, item: Summary) -> dict[str, str]:
    """From an address to its path in the site. What the site lacks is left out, and so stays on GitHub."""
    targets = {}
    for url in (*item.links, *item.event_links):
        if path := _target(context, item, url):
            targets[url] = path
    for name in item.event_commits.split():
        repo, _, sha = name.rpartition("@")
        owners = context.relations.with_commit(repo or item.repo, sha.lower())
        if path := _place_of_commit(context, item, owners, item, sha.lower()):
            targets[addresses.commit_url(item.host, repo or item.repo, sha)] = path
    return targets


def _target(context: Context, item: Summary, url: str) -> str | None:
    if copy := context.attachments.local(url):
        return copy
    address = addresses.parse(url)
    if not address:
        login = addresses.path_on(item.host, url) or ""
        return context.person_path(login.rstrip("/"))
    path, _, anchor = address.rest.partition("#")
    path = path.partition("?")[0].rstrip("/")
    owner = context.catalogue.find(address.repo, address.number) if address.number else None
    if _REVIEW_COMMENT.fullmatch(anchor):
        anchor = f"discussion_{anchor}"
    commit = _COMMIT_OF_PULL.fullmatch(path) if address.number else _COMMIT.fullmatch(path)
    if commit:
        sha = commit[1].lower()
        owners = context.relations.with_commit(address.repo, sha)
        if not anchor:
            return _place_of_commit(context, item, owners, owner or item, sha)
        owner = owner or next((each for each in owners if _has_anchor(each, anchor)), None)
    if not owner:
        return None
    page = context.line(owner).path
    if anchor and _has_anchor(owner, anchor):
        return f"{page}#{anchor}"
    if owner.key in context.diffs and (place := _place_in_diff(owner, path, anchor)):
        return f"{page}#{place}"
    is_top_of_page = not path and (anchor in ("", "top") or _DESCRIPTION.fullmatch(anchor))
    return page if is_top_of_page else None


def _place_in_diff(pull: Summary, path: str, anchor: str) -> str | None:
    tab, place = _DIFF.fullmatch(path), _PLACE_IN_DIFF.match(anchor)
    if not place or (path and not tab):
        return "files" if tab and not tab["commits"] and not anchor else None
    # The lines of an earlier commit have other numbers.
    is_whole = not tab or not tab["commits"] or tab["commits"][:SHA_DIGITS] == pull.head_sha
    return place[0] if is_whole else place["file"]


def _has_anchor(item: Summary, anchor: str) -> bool:
    return f" {anchor} " in f" {item.anchors} "


def _place_of_commit(
    context: Context, seen_from: Summary, owners: list[Summary], preferred: Summary, sha: str
) -> str | None:
    if not owners:
        return None
    owner = preferred if any(each is preferred for each in owners) else owners[0]
    page = context.line(owner).path
    if f" {sha[:7]}" in f" {owner.commits}":
        return f"{page}#{urls.commit_anchor(sha)}"
    # A merge commit has no line of its own. The page stands for it, except on that very page.
    return None if owner is seen_from else page

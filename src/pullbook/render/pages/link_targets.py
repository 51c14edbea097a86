"""Which file of the site stands for each address that an item links to."""

import re

from pullbook.analyse.summary import Summary
from pullbook.model import addresses
from pullbook.render import urls
from pullbook.render.pages.context import Context

_COMMIT = re.compile(r"/commit/([0-9a-f]{7,40})")


def link_targets(context: Context, item: Summary) -> dict[str, str]:
    """From an address to its path in the site. What the site lacks is left out, and so stays on GitHub."""
    targets = {}
    for url in (*item.links, *item.event_links):
        if path := _target(context, item, url):
            targets[url] = path
    return targets


def _target(context: Context, item: Summary, url: str) -> str | None:
    if copy := context.attachments.local(url):
        return copy
    address = addresses.parse(url)
    if not address:
        login = url.partition(f"https://{item.host}/")[2]
        return context.person_path(login)
    if address.number:
        target = context.catalogue.find(address.repo, address.number)
        return _place_in_item(context, target, address.rest) if target else None
    if commit := _COMMIT.fullmatch(address.rest):
        return _place_of_commit(context, item, address.repo, commit[1])
    return None


def _place_in_item(context: Context, target: Summary, rest_of_address: str) -> str | None:
    tab, _, anchor = rest_of_address.partition("#")
    if anchor.startswith("r") and anchor[1:].isdecimal():  # a review comment, as the files tab names it
        anchor = f"discussion_{anchor}"
    elif tab.strip("/"):
        return None
    page = context.line(target).path
    if not anchor:
        return page
    has_anchor = f" {anchor} " in f" {target.anchors} "
    return f"{page}#{anchor}" if has_anchor else None


def _place_of_commit(context: Context, seen_from: Summary, repo: str, sha: str) -> str | None:
    owners = context.relations.with_commit(repo, sha)
    if not owners:
        return None
    owner = seen_from if any(each is seen_from for each in owners) else owners[0]
    page = context.line(owner).path
    is_on_timeline = f" {sha[:7]}" in f" {owner.commits}"  # a merge commit is not
    return f"{page}#{urls.commit_anchor(sha)}" if is_on_timeline else page

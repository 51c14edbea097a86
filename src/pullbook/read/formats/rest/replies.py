"""Reads REST replies, as `gh api` saves them.

A reply holds items, or is a side file with one list, such as an item's comments. A side file gives a
fragment, which merging joins to its item.
"""

import re
from collections import defaultdict

from pullbook.model import addresses, formats
from pullbook.model.addresses import Address
from pullbook.model.items import Gap, Item, Reading, Repository
from pullbook.model.timelines import in_time_order
from pullbook.read.formats.api_values import Json, read_label
from pullbook.read.formats.rest import events as rest_events
from pullbook.read.formats.rest import items as rest_items

_DEFAULT_PAGE = 30
_MOST_LISTED = {"commits": 250, "files": 3000}
_ADDRESS_KEYS = ("pull_request_url", "html_url", "issue_url", "url", "blob_url", "contents_url")
_ONLY_IN_TIMELINES = {"commented", "committed", "reviewed", "cross-referenced"}


def _kind_of(record: Json) -> str | None:
    """What a record is: an item, a fact about a repository, or an entry of the section that is named."""
    url = str(record.get("url") or "")
    page = str(record.get("html_url") or "")
    if isinstance(record.get("event"), str) and ("created_at" in record or "sha" in record or page):
        return "events"
    if "diff_hunk" in record or "#discussion_r" in page:
        return "review_comments"
    if "#pullrequestreview-" in page or ("submitted_at" in record and "state" in record):
        return "reviews"
    if "#issuecomment-" in page or ("issue_url" in record and "body" in record and "number" not in record):
        return "comments"
    if "sha" in record and isinstance(record.get("commit"), dict):
        return "commits"
    if "filename" in record and "additions" in record:
        return "files"
    if "open_issues" in record and "title" in record:
        return "milestone"
    if "name" in record and "/labels/" in url:
        return "label"
    if "full_name" in record and "private" in record:
        return "repository"
    return "item" if _is_item(record, url, page) else None


def _is_item(record: Json, url: str, page: str) -> bool:
    # GraphQL and gh have `number` and `title` too, but spell these other keys in camel case.
    is_snake_case = bool(page) or any(key in record for key in ("created_at", "user", "merged_at"))
    if not is_snake_case or not ("number" in record or "title" in record):
        return False
    if address := addresses.parse(page or url):
        return bool(address.number)
    return "number" in record and not page


def is_rest(value: Json) -> bool:
    return _kind_of(value) is not None


def read(records: list[Json]) -> Reading:
    reading = Reading()
    by_section: dict[str, list[Json]] = defaultdict(list)
    for record in records:
        kind = _kind_of(record) or ""
        if kind == "item":
            reading.items.append(rest_items.read_item(record, formats.REST))
        elif kind in ("milestone", "label", "repository"):
            reading.repositories += _repository(kind, record)
        else:
            by_section[kind].append(record)
    for section, entries in by_section.items():
        reading.items += _side_file(section, entries)
    if len(records) == len(reading.items) == _DEFAULT_PAGE and not by_section:
        reading.warnings.append(
            "it lists exactly 30 items, probably only the first page. Add --paginate to the gh api command"
        )
    return reading


def _repository(kind: str, record: Json) -> list[Repository]:
    address = addresses.parse(record.get("html_url")) or addresses.parse(record.get("url"))
    if not address:
        return []
    repository = Repository(address.repo, host=address.host)
    if kind == "label":
        repository.labels = [read_label(record)]
    elif kind == "milestone":
        repository.milestones = [rest_items.read_milestone(record)]
    else:
        repository.id = record.get("id")
        repository.private = record.get("private")
        repository.description = record.get("description")
        repository.default_branch = record.get("default_branch")
    return [repository]


def _side_file(section: str, records: list[Json]) -> list[Item]:
    """One fragment for each item that the records belong to."""
    fragments = []
    for owner, own_records in _by_owner(records).items():
        fragment = _empty_fragment(owner, section, own_records[0])
        sections = _fill(fragment, section, own_records)
        if reason := _why_cut_short(section, len(records)):
            fragment.gaps += [Gap(key, reason) for key in sections]
        else:
            fragment.holds += sections
        fragments.append(fragment)
    return fragments


def _owner(record: Json) -> Address | None:
    """The address of the item that a record names, or failing that of its repository."""
    urls = [record.get(key) for key in _ADDRESS_KEYS]
    if isinstance(record.get("issue"), dict):
        urls.insert(0, record["issue"].get("html_url"))
    named = [address for address in map(addresses.parse, urls) if address]
    for address in named:
        if address.number:
            return address
    return named[0] if named else None


def _by_owner(records: list[Json]) -> dict[Address | None, list[Json]]:
    """Groups records by item. Those that name none go to the only item that the others name, if any."""
    owners = [_owner(record) for record in records]
    # One address for each item, as those of its records differ in their endings.
    items = {(owner.repo, owner.number): owner for owner in owners if owner and owner.number}
    fallback = None
    if len(items) == 1:
        (fallback,) = items.values()
    elif first := next(filter(None, owners), None):
        fallback = Address(first.host, first.repo, type=None, number=None, rest="")
    groups: dict[Address | None, list[Json]] = defaultdict(list)
    for record, owner in zip(records, owners, strict=True):
        address = items[owner.repo, owner.number] if owner and owner.number else fallback
        groups[address].append(record)
    return groups


def _empty_fragment(owner: Address | None, section: str, first_record: Json) -> Item:
    if not owner:
        return Item(formats.REST, fragment=True)
    fragment = Item(formats.REST, owner.repo, owner.number, owner.host, fragment=True)
    # An API URL says /issues/ for both types, so only a page's address can show an issue.
    if section == "comments" and (page := addresses.parse(first_record.get("html_url"))):
        fragment.type = page.type
    elif owner.type == "pull" or section not in ("comments", "events"):
        fragment.type = "pull"
    return fragment


def _fill(fragment: Item, section: str, records: list[Json]) -> list[str]:
    """Reads the records into the fragment, and gives the sections that they cover."""
    match section:
        case "files":
            fragment.files = [rest_items.read_changed_file(record) for record in records]
            head = re.search(r"ref=([0-9a-f]{40})", str(records[0].get("contents_url")))
            fragment.head_sha = head[1] if head else None
        case "commits":
            fragment.timeline = [rest_events.commit(record) for record in records]
            fragment.head_sha = records[-1].get("sha")
        case "review_comments":
            fragment.timeline = rest_events.timeline([], records)
        case "comments":
            fragment.timeline = in_time_order(map(rest_events.comment, records))
        case "reviews":
            fragment.timeline = in_time_order(map(rest_events.review, records))
        case "events":
            fragment.timeline = rest_events.timeline(records, [])
            if any(record["event"] in _ONLY_IN_TIMELINES for record in records):
                return ["events", "comments", "reviews", "commits"]
            fragment.timeline = in_time_order(fragment.timeline)  # the repository's own list is newest first
    return [section]


def _why_cut_short(section: str, count: int) -> str | None:
    if count == _DEFAULT_PAGE:
        return "its file lists exactly 30, probably only the first page: add --paginate"
    if count == _MOST_LISTED.get(section):
        return f"GitHub lists at most {count:,}"
    return None

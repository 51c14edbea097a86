"""REST replies, as `gh api` saves them: items, and the side files that belong to one."""

import re
from collections import defaultdict

from pullbook.model import addresses, formats
from pullbook.model.addresses import Address
from pullbook.model.items import GITHUB, Gap, Item, Reading, Repository
from pullbook.model.weaving import in_time_order
from pullbook.read import rest_events, rest_items
from pullbook.read.vocabulary import Json

_DEFAULT_PAGE = 30
_CAPS = {"commits": 250, "files": 3000}
_OWNER_KEYS = ("pull_request_url", "html_url", "issue_url", "url", "blob_url", "contents_url")
_ONLY_IN_TIMELINES = {"commented", "committed", "reviewed", "cross-referenced"}


def kind_of(record: Json) -> str | None:
    """Which endpoint a record is from."""
    url, page = str(record.get("url") or ""), str(record.get("html_url") or "")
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
    is_snake_case = bool(page) or any(key in record for key in ("created_at", "user", "merged_at"))
    if is_snake_case and ("number" in record or "title" in record):
        address = addresses.parse(page or url)
        return "item" if (address.number if address else "number" in record and not page) else None
    return None


def is_rest(value: Json) -> bool:
    return kind_of(value) is not None


def read(records: list[Json]) -> Reading:
    reading = Reading()
    side: dict[str, list[Json]] = defaultdict(list)
    for record in records:
        kind = kind_of(record) or ""
        if kind == "item":
            reading.items.append(rest_items.item(record, formats.REST))
        elif kind in ("milestone", "label", "repository"):
            reading.repositories += _repository(kind, record)
        else:
            side[kind].append(record)
    for section, entries in side.items():
        reading.items += _side_file(section, entries)
    if len(records) == len(reading.items) == _DEFAULT_PAGE and not side:
        reading.warnings.append(
            "it lists exactly 30 items, probably only the first page. Add --paginate to the gh api command"
        )
    return reading


def _repository(kind: str, record: Json) -> list[Repository]:
    address = addresses.parse(record.get("html_url")) or addresses.parse(record.get("url"))
    if not address:
        return []
    found = Repository(address.repo, host=address.host)
    if kind == "label":
        found.labels = [rest_items.label(record)]
    elif kind == "milestone":
        found.milestones = [rest_items.milestone(record)]
    else:
        found.id, found.private = record.get("id"), record.get("private")
        found.description, found.default_branch = record.get("description"), record.get("default_branch")
    return [found]


def _owner(record: Json) -> Address | None:
    parent = record.get("issue") if isinstance(record.get("issue"), dict) else {}
    urls = (parent.get("html_url") if parent else None, *map(record.get, _OWNER_KEYS))
    found = [address for address in map(addresses.parse, urls) if address]
    return next((address for address in found if address.number), found[0] if found else None)


def _side_file(section: str, records: list[Json]) -> list[Item]:
    """One fragment for each item that the records name. Those naming none go to the only one, if any."""
    owners = [_owner(record) for record in records]
    named: dict[tuple[str, int | None], Address] = {
        (owner.repo, owner.number): owner for owner in owners if owner and owner.number
    }
    fallback = next(iter(named.values())) if len(named) == 1 else None
    fallback = fallback or next((o._replace(number=None, type=None) for o in owners if o), None)
    groups: dict[tuple[str, int | None] | None, list[Json]] = defaultdict(list)
    for record, owner in zip(records, owners, strict=True):
        owner = owner if owner and owner.number else fallback
        groups[(owner.repo, owner.number) if owner else None].append(record)
    fragments = []
    for key, group in groups.items():
        owner = named.get(key, fallback) if key else None
        fragment = Item(formats.REST, host=owner.host if owner else GITHUB, fragment=True)
        if owner:
            fragment.repo, fragment.number = owner.repo, owner.number
            # An API URL says /issues/ for both types.
            fragment.type = "pull" if owner.type == "pull" or section not in ("comments", "events") else None
            if section == "comments" and (page := addresses.parse(group[0].get("html_url"))):
                fragment.type = page.type
        _fill(fragment, section, group, len(records))
        fragments.append(fragment)
    return fragments


def _fill(fragment: Item, section: str, records: list[Json], total: int) -> None:
    sections = [section]
    if section == "files":
        fragment.files = [rest_items.changed_file(record) for record in records]
        head = re.search(r"ref=([0-9a-f]{40})", str(records[0].get("contents_url")))
        fragment.head_sha = head[1] if head else None
    elif section == "commits":
        fragment.timeline = [rest_events.commit(record) for record in records]
        fragment.head_sha = records[-1].get("sha")
    elif section == "review_comments":
        fragment.timeline = rest_events.timeline([], records)
    elif section == "events":
        fragment.timeline = rest_events.timeline(records, [])
        if any(record["event"] in _ONLY_IN_TIMELINES for record in records):
            sections += ["comments", "reviews", "commits"]
        else:  # the repository's own list is newest first
            fragment.timeline = in_time_order(fragment.timeline)
    else:
        reader = rest_events.comment if section == "comments" else rest_events.review
        fragment.timeline = in_time_order(map(reader, records))
    if total == _DEFAULT_PAGE:
        reason = "its file lists exactly 30, probably only the first page: add --paginate"
    elif total == _CAPS.get(section):
        reason = f"GitHub lists at most {total:,}"
    else:
        fragment.holds += sections
        return
    fragment.gaps += [Gap(key, reason) for key in sections]

"""What is new for each person: the last week's changes to their work, and when they reviewed what.

A person's page is made from these.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from pullbook.analyse.catalogue import Catalogue
from pullbook.analyse.findings import Findings
from pullbook.analyse.shipping.landed import landed_at
from pullbook.analyse.summary import Key, Summary
from pullbook.analyse.turns.acts import SPEECH, Act, ActKind, unpacked_acts
from pullbook.analyse.turns.turn import Turn

_VERDICTS = (ActKind.APPROVED, ActKind.APPROVED_IN_WORDS, ActKind.REQUESTED_CHANGES)
_REVIEW_ANCHORS = ("pullrequestreview-", "discussion_r")


@dataclass
class News:
    """What happened to one item."""

    item: Summary
    at: str = ""  # the last of it
    came_to_wait: bool = False
    was_merged: bool = False
    answered_by: list[str] = field(default_factory=list)


class Review(NamedTuple):
    pull: Summary
    at: str | None  # of the person's last review of it
    anchor: str | None


def news_since(since: str, authored: list[Summary], awaited: list[Turn], findings: Findings) -> list[News]:
    """For the person who wrote these items and whose move these turns are. The latest comes first."""
    found: dict[Key, News] = {}

    def news_of(item: Summary, at: str) -> News:
        news = found.setdefault(item.key, News(item))
        news.at = max(news.at, at)
        return news

    for turn in awaited:
        if turn.since and turn.since >= since:
            news_of(turn.item, turn.since).came_to_wait = True
    for item in authored:
        if (item.active_at or "") < since:
            continue
        if item.type == "pull" and (merged_at := landed_at(item, findings)) and merged_at >= since:
            news_of(item, merged_at).was_merged = True
        for act in unpacked_acts(item.acts):
            is_answer = act.kind in SPEECH and act.actor != item.author and act.at >= since
            if is_answer and act.actor and findings.catalogue.is_person(act.actor):
                answered_by = news_of(item, act.at).answered_by
                if act.actor not in answered_by:
                    answered_by.append(act.actor)
    return sorted(found.values(), key=lambda news: (news.at, news.item.key), reverse=True)


def reviews_by_person(catalogue: Catalogue) -> dict[str, list[Review]]:
    """By login in lower case. The latest come first, and last those that the dumps do not date."""
    reviews = defaultdict(list)
    for pull in catalogue.newest_first:
        acts = unpacked_acts(pull.acts) if pull.reviewed_by else []
        last = {act.actor: act for act in acts if _is_review(act)}
        for login in pull.reviewed_by:
            act = last.get(login)
            # Where a dump has only days, a review without words may have borrowed an earlier event's.
            at = act.at if act and (act.is_dated_comment or pull.metrics.exact) else None
            reviews[login.lower()].append(Review(pull, at, act.anchor if act else None))
    for of_person in reviews.values():
        of_person.sort(key=lambda review: review.at or "", reverse=True)
    return reviews


def _is_review(act: Act) -> bool:
    return act.kind in _VERDICTS or (act.anchor or "").startswith(_REVIEW_ANCHORS)

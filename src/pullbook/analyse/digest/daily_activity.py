"""Sorts a repository's pull requests, issues, releases and comments by day, and makes digests of them.

The site needs a digest of every month, so the items are gone through once, and each digest only gathers its
days. It also says where the dumps cannot speak for the period.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.digest.direct_commits import direct_commits_by_day
from pullbook.analyse.digest.periods import Period, day_name
from pullbook.analyse.digest.records import EVERYTHING, Digest, DigestItem, Discussion, Focus, Tagged, Week
from pullbook.analyse.findings import Findings
from pullbook.analyse.notes.scopes import notes_of_pulls
from pullbook.analyse.shipping.landed import landed_at
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.stats.completeness import is_selection
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.acts import Act, unpacked_acts
from pullbook.config.release_notes import Layout

_MOST_DISCUSSIONS = 5
_FEWEST_COMMENTS = 3
_FEWEST_PEOPLE = 2
_DEDUCIBLE = frozenset({"state", "merged_at", "closed_at"})


@dataclass
class _Day:
    merged: list[Summary] = field(default_factory=list)
    opened_pulls: list[Summary] = field(default_factory=list)
    closed_pulls: list[Summary] = field(default_factory=list)
    direct_commits: int = 0
    opened: list[Summary] = field(default_factory=list)
    closed: list[Summary] = field(default_factory=list)
    releases: list[Tagged] = field(default_factory=list)
    comments: dict[int, list[Act]] = field(default_factory=dict)  # by an item's number


class DailyActivity:
    def __init__(
        self, repo: Repo, findings: Findings, layout: Layout, focus: Focus = EVERYTHING, since: str = ""
    ) -> None:
        """`since` is the first day that will be asked for."""
        self._repo = repo
        self._findings = findings
        self._layout = layout
        self._focus = focus
        self._whole_since = _whole_since(repo)
        self._by_day: dict[str, _Day] = defaultdict(_Day)
        for item in filter(focus.covers, reversed(repo.items)):
            if (
                max(item.created_at or "", item.active_at or "", item.closed_at or "", item.merged_at or "")
                >= since
            ):
                self._enter(item)
        shipped = findings.shipped.get(repo.name)
        if shipped and not focus.is_narrow:
            self._enter_clone(shipped, since)

        undated = self._by_day.pop("", _Day())
        pulls = (*undated.merged, *undated.opened_pulls, *undated.closed_pulls)
        self.undated = len({item.number for item in (*pulls, *undated.opened, *undated.closed)})
        self._days = sorted(self._by_day)
        self._stale_clone_ends_at = shipped.ends_at if shipped and shipped.merged_since else None

    @property
    def months(self) -> list[str]:
        """Those in which anything may have happened, newest first."""
        return sorted({day[:7] for day in self._days}, reverse=True)

    def digest(self, period: Period) -> Digest:
        days = self._days[bisect_left(self._days, period.since) : bisect_right(self._days, period.until)]
        weeks = [
            self._week(week, [self._by_day[day] for day in its_days])
            for week, its_days in groupby(days, period.week_of)
        ]
        return Digest(
            host=self._repo.host,
            repo=self._repo.name,
            period=period,
            focus=self._focus,
            weeks=[week for week in reversed(weeks) if not week.is_empty],
            is_partial=self._is_partial(period),
            is_sample=self._is_sample(period),
            caveats=self._caveats(period, [self._by_day[day] for day in days]),
        )

    def _on(self, time: str | None) -> _Day:
        return self._by_day[(time or "")[:10]]

    def _enter(self, item: Summary) -> None:
        if item.type == "issue":
            self._on(item.created_at).opened.append(item)
            if item.state == "closed":
                self._on(item.closed_at).closed.append(item)
        else:
            self._on(item.created_at).opened_pulls.append(item)
            if (at := landed_at(item, self._findings)) is not None:
                self._on(at).merged.append(item)
            elif item.state == "closed":
                self._on(item.closed_at).closed_pulls.append(item)
        for act in unpacked_acts(item.acts) if item.comments >= _FEWEST_COMMENTS else ():
            if act.is_dated_comment and self._findings.catalogue.is_person(act.actor):
                self._on(act.at).comments.setdefault(item.number, []).append(act)

    def _enter_clone(self, shipped: Shipped, since: str) -> None:
        for release in shipped.releases.oldest_first:
            self._on(release.at).releases.append(Tagged(release.tag, release.at))
        # Where the dumps lack pull requests, their commits would pass for direct ones.
        if self._whole_since is None or not self._repo.items:
            return
        first_day = max(since, self._whole_since or (self._repo.items[-1].created_at or "")[:10])
        for day, commits in self._findings.keep(direct_commits_by_day, shipped, first_day).items():
            if day <= (self._repo.as_of or "")[:10]:
                self._on(day).direct_commits = commits

    def _week(self, period: Period, days: list[_Day]) -> Week:
        merged = [pull for day in days for pull in day.merged]
        return Week(
            period=period,
            is_partial=self._is_partial(period),
            merged=_named(merged),
            notes=notes_of_pulls(period.name, merged, self._repo, self._findings, self._layout),
            releases=[release for day in days for release in day.releases],
            opened_pulls=_named(pull for day in days for pull in day.opened_pulls),
            closed_pulls=_named(pull for day in days for pull in day.closed_pulls),
            direct_commits=sum(day.direct_commits for day in days),
            opened=_named(issue for day in days for issue in day.opened),
            closed=_named(issue for day in days for issue in day.closed),
            discussions=self._liveliest(days),
        )

    def _liveliest(self, days: list[_Day]) -> list[Discussion]:
        comments: dict[int, list[Act]] = defaultdict(list)
        for day in days:
            for number, acts in day.comments.items():
                comments[number] += acts
        found = []
        for number, acts in comments.items():
            people = len({act.actor for act in acts})
            if len(acts) >= _FEWEST_COMMENTS and people >= _FEWEST_PEOPLE:
                item = self._findings.catalogue.items[self._repo.name, number]
                found.append(
                    Discussion(DigestItem(number, item.type, item.title), len(acts), people, acts[0].anchor)
                )
        found.sort(key=lambda each: (-each.comments, -each.people, each.item.number))
        return found[:_MOST_DISCUSSIONS]

    def _is_partial(self, period: Period) -> bool:
        return bool(self._repo.as_of) and (self._repo.as_of or "")[:10] <= period.until

    def _is_sample(self, period: Period) -> bool:
        return self._whole_since is None or period.since < self._whole_since

    def _caveats(self, period: Period, days: list[_Day]) -> list[str]:
        """Those of a past period say nothing that a newer dump would change."""
        caveats = []
        if self._repo.as_of and self._is_partial(period):
            caveats.append(f"Partial: the dumps end on {day_name(self._repo.as_of)}.")
        if self._is_sample(period):
            caveats.append("Incomplete: the dumps hold only some of the items of this time.")
        if self._stale_clone_ends_at and self._stale_clone_ends_at[:10] <= period.until:
            caveats.append(
                f"The clone ends on {day_name(self._stale_clone_ends_at)}, and has no later release."
            )
        if self._focus.label and any(item.labels is None for item in self._repo.items):
            caveats.append("The dumps lack the labels of some items, which are left out.")
        ended = (item for day in days for item in (*day.merged, *day.closed_pulls, *day.closed))
        if any(_DEDUCIBLE.intersection(item.inferred) for item in ended):
            caveats.append("The dumps do not state every merge and close, so some are deduced.")
        return caveats


def _named(items: Iterable[Summary]) -> list[DigestItem]:
    return [DigestItem(item.number, item.type, item.title) for item in items]


def _whole_since(repo: Repo) -> str | None:
    """The first day for which the dumps can speak: empty for all time, and None if there is none."""
    recent = repo.without_remnant(repo.items)
    if not recent:
        return ""
    if is_selection(recent):
        return None
    lowest = repo.items[-1]
    return repo.dense_since or ((lowest.created_at or "")[:10] if lowest.number > 1 else "")

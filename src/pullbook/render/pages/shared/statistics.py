"""The figures that milestone and label pages have in common.

Takes a group of items, and gives their counts, times to review and merge, ages and reviewers, which
templates/parts/statistics.html draws.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats import figures
from pullbook.analyse.stats.counts import Activity, activity
from pullbook.analyse.stats.figures import FEWEST, Counts, Figure, Spread
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render.charts.chart import Bar, Chart, bar_width
from pullbook.render.charts.over_time import activity_chart
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import Shortlist

_MOST_REVIEWERS = 8
_AGES = ("Under a week", "Up to a month", "Up to 3 months", "Up to a year", "Over a year")


class FigureLine(Record):
    name: str
    spread: Spread
    exact: bool
    repository_median: float | None


class Statistics(Record):
    """Its chart is a property, so that only a page that must be made again pays for it."""

    pulls: Counts
    issues: Counts
    figures: list[FigureLine]
    since: str | None  # if older pull requests are left out of the figures
    without_reviews: int
    activity: Activity | None
    ages: list[Bar]
    reviewers: Shortlist[Bar]

    @property
    def activity_chart(self) -> Chart | None:
        return activity_chart(self.activity) if self.activity else None


def statistics_of(
    context: Context,
    repo: Repo,
    items: Sequence[Summary],
    overflow: Overflow,
    compared_with: Sequence[Figure] = (),
) -> Statistics:
    pulls = [item for item in items if item.type == "pull"]
    measured = repo.without_remnant(pulls)
    return Statistics(
        pulls=figures.count_states(pulls),
        issues=figures.count_states([item for item in items if item.type == "issue"]),
        figures=figure_lines(figures.figures(measured, repo.as_of), compared_with),
        since=repo.dense_since if len(measured) < len(pulls) else None,
        without_reviews=sum(not pull.metrics.knows_reviews for pull in pulls),
        activity=activity(pulls, repo.dense_since),
        ages=_age_bars(figures.open_ages(pulls, repo.as_of)),
        reviewers=overflow.cut(_reviewer_bars(context, pulls), _MOST_REVIEWERS, "reviewers", "Review load"),
    )


def figure_lines(own: Sequence[Figure], compared_with: Sequence[Figure] = ()) -> list[FigureLine]:
    """One for each figure that has a sample."""
    overall = {figure.name: figure for figure in compared_with}
    lines = []
    for figure in own:
        other = overall.get(figure.name, Figure(figure.name, None, None))
        for exact, spread, theirs in (
            (True, figure.exact, other.exact),
            (False, figure.in_days, other.in_days),
        ):
            if spread:
                lines.append(FigureLine(figure.name, spread, exact, theirs.median if theirs else None))
    return lines


def _age_bars(counts: list[int]) -> list[Bar]:
    if sum(counts) < FEWEST:
        return []
    return [Bar(age, count, bar_width(count, max(counts))) for age, count in zip(_AGES, counts, strict=True)]


def _reviewer_bars(context: Context, pulls: list[Summary]) -> list[Bar]:
    reviewers = [pull.reviewed_by for pull in pulls if pull.reviewed_by]
    if len(reviewers) < FEWEST:
        return []
    reviewed = Counter(chain.from_iterable(reviewers))
    people = sorted(
        filter(context.catalogue.is_person, reviewed), key=lambda login: (-reviewed[login], login)
    )
    return [
        Bar(
            login,
            reviewed[login],
            bar_width(reviewed[login], reviewed[people[0]]),
            context.person_path(login),
        )
        for login in people
    ]

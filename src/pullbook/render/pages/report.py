"""The figures that repository, milestone and label pages have in common."""

from collections.abc import Iterator, Sequence

from pullbook.analyse import figures
from pullbook.analyse.figures import Activity, Counts, Figure, Spread, Trend
from pullbook.analyse.groups import Repo
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render.charts.chart import Bar, Chart, bar_width
from pullbook.render.charts.over_time import activity_chart, trend_chart
from pullbook.render.pages.context import Context
from pullbook.render.pages.lines import Shortlist
from pullbook.render.pages.overflow import Overflow

_MOST_REVIEWERS = 8
_AGES = ("Under a week", "Up to a month", "Up to 3 months", "Up to a year", "Over a year")


class FigureLine(Record):
    name: str
    spread: Spread | None = None
    exact: bool = True
    repository_median: float | None = None
    why_none: str = ""


class Report(Record):
    """Its charts are properties, so that only a page that must be made again pays for them."""

    pulls: Counts
    issues: Counts
    figures: list[FigureLine]
    is_compared: bool
    without_reviews: int
    activity: Activity | None
    trend: Trend
    ages: list[Bar]
    reviewers: Shortlist[Bar]

    @property
    def activity_chart(self) -> Chart | None:
        return activity_chart(self.activity) if self.activity else None

    @property
    def trend_chart(self) -> Chart | None:
        return trend_chart(self.trend) if len(self.trend.months) > 1 else None


def report_on(
    context: Context,
    repo: Repo,
    items: Sequence[Summary],
    overflow: Overflow,
    compared_with: Sequence[Figure] = (),
) -> Report:
    pulls = [item for item in items if item.type == "pull"]
    without_reviews = sum(not pull.metrics.knows_reviews for pull in pulls)
    overall = {figure.name: figure for figure in compared_with}
    lines: list[FigureLine] = []
    for figure in figures.figures(pulls, repo.as_of):
        measured = list(_measured_lines(figure, overall.get(figure.name)))
        lines += measured or [
            FigureLine(figure.name, why_none=_why_none(figure, without_reviews == len(pulls)))
        ]
    return Report(
        pulls=figures.count_states(pulls),
        issues=figures.count_states([item for item in items if item.type == "issue"]),
        figures=lines,
        is_compared=bool(overall),
        without_reviews=without_reviews,
        activity=figures.activity(pulls),
        trend=figures.trend(pulls),
        ages=_age_bars(figures.open_ages(pulls, repo.as_of)),
        reviewers=overflow.cut(_reviewer_bars(context, pulls), _MOST_REVIEWERS, "reviewers", "Review load"),
    )


def _measured_lines(figure: Figure, overall: Figure | None) -> Iterator[FigureLine]:
    if figure.exact:
        median = overall.exact.median if overall and overall.exact else None
        yield FigureLine(figure.name, figure.exact, exact=True, repository_median=median)
    if figure.in_days:
        median = overall.in_days.median if overall and overall.in_days else None
        yield FigureLine(figure.name, figure.in_days, exact=False, repository_median=median)


def _why_none(figure: Figure, lacks_all_reviews: bool) -> str:
    if figure.name in ("first_response", "first_review") and lacks_all_reviews:
        return "Cannot be measured: the dumps lack reviews"
    if figure.name == "in_draft":
        return "No draft that the dumps can measure"
    return "None that the dumps can measure"


def _age_bars(counts: list[int]) -> list[Bar]:
    if not any(counts):
        return []
    return [Bar(age, count, bar_width(count, max(counts))) for age, count in zip(_AGES, counts, strict=True)]


def _reviewer_bars(context: Context, pulls: list[Summary]) -> list[Bar]:
    loads = figures.review_load(pulls, context.catalogue.bots)
    most = max((load.reviewed for load in loads), default=0)
    return [
        Bar(
            load.login,
            load.reviewed,
            bar_width(load.reviewed, most),
            path=context.person_path(load.login),
            note=f"+{load.asked} asked" if load.asked else "",
        )
        for load in loads
    ]

"""The figures that repository, milestone and label pages have in common."""

from collections.abc import Sequence

from pullbook.analyse import figures
from pullbook.analyse.figures import Activity, Counts, Figure, Trend
from pullbook.analyse.groups import Repo
from pullbook.analyse.summary import Summary
from pullbook.model.record import Record
from pullbook.render.pages.context import Context

_MOST_REVIEWERS = 8


class Report(Record):
    pulls: Counts
    issues: Counts
    figures: list[Figure]
    without_reviews: int
    activity: Activity | None
    trend: Trend
    ages: list[int]
    load: list[tuple[str, str | None, int, int]]  # login, page, reviewed, asked


def report(context: Context, repo: Repo, items: Sequence[Summary]) -> Report:
    pulls = [item for item in items if item.type == "pull"]
    load = figures.review_load(pulls, context.catalogue.bots)[:_MOST_REVIEWERS]
    return Report(
        pulls=figures.count_states(pulls),
        issues=figures.count_states([item for item in items if item.type == "issue"]),
        figures=figures.figures(pulls, repo.as_of),
        without_reviews=sum(not pull.metrics.knows_reviews for pull in pulls),
        activity=figures.activity(pulls),
        trend=figures.trend(pulls),
        ages=figures.open_ages(pulls, repo.as_of),
        load=[(login, context.person_path(login), reviewed, asked) for login, reviewed, asked in load],
    )

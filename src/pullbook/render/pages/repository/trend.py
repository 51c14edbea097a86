"""The part of the overview that asks: is it getting better?

Takes a repository, and gives the sentence, charts and review load that templates/parts/trend.html draws, with
what the dumps do not let it say.
"""

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats import completeness, counts, figures
from pullbook.analyse.stats.cohorts import ANSWER_DAYS, FINISH_DAYS, Cohorts, Comparison, compare_periods
from pullbook.analyse.stats.counts import Activity, Backlog
from pullbook.analyse.stats.figures import FEWEST
from pullbook.analyse.stats.waits import TimeSpent, reviewer_loads, time_spent
from pullbook.analyse.turns.turn import Turn, WaitsOn
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.render.charts import over_time
from pullbook.render.charts.chart import Bar, Chart, bar_width
from pullbook.render.pages.shared.context import Context
from pullbook.render.pages.shared.lists import Overflow
from pullbook.render.pages.shared.rows import Shortlist
from pullbook.render.pages.shared.statistics import FigureLine, figure_lines

_MOST_REVIEWERS = 6
_LOAD_DAYS = 90
_CHART_YEARS = 2
_MOSTLY_HELD = 0.6
_WAITS: dict[WaitsOn, str] = {
    "reviewers": "Waiting for reviewers",
    "author": "Waiting for the author",
    "merger": "Waiting for the merge",
    "blocker": "Blocked",
}
_CLAIMS = {
    "answered": f"pull requests that needed an answer got one within {ANSWER_DAYS} days",
    "commented": f"pull requests that needed an answer got a comment within {ANSWER_DAYS} days",
    "finished": f"pull requests were merged or closed within {FINISH_DAYS} days",
    "issues_answered": f"issues were answered within {ANSWER_DAYS} days",
}
_DOUBTS: dict[tuple[bool, ...], str] = {  # by which of the changes are beyond chance
    (False,): "That difference could be chance.",
    (False, False): "Neither is a clear change.",
    (True, False): "Only the first is a clear change.",
    (False, True): "Only the second is a clear change.",
}


class WaitLine(Record):
    on: WaitsOn
    name: str
    percent: int
    mean_seconds: int


class LoadLine(Record):
    waiting: Bar
    reviewed: int


class Trend(Record):
    """Its charts are properties, so that only a page that must be made again pays for them."""

    comparison: Comparison | None
    sentence: str
    limits: list[str]  # what the dumps do not let it say
    activity: Activity | None
    backlog: list[Backlog]
    replayed: int
    waits: list[WaitLine]
    loads: Shortlist[LoadLine]
    load_days: int
    unasked: int  # pull requests that wait for any reviewer
    figures: list[FigureLine]
    since: str | None  # before which the dumps hold only a remnant

    @property
    def activity_chart(self) -> Chart | None:
        return over_time.activity_chart(self.activity) if self.activity else None

    @property
    def cohort_chart(self) -> Chart | None:
        return over_time.cohort_chart(self.comparison) if self.comparison else None

    @property
    def backlog_chart(self) -> Chart | None:
        return over_time.backlog_chart(self.backlog) if self.backlog else None


def trend_of(context: Context, repo: Repo, overflow: Overflow) -> Trend | None:
    if not repo.as_of or not repo.items:
        return None
    is_selection = completeness.is_selection(repo.without_remnant(repo.items))
    comparison = None if is_selection else compare_periods(repo, context.catalogue)
    turns = context.findings.turns_of(repo.pulls)
    spent = None
    if comparison:
        since = max(times.days_before(repo.as_of, comparison.days), repo.dense_since or "")
        spent = time_spent(repo, since, context.catalogue.bots, context.settings)
    charts_since = max(_first_of_month(repo.as_of, years_back=_CHART_YEARS), repo.dense_since or "")
    return Trend(
        load_days=_LOAD_DAYS,
        comparison=comparison,
        sentence=_sentence(comparison) if comparison else "",
        limits=_limits(repo, comparison, is_selection),
        activity=counts.activity(repo.pulls, charts_since),
        backlog=[] if is_selection else counts.backlog(repo.items, charts_since, repo.as_of),
        replayed=spent.pulls if spent else 0,
        waits=_wait_lines(spent) if spent else [],
        loads=overflow.cut(_load_lines(context, repo, turns), _MOST_REVIEWERS, "loads", "Review load"),
        unasked=sum(turn.on == "reviewers" and not turn.who and turn.pace != "dormant" for turn in turns),
        figures=figure_lines(figures.figures(repo.without_remnant(repo.pulls), repo.as_of)),
        since=repo.dense_since,
    )


def _first_of_month(time: str, years_back: int) -> str:
    return f"{int(time[:4]) - years_back}{time[4:7]}-01"


def _sentence(comparison: Comparison) -> str:
    """It stands alone, so that it can be quoted."""
    told = [each for each in comparison.cohorts if each.measure != "issues_answered"] or comparison.cohorts
    first_compared = next((each for each in told if each.before), None)
    when = f"in the {comparison.days} days before"
    clauses = [_clause(each, when if each is first_compared else "") for each in told]
    opening = f"In the {comparison.days} days to {words.day(comparison.as_of)}"
    are_clear = tuple(each.change != "unclear" for each in told if each.before)
    return f"{opening}, {'; '.join(clauses)}. {_DOUBTS.get(are_clear, '')}".rstrip()


def _clause(cohorts: Cohorts, when: str) -> str:
    latest, before = cohorts.latest, cohorts.before
    assert latest
    clause = f"{latest.percent}% of {latest.size:,} {_CLAIMS[cohorts.measure]}"
    if not before:
        return clause
    joint = "against" if cohorts.change == "unclear" else f"{cohorts.change} from"
    return f"{clause}, {joint} {before.percent}% of {before.size:,} {when}".rstrip()


def _limits(repo: Repo, comparison: Comparison | None, is_selection: bool) -> list[str]:
    if not comparison:
        if is_selection and len(repo.items) >= FEWEST:
            return ["These dumps hold a selection of the repository’s items, which cannot show a trend."]
        return ["These dumps hold too few recent pull requests to show a trend."]
    limits = [f"What ended unanswered within {ANSWER_DAYS} days needed no answer. Bots’ work is left out."]
    if not any(each.before for each in comparison.cohorts):
        limits.append("The dumps hold too few from the time before to compare with.")
    if any(each.measure == "commented" for each in comparison.cohorts):
        limits.append(
            "The dumps lack reviews, so they show neither silent approvals nor where the time goes."
        )
    since = times.days_before(comparison.as_of, 2 * comparison.days)
    compared = [item for item in repo.without_remnant(repo.items) if (item.created_at or "") >= since]
    if compared and (held := completeness.share_held(compared)) < _MOSTLY_HELD:
        limits.append(f"The dumps hold {held:.0%} of the item numbers of this time, and the rest may differ.")
    if repo.dense_since:
        limits.append(
            f"Figures begin on {words.day(repo.dense_since)}: the dumps hold only some older items."
        )
    return limits


def _wait_lines(spent: TimeSpent) -> list[WaitLine]:
    total = sum(spent.seconds.values())
    return [
        WaitLine(on, name, round(100 * spent.seconds[on] / total), spent.seconds[on] // spent.pulls)
        for on, name in _WAITS.items()
        if spent.seconds.get(on)
    ]


def _load_lines(context: Context, repo: Repo, turns: list[Turn]) -> list[LoadLine]:
    if len(repo.pulls) < FEWEST or not repo.as_of:
        return []
    loads = reviewer_loads(repo, turns, times.days_before(repo.as_of, _LOAD_DAYS), context.catalogue.bots)
    lines = []
    for load in loads:
        width = bar_width(load.waiting, loads[0].waiting)
        lines.append(
            LoadLine(Bar(load.login, load.waiting, width, context.person_path(load.login)), load.reviewed)
        )
    return lines

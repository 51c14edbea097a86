"""The charts along a time axis: activity, shares answered and finished, backlog and burn-up.

Each function takes a series from the analysis, and gives a `Chart` with its marks and the same figures as a
table, for those who cannot see it.
"""

import math

from pullbook.analyse.stats.cohorts import Comparison, Share
from pullbook.analyse.stats.counts import Activity, Backlog, BurnUpPoint
from pullbook.model import times
from pullbook.render import words
from pullbook.render.charts import chart
from pullbook.render.charts.chart import Chart, Mark, Series, Tick
from pullbook.text import wording

_FEWEST_POINTS = 3
_TINT_OF_MEASURE = {"answered": "opened", "commented": "opened", "finished": "merged"}


def activity_chart(activity: Activity) -> Chart:
    periods, unit = activity.periods, activity.unit
    opened = [period.opened for period in periods]
    merged = [period.merged for period in periods]
    names = [_period_name(unit, period.start) for period in periods]
    scale = chart.Counting(max(opened + merged))
    slot = 1000 / len(periods)
    middles = [slot * (at + 0.5) for at in range(len(periods))]
    width = min(slot * 0.4, 40)

    def bars(values: list[int], shift: float) -> str:
        path = ""
        for middle, value in zip(middles, values, strict=True):
            if height := round(scale.place(value), 1):
                path += f"M{middle + shift:.1f} 100v-{height}h{width:.1f}v{height}z"
        return path

    step = math.ceil(len(periods) / (6 if unit == "year" else 3))
    ticks = [Tick(round(middles[at] / 10, 2), names[at]) for at in range(step // 2, len(periods), step)]
    return Chart(
        title=f"Pull requests opened and merged, by {unit}",
        summary=f"{sum(opened):,} opened and {sum(merged):,} merged since {names[0]}",
        x_ticks=chart.spaced_out(ticks),
        y_ticks=scale.ticks,
        marks=[Mark("area opened", bars(opened, -width)), Mark("area merged", bars(merged, 0))],
        legend=[Series("opened", "Opened"), Series("merged", "Merged")],
        columns=(unit.capitalize(), "Opened", "Merged"),
        rows=[
            (name, period.opened, period.merged)
            for name, period in zip(names, periods, strict=True)
            if period.opened or period.merged
        ],
    )


def _period_name(unit: str, start: str) -> str:
    match unit:
        case "year":
            return start[:4]
        case "quarter":
            return f"Q{int(start[5:7]) // 3 + 1} {start[:4]}"
        case "month":
            return words.month(start)
        case _:
            return words.day(start)


def cohort_chart(comparison: Comparison) -> Chart | None:
    """Each share stands in the middle of its period."""
    drawn = [
        each
        for each in comparison.cohorts
        if each.measure in _TINT_OF_MEASURE and len(list(filter(None, each.shares))) >= _FEWEST_POINTS
    ]
    if not drawn:
        return None
    now, length = times.seconds(comparison.as_of), comparison.days * times.DAY
    oldest = max(back for each in drawn for back, share in enumerate(each.shares) if share)
    ends = {back: now - back * length for back in range(oldest, -1, -1)}
    calendar = chart.Calendar(ends[oldest] - length, now)
    marks, legend = [], []
    for each in drawn:
        line = dots = ""
        pen = "M"
        for back, end in ends.items():
            share = each.shares[back]
            if share:
                place = f"{calendar.place(end - length / 2) * 10:.0f} {100 - share.percent}"
                line += pen + place
                dots += f"M{place}h0"
            pen = "L" if share else "M"  # a line across a gap would suggest a value there
        tint = _TINT_OF_MEASURE[each.measure]
        marks += [Mark(f"stroke {tint}", line), Mark(f"dots {tint}", dots)]
        legend.append(Series(tint, words.MEASURES[each.measure]))

    def cell(share: Share | None) -> str:
        return f"{share.percent}% of {share.size:,}" if share else "–"

    return Chart(
        title=f"Handled in time, in periods of {comparison.days} days",
        summary=f"Shares for {len(ends)} periods",
        x_ticks=calendar.ticks,
        y_ticks=[Tick(percent, f"{percent}%") for percent in (0, 50, 100)],
        marks=marks,
        legend=legend,
        columns=(f"{comparison.days} days to", *(series.name for series in legend)),
        rows=[
            (words.day(times.from_seconds(end)), *(cell(each.shares[back]) for each in drawn))
            for back, end in ends.items()
        ],
    )


def backlog_chart(weeks: list[Backlog]) -> Chart:
    days = [times.seconds(week.day) for week in weeks]
    calendar = chart.Calendar(days[0], days[-1])
    counts = {"Pull requests": [week.pulls for week in weeks], "Issues": [week.issues for week in weeks]}
    counts = {name: values for name, values in counts.items() if any(values)}
    scale = chart.Counting(max(map(max, counts.values())))
    legend = [Series("open" if name == "Pull requests" else "draft", name) for name in counts]

    def line(values: list[int]) -> str:
        places = zip(map(calendar.place, days), map(scale.place, values), strict=True)
        return "M" + "L".join(f"{x * 10:.0f} {100 - y:.1f}" for x, y in places)

    changes = [f"{name} from {values[0]:,} to {values[-1]:,}" for name, values in counts.items()]
    return Chart(
        title="Backlog: how many were open",
        summary=f"Since {words.day(weeks[0].day)}: {wording.listed(changes).lower()}",
        x_ticks=calendar.ticks,
        y_ticks=scale.ticks,
        marks=[Mark(f"stroke {series.tint}", line(counts[series.name])) for series in legend],
        legend=legend,
        columns=("On", *counts),
        rows=[
            (words.day(week.day), *(values[at] for values in counts.values()))
            for at, week in enumerate(weeks)
        ],
    )


def burn_up_chart(points: list[BurnUpPoint]) -> Chart:
    days = [times.seconds(point.day) for point in points]
    calendar = chart.Calendar(chart.busy_start(days, days[-1]) - times.DAY, days[-1] + times.DAY)
    latest = points[-1]
    scale = chart.Counting(latest.opened)

    def stairs(values: list[int]) -> str:
        path = "M0 100"
        for day, value in zip(days, values, strict=True):
            path += f"H{calendar.place(day) * 10:.1f}V{100 - scale.place(value):.1f}"
        return path + "H1000"

    opened = stairs([point.opened for point in points])
    finished = stairs([point.finished for point in points])
    return Chart(
        title="Burn-up: items opened and finished",
        summary=f"{latest.finished:,} of {latest.opened:,} finished by {words.day(latest.day)}",
        x_ticks=calendar.ticks,
        y_ticks=scale.ticks,
        marks=[
            Mark("area faint opened", opened + "V100z"),
            Mark("area faint merged", finished + "V100z"),
            Mark("stroke opened", opened),
            Mark("stroke merged", finished),
        ],
        legend=[Series("opened", "Opened"), Series("merged", "Finished")],
        columns=("By", "Opened", "Finished"),
        rows=[(words.day(point.day), point.opened, point.finished) for point in points],
    )

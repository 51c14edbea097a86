"""The charts of counts and medians along a time axis."""

import math

from pullbook.analyse.figures import Activity, Progress, Spread, Trend
from pullbook.model import times
from pullbook.render import words
from pullbook.render.charts import axes
from pullbook.render.charts.chart import Chart, Mark, Series, Tick

_MOST_TREND_MONTHS = 240
_MOST_LARGE_DOTS = 36
_LONGEST_MONTH = 31 * times.DAY


def activity_chart(activity: Activity) -> Chart:
    periods, unit = activity.periods, activity.unit
    opened = [period.opened for period in periods]
    merged = [period.merged for period in periods]
    names = [_period_name(unit, period.start) for period in periods]
    scale = axes.Counting(max(opened + merged))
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
    return Chart(
        title=f"Pull requests opened and merged, by {unit}",
        summary=f"{sum(opened):,} opened and {sum(merged):,} merged since {names[0]}",
        x_ticks=[Tick(round(middles[at] / 10, 2), names[at]) for at in range(step // 2, len(periods), step)],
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


def trend_chart(trend: Trend) -> Chart:
    months = {times.seconds(f"{each.month}-01"): each for each in trend.months[-_MOST_TREND_MONTHS:]}
    to_merge = {start: each.to_merge.median for start, each in months.items() if each.to_merge}
    to_review = {start: each.first_review.median for start, each in months.items() if each.first_review}
    medians = [*to_merge.values(), *to_review.values()]
    scale = axes.Logarithmic(medians) if trend.exact else axes.WholeDays(medians)
    calendar = axes.Calendar(min(months) - 15 * times.DAY, max(months) + 15 * times.DAY)
    dot_size = " small" if len(months) > _MOST_LARGE_DOTS else ""
    marks, legend = [], []
    for series, points in (
        (Series("merged", "To merge"), to_merge),
        (Series("opened", "To first review"), to_review),
    ):
        line = dots = ""
        previous = None
        for start, median in points.items():
            place = f"{calendar.place(start) * 10:.0f} {100 - scale.place(median):.0f}"
            # A line across a gap would suggest values in months that have none.
            is_joined = previous is not None and start - previous <= _LONGEST_MONTH
            line += f"L{place}" if is_joined else f"M{place}"
            dots += f"M{place}h0"
            previous = start
        if points:
            marks += [Mark(f"stroke thin {series.tint}", line), Mark(f"dots {series.tint}{dot_size}", dots)]
            legend.append(series)

    def cell(spread: Spread | None) -> str:
        return f"{words.duration(spread.median, trend.exact)} ({spread.size})" if spread else "–"

    return Chart(
        title="Median times, by month of opening" + (" (log scale)" if trend.exact else " (whole days)"),
        summary=f"Medians for {words.count(len(months), 'month')}",
        x_ticks=calendar.ticks,
        y_ticks=scale.ticks,
        marks=marks,
        legend=legend,
        columns=("Month", "To merge (sample)", "To first review (sample)"),
        rows=[
            (words.month(each.month), cell(each.to_merge), cell(each.first_review))
            for each in months.values()
        ],
    )


def burn_up_chart(points: list[Progress]) -> Chart:
    days = [times.seconds(point.day) for point in points]
    calendar = axes.Calendar(axes.busy_start(days, days[-1]) - times.DAY, days[-1] + times.DAY)
    latest = points[-1]
    scale = axes.Counting(latest.opened)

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

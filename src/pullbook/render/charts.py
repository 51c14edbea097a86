"""The geometry of the charts. Marks are drawn in a box of 1000 by 100 that stretches; text does not."""

from collections.abc import Sequence

from pullbook.analyse.figures import Activity, Spread, Trend
from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import axes, words
from pullbook.render.axes import Tick

MOST_NAMED_LANES = 40
MOST_LANES = 1000

_MOST_TREND_ROWS = 240


class Chart(Record):
    title: str
    summary: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    marks: list[tuple[str, str]]  # classes, SVG path
    legend: list[tuple[str, str]]  # class, wording
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


class Lane(Record):
    number: int
    state: str
    start: str
    end: str
    title: str = ""  # these two only where the lanes are few enough to be named
    path: str = ""


class Lanes(Record):
    ticks: list[Tick]
    lanes: list[tuple[Lane, float, float, str]]  # left, width, duration
    note: str


def _period(unit: str, start: str) -> str:
    if unit == "quarter":
        return f"Q{int(start[5:7]) // 3 + 1} {start[:4]}"
    return start[:4] if unit == "year" else words.month(start) if unit == "month" else words.day(start)


def activity(data: Activity) -> Chart:
    periods = data.periods
    top, y_ticks = axes.counting(max(max(opened, merged) for _, opened, merged in periods))
    slot = 1000 / len(periods)
    width = min(slot * 0.4, 40)

    def bars(column: int, shift: float) -> str:
        heights = ((at, round(100 * int(period[column]) / top, 1)) for at, period in enumerate(periods))
        return "".join(
            f"M{slot * (at + 0.5) + shift:.1f} 100v-{h}h{width:.1f}v{h}z" for at, h in heights if h
        )

    step = -(-len(periods) // (6 if data.unit == "year" else 3))
    labelled = range(step // 2, len(periods), step)
    opened, merged = (sum(int(period[column]) for period in periods) for column in (1, 2))
    return Chart(
        title=f"Pull requests opened and merged, by {data.unit}",
        summary=f"{opened:,} opened and {merged:,} merged since {_period(data.unit, periods[0][0])}",
        x_ticks=[(round(slot * (at + 0.5) / 10, 2), _period(data.unit, periods[at][0])) for at in labelled],
        y_ticks=y_ticks,
        marks=[("area opened", bars(1, -width)), ("area merged", bars(2, 0))],
        legend=[("opened", "Opened"), ("merged", "Merged")],
        columns=(data.unit.capitalize(), "Opened", "Merged"),
        rows=[(_period(data.unit, start), a, b) for start, a, b in periods if a or b],
    )


def trend(data: Trend) -> Chart:
    months = data.months[-_MOST_TREND_ROWS:]
    starts = [times.seconds(f"{month}-01") for month, _, _ in months]
    calendar = axes.Calendar(starts[0] - 15 * times.DAY, starts[-1] + 15 * times.DAY)
    medians = [each.median for _, *both in months for each in both if each]
    if data.exact:
        scale = axes.Logarithmic(medians)
        y_ticks, height = scale.ticks, scale.place
    else:
        top, y_ticks = axes.counting(max(medians) / times.DAY)
        y_ticks = [(at, f"{text} d") for at, text in y_ticks]

        def height(seconds: float) -> float:
            return 100 * seconds / times.DAY / top

    marks, legend = [], []
    for tint, name, series in (
        ("merged", "To merge", [m[1] for m in months]),
        ("opened", "To first review", [m[2] for m in months]),
    ):
        points = [(at, each) for at, each in zip(starts, series, strict=True) if each]
        places = [f"{calendar.place(at) * 10:.0f} {100 - height(each.median):.0f}" for at, each in points]
        # A line would suggest values in months that have none.
        joins = [
            "L" if n and points[n][0] - points[n - 1][0] < 32 * times.DAY else "M" for n in range(len(points))
        ]
        if points:
            marks.append((f"stroke thin {tint}", "".join(map(str.__add__, joins, places))))
            marks.append(
                (f"dots {tint}" + " small" * (len(months) > 36), "".join(f"M{place}h0" for place in places))
            )
            legend.append((tint, name))

    def cell(each: Spread | None) -> str:
        return f"{words.duration(each.median, data.exact)} ({each.size})" if each else "–"

    return Chart(
        title="Median times, by month of opening" + (" (log scale)" if data.exact else " (whole days)"),
        summary=f"Medians for {words.count(len(months), 'month')}",
        x_ticks=calendar.ticks,
        y_ticks=y_ticks,
        marks=marks,
        legend=legend,
        columns=("Month", "To merge (sample)", "To first review (sample)"),
        rows=[(words.month(month), cell(merge), cell(review)) for month, merge, review in months],
    )


def burn_up(points: list[tuple[str, int, int]]) -> Chart:
    days = [times.seconds(day) for day, _, _ in points]
    first, last = axes.busy_start(days, days[-1]), days[-1]
    calendar = axes.Calendar(first - times.DAY, last + times.DAY)
    top, y_ticks = axes.counting(points[-1][1])

    def steps(column: int) -> str:
        rises = (
            f"H{calendar.place(times.seconds(p[0])) * 10:.1f}V{100 - 100 * int(p[column]) / top:.1f}"
            for p in points
        )
        return f"M0 100{''.join(rises)}H1000"

    return Chart(
        title="Burn-up: items opened and finished",
        summary=f"{points[-1][2]:,} of {points[-1][1]:,} finished by {words.day(points[-1][0])}",
        x_ticks=calendar.ticks,
        y_ticks=y_ticks,
        marks=[
            ("area faint opened", steps(1) + "V100z"),
            ("area faint merged", steps(2) + "V100z"),
            ("stroke opened", steps(1)),
            ("stroke merged", steps(2)),
        ],
        legend=[("opened", "Opened"), ("merged", "Finished")],
        columns=("By", "Opened", "Finished"),
        rows=[(words.day(day), opened, finished) for day, opened, finished in points],
    )


def named_lanes(lanes: list[Lane]) -> Lanes:
    # A bare day stands for all of it.
    spans = [
        (times.seconds(lane.start), times.seconds(lane.end) + times.DAY * (len(lane.end) == 10))
        for lane in lanes
    ]
    last = max(max(span) for span in spans)
    first = axes.busy_start([start for start, _ in spans], last)
    calendar = axes.Calendar(first, last)
    placed = []
    for lane, (start, end) in zip(lanes, spans, strict=True):
        exact = times.is_exact(lane.start) and times.is_exact(lane.end)
        left = calendar.place(start)
        width = round(max(0, calendar.place(end) - left), 2)
        placed.append((lane, left, width, words.duration(times.between(lane.start, lane.end), exact)))
    earlier = sum(start < first for start, _ in spans)
    return Lanes(calendar.ticks, placed, f"{earlier:,} opened before the chart begins" if earlier else "")


def thin_lanes(lanes: list[Lane]) -> Chart:
    laid_out = named_lanes(lanes)
    paths: dict[str, list[str]] = {}
    for at, (lane, left, width, _) in enumerate(laid_out.lanes):
        paths.setdefault(lane.state, []).append(
            f"M{left * 10:.0f} {100 * (at + 0.5) / len(lanes):.1f}h{width * 10:.0f}"
        )
    return Chart(
        title="; ".join(filter(None, ("Oldest at the top", laid_out.note))),
        summary=f"{len(lanes):,} lanes, each from a pull request's opening to its end",
        x_ticks=laid_out.ticks,
        y_ticks=[
            (100, f"#{lanes[0].number}"),
            (50, f"#{lanes[len(lanes) // 2].number}"),
            (0, f"#{lanes[-1].number}"),
        ],
        marks=[
            (f"stroke round {state}", "".join(path))
            for state, path in sorted(paths.items(), key=lambda p: -len(p[1]))
        ],
        legend=[(state, words.STATES[state]) for state in sorted(paths)],
        columns=("State", "Pull requests"),
        rows=[(words.STATES[state], len(path)) for state, path in sorted(paths.items())],
    )

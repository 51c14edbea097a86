"""A milestone's chart with a lane for each pull request, from its opening to its end.

Takes each one's start, end and state, and gives its place on a shared time axis. Where they are too many to
name, the lanes become thin lines of one chart.
"""

from collections import defaultdict

from pullbook.model import times
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.render.charts import chart
from pullbook.render.charts.chart import Chart, Mark, Series, Tick
from pullbook.text import wording


class Life(Record):
    """A pull request, and when it began and ended."""

    number: int
    title: str
    path: str
    state: str
    start: str
    end: str


class Lane(Record):
    pull: Life
    left: float
    width: float
    duration: str

    @property
    def right(self) -> float:
        return round(self.left + self.width, 2)


class Lanes(Record):
    lanes: list[Lane]
    ticks: list[Tick]
    legend: list[Series]
    note: str


def lay_out(pulls: list[Life]) -> Lanes:
    starts = [times.seconds(pull.start) for pull in pulls]
    ends = [_end_of(pull.end) for pull in pulls]
    last = max(starts + ends)
    first = chart.busy_start(starts, last)
    calendar = chart.Calendar(first, last)
    lanes = []
    for pull, start, end in zip(pulls, starts, ends, strict=True):
        left = calendar.place(start)
        width = round(max(0, calendar.place(end) - left), 2)
        exact = times.is_exact(pull.start) and times.is_exact(pull.end)
        lanes.append(Lane(pull, left, width, wording.duration(times.between(pull.start, pull.end), exact)))
    states = sorted({pull.state for pull in pulls})
    # Elsewhere, "Open" includes the drafts.
    names = words.STATES | {"open": "Open, not a draft"} if "draft" in states else words.STATES
    earlier = sum(start < first for start in starts)
    return Lanes(
        lanes,
        ticks=calendar.ticks,
        legend=[Series(state, names[state]) for state in states],
        note=f"{earlier:,} opened before the chart begins" if earlier else "",
    )


def _end_of(time: str) -> int:
    """A bare day stands for all of it."""
    return times.seconds(time) + (times.DAY if len(time) == 10 else 0)


def thin_lanes_chart(laid_out: Lanes) -> Chart:
    """For more lanes than there is room to name."""
    lanes = laid_out.lanes
    strokes: dict[str, list[str]] = defaultdict(list)
    for at, lane in enumerate(lanes):
        height = 100 * (at + 0.5) / len(lanes)
        strokes[lane.pull.state].append(f"M{lane.left * 10:.0f} {height:.1f}h{lane.width * 10:.0f}")
    commonest_first = sorted(strokes, key=lambda state: -len(strokes[state]))  # so the rare lie on top
    return Chart(
        title=f"Oldest at the top; {laid_out.note}" if laid_out.note else "Oldest at the top",
        summary=f"{len(lanes):,} lanes, each from a pull request's opening to its end",
        x_ticks=laid_out.ticks,
        y_ticks=[
            Tick(100, f"#{lanes[0].pull.number}"),
            Tick(50, f"#{lanes[len(lanes) // 2].pull.number}"),
            Tick(0, f"#{lanes[-1].pull.number}"),
        ],
        marks=[Mark(f"stroke round {state}", "".join(strokes[state])) for state in commonest_first],
        legend=laid_out.legend,
        columns=("State", "Pull requests"),
        rows=[(series.name, len(strokes[series.tint])) for series in laid_out.legend],
    )

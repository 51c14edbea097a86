"""Words what some items lack, for an item's sidebar and for the sources page.

Takes their gaps, and gives a line for each reason, with commands that work as they are typed.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pullbook.analyse.summary import Key
from pullbook.merge.gaps import with_arguments
from pullbook.model.items import Gap
from pullbook.model.record import Record
from pullbook.render import words
from pullbook.text import wording


class GapLine(Record):
    missing: str
    reason: str
    remedy: str


def gap_lines(gaps: list[Gap], host: str, items: Sequence[Key]) -> list[GapLine]:
    """Each remedy is given once, after the last gap that it fills."""
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    for gap in sorted(gaps, key=lambda gap: gap.remedy):
        names[gap.reason, gap.remedy].append(words.gap(gap.key))
    lines = [
        GapLine(wording.listed(missing).capitalize(), reason, with_arguments(remedy, host, items))
        for (reason, remedy), missing in names.items()
    ]
    for line, following in pairwise(lines):
        if line.remedy == following.remedy:
            line.remedy = ""
    return lines

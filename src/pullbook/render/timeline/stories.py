"""Folds one person's commits and wordless comments into a line that says what they did."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from pullbook.render import words
from pullbook.render.timeline.captions import plain
from pullbook.render.timeline.elements import Byline, CommitLine, Fold, Step
from pullbook.text.direction import isolated

_FEWEST_STEPS = 3
_TIMES = {1: "once", 2: "twice"}


def with_stories(steps: list[Step]) -> Iterator[Step]:
    teller = None

    def whose(step: Step) -> str | None:
        nonlocal teller
        if step.folds_as != "bot comment":  # a bot that answers does not end the story
            teller = step.chore_of
        return teller

    for person, group in groupby(steps, whose):
        run = list(group)
        comments = sum(step.chore_of is not None and not step.folds_as for step in run)
        if person and len(run) >= _FEWEST_STEPS and comments:
            yield _story(person, run, comments)
        else:
            yield from run


def _story(person: str, run: list[Step], comments: int) -> Step:
    counts = Counter(step.folds_as for step in run)
    elements = [element for step in run for element in step.elements]
    deeds = [f"added {words.count(counts['commit'], 'commit')}"] if counts["commit"] else []
    deeds += [f"force-pushed {_times(counts['force-push'])}"] if counts["force-push"] else []
    text = words.listed([*deeds, f"commented {_times(comments)}"])
    titles = [each.title.striptags() for each in elements if isinstance(each, CommitLine) and each.title]
    if titles:
        text += f", ending with “{isolated(titles[-1])}”"
    moments = [moment for step in run for moment in step.moments]
    if counts["bot comment"]:
        text += f"; a bot replied {_times(counts['bot comment'])}"
    byline = Byline(person, [plain(text)], words.days_spanned(moments))
    return Step([Fold("commit" if titles else "comment", byline, elements)], moments=moments)


def _times(count: int) -> str:
    return _TIMES.get(count) or f"{count:,} times"

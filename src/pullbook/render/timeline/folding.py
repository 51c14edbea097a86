"""Arranges a timeline's steps so that words stand out: runs of machinery fold, and long silences show."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from pullbook.model import times
from pullbook.render import words
from pullbook.render.timeline.captions import plain
from pullbook.render.timeline.elements import Byline, Element, Fold, Silence, Step
from pullbook.render.timeline.event_styles import OTHER_EVENT
from pullbook.render.timeline.stories import with_stories

_SHORTEST_FOLD = 3
_LONG_TIMELINE = 40
_MOST_KINDS_NAMED = 4
_LONG_SILENCE = 7 * times.DAY


def arrange(steps: list[Step]) -> list[Element]:
    elements: list[Element] = []
    latest = ""
    for step in _with_folds(list(with_stories(steps))):
        if step.moments:
            if latest and (silence := _silence(latest, step.moments[0])):
                elements.append(silence)
            latest = max(latest, *step.moments)
        elements += step.elements
    return elements


def _silence(since: str, until: str) -> Silence | None:
    if until[:10] <= since[:10]:
        return None
    seconds = times.between(since[:10], until[:10])
    return Silence(words.duration(seconds)) if seconds >= _LONG_SILENCE else None


def _with_folds(steps: list[Step]) -> Iterator[Step]:
    is_long = len(steps) > _LONG_TIMELINE

    def run_of(step: Step) -> str | None:
        # A short timeline has room to show its machinery, so there only runs of one kind fold.
        return "machinery" if is_long and step.folds_as else step.folds_as

    for can_fold, group in groupby(steps, run_of):
        run = list(group)
        if can_fold and sum(step.count for step in run if step.is_visible) >= _SHORTEST_FOLD:
            yield _folded(run)
        else:
            yield from run


def _folded(run: list[Step]) -> Step:
    visible = [step for step in run if step.is_visible]
    counts: Counter[str] = Counter()
    for step in visible:
        counts[step.folds_as or ""] += step.count
    commonest = max(counts, key=lambda noun: counts[noun])
    icon = next(step.icon for step in visible if step.folds_as == commonest)
    moments = [moment for step in run for moment in step.moments]
    byline = Byline(caption=[plain(_contents(counts))], when=words.days_spanned(moments))
    elements = [element for step in run for element in step.elements]
    return Step([Fold(icon, byline, elements)], moments=moments)


def _contents(counts: Counter[str]) -> str:
    """Such as "5 commits, 2 force-pushes and 1 other event"."""
    phrases: list[str] = []
    unnamed = counts.total()
    for noun, count in counts.most_common():
        if noun != OTHER_EVENT and len(phrases) < _MOST_KINDS_NAMED:
            plural = f"{noun}es" if noun.endswith("sh") else f"{noun}s"
            phrases.append(words.count(count, noun, plural))
            unnamed -= count
    if unnamed:
        phrases.append(words.count(unnamed, OTHER_EVENT if phrases else "event"))
    return words.listed(phrases)

"""Gives the paths that each commit of a clone changed, which tell its package and its section in the notes.

Asking git about one commit at a time is slow, and so is asking about all for the sake of one release. So
they are read a stretch of history at a time, when the first commit of that stretch is asked about.
"""

from collections.abc import Callable, Sequence
from math import ceil

from pullbook.analyse.shipping.graph import Graph
from pullbook.model.history import Span

Paths = tuple[str, ...]
# Takes the number of a stretch and its commits. Gives the paths of each, or None if the clone lacks them.
ReadPaths = Callable[[int, list[Span]], Sequence[Paths] | None]

_COMMITS_A_STRETCH = 400


class ChangedPaths:
    def __init__(self, graph: Graph, read: ReadPaths) -> None:
        self._graph = graph
        self._read = read
        self._stretches: dict[int, Sequence[Paths] | None] = {}

    def of(self, sha: str) -> Paths | None:
        """Against its first parent, so a merge has all that it brought. A moved file has both its paths."""
        number, offset = divmod(self._graph.position[sha], _COMMITS_A_STRETCH)
        stretch = self._stretch(number)
        return stretch[offset] if stretch else None

    def lacking(self) -> list[int]:
        """The stretches whose paths the clone cannot give."""
        count = ceil(len(self._graph.oldest_first) / _COMMITS_A_STRETCH)
        return [number for number in range(count) if not self._stretch(number)]

    def _stretch(self, number: int) -> Sequence[Paths] | None:
        if number not in self._stretches:
            start = number * _COMMITS_A_STRETCH
            commits = self._graph.oldest_first[start : start + _COMMITS_A_STRETCH]
            spans = [Span(each.parents[0] if each.parents else "", each.sha) for each in commits]
            self._stretches[number] = self._read(number, spans)
        return self._stretches[number]

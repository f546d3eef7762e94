"""Chooses a control for each held-out twin, so that a drop in a model's score is not only one of length or depth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Shape(NamedTuple):
    stratum: tuple[int, ...]
    """The depth and the labels, which must match exactly."""
    words: int


class Controls(Generic[T]):
    """Is offered candidates one by one, and keeps only as many of each shape as could be used."""

    def __init__(self, targets: Sequence[Shape]) -> None:
        self._wanted, self._room = Counter(targets), Counter(target.stratum for target in targets)
        self._found: dict[tuple[int, ...], dict[int, list[T]]] = defaultdict(lambda: defaultdict(list))
        self.inexact = len(targets)
        """How many targets have no candidate of just their length."""
        self.lacking = Counter(self._room)
        """For each stratum, how many have none at all."""

    def offer(self, shape: Shape, candidate: T) -> None:
        if len(own := self._found[shape.stratum][shape.words]) < self._room[shape.stratum]:
            own.append(candidate)
            self.lacking[shape.stratum] = max(self.lacking[shape.stratum] - 1, 0)
            self.inexact -= len(own) <= self._wanted[shape]

    def chosen(self) -> Iterator[T]:
        """First the exact matches. Each other one makes up for the words that earlier ones were short or over."""
        left: list[Shape] = []
        for shape, count in self._wanted.items():
            own = self._found[shape.stratum][shape.words]
            left += [shape] * max(count - len(own), 0)
            yield from (own.pop() for _ in range(min(count, len(own))))
        owed = 0
        for stratum, words in sorted(left, key=lambda shape: -shape.words):
            if lengths := [length for length, own in self._found[stratum].items() if own]:
                aim = words + max(-words // 10, min(owed, words // 10))
                nearest = min(lengths, key=lambda length: (abs(length - aim), length))
                owed += words - nearest
                yield self._found[stratum][nearest].pop()

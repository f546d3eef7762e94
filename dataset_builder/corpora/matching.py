"""Chooses a control for each held-out twin, so that a drop in a model's score is not only one of length or depth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Shape(NamedTuple):
    """What a control must have in common with its target: the stratum exactly, and the number of words nearly."""

    stratum: tuple[int, ...]
    """The depth and the labels."""
    words: int


class Controls(Generic[T]):
    """Gathers controls for some targets. It keeps only as many candidates of each shape as could be used."""

    def __init__(self, targets: Sequence[Shape]) -> None:
        self._wanted, self._room = Counter(targets), Counter(target.stratum for target in targets)
        self._found: dict[tuple[int, ...], dict[int, list[T]]] = defaultdict(lambda: defaultdict(list))
        self.inexact = len(targets)
        """How many targets have no candidate of just their length."""
        self.lacking = Counter(self._room)
        """For each stratum, how many have none at all."""

    def consider(self, shape: Shape, candidate: T) -> None:
        alike = self._found[shape.stratum][shape.words]
        if len(alike) >= self._room[shape.stratum]:
            return
        alike.append(candidate)
        self.lacking[shape.stratum] = max(self.lacking[shape.stratum] - 1, 0)
        if len(alike) <= self._wanted[shape]:
            self.inexact -= 1

    def chosen(self) -> Iterator[T]:
        """Yields a control for as many targets as it can, the exact matches first.

        Each other control makes up for the words by which earlier ones were short or over, within a tenth of its
        length.
        """
        left: list[Shape] = []
        for shape, count in self._wanted.items():
            alike = self._found[shape.stratum][shape.words]
            left += [shape] * max(count - len(alike), 0)
            yield from (alike.pop() for _ in range(min(count, len(alike))))
        owed = 0
        for stratum, words in sorted(left, key=lambda shape: -shape.words):
            if lengths := [length for length, alike in self._found[stratum].items() if alike]:
                aim = words + max(-words // 10, min(owed, words // 10))
                nearest = min(lengths, key=lambda length: (abs(length - aim), length))
                owed += words - nearest
                yield self._found[stratum][nearest].pop()

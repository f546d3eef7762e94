"""Numbers the tasks of a seed. No draw depends on another, so a longer run begins with a shorter one."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from dataset_builder.support.errors import InputError, look_up
from dataset_builder.tasks.kind import Item, Kind, Place
from dataset_builder.tasks.kinds import KINDS


@dataclass(frozen=True)
class TaskSeries:
    """An endless sequence of items. If there are several levels, they take turns."""

    levels: tuple[int, ...]
    kind_name: str
    seed: int = 0
    for_test: bool = False

    def __post_init__(self) -> None:
        if not self.levels or len(set(self.levels)) < len(self.levels):
            raise InputError(f"Give one level or several different ones, not {list(self.levels)}.")
        for level in self.levels:
            if level not in self.kind.levels:
                lowest, highest = self.kind.levels[0], self.kind.levels[-1]
                raise InputError(f"The levels of {self.kind_name} tasks are {lowest} to {highest}, not {level!r}.")

    @property
    def kind(self) -> Kind:
        return look_up(KINDS, self.kind_name, "kind")

    def items(self, numbers: range) -> list[Item]:
        """The items that have these numbers. The range may begin or end in the middle of a draw."""
        size = self.kind.rows_in_a_draw
        found = []
        for draw in range(numbers.start // size, ceil(numbers.stop / size)):
            number, turn = divmod(draw, len(self.levels))
            level = self.levels[turn]
            drawn = self.kind.draw(Place(self.seed, level, self.kind_name, self.for_test, number))
            found += [item._replace(row=item.row | {"level": level, "kind": self.kind_name}) for item in drawn]
        return found[numbers.start % size :][: len(numbers)]

    @property
    def batch_size(self) -> int:
        return min(self.kind.draws_at_once[level] for level in self.levels) * self.kind.rows_in_a_draw

    def batches(self, size: int) -> Iterator[range]:
        """Divides the first `size` numbers into ranges that each take about a second to draw."""
        return (range(start, min(start + self.batch_size, size)) for start in range(0, size, self.batch_size))

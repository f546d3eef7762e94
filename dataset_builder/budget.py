"""Limits work by counting its steps. A clock would give another result on another machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf


class OverBudget(Exception):
    """The work has taken all the steps that it was allowed."""


class Budget:
    """A step is weighed to take about a microsecond."""

    __slots__ = ("left",)

    def __init__(self, steps: float = inf) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget

    @contextmanager
    def at_most(self, steps: float) -> Iterator[None]:
        """Lets the block spend only so many steps. If it wants more, it ends there, and the code after it goes on."""
        held_back = self.left - steps if self.left > steps else 0
        self.left = min(self.left, steps)
        try:
            yield
        except OverBudget:
            if self.left + held_back < 0:
                raise
        finally:
            self.left += held_back

"""Limits work by counting its steps. A clock would give another result on another machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf


class OverBudget(Exception):
    """The work needs more steps than are left."""


class Budget:
    """How many steps some work may take, and how many it has taken. A step is weighed to take about a microsecond."""

    __slots__ = ("_limit", "used")

    def __init__(self, steps: float = inf) -> None:
        self.used: float = 0
        self._limit = steps

    @property
    def left(self) -> float:
        return self._limit - self.used

    def spend(self, steps: float) -> None:
        """Counts work that is about to be done. If it does not fit, this raises `OverBudget` and counts nothing."""
        if self.used + steps > self._limit:
            raise OverBudget
        self.used += steps

    def charge(self, steps: float) -> None:
        """Counts work that is done, or that cannot stop halfway. Any overrun is noticed by the next `spend`."""
        self.used += steps

    @contextmanager
    def at_most(self, steps: float) -> Iterator[None]:
        """Lets the block spend only so many steps. If it wants more, it ends there, and the code after it goes on.

        If the budget as a whole runs out first, that is an `OverBudget` as usual.
        """
        outer_limit = self._limit
        self._limit = inner_limit = min(outer_limit, self.used + steps)
        try:
            yield
        except OverBudget:
            if inner_limit == outer_limit:
                raise
        finally:
            self._limit = outer_limit

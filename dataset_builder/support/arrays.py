"""Array types, and a memo that works on whole arrays of keys."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from dataset_builder.support.threads import MEMOS

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

T = TypeVar("T", bound=Hashable)


def elementwise(function: Callable[[int], int]) -> Callable[[Ints], Ints]:
    """The function, applied to each element of a flat array."""
    return lambda keys: np.fromiter(map(function, keys.tolist()), np.int64, len(keys))


class ArrayMemo:
    """Applies a function between small non-negative integers over an array, once for each distinct key."""

    MAX_TABLE_SIZE = 1 << 23

    def __init__(self, compute: Callable[[Ints], Ints]) -> None:
        self._compute = compute
        self._table = np.empty(0, np.int64)

    def __call__(self, keys: Ints) -> Ints:
        with MEMOS:
            return self._look_up(keys)

    def _look_up(self, keys: Ints) -> Ints:
        size = int(keys.max(initial=0)) + 1
        if size > self.MAX_TABLE_SIZE:
            distinct, inverse = np.unique(keys, return_inverse=True)
            return self._compute(distinct)[inverse].reshape(keys.shape)
        if size > len(self._table):
            self._table = np.pad(self._table, (0, size - len(self._table)), constant_values=-1)
        found = self._table[keys]
        if found.min(initial=0) < 0:
            wanted = np.zeros(size, bool)
            wanted[keys[found < 0]] = True
            missing = np.flatnonzero(wanted)
            self._table[missing] = self._compute(missing)
            found = self._table[keys]
        return found


class Numbering(Generic[T]):
    """Gives each distinct value the next free number. One that threads share is called only from an `ArrayMemo`."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[T, int] = {}

    def __call__(self, value: T) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number

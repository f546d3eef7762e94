"""Shrinks a piece of evidence until every part of it is needed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def minimal_subset(items: Sequence[T], suffices: Callable[[list[T]], bool], monotone: bool = False) -> list[T]:
    """A subset that still suffices, and that no longer does once any one item is dropped.

    It tries to drop half of the items at a time, then a quarter, and so on down to single items. So a few needed items
    among thousands cost few calls. Say `monotone` if adding items never spoils a set that suffices. Then one pass over
    the single items is enough.

    >>> minimal_subset(range(100), lambda numbers: 7 in numbers and 42 in numbers)
    [7, 42]
    """
    kept = list(items)
    run_length = max(len(kept) // 2, 1)
    settled = 0  # So many of the last items were each found to be needed, and nothing has been dropped since.
    while True:
        size_before = len(kept)
        start = last_drop = 0
        while start < len(kept) - settled:
            without_the_run = kept[:start] + kept[start + run_length :]
            if suffices(without_the_run):
                kept = without_the_run
                last_drop = start
                settled = 0
            else:
                start += run_length
        if run_length == 1:
            if monotone or len(kept) == size_before:
                return kept
            settled = len(kept) - last_drop
        run_length = max(run_length // 2, 1)

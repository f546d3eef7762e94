"""Shrinks a piece of evidence until every part of it is needed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def minimal_subset(items: Sequence[T], suffices: Callable[[list[T]], bool]) -> list[T]:
    """A subset that still suffices, and that no longer does once any one item is dropped.

    Long runs are dropped first, so a few needed items among thousands cost few calls.
    """
    kept = list(items)
    run = max(len(kept) // 2, 1)
    while True:
        before, start = len(kept), 0
        while start < len(kept):
            without = kept[:start] + kept[start + run :]
            if suffices(without):
                kept = without
            else:
                start += run
        if run == 1 and len(kept) == before:
            return kept
        run = max(run // 2, 1)

"""Shrinks a piece of evidence until every part of it is needed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def minimal_subset(items: Sequence[T], suffices: Callable[[list[T]], bool], monotone: bool = False) -> list[T]:
    """A subset that still suffices, and that no longer does once any one item is dropped.

    Long runs are dropped first, so a few needed items among thousands cost few calls. If more items never fail
    where fewer suffice, it is `monotone`, and no item has to be tried alone twice.
    """
    kept = list(items)
    run = max(len(kept) // 2, 1)
    settled = 0  # So many of the last items were each found to be needed, and nothing has been dropped since.
    while True:
        before, start, last_drop = len(kept), 0, 0
        while start < len(kept) - settled:
            without = kept[:start] + kept[start + run :]
            if suffices(without):
                kept, last_drop, settled = without, start, 0
            else:
                start += run
        if run == 1:
            if monotone or len(kept) == before:
                return kept
            settled = len(kept) - last_drop
        run = max(run // 2, 1)

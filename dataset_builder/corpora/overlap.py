"""Numbers sentences and pairs across several splits, so that what they share is a comparison of integers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.languages.columns import Column, Keys, Pairs


class Numbered(NamedTuple):
    premises: Ints
    hypotheses: Ints
    total: int
    """Every sentence's number is below this."""

    @property
    def sentences(self) -> Ints:
        return np.concatenate([self.premises, self.hypotheses])

    @property
    def pairs(self) -> Ints:
        return self.premises * self.total + self.hypotheses

    @property
    def mirrors(self) -> Ints:
        return self.hypotheses * self.total + self.premises

    @property
    def unordered(self) -> Ints:
        """The same for a pair and its mirror."""
        return np.minimum(self.pairs, self.mirrors)


def number(key: Callable[[Column], Keys], splits: Sequence[Pairs]) -> list[Numbered]:
    """Sentences with the same key get the same number, in whichever split they are."""
    sides = [key(side) for pairs in splits for side in (pairs.premises, pairs.hypotheses)]
    distinct, numbers = np.unique(np.concatenate(sides), return_inverse=True)
    parts = np.split(numbers, np.cumsum([len(side) for side in sides])[:-1])
    return [Numbered(left, right, len(distinct)) for left, right in zip(parts[::2], parts[1::2], strict=True)]

"""Random choices that are the same on any machine. permutations.py does the same for arrays."""

import hashlib
import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def derive_key(*purpose: object) -> int:
    """A 64-bit random key from a seed and its purpose. Hashing keeps neighbouring seeds unrelated."""
    return int.from_bytes(hashlib.sha256("/".join(map(str, purpose)).encode()).digest()[:8], "little")


class SeededRandom:
    """A generator that gives the same choices in every version of Python.

    Python promises to keep the sequence of `random()`, but not what `choice` and the like make of it.
    """

    def __init__(self, *purpose: object) -> None:
        self._random = random.Random(derive_key(*purpose)).random

    def below(self, count: int) -> int:
        return int(self._random() * count)

    def chance(self, probability: float = 0.5) -> bool:
        return self._random() < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self._random() * len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

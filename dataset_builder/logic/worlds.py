"""Finite worlds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from typing import Any, NamedTuple

from dataset_builder.logic.checker import Checker, Fact
from dataset_builder.logic.formulas import Formula


@dataclass(frozen=True)
class World:
    """Individuals are numbered from 0. Whatever is not listed is false."""

    nouns: Sequence[frozenset[str]]
    """For each individual, the nouns or predicates that are true of it."""
    verbs: Mapping[tuple[int, int], frozenset[str]]
    """For two individuals, the verbs that the first does to the second."""

    def facts(self) -> list[Fact]:
        return [(x, verb, y) for (x, y), done in self.verbs.items() if done for verb in sorted(done)]

    def checker(self) -> Checker:
        return Checker.of(self.nouns, self.facts())

    def satisfying(self, formula: Formula, variable: str) -> list[int]:
        """The individuals of which a formula with this one free variable is true."""
        found = self.checker().who(formula, variable, {})
        return [individual for individual in range(len(self.nouns)) if found >> individual & 1]

    def satisfies(self, sentences: Sequence[Formula]) -> bool:
        return self.checker().satisfies(sentences)

    def keeping(self, individuals: Sequence[int]) -> "World":
        """The world of these individuals, in this order. One that is listed twice is copied."""
        pairs = product(enumerate(individuals), repeat=2)
        verbs = {(new_x, new_y): self.verbs[x, y] for (new_x, x), (new_y, y) in pairs if (x, y) in self.verbs}
        return World([self.nouns[individual] for individual in individuals], verbs)

    def to_dict(self, names: Sequence[str] = ()) -> dict[str, Any]:
        """By default, the individuals are named a, b, c and so on."""
        names = names or [individual_name(index) for index in range(len(self.nouns))]
        return {
            "individuals": {name: sorted(nouns) for name, nouns in zip(names, self.nouns, strict=True)},
            "facts": [
                [names[x], verb, names[y]] for (x, y), done in sorted(self.verbs.items()) for verb in sorted(done)
            ],
        }


class Scene(NamedTuple):
    """A world in words, to print or to draw."""

    names: Sequence[str]
    kinds: Sequence[Sequence[str]]
    """For each individual."""
    acts: Mapping[tuple[int, int], Sequence[str]]
    lines: Sequence[str]
    """All that is true in it."""
    reasons: Sequence[str]
    """Why each sentence is true or false in it."""

    def __str__(self) -> str:
        return "\n".join([*self.lines, *([""] if self.reasons else []), *self.reasons])


def individual_name(index: int) -> str:
    return f"{chr(ord('a') + index % 26)}{index // 26 or ''}"


def unused_letters(words: Collection[str]) -> Iterator[str]:
    """Names for individuals that cannot be mistaken for one of these words."""
    taken = {word.casefold() for word in words}
    return (name for name in map(individual_name, count()) if name not in taken)

"""Finite worlds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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
        number = {individual: index for index, individual in enumerate(individuals)}
        verbs = {(number[x], number[y]): done for (x, y), done in self.verbs.items() if x in number and y in number}
        return World([self.nouns[individual] for individual in individuals], verbs)

    def to_dict(self) -> dict[str, Any]:
        """With the individuals named a, b, c and so on."""
        names = [individual_name(index) for index in range(len(self.nouns))]
        return {
            "individuals": {name: sorted(nouns) for name, nouns in zip(names, self.nouns, strict=True)},
            "facts": [
                [names[x], verb, names[y]] for (x, y), done in sorted(self.verbs.items()) for verb in sorted(done)
            ],
        }


def individual_name(index: int) -> str:
    return f"{chr(ord('a') + index % 26)}{index // 26 or ''}"

"""Finite worlds, and a plain model checker. It knows nothing of the deciders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Formula, Implies, Not, Outnumbers


@dataclass(frozen=True)
class World:
    """Individuals are numbered from 0. Whatever is not listed is false."""

    nouns: Sequence[frozenset[str]]
    """For each individual, the nouns or predicates that are true of it."""
    verbs: Mapping[tuple[int, int], frozenset[str]]
    """For two individuals, the verbs that the first does to the second."""

    def holds(self, formula: Formula, x: int = 0, y: int = 0) -> bool:
        """Tarski's definition of truth, with `x` and `y` as the values of the two variables."""
        if type(formula) is Atom:
            if len(formula.variables) == 2:
                return formula.word in self.verbs.get((x, y), ())
            return formula.word in self.nouns[x if formula.variables[0] == "x" else y]
        if type(formula) is Not:
            return not self.holds(formula.body, x, y)
        if type(formula) is Implies:
            return not self.holds(formula.left, x, y) or self.holds(formula.right, x, y)
        if type(formula) is And:
            return self.holds(formula.left, x, y) and self.holds(formula.right, x, y)
        if type(formula) is ForAll:
            return all(self._each(formula.variable, formula.body, x, y))
        if type(formula) is Exists:
            truths = self._each(formula.variable, formula.body, x, y)
            return any(truths) if formula.at_least == 1 else sum(truths) >= formula.at_least
        assert type(formula) is Outnumbers
        left, right = (sum(self._each(formula.variable, side, x, y)) for side in (formula.left, formula.right))
        return left > right

    def satisfies(self, formulas: Sequence[Formula]) -> bool:
        return len(self.nouns) > 0 and all(map(self.holds, formulas))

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

    def _each(self, variable: str, body: Formula, x: int, y: int) -> Iterator[bool]:
        """The truth of `body` with each individual in turn as the value of `variable`."""
        for individual in range(len(self.nouns)):
            yield self.holds(body, individual, y) if variable == "x" else self.holds(body, x, individual)


def individual_name(index: int) -> str:
    return f"{chr(ord('a') + index % 26)}{index // 26 or ''}"

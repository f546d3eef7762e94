"""Finite worlds, and a model checker for any formula. It knows nothing of the deciders."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dataset_builder.logic.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Or,
    Quantified,
)


@dataclass(frozen=True)
class World:
    """Individuals are numbered from 0. Whatever is not listed is false."""

    nouns: Sequence[frozenset[str]]
    """For each individual, the nouns or predicates that are true of it."""
    verbs: Mapping[tuple[int, int], frozenset[str]]
    """For two individuals, the verbs that the first does to the second."""

    def satisfying(self, formula: Formula, variable: str) -> list[int]:
        """The individuals of which a formula with this one free variable is true."""
        found = _Checker(self).who(formula, variable, {})
        return [individual for individual in range(len(self.nouns)) if found >> individual & 1]

    def satisfies(self, sentences: Sequence[Formula]) -> bool:
        checker = _Checker(self)
        return len(self.nouns) > 0 and all(checker.who(sentence, None, {}) for sentence in sentences)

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


class _Checker:
    """Tarski's definition of truth, worked out for all values of one variable at a time.

    A set of individuals is a mask with bit i for individual i.
    """

    def __init__(self, world: World) -> None:
        self._count = len(world.nouns)
        self._everyone = (1 << self._count) - 1
        self._are: dict[str, int] = defaultdict(int)
        self._subjects: dict[tuple[str, int], int] = defaultdict(int)
        self._objects: dict[tuple[str, int], int] = defaultdict(int)
        for individual, nouns in enumerate(world.nouns):
            for noun in nouns:
                self._are[noun] |= 1 << individual
        for (subject, object_), verbs in world.verbs.items():
            for verb in verbs:
                self._subjects[verb, object_] |= 1 << subject
                self._objects[verb, subject] |= 1 << object_
        self._known: dict[tuple[object, ...], int] = {}

    def who(self, formula: Formula, variable: str | None, values: dict[str, int]) -> int:
        """The values of `variable` that make the formula true, while the other variables have `values`."""
        if type(formula) is Atom:
            return self._atom(formula, variable, values)
        if type(formula) is Not:
            return self._everyone ^ self.who(formula.body, variable, values)
        if type(formula) is And:
            left = self.who(formula.left, variable, values)
            return left and left & self.who(formula.right, variable, values)
        if type(formula) is Or:
            return self.who(formula.left, variable, values) | self.who(formula.right, variable, values)
        if type(formula) is Implies:
            left = self.who(formula.left, variable, values)
            return self._everyone ^ (left and left & ~self.who(formula.right, variable, values))
        if not isinstance(formula, Quantified):
            raise TypeError(f"{formula!r} is not a formula.")
        # Without this memory, each level of nesting would multiply the time by the number of individuals.
        key = id(formula), variable, *[values[name] for name in formula.free if name != variable]
        if key not in self._known:
            self._known[key] = self._quantified(formula, variable, values)
        return self._known[key]

    def _quantified(self, formula: Quantified, variable: str | None, values: dict[str, int]) -> int:
        if variable is None or variable not in formula.free:
            return self._everyone if self._is_true(formula, values) else 0
        individuals = range(self._count)
        if (guarded := formula.guarded) is None:
            return sum(1 << one for one in individuals if self._is_true(formula, values | {variable: one}))
        # "Every B" and "some B" need a look at the Bs alone, and each look serves all values of `variable`.
        restriction, scope = guarded
        chosen, universal = self.who(restriction, formula.variable, {}), type(formula) is ForAll
        found = self._everyone if universal else 0
        for one in individuals:
            if chosen >> one & 1:
                fitting = self.who(scope, variable, values | {formula.variable: one})
                found = found & fitting if universal else found | fitting
        return found

    def _is_true(self, formula: Quantified, values: dict[str, int]) -> bool:
        if isinstance(formula, ForAll):
            return self.who(formula.body, formula.variable, values) == self._everyone
        if isinstance(formula, Exists):
            return self.who(formula.body, formula.variable, values).bit_count() >= formula.at_least
        left, right = (self.who(side, formula.variable, values) for side in (formula.left, formula.right))
        return left.bit_count() > right.bit_count()

    def _atom(self, atom: Atom, variable: str | None, values: dict[str, int]) -> int:
        if len(atom.variables) == 1:
            (last,) = atom.variables
            fitting = self._are[atom.word]
        else:
            first, last = atom.variables
            if first == last == variable:
                return sum(self._objects[atom.word, one] & 1 << one for one in range(self._count))
            if first == variable:
                return self._subjects[atom.word, values[last]]
            fitting = self._objects[atom.word, values[first]]
        if last == variable:
            return fitting
        return self._everyone if fitting >> values[last] & 1 else 0


def individual_name(index: int) -> str:
    return f"{chr(ord('a') + index % 26)}{index // 26 or ''}"

"""Says whether formulas are true in a world. It knows nothing of how the world was found.

This is Tarski's definition of truth, worked out for all values of one variable at a time. A set of individuals is a
mask with bit i for individual i. A mask may have more bits than the world has individuals, as only the quantifiers
ask who there is.
"""

from collections.abc import Iterable, Mapping

from dataset_builder.budget import Budget
from dataset_builder.logic.formulas import (
    And,
    Atom,
    Connective,
    Designator,
    Equals,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Outnumbers,
    Quantified,
    Truth,
    Xor,
    free_variables,
    parts,
)
from dataset_builder.logic.worlds import Fact, World, members

_ANYONE = ~0
_STEPS_FOR_AN_INDIVIDUAL = 4

Values = Mapping[str, int]
"""The individual that each bound variable stands for."""


class _NoValue(Exception):
    """The world does not say who bears a name, or what a function gives."""


def is_model(world: World, sentences: Iterable[Formula]) -> bool:
    return ModelChecker(world).satisfies(sentences)


class ModelChecker:
    def __init__(self, world: World, budget: Budget | None = None) -> None:
        self.everyone, self._values, self._budget = (1 << world.size) - 1, world.values, budget or Budget()
        self._fitting: dict[tuple[str | int | None, ...], int] = {}
        """By a word and its arguments, with None for one of them: who can stand in that place."""
        self._known: dict[tuple[object, ...], tuple[int, Formula]] = {}
        for fact in world.facts:
            self.toggle(fact)

    def toggle(self, fact: Fact) -> None:
        """Makes a false fact true, or a true one false."""
        word, of = fact
        for place, one in enumerate(of or [0]):
            key = (word, *of[:place], None, *of[place + 1 :]) if of else (word,)
            self._fitting[key] = self._fitting.get(key, 0) ^ 1 << one
        self._known.clear()

    def keep(self, individuals: int) -> None:
        """From now on there are only the individuals of this mask."""
        self.everyone = individuals
        self._known.clear()

    def satisfies(self, sentences: Iterable[Formula]) -> bool:
        try:
            return self.everyone != 0 and all(self.holds(sentence, {}) for sentence in sentences)
        except _NoValue:
            return False

    def holds(self, formula: Formula, values: Values) -> bool:
        return self._who(formula, None, values) != 0

    def who(self, formula: Formula, variable: str, values: Values) -> int:
        """The mask of the values of `variable` that make the formula true."""
        return self.everyone & self._who(formula, variable, values)

    def value_of(self, designator: Designator, values: Values) -> int:
        if isinstance(designator, str):
            found = values[designator] if designator in values else self._values.get((designator, ()))
        else:
            arguments = tuple([self.value_of(one, values) for one in designator.arguments])
            found = self._values.get((designator.function, arguments))
        if found is None or not self.everyone >> found & 1:
            raise _NoValue
        return found

    def _who(self, formula: Formula, variable: str | None, values: Values) -> int:
        if type(formula) is Atom and formula.arguments == (variable,):
            return self._fitting.get((formula.word, None), 0)
        if type(formula) is Not:
            return ~self._who(formula.body, variable, values)
        if isinstance(formula, Connective):
            return self._joined(formula, variable, values)
        if isinstance(formula, (Atom, Equals)):
            return self._atom(formula, variable, values)
        if isinstance(formula, Truth):
            return _ANYONE
        if not isinstance(formula, (ForAll, Exists, Outnumbers)):
            raise TypeError(f"{formula!r} is not a formula.")
        # Without this memory, each level of nesting would multiply the time by the number of individuals.
        key = id(formula), variable, *[values.get(name) for name in formula.free if name != variable]
        if key not in self._known:  # It keeps the formula too, so that no other gets its id.
            if variable is None or variable not in formula.free:
                found = -self._counted(formula, values)
            elif isinstance(formula, ForAll):
                found = ~self._having_an_example(formula, variable, values)
            elif isinstance(formula, Exists) and formula.at_least == 1:
                found = self._having_an_example(formula, variable, values)
            else:
                found = self._one_by_one(formula, variable, values)
            self._known[key] = found, formula
        return self._known[key][0]

    def _joined(self, formula: Connective, variable: str | None, values: Values) -> int:
        kind, left = type(formula), self._who(formula.left, variable, values)
        if kind in (And, Implies) and not left & self.everyone:
            return 0 if kind is And else _ANYONE
        right = self._who(formula.right, variable, values)
        if kind is And:
            return left & right
        if kind is Implies:
            return ~left | right
        return {Or: left | right, Xor: left ^ right, Iff: ~(left ^ right)}[kind]

    def _atom(self, atom: Atom | Equals, variable: str | None, values: Values) -> int:
        if variable is not None and (times := free_variables(atom).count(variable)):
            if times > 1 or variable not in atom.arguments or isinstance(atom, Equals):
                return self._one_by_one(atom, variable, values)
            others = [None if one == variable else self.value_of(one, values) for one in atom.arguments]
            return self._fitting.get((atom.word, *others), 0)
        of = [self.value_of(one, values) for one in atom.arguments]
        if isinstance(atom, Equals):
            return -(of[0] == of[1])
        return -(self._fitting.get((atom.word, None, *of[1:]) if of else (atom.word,), 0) >> (of[0] if of else 0) & 1)

    def _one_by_one(self, formula: Formula, variable: str, values: Values) -> int:
        self._budget.spend(_STEPS_FOR_AN_INDIVIDUAL * self.everyone.bit_count())
        return sum(self.holds(formula, {**values, variable: one}) << one for one in members(self.everyone))

    def _having_an_example(self, formula: ForAll | Exists, variable: str, values: Values) -> int:
        """For which values of `variable` the "there is" has a witness, or the "for all" an exception.

        In "loves some baker", who is a baker does not depend on who loves. So only the bakers are tried.
        """
        candidates, dependent, found = self.everyone, [], 0
        for value, part, free in formula.of_an_example:
            if variable in free:
                dependent.append((value, part))
            elif candidates:
                true_of = self._who(part, formula.variable, values)
                candidates &= true_of if value else ~true_of
        self._budget.spend(formula.size * (2 + 2 * candidates.bit_count()))
        for candidate in members(candidates):
            served, with_candidate = _ANYONE, {**values, formula.variable: candidate}
            for value, part in dependent:
                true_of = self._who(part, variable, with_candidate)
                served &= true_of if value else ~true_of
            found |= served
        return found

    def _counted(self, formula: Quantified, values: Values) -> bool:
        self._budget.spend(2 * formula.size)
        counts = [self.who(part, formula.variable, values).bit_count() for part in parts(formula)]
        if isinstance(formula, Outnumbers):
            return counts[0] > counts[1]
        return counts[0] >= (formula.at_least if isinstance(formula, Exists) else self.everyone.bit_count())

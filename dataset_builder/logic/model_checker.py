"""Says whether formulas are true in a world. It knows nothing of how the world was found.

This is Tarski's definition of truth, worked out for all values of one variable at a time. That variable is called
*open*, and the result is the set of individuals that make the formula true as its value. Where the bakers are
individuals 0 and 2, `baker(x)` with x open gives {0, 2}, and `¬baker(x)` gives all the others. A formula in which the
open variable does not occur gives everyone or no one.

A set of individuals is a *mask*: an integer with bit i for individual i. A mask may have more bits than the world has
individuals, since only the quantifiers ask who there is.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from dataset_builder.logic.formulas import (
    And,
    Atom,
    Connective,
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
    Term,
    Truth,
    Xor,
    free_variables,
    parts,
)
from dataset_builder.logic.worlds import Fact, World, members
from dataset_builder.support.budget import Budget

_EVERYONE, _NO_ONE = ~0, 0
_STEPS_FOR_AN_INDIVIDUAL, _STEPS_FOR_A_FUNCTION = 4, 2

Values = Mapping[str, int]
"""The individual that each bound variable stands for."""


class _NoValue(Exception):
    """The world does not say who bears a name, or what a function gives."""


def is_model(world: World, sentences: Iterable[Formula], budget: Budget | None = None) -> bool:
    """Whether all the sentences are true in the world."""
    return ModelChecker(world, budget).satisfies(sentences)


class ModelChecker:
    """Evaluates formulas in one world. `toggle` and `keep` change that world, so that smaller ones can be tried
    cheaply.
    """

    def __init__(self, world: World, budget: Budget | None = None) -> None:
        self.everyone = (1 << world.size) - 1
        self._world, self._budget = world, budget or Budget()
        self._true_of: dict[str, set[tuple[int, ...]]] = defaultdict(set)
        """For each predicate, the tuples of individuals that it is true of."""
        self._fillers: dict[tuple[str | int | None, ...], int] = {}
        """The same facts, for a predicate with one place left open: ("trust", 0, None) has those whom 0 trusts."""
        self._remembered: dict[tuple[object, ...], tuple[int, Formula]] = {}
        self._budget.charge(2 * len(world.facts))
        for fact in world.facts:
            self.toggle(fact)

    def toggle(self, fact: Fact) -> None:
        """Makes a false fact true, or a true one false."""
        predicate, individuals = fact
        self._true_of[predicate] ^= {individuals}
        for place, individual in enumerate(individuals):
            key = (predicate, *individuals[:place], None, *individuals[place + 1 :])
            self._fillers[key] = self._fillers.get(key, _NO_ONE) ^ (1 << individual)
        self._remembered.clear()

    def keep(self, individuals: int) -> None:
        """Drops all individuals from the world but those of this mask."""
        self.everyone = individuals
        self._remembered.clear()

    def satisfies(self, sentences: Iterable[Formula]) -> bool:
        """Whether all the sentences are true. Nothing is true in a world that is empty, or that lacks a value."""
        try:
            return self.everyone != _NO_ONE and all(self.holds(sentence, {}) for sentence in sentences)
        except _NoValue:
            return False

    def holds(self, formula: Formula, values: Values) -> bool:
        """Whether the formula is true when its free variables have these values."""
        return self._who(formula, None, values) != _NO_ONE

    def who(self, formula: Formula, variable: str, values: Values) -> int:
        """The mask of the values of `variable` that make the formula true."""
        return self.everyone & self._who(formula, variable, values)

    def value_of(self, term: Term, values: Values) -> int:
        """The individual that a term stands for."""
        if not isinstance(term, str):
            self._budget.charge(_STEPS_FOR_A_FUNCTION)
            arguments = tuple([self.value_of(argument, values) for argument in term.arguments])
            individual = self._world.value(term.function, arguments)
        elif term in values:
            individual = values[term]
        else:
            individual = self._world.values.get((term, ()))
        if individual is None or not self.everyone & (1 << individual):
            raise _NoValue
        return individual

    def _who(self, formula: Formula, open_variable: str | None, values: Values) -> int:
        """The mask of the values of the open variable that make the formula true. There is one case for each form."""
        if type(formula) is Atom and formula.arguments == (open_variable,):  # The commonest case comes first.
            return self._fillers.get((formula.word, None), _NO_ONE)
        if type(formula) is Not:
            return ~self._who(formula.body, open_variable, values)
        if isinstance(formula, Connective):
            return self._connective(formula, open_variable, values)
        if isinstance(formula, (Atom, Equals)):
            return self._atom(formula, open_variable, values)
        if isinstance(formula, Truth):
            return _EVERYONE
        if not isinstance(formula, (ForAll, Exists, Outnumbers)):
            raise TypeError(f"{formula!r} is not a formula.")

        # Without this memory, each level of nesting would multiply the time by the number of individuals.
        key = id(formula), open_variable, *[values.get(name) for name in formula.free if name != open_variable]
        if key not in self._remembered:
            # The formula is kept beside its result, so that Python gives its id to no other formula.
            self._remembered[key] = self._quantified(formula, open_variable, values), formula
        mask, _ = self._remembered[key]
        return mask

    def _connective(self, formula: Connective, open_variable: str | None, values: Values) -> int:
        connective = type(formula)
        left = self._who(formula.left, open_variable, values)
        if connective in (And, Implies) and not left & self.everyone:
            return _NO_ONE if connective is And else _EVERYONE
        right = self._who(formula.right, open_variable, values)
        if connective is And:
            return left & right
        if connective is Implies:
            return ~left | right
        return {Or: left | right, Xor: left ^ right, Iff: ~(left ^ right)}[connective]

    def _atom(self, atom: Atom | Equals, open_variable: str | None, values: Values) -> int:
        occurrences = 0 if open_variable is None else free_variables(atom).count(open_variable)
        if open_variable is None or not occurrences:
            individuals = tuple([self.value_of(term, values) for term in atom.arguments])
            if isinstance(atom, Equals):
                return _EVERYONE if individuals[0] == individuals[1] else _NO_ONE
            return _EVERYONE if individuals in self._true_of[atom.word] else _NO_ONE
        if isinstance(atom, Atom) and occurrences == 1 and open_variable in atom.arguments:
            places = [None if term == open_variable else self.value_of(term, values) for term in atom.arguments]
            return self._fillers.get((atom.word, *places), _NO_ONE)
        return self._one_by_one(atom, open_variable, values)

    def _quantified(self, formula: Quantified, open_variable: str | None, values: Values) -> int:
        if open_variable is None or open_variable not in formula.free:
            return _EVERYONE if self._holds_by_counting(formula, values) else _NO_ONE
        if isinstance(formula, ForAll):
            return ~self._having_an_example(formula, open_variable, values)
        if isinstance(formula, Exists) and formula.at_least == 1:
            return self._having_an_example(formula, open_variable, values)
        return self._one_by_one(formula, open_variable, values)

    def _one_by_one(self, formula: Formula, open_variable: str, values: Values) -> int:
        """Tries each individual in turn. This is the slow way, which works for any formula."""
        self._budget.spend(_STEPS_FOR_AN_INDIVIDUAL * self.everyone.bit_count())
        mask = _NO_ONE
        for individual in members(self.everyone):
            if self.holds(formula, {**values, open_variable: individual}):
                mask |= 1 << individual
        return mask

    def _holds_by_counting(self, formula: Quantified, values: Values) -> bool:
        """Whether a quantified formula is true, when all its free variables have values."""
        self._budget.spend(2 * formula.size)
        counts = [self.who(part, formula.variable, values).bit_count() for part in parts(formula)]
        if isinstance(formula, Outnumbers):
            return counts[0] > counts[1]
        if isinstance(formula, Exists):
            return counts[0] >= formula.at_least
        return counts[0] == self.everyone.bit_count()

    def _having_an_example(self, formula: ForAll | Exists, open_variable: str, values: Values) -> int:
        """The values of the open variable for which a "there is" has a witness, or a "for all" an exception.

        In "x loves some baker", who is a baker does not depend on x. So only the bakers are tried as the witness.
        """
        candidates = self._in_the_facts(formula, open_variable, values) if formula.guards else self.everyone
        about_both = []
        for value, part, free in formula.example_requirements:
            if open_variable in free:
                about_both.append((value, part))
            elif candidates:
                true_of = self._who(part, formula.variable, values)
                candidates &= true_of if value else ~true_of

        self._budget.spend(formula.size * (2 + 2 * candidates.bit_count()))
        having_some = _NO_ONE
        for candidate in members(candidates):
            with_the_candidate = {**values, formula.variable: candidate}
            having_the_candidate = _EVERYONE
            for value, part in about_both:
                true_of = self._who(part, open_variable, with_the_candidate)
                having_the_candidate &= true_of if value else ~true_of
            having_some |= having_the_candidate
            if not self.everyone & ~having_some:
                break
        return having_some

    def _in_the_facts(self, formula: ForAll | Exists, open_variable: str, values: Values) -> int:
        """The individuals that stand where the quantifier's variable does, in some fact of each of its guards.

        An exception to "for all x, y and z, if Between(x, y, z) then …" must be among the facts of `Between`.
        """
        candidates = self.everyone
        for guard, inner_variables in formula.guards:
            unsettled = {open_variable, formula.variable, *inner_variables}
            settled = {
                place: self.value_of(term, values)
                for place, term in enumerate(guard.arguments)
                if isinstance(term, str) and term not in unsettled
            }
            variable_place, standing_there = guard.arguments.index(formula.variable), _NO_ONE
            self._budget.spend(5 + len(self._true_of[guard.word]))
            for fact in self._true_of[guard.word]:
                if len(fact) == len(guard.arguments) and all(fact[place] == settled[place] for place in settled):
                    standing_there |= 1 << fact[variable_place]
            candidates &= standing_there
        return candidates

"""A model checker for any formula. It knows nothing of the deciders."""

from collections.abc import Iterable, Mapping, Sequence

from dataset_builder.logic.axioms import Term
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
    Truth,
    VerbQuantifier,
)

Fact = tuple[int, str, int]
"""A subject, a verb and an object."""

_Masks = Mapping[int, int]
_NO_ONE: _Masks = {}
_ANYONE = ~0


class Checker:
    """Tarski's definition of truth, worked out for all values of one variable at a time.

    A set of individuals is a mask with bit i for individual i. A mask may have more bits than the world has
    individuals, as only the quantifiers ask who there is. So a part of the world is checked without being built.
    """

    __slots__ = ("_are", "_everyone", "_known", "_related")

    def __init__(self, everyone: int, are: Mapping[str, int], related: Mapping[tuple[str, bool], _Masks]) -> None:
        self._everyone, self._are, self._related = everyone, are, related
        self._known: dict[tuple[object, ...], int] = {}

    @classmethod
    def of(cls, individuals: Sequence[Iterable[str]], facts: Iterable[Fact]) -> "Checker":
        """From the nouns of each individual, and all that they do."""
        are: dict[str, int] = {}
        for individual, nouns in enumerate(individuals):
            for noun in nouns:
                are[noun] = are.get(noun, 0) | 1 << individual
        return cls((1 << len(individuals)) - 1, are, _related(facts))

    def keeping(self, individuals: int) -> "Checker":
        """The submodel on the individuals of this mask."""
        return Checker(self._everyone & individuals, self._are, self._related)

    def with_only(self, facts: Iterable[Fact]) -> "Checker":
        """The same individuals and nouns, with these facts in place of its own."""
        return Checker(self._everyone, self._are, _related(facts))

    def without(self, noun: str, individual: int) -> "Checker":
        """The same, but that this noun is false of this individual."""
        return Checker(self._everyone, {**self._are, noun: self._are[noun] & ~(1 << individual)}, self._related)

    def described(self, terms: Iterable[Term]) -> int:
        """The individuals that are all these nouns."""
        found = self._everyone
        for word, negated in terms:
            found &= ~self._are.get(word, 0) if negated else self._are.get(word, 0)
        return found

    def satisfies(self, sentences: Iterable[Formula]) -> bool:
        for sentence in sentences:
            if not self.who(sentence, None, {}):
                return False
        return self._everyone != 0

    def who(self, formula: Formula, variable: str | None, values: dict[str, int]) -> int:
        """The mask of the values of `variable` that make the formula true, when the other variables have `values`."""
        if type(formula) is Atom:
            if formula.variables == (variable,):
                return self._are.get(formula.word, 0)
            return self._atom(formula, variable, values)
        if type(formula) is Not:
            return ~self.who(formula.body, variable, values)
        if type(formula) is And:
            left = self.who(formula.left, variable, values)
            return left & self._everyone and left & self.who(formula.right, variable, values)
        if type(formula) is Implies:
            left = self.who(formula.left, variable, values)
            return ~(left & self._everyone and left & ~self.who(formula.right, variable, values))
        if type(formula) is Or:
            return self.who(formula.left, variable, values) | self.who(formula.right, variable, values)
        if type(formula) is Truth:
            return _ANYONE
        if not isinstance(formula, Quantified):
            raise TypeError(f"{formula!r} is not a formula.")
        if variable is None:
            return _ANYONE if self._is_true(formula, values) else 0
        if (parts := formula.over_a_verb) and parts.variable == variable:
            return self._over_a_verb(formula, parts)
        # Without this memory, each level of nesting would multiply the time by the number of individuals.
        key = id(formula), variable, *[values[name] for name in formula.free if name != variable]
        if key not in self._known:
            self._known[key] = self._one_by_one(formula, variable, values)
        return self._known[key]

    def _over_a_verb(self, formula: Quantified, parts: VerbQuantifier) -> int:
        """A fast path for "loves some Bs" and "loves all Bs", which looks only at individuals that love something."""
        restriction, verb, negated, inverse, _ = parts
        chosen = self._everyone & self.who(restriction, formula.variable, {})
        # To fail to love some is not to love all, and to fail to love all is not to love some.
        needs_all = (type(formula) is ForAll) != negated
        found = _ANYONE if needs_all and not chosen else 0
        for one, related in self._related.get((verb, inverse), _NO_ONE).items():
            if related & chosen == chosen if needs_all else related & chosen:
                found |= 1 << one
        return ~found if negated else found

    def _one_by_one(self, formula: Quantified, variable: str, values: dict[str, int]) -> int:
        if variable not in formula.free:
            return _ANYONE if self._is_true(formula, values) else 0
        found = 0
        for one in range(self._everyone.bit_length()):
            found |= self._is_true(formula, {**values, variable: one}) << one
        return found

    def _is_true(self, formula: Quantified, values: dict[str, int]) -> bool:
        everyone = self._everyone
        if isinstance(formula, ForAll):
            return everyone & self.who(formula.body, formula.variable, values) == everyone
        if isinstance(formula, Exists):
            return (everyone & self.who(formula.body, formula.variable, values)).bit_count() >= formula.at_least
        left, right = (everyone & self.who(side, formula.variable, values) for side in (formula.left, formula.right))
        return left.bit_count() > right.bit_count()

    def _atom(self, atom: Atom, variable: str | None, values: dict[str, int]) -> int:
        if len(atom.variables) == 1:
            (last,) = atom.variables
            fitting = self._are.get(atom.word, 0)
        else:
            first, last = atom.variables
            if first == last == variable:
                return sum(own & 1 << one for one, own in self._related.get((atom.word, False), _NO_ONE).items())
            if inverse := first == variable:
                first, last = last, first
            fitting = self._related.get((atom.word, inverse), _NO_ONE).get(values[first], 0)
        if last == variable:
            return fitting
        return _ANYONE if fitting >> values[last] & 1 else 0


def _related(facts: Iterable[Fact]) -> dict[tuple[str, bool], dict[int, int]]:
    """For each verb, the mask of each subject's objects, and under (verb, True) that of each object's subjects."""
    found: dict[tuple[str, bool], dict[int, int]] = {}
    for subject, verb, object_ in facts:
        objects, subjects = found.setdefault((verb, False), {}), found.setdefault((verb, True), {})
        objects[subject] = objects.get(subject, 0) | 1 << object_
        subjects[object_] = subjects.get(object_, 0) | 1 << subject
    return found

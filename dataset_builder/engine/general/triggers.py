"""Finds the terms of which a "for all" is worth saying, by matching its atoms and terms against those that are there.

This is E-matching. For `∀x (P(x) → P(f(x)))`, the patterns are a true `P(x)`, a false `P(f(x))`, and the term `f(x)`.
If `P(b)` is true, the first matches with x as b. The match is up to equality: if `c = f(a)`, a false `P(c)` gives a.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from dataset_builder.engine.general.grounding import GroundAtom
from dataset_builder.logic.formulas import (
    And,
    Application,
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
    Term,
    Truth,
    Xor,
    subterms,
)
from dataset_builder.support.budget import Budget

_LARGEST_TRIGGER = 3
_MOST_TRIGGERS = 12
_MOST_PATTERNS = 16
_ABSENT = -1
"""Stands for the class of a term that does not occur."""

Binding = Mapping[str, int]
"""For each variable that has been matched, its class of equal terms."""


class TriggerPattern(NamedTuple):
    """An atom or a term of a "for all", with its variables still in it."""

    symbol: str
    value: bool | None
    """The truth value that an atom must have to match. None for a term."""
    arguments: tuple[Term, ...]
    variables: frozenset[str]
    """Those of its variables that the match is for."""
    wildcards: frozenset[str]
    """The variables of quantifiers further in, which match anything."""


Trigger = tuple[TriggerPattern, ...]
"""Patterns that are matched together."""


def triggers_of(exception: Formula, variables: Collection[str]) -> list[Trigger]:
    """The smallest sets of patterns that have all the variables which any pattern has.

    `exception` is what would be true of an exception to the "for all".
    """
    distinct = dict.fromkeys(_patterns(exception, True, frozenset(variables), frozenset()))
    patterns = [pattern for pattern in distinct if pattern.variables]
    patterns = sorted(patterns, key=lambda pattern: -len(pattern.variables))[:_MOST_PATTERNS]
    wanted = _variables_of(patterns)
    triggers: list[Trigger] = []
    for size in range(1, _LARGEST_TRIGGER + 1):
        for chosen in combinations(patterns, size):
            if _variables_of(chosen) == wanted and not any(set(known) < set(chosen) for known in triggers):
                triggers.append(chosen)
    if not triggers:
        greedy: list[TriggerPattern] = []
        for pattern in patterns:
            if not pattern.variables <= _variables_of(greedy):
                greedy.append(pattern)
        triggers.append(tuple(greedy))
    return triggers[:_MOST_TRIGGERS]


def _variables_of(patterns: Iterable[TriggerPattern]) -> frozenset[str]:
    return frozenset().union(*(pattern.variables for pattern in patterns))


def _patterns(
    formula: Formula, value: bool, variables: frozenset[str], wildcards: frozenset[str]
) -> Iterator[TriggerPattern]:
    """The atoms that would help to give the formula this value, and its terms."""

    def pattern(symbol: str, its_value: bool | None, arguments: tuple[Term, ...]) -> TriggerPattern:
        return TriggerPattern(symbol, its_value, arguments, variables.intersection(subterms(arguments)), wildcards)

    if isinstance(formula, Atom):
        yield pattern(formula.word, value, formula.arguments)
    if isinstance(formula, (Atom, Equals)):
        for term in reversed(subterms(formula.arguments)):
            if isinstance(term, Application):
                yield pattern(term.function, None, term.arguments)
    elif isinstance(formula, Not):
        yield from _patterns(formula.body, not value, variables, wildcards)
    elif isinstance(formula, (ForAll, Exists)):
        yield from _patterns(formula.body, value, variables - {formula.variable}, wildcards | {formula.variable})
    elif isinstance(formula, (And, Or, Implies)):
        yield from _patterns(formula.left, value != isinstance(formula, Implies), variables, wildcards)
        yield from _patterns(formula.right, value, variables, wildcards)
    elif isinstance(formula, Connective):  # Either value of either side may help. Once is enough to find its atoms.
        for side in (formula.left, formula.right):
            for found in dict.fromkeys(_patterns(side, value, variables, wildcards)):
                yield found
                if found.value is not None:
                    yield found._replace(value=not found.value)


class KnownTerms:
    """The atoms that matter under one assignment, and their terms in classes of equals. A class is a number."""

    def __init__(
        self,
        atoms: Mapping[GroundAtom, bool],
        terms: Iterable[Term],
        representative: Callable[[Term], Term],
        budget: Budget,
    ) -> None:
        """`terms` must include their own subterms, and have the simplest first."""
        self._budget = budget
        self.simplest: list[Term] = []
        """The simplest term of each class."""
        self._class_of: dict[Term, int] = {}
        by_representative: dict[Term, int] = {}
        for term in terms:
            self._class_of[term] = number = by_representative.setdefault(representative(term), len(self.simplest))
            if number == len(self.simplest):
                self.simplest.append(term)

        self._rows: dict[tuple[str, bool | None, int], dict[tuple[int, ...], int]] = defaultdict(dict)
        """The arguments that occur, by a symbol, a truth value and an arity. For a function, each maps to its value."""
        self._applications_in: dict[tuple[int, str], list[tuple[int, ...]]] = defaultdict(list)
        for term, number in self._class_of.items():
            if isinstance(term, Application):
                rows, arguments = self._rows[term.function, None, len(term.arguments)], self._classes(term.arguments)
                if arguments not in rows:
                    rows[arguments] = number
                    self._applications_in[number, term.function].append(arguments)
        self._unequal: set[tuple[int, ...]] = set()
        for (predicate, arguments_of_the_atom), value in atoms.items():
            classes = self._classes(arguments_of_the_atom)
            if predicate is not None:
                self._rows[predicate, value, len(classes)][classes] = 0
            elif not value:
                self._unequal |= {classes, classes[::-1]}

    def matches(self, trigger: Trigger, variables: Sequence[str], outer: Mapping[str, Term]) -> Iterator[Binding]:
        """Yields each binding of the variables under which the trigger's patterns all occur.

        `outer` has the terms of the formula's free variables. A variable that no pattern has is bound to every class in
        turn.
        """
        unmatched = [variable for variable in variables if variable not in _variables_of(trigger)]
        start = {name: self._class_of.get(term, _ABSENT) for name, term in outer.items() if name not in variables}
        for binding in self._matches(trigger, start):
            for classes in product(range(len(self.simplest)), repeat=len(unmatched)):
                yield {**binding, **dict(zip(unmatched, classes, strict=True))}

    def distance(self, formula: Formula, value: bool, binding: Binding) -> int | None:
        """How many more atoms would have to be known to give the formula this value. None if it has the other value."""
        self._budget.charge(2)
        if isinstance(formula, Not):
            return self.distance(formula.body, not value, binding)
        if isinstance(formula, (Atom, Equals, Truth)):
            known = self._value_of(formula, binding)
            if known is None:
                return 1
            return 0 if known == value else None
        if isinstance(formula, (Iff, Xor)):
            return self._distance_of_an_equivalence(formula, value, binding)
        if not isinstance(formula, Connective):  # A quantified formula counts as one atom that is not known.
            return 1

        left = self.distance(formula.left, not value if isinstance(formula, Implies) else value, binding)
        needs_both_sides = value == isinstance(formula, And)
        if needs_both_sides and left is None:
            return None
        right = self.distance(formula.right, value, binding)
        if needs_both_sides:
            return None if left is None or right is None else left + right
        return min((distance for distance in (left, right) if distance is not None), default=None)

    def _distance_of_an_equivalence(self, formula: Connective, value: bool, binding: Binding) -> int | None:
        if isinstance(formula.left, (Iff, Xor)) or isinstance(formula.right, (Iff, Xor)):
            return 1  # Each level would double the work.
        must_agree, distances = value == isinstance(formula, Iff), []
        for left_value in (True, False):
            left = self.distance(formula.left, left_value, binding)
            right = self.distance(formula.right, left_value == must_agree, binding)
            if left is not None and right is not None:
                distances.append(left + right)
        return min(distances, default=None)

    def _value_of(self, atom: Atom | Equals | Truth, binding: Binding) -> bool | None:
        """The atom's truth value under the binding, or None if it is not known."""
        if isinstance(atom, Truth):
            return True
        classes = tuple([self._class_of_term(term, binding) for term in atom.arguments])
        if isinstance(atom, Equals):
            if classes[0] == classes[1] != _ABSENT:
                return True
            return False if classes in self._unequal else None
        return next((value for value in (True, False) if classes in self._rows[atom.word, value, len(classes)]), None)

    def _class_of_term(self, term: Term, binding: Binding) -> int:
        """The class of a term once its variables are bound, or `_ABSENT`."""
        if isinstance(term, str):
            return binding[term] if term in binding else self._class_of.get(term, _ABSENT)
        self._budget.charge(2)
        arguments = tuple([self._class_of_term(argument, binding) for argument in term.arguments])
        return self._rows[term.function, None, len(arguments)].get(arguments, _ABSENT)

    def _classes(self, terms: Iterable[Term]) -> tuple[int, ...]:
        return tuple([self._class_of[term] for term in terms])

    def _matches(self, patterns: Trigger, binding: Binding) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        first = patterns[0]
        rows = self._rows[first.symbol, first.value, len(first.arguments)]
        self._budget.spend(2 + len(rows))
        for classes in rows:
            for extended in self._matches_of_terms(first.arguments, classes, first, binding):
                yield from self._matches(patterns[1:], extended)

    def _matches_of_terms(
        self, terms: Sequence[Term], classes: Sequence[int], pattern: TriggerPattern, binding: Binding
    ) -> Iterator[Binding]:
        """Yields each extension of the binding that puts every term in the class beside it."""
        for place, (term, number) in enumerate(zip(terms, classes, strict=True)):
            if isinstance(term, Application):
                for arguments in self._applications_in.get((number, term.function), ()):
                    self._budget.spend(3)
                    if len(arguments) == len(term.arguments):
                        yield from self._matches_of_terms(
                            (*term.arguments, *terms[place + 1 :]),
                            (*arguments, *classes[place + 1 :]),
                            pattern,
                            binding,
                        )
                return
            if term in pattern.wildcards:
                continue
            if term in pattern.variables and term not in binding:
                binding = {**binding, term: number}
            elif self._class_of_term(term, binding) != number:
                return
        yield binding

"""Formulas of first-order logic, with equality, functions and counting.

Formulas are immutable trees. `∀x (dog(x) → bark(x))` is

    ForAll("x", Implies(Atom("dog", ("x",)), Atom("bark", ("x",))))

The classes come first, and then the functions that take formulas apart and rebuild them. We call a witness of a "there
is", and an exception to a "for all", an *example* of that formula.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain, count
from typing import Any, NamedTuple

_LONGEST_CHAIN = 32


class Application(NamedTuple):
    """A function with its arguments, such as `father(x)`."""

    function: str
    arguments: tuple["Term", ...]


Term = str | Application
"""What stands for an individual: a variable, an application, or a proper name. A name is any string that no quantifier
binds.
"""


@dataclass(frozen=True, slots=True)
class Atom:
    """A predicate with its arguments. We call one of one place a noun, and one of two places a verb.

    One word with two different numbers of arguments is two unrelated predicates.
    """

    word: str
    arguments: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Equals:
    arguments: tuple[Term, Term]


@dataclass(frozen=True, slots=True)
class Truth:
    """The formula ⊤, which is always true. "Someone sleeps" says it of the sleeper, where "some dog sleeps" says
    `dog(x)`.
    """


@dataclass(frozen=True, slots=True)
class Not:
    body: "Formula"


@dataclass(frozen=True, slots=True)
class Connective:
    left: "Formula"
    right: "Formula"


class And(Connective):
    __slots__ = ()


class Or(Connective):
    __slots__ = ()


class Implies(Connective):
    __slots__ = ()


class Iff(Connective):
    __slots__ = ()


class Xor(Connective):
    __slots__ = ()


@dataclass(frozen=True)
class _Binder:
    """A quantified formula. The properties are what the model checker asks again and again, so each is kept."""

    variable: str

    @cached_property
    def free(self) -> tuple[str, ...]:
        """Its free variables and proper names, in order and without repeats."""
        inner = chain.from_iterable(map(free_variables, parts(self)))  # type: ignore[arg-type]
        return tuple(name for name in dict.fromkeys(inner) if name != self.variable)

    @cached_property
    def size(self) -> int:
        """The number of its subformulas, down to the next quantifiers. That is the cost of evaluating it once."""
        found = list(parts(self))  # type: ignore[arg-type]
        for subformula in found:  # The list grows as it is gone through.
            if not isinstance(subformula, _Binder):
                found += parts(subformula)
        return len(found)

    @cached_property
    def example_requirements(self) -> list[tuple[bool, "Formula", tuple[str, ...]]]:
        """What an example must satisfy: each part with the truth value that it needs, and its free variables.

        An exception to `∀x (dog(x) → bark(x))` needs `dog(x)` true and `bark(x)` false.
        """
        required = requirements(example_of(self))  # type: ignore[arg-type]
        return [(value, part, free_variables(part)) for value, part in required]

    @cached_property
    def guards(self) -> list[tuple[Atom, tuple[str, ...]]]:
        """The atoms of three places or more that have its variable, and that an example must make true.

        `∃x ∃y between(a, x, y)` has the guard `between(a, x, y)`, so only those who stand second in a fact of `between`
        can be its witness. Each guard comes with the variables of the quantifiers that stand between, here `("y",)`.
        """
        return [
            (atom, inner_variables)
            for atom, inner_variables in self._required_atoms
            if len(atom.arguments) > 2 and self.variable in atom.arguments and self.variable not in inner_variables
        ]

    @cached_property
    def _required_atoms(self) -> list[tuple[Atom, tuple[str, ...]]]:
        """The atoms that an example must make true, each with the variables of the quantifiers that stand between."""
        found: list[tuple[Atom, tuple[str, ...]]] = []
        for value, part, _ in self.example_requirements:
            if value and isinstance(part, Atom):
                found.append((part, ()))
            elif isinstance(part, _Binder) and _needs_an_example(part, value):
                found += [(atom, (part.variable, *inner)) for atom, inner in part._required_atoms]
        return found


@dataclass(frozen=True)
class ForAll(_Binder):
    body: "Formula"


@dataclass(frozen=True)
class Exists(_Binder):
    """At least `at_least` individuals satisfy `body`."""

    body: "Formula"
    at_least: int = 1


@dataclass(frozen=True)
class Outnumbers(_Binder):
    """More individuals satisfy `left` than `right`. This is `most`, which first-order logic cannot say."""

    left: "Formula"
    right: "Formula"


Quantified = ForAll | Exists | Outnumbers
Formula = Atom | Equals | Truth | Not | Connective | Quantified

Signed = tuple[bool, Formula]
"""A formula, with the truth value that it is to have."""


def _needs_an_example(formula: _Binder, value: bool) -> bool:
    """Whether one example gives the formula this value. It does for a true "there is", and for a false "for all"."""
    if value:
        return isinstance(formula, Exists) and formula.at_least == 1
    return isinstance(formula, ForAll)


def parts(formula: Formula) -> tuple[Formula, ...]:
    """The formula's immediate subformulas."""
    if isinstance(formula, (Atom, Equals, Truth)):
        return ()
    return (formula.body,) if isinstance(formula, (Not, ForAll, Exists)) else (formula.left, formula.right)


def with_parts(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The formula with `change` applied to each immediate subformula."""
    if isinstance(formula, (Atom, Equals, Truth)):
        return formula
    if isinstance(formula, (Not, ForAll, Exists)):
        return replace(formula, body=change(formula.body))
    return replace(formula, left=change(formula.left), right=change(formula.right))


def subformulas(formula: Formula) -> list[Formula]:
    """All the subformulas: the formula itself first, and then the others from left to right."""
    found, waiting = [], [formula]
    while waiting:
        found.append(subformula := waiting.pop())
        waiting += parts(subformula)[::-1]
    return found


def atoms(formula: Formula) -> list[Atom]:
    return [subformula for subformula in subformulas(formula) if type(subformula) is Atom]


def subterms(terms: Iterable[Term]) -> list[Term]:
    """The terms and all the terms inside them. Each comes after its own arguments."""
    found, waiting = [], list(terms)
    while waiting:
        term = waiting.pop()
        found.append(term)
        if type(term) is Application:
            waiting += term.arguments
    return found[::-1]


def terms_of(formula: Formula) -> list[Term]:
    """The terms of all the formula's atoms and equations, with their subterms."""
    return subterms(
        term for part in subformulas(formula) if isinstance(part, (Atom, Equals)) for term in part.arguments
    )


def free_variables(formula: Formula) -> tuple[str, ...]:
    """The free variables and proper names of a formula, perhaps with repeats."""
    if isinstance(formula, (Atom, Equals)):
        if Application not in map(type, formula.arguments):
            return formula.arguments  # type: ignore[return-value]
        return tuple([term for term in subterms(formula.arguments) if isinstance(term, str)])
    if isinstance(formula, _Binder):
        return formula.free
    return sum(map(free_variables, parts(formula)), ())


def with_atoms(formula: Formula, change: Callable[[Atom], Formula]) -> Formula:
    """The formula with `change` applied to each atom."""
    return change(formula) if type(formula) is Atom else with_parts(formula, lambda part: with_atoms(part, change))


def with_words(formula: Formula, substitution: Mapping[str, str]) -> Formula:
    """The formula with some predicates renamed."""
    return with_atoms(formula, lambda atom: Atom(substitution.get(atom.word, atom.word), atom.arguments))


def filled_in(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with some variables replaced by terms."""
    if isinstance(term, str):
        return values.get(term, term)
    return Application(term.function, tuple([filled_in(argument, values) for argument in term.arguments]))


def substituted(formula: Formula, values: Mapping[str, Term]) -> Formula:
    """The formula with some free variables replaced by terms.

    A quantifier that would capture a name gets another variable: putting y for x in `∃y R(x, y)` gives `∃x R(y, x)`.
    """
    if isinstance(formula, (Atom, Equals)):
        arguments: Any = tuple([filled_in(term, values) for term in formula.arguments])
        return Atom(formula.word, arguments) if isinstance(formula, Atom) else Equals(arguments)
    if isinstance(formula, _Binder):
        values = {name: values.get(name, name) for name in formula.free}
        taken = set(subterms(values.values()))
        if formula.variable in taken:
            fresh = next(name for name in variable_names() if name not in taken)
            values = {**values, formula.variable: fresh}
            formula = replace(formula, variable=fresh)
    return with_parts(formula, lambda part: substituted(part, values))


def variable_names() -> Iterator[str]:
    """Yields x, y, z, w, v, u, x1, y1 and so on."""
    return (f"{letter}{number or ''}" for number in count() for letter in "xyzwvu")


def negated_if(condition: bool, formula: Formula) -> Formula:
    return Not(formula) if condition else formula


def denial(formula: Formula) -> Formula:
    """The formula's negation. Two negations cancel."""
    return formula.body if type(formula) is Not else Not(formula)


def joined(connective: type[Connective], formulas: Sequence[Formula]) -> Formula:
    """The formulas joined by one connective, and grouped to the left.

    A long list is split in halves instead, so that no walk over the result exhausts the stack.
    """
    if len(formulas) <= _LONGEST_CHAIN:
        return reduce(connective, formulas)
    half = len(formulas) // 2
    return connective(joined(connective, formulas[:half]), joined(connective, formulas[half:]))


def requirements(formula: Formula, value: bool = True) -> list[Signed]:
    """What must all hold for the formula to have this value, as far as `and`, `or`, `if` and `not` take it apart.

    >>> p, q = Atom("p", ()), Atom("q", ())
    >>> requirements(Implies(p, q), False) == [(True, p), (False, q)]
    True
    """
    if type(formula) is Not:
        return requirements(formula.body, not value)
    if isinstance(formula, And if value else (Or, Implies)):
        assert isinstance(formula, Connective)
        # A true "and" has two true sides, a false "or" two false ones, and a false "if" a true and a false one.
        left_value = type(formula) is not Or
        return requirements(formula.left, left_value) + requirements(formula.right, value)
    return [] if value and type(formula) is Truth else [(value, formula)]


def signed_body(formula: Formula, value: bool = True) -> Signed:
    """The formula without its outer negations, and the value that this must have if the whole is to have `value`."""
    return signed_body(formula.body, not value) if type(formula) is Not else (value, formula)


def example_of(formula: ForAll | Exists) -> Formula:
    """What is true of a witness of the "there is", or of an exception to the "for all"."""
    if isinstance(formula, Exists) and formula.at_least != 1:
        raise TypeError("Only the model checker can count.")
    return formula.body if isinstance(formula, Exists) else Not(formula.body)


def symbols_of(formulas: Iterable[Formula]) -> set[str]:
    """The predicates and proper names of the formulas."""
    return {
        name for formula in formulas for name in (*free_variables(formula), *(atom.word for atom in atoms(formula)))
    }

"""Formulas of first-order logic with counting, and axioms as formulas."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, assert_never

from dataset_builder.logic.axioms import VERBS, Axiom, Term


@dataclass(frozen=True, slots=True)
class Atom:
    """A noun or predicate of one variable, or a verb of two."""

    word: str
    variables: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Truth:
    """True of everything. It is what "someone" says of an individual."""


@dataclass(frozen=True, slots=True)
class Not:
    body: "Formula"


@dataclass(frozen=True, slots=True)
class And:
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True, slots=True)
class Or:
    left: "Formula"
    right: "Formula"


@dataclass(frozen=True, slots=True)
class Implies:
    left: "Formula"
    right: "Formula"


class VerbQuantifier(NamedTuple):
    """The parts of a formula such as "x loves some Bs" or "all Bs love x"."""

    restriction: "Formula"
    verb: str
    negated: bool
    inverse: bool
    """Whether the Bs are the verb's subjects."""
    variable: str
    """Stands for the verb's other side."""


@dataclass(frozen=True)
class _Binder:
    variable: str

    @cached_property
    def free(self) -> tuple[str, ...]:
        """Its free variables. The model checker asks for them again and again."""
        inner = set().union(*map(free_variables, parts(self)))  # type: ignore[arg-type]
        inner.discard(self.variable)
        return tuple(sorted(inner))

    @cached_property
    def over_a_verb(self) -> "VerbQuantifier | None":
        """Its parts, if it is ∀y(B → V) or ∃y(B ∧ V), where B speaks of y alone, and V is a verb of y and another."""
        match self:
            case ForAll(_, Implies(restriction, scope)) | Exists(_, And(restriction, scope), 1):
                return _verb_quantifier(self.variable, restriction, scope)
        return None


@dataclass(frozen=True)
class ForAll(_Binder):
    body: "Formula"


@dataclass(frozen=True)
class Exists(_Binder):
    body: "Formula"
    at_least: int = 1


@dataclass(frozen=True)
class Outnumbers(_Binder):
    """More individuals satisfy `left` than `right`. This is `most`, which first-order logic cannot say."""

    left: "Formula"
    right: "Formula"


Quantified = ForAll | Exists | Outnumbers
Formula = Atom | Truth | Not | And | Or | Implies | Quantified
_WITH_A_BODY = (Not, ForAll, Exists)


def parts(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, Atom | Truth):
        return ()
    return (formula.body,) if isinstance(formula, _WITH_A_BODY) else (formula.left, formula.right)


def subformulas(formula: Formula) -> Iterator[Formula]:
    yield formula
    for part in parts(formula):
        yield from subformulas(part)


def free_variables(formula: Formula) -> tuple[str, ...]:
    """The formula's free variables, perhaps with repeats."""
    if isinstance(formula, Atom):
        return formula.variables
    if isinstance(formula, _Binder):
        return formula.free
    if isinstance(formula, Not):
        return free_variables(formula.body)
    if isinstance(formula, Truth):
        return ()
    return free_variables(formula.left) + free_variables(formula.right)


def _verb_quantifier(own: str, restriction: Formula, scope: Formula) -> VerbQuantifier | None:
    verb = scope.body if type(scope) is Not else scope
    if type(verb) is not Atom or len(verb.variables) != 2 or verb.variables.count(own) != 1:
        return None
    if not {own}.issuperset(free_variables(restriction)):
        return None
    inverse = verb.variables[0] == own
    return VerbQuantifier(restriction, verb.word, verb is not scope, inverse, verb.variables[inverse])


def with_words(formula: Formula, substitution: Mapping[str, str]) -> Formula:
    """The same formula with some words replaced."""
    match formula:
        case Atom(word, variables):
            return Atom(substitution.get(word, word), variables)
        case Truth():
            return formula
        case Not() | ForAll() | Exists():
            return replace(formula, body=with_words(formula.body, substitution))
        case And() | Or() | Implies() | Outnumbers():
            left, right = (with_words(part, substitution) for part in parts(formula))
            return replace(formula, left=left, right=right)
    assert_never(formula)


def negated_if(condition: bool, formula: Formula) -> Formula:
    return Not(formula) if condition else formula


def literal(term: Term, *variables: str) -> Formula:
    return negated_if(term.negated, Atom(term.word, variables))


def quantified(quantifier: Term, variable: str, restriction: Formula, scope: Formula) -> Formula:
    """What a quantifier word says of the individuals that meet the restriction."""
    formula: Formula
    match quantifier.word:
        case "all":
            formula = ForAll(variable, Implies(restriction, scope))
        case "no":
            formula = Not(Exists(variable, And(restriction, scope)))
        case "most":
            opposite = scope.body if isinstance(scope, Not) else Not(scope)
            formula = Outnumbers(variable, And(restriction, scope), And(restriction, opposite))
        case word:
            formula = Exists(variable, And(restriction, scope), {"some": 1, "two": 2, "three": 3}[word])
    return negated_if(quantifier.negated, formula)


@lru_cache(maxsize=1 << 15)
def axiom_formula(axiom: Axiom) -> Formula:
    variables = ("x", "y") if axiom.table == VERBS else ("x",)
    formula, *others = (literal(term, *variables) for term in axiom.terms)
    for other in others:
        formula = Implies(formula, other) if axiom.universal else And(formula, other)
    for variable in reversed(variables):
        formula = ForAll(variable, formula) if axiom.universal else Exists(variable, formula)
    return formula


def readable(formula: Formula) -> str:
    match formula:
        case Atom(word, variables):
            return f"{word}({','.join(variables)})"
        case Truth():
            return "⊤"
        case Not(body):
            return f"¬{readable(body)}"
        case And(left, right):
            return f"({readable(left)} ∧ {readable(right)})"
        case Or(left, right):
            return f"({readable(left)} ∨ {readable(right)})"
        case Implies(left, right):
            return f"({readable(left)} → {readable(right)})"
        case ForAll(variable, body):
            return f"∀{variable}{_scope(body)}"
        case Exists(variable, body, at_least):
            return f"∃{variable}{_scope(body)}" if at_least == 1 else f"∃≥{at_least}{variable}{_scope(body)}"
        case Outnumbers(variable, left, right):
            return f"#{variable}{_scope(left)} > #{variable}{_scope(right)}"
    assert_never(formula)


def _scope(body: Formula) -> str:
    return f" {readable(body)}" if isinstance(body, Atom | Truth | Not) else readable(body)

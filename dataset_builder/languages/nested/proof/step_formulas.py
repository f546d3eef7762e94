"""Concepts as formulas, for the steps of a proof."""

from collections.abc import Sequence
from functools import reduce

from dataset_builder.languages.nested.syntax.concepts import (
    Concept,
    Conjunction,
    Negation,
    Noun,
    conjunction,
    opposite,
    signed,
)
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Formula, Implies, Not, Or, Truth, literal


def formula_of(concept: Concept, name: str) -> Formula:
    """The concept as a formula about `name`, with negations moved inwards to match the English."""
    negated, body = signed(concept)
    if isinstance(body, Noun):
        return literal(Term(body.word, negated), name)
    if isinstance(body, Conjunction):
        parts = [formula_of(opposite(part) if negated else part, name) for part in nouns_first(body.parts)]
        return reduce(Or if negated else And, parts) if parts else Not(Truth()) if negated else Truth()
    other = "x" if name == "y" else "y"
    filler, pair = formula_of(body.filler, other), (other, name) if body.inverse else (name, other)
    act, of_anyone = literal(body.verb, *pair), filler == Truth()
    if negated and body.verb.negated:
        return ForAll(other, Atom(body.verb.word, pair) if of_anyone else Implies(filler, Atom(body.verb.word, pair)))
    example = Exists(other, act if of_anyone else And(filler, act))
    return Not(example) if negated else example


def as_rule(parts: Sequence[Concept]) -> tuple[list[Concept], Concept]:
    """Turns "nothing is all these parts" into an implication, and gives its conditions and its conclusion."""
    *conditions, last = sorted(nouns_first(parts), key=lambda part: isinstance(part, Negation)) or [conjunction(())]
    return conditions, opposite(last)


def rule_formula(parts: Sequence[Concept]) -> Formula:
    conditions, conclusion = as_rule(parts)
    body = formula_of(conclusion, "x")
    return ForAll("x", Implies(reduce(And, [formula_of(one, "x") for one in conditions]), body) if conditions else body)


def nouns_first(parts: Sequence[Concept]) -> list[Concept]:
    return sorted(parts, key=lambda part: type(part.body if type(part) is Negation else part) is not Noun)

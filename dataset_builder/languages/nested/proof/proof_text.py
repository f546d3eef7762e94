"""Concepts as formulas and in words, for the steps of a proof."""

from collections.abc import Sequence
from functools import reduce

from dataset_builder.languages.inflection import Inflection
from dataset_builder.languages.nested.syntax.concepts import (
    Concept,
    Conjunction,
    Negation,
    Noun,
    Phrase,
    conjuncts,
    opposite,
)
from dataset_builder.logic.axioms import VERBS, Axiom, Term
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Formula, Implies, Not, Or, literal


def formula_of(concept: Concept, name: str) -> Formula:
    """The concept as a formula about `name`, with negations moved inwards to match the English."""
    negated, body = _signed(concept)
    if isinstance(body, Noun):
        return literal(Term(body.word, negated), name)
    if isinstance(body, Conjunction):
        parts = [formula_of(opposite(part) if negated else part, name) for part in _nouns_first(body.parts)]
        return reduce(Or if negated else And, parts)
    other = "x" if name == "y" else "y"
    filler, pair = formula_of(body.filler, other), (other, name) if body.inverse else (name, other)
    if negated and body.verb.negated:
        return ForAll(other, Implies(filler, Atom(body.verb.word, pair)))
    example = Exists(other, And(filler, literal(body.verb, *pair)))
    return Not(example) if negated else example


def as_rule(parts: Sequence[Concept]) -> tuple[list[Concept], Concept]:
    """Turns "nothing is all these parts" into an implication, and gives its conditions and its conclusion."""
    *conditions, last = sorted(_nouns_first(parts), key=lambda part: isinstance(part, Negation))
    return conditions, opposite(last)


def rule_formula(parts: Sequence[Concept]) -> Formula:
    conditions, conclusion = as_rule(parts)
    body = formula_of(conclusion, "x")
    return ForAll("x", Implies(reduce(And, [formula_of(one, "x") for one in conditions]), body) if conditions else body)


class ProofText:
    """Each relative clause stands in parentheses, and `both` and `either` open what they join, so scope is plain."""

    def __init__(self, inflection: Inflection) -> None:
        self._words = inflection
        self._noun_phrases: dict[str, str] = {}

    def about(self, concept: Concept, name: str) -> str:
        return listed([self._clause(part, name) for part in _nouns_first(conjuncts(concept))])

    def rule(self, parts: Sequence[Concept]) -> str:
        conditions, conclusion = as_rule(parts)
        if len(conditions) == 1 and (first := _noun_term(conditions[0])) and (second := _noun_term(conclusion)):
            return self.inclusion(first, second)
        if not conditions:
            return f"for every x, {self.about(conclusion, 'x')}"
        given = listed([self._clause(part, "x") for part in conditions])
        return f"for every x, if {given}, then {self.about(conclusion, 'x')}"

    def axiom(self, axiom: Axiom) -> str:
        if axiom.table == VERBS:
            acts = [self.act("x", term, "y") for term in axiom.terms]
            return f"whenever {', '.join(acts)}" if axiom.universal else f"for some x and y, {listed(acts)}"
        return self.inclusion(*axiom.terms) if axiom.universal else self.existence(axiom.terms)

    def inclusion(self, first: Term, second: Term) -> str:
        quantifier = "no" if second.negated else "every"
        return f"{quantifier} {self._words.singular(first)} is {self._words.indefinite(Term(second.word))}"

    def existence(self, nouns: Sequence[Term]) -> str:
        return "there is " + " that is ".join(map(self._words.indefinite, nouns))

    def act(self, subject: str, verb: Term, object_: str) -> str:
        return f"{subject} {self._words.third_person(verb)} {object_}"

    def _clause(self, concept: Concept, name: str) -> str:
        negated, body = _signed(concept)
        if isinstance(body, Noun):
            return f"{name} is {'not ' if negated else ''}{self._words.indefinite(Term(body.word))}"
        if isinstance(body, Phrase) and body.inverse:
            return f"{self._predicate(concept)} {name}"
        if isinstance(body, Conjunction):
            parts = [self._clause(opposite(part) if negated else part, name) for part in _nouns_first(body.parts)]
            return _coordinated(parts, negated)
        return f"{name} {self._predicate(concept)}"

    def _predicate(self, concept: Concept) -> str:
        """The concept as a relative clause, without its `that`."""
        negated, body = _signed(concept)
        if isinstance(body, Conjunction):
            return _coordinated([self._predicate(opposite(part) if negated else part) for part in body.parts], negated)
        assert isinstance(body, Phrase), "The grammar puts no noun in a clause but under a quantifier."
        verb = self._words.third_person(Term(body.verb.word))
        if negated:
            quantifier = "every" if body.verb.negated else "no"
        elif body.verb.negated:
            quantifier, verb = "at least one", f"fails to {body.verb.word}"
        else:
            quantifier = "some"
        if body.filler.key not in self._noun_phrases:
            self._noun_phrases[body.filler.key] = self._noun_phrase(body.filler)
        quantified = f"{quantifier} {self._noun_phrases[body.filler.key]}"
        return f"{quantified} {verb}" if body.inverse else f"{verb} {quantified}"

    def _noun_phrase(self, filler: Concept) -> str:
        head, *clauses = _nouns_first(conjuncts(filler))
        term = _noun_term(head)
        assert term, "Every quantifier has a noun."
        noun = self._words.singular(term)
        return f"{noun} (that {_coordinated(list(map(self._predicate, clauses)), False)})" if clauses else noun


def listed(clauses: Sequence[str]) -> str:
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if len(clauses) > 1 else clauses[0]


def _coordinated(parts: Sequence[str], either: bool) -> str:
    if len(parts) == 1:
        return parts[0]
    rest = _coordinated(parts[1:], either)
    return f"either {parts[0]} or {rest}" if either else f"both {parts[0]} and {rest}"


def _signed(concept: Concept) -> tuple[bool, Noun | Phrase | Conjunction]:
    if not isinstance(concept, Negation):
        return False, concept
    negated, body = _signed(concept.body)
    return not negated, body


def _noun_term(concept: Concept) -> Term | None:
    negated, body = _signed(concept)
    return Term(body.word, negated) if isinstance(body, Noun) else None


def _nouns_first(parts: Sequence[Concept]) -> list[Concept]:
    return sorted(parts, key=lambda part: type(part.body if type(part) is Negation else part) is not Noun)

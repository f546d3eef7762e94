"""Meanings in two forms: a formula that follows the words, for the checkers, and a concept, for the decider."""

from typing import NamedTuple

from dataset_builder.languages.nested.syntax.concepts import (
    Claim,
    Concept,
    Phrase,
    conjunction,
    disjunction,
    noun_concept,
    opposite,
    says_there_is,
)
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.formulas import And, Exists, ForAll, Formula, Not, Or, Truth, literal, negated_if, quantified


class Property(NamedTuple):
    """Something said of one individual."""

    formula: Formula
    concept: Concept
    joiner: str = ""
    """If it is a list that no `both`, `either` or `neither` opens: what joins its items."""

    @property
    def key(self) -> str:
        return f"{self.joiner} {self.concept.key}"


class NounPhrase(NamedTuple):
    quantifier: Term
    restriction: Property

    @property
    def key(self) -> str:
        return f"{self.quantifier} {self.restriction.key}"


class Statement(NamedTuple):
    formula: Formula
    """A proper name is its free variable."""
    claim: Claim
    subject: Concept | None = None

    @property
    def key(self) -> str:
        return self.claim.key

    def given(self, value: bool) -> "Statement":
        return Statement(negated_if(not value, self.formula), self.claim.given(value), self.subject)


ANYTHING = Property(Truth(), conjunction(()))


def noun(term: Term, variable: str) -> Property:
    return Property(literal(term, variable), noun_concept(term))


def denied(meaning: Property) -> Property:
    return Property(Not(meaning.formula), opposite(meaning.concept))


def joined(joiner: str, left: Property, right: Property) -> Property:
    if joiner == "and":
        return Property(And(left.formula, right.formula), conjunction((left.concept, right.concept)), joiner)
    return Property(Or(left.formula, right.formula), disjunction((left.concept, right.concept)), joiner)


def narrowed(head: Property, clause: Property) -> Property:
    return (clause if head is ANYTHING else joined("and", head, clause))._replace(joiner="")


def related(verb: Term, inverse: bool, phrase: NounPhrase, own: str, other: str) -> Property:
    """That `own` does the verb to the individuals of the phrase, or if `inverse`, that they do it to `own`."""
    act = literal(verb, *((other, own) if inverse else (own, other)))
    concept = Phrase(~verb if phrase.quantifier.word == "all" else verb, inverse, phrase.restriction.concept)
    return Property(_quantified(phrase, other, act), concept if says_there_is(phrase.quantifier) else opposite(concept))


def statement(subject: NounPhrase, predicate: Property, variable: str) -> Statement:
    scope = opposite(predicate.concept) if subject.quantifier.word == "all" else predicate.concept
    claim = Claim(says_there_is(subject.quantifier), conjunction((subject.restriction.concept, scope)))
    return Statement(_quantified(subject, variable, predicate.formula), claim, subject.restriction.concept)


def _quantified(phrase: NounPhrase, variable: str, scope: Formula) -> Formula:
    (word, negated), restriction = phrase.quantifier, phrase.restriction.formula
    if Truth() not in (restriction, scope) or (word == "all" and restriction != Truth()):
        return quantified(phrase.quantifier, variable, restriction, scope)
    body = scope if restriction == Truth() else restriction
    return negated_if(negated != (word == "no"), (ForAll if word == "all" else Exists)(variable, body))

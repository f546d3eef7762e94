"""What a relation between two words says in logic (Mul and Zuidema's Table 3)."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from dataset_builder.logic.formulas import (
    And,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Outnumbers,
    denial,
    joined,
    negated_if,
)
from dataset_builder.logic.relations import Relation
from dataset_builder.logic.signed_words import SignedWord, literal

NOUNS, VERBS, PREDICATES = "nouns", "verbs", "predicates"


class WordRelation(NamedTuple):
    """A relation that is declared between two words, such as `Romans < Italians`."""

    left: str
    relation: Relation
    right: str

    def __str__(self) -> str:
        return f"{self.left} {self.relation.symbol} {self.right}"


class Axiom(NamedTuple):
    """A universal axiom says that whatever is its first term is its second. Any other says that something is all its
    terms.

    For verbs, "whatever" and "something" range over ordered pairs of individuals. `reason` is the declaration behind
    it.
    """

    table: str
    universal: bool
    terms: tuple[SignedWord, ...]
    reason: str

    def substituted(self, substitution: Mapping[str, str]) -> "Axiom":
        return self._replace(terms=tuple(term.substituted(substitution) for term in self.terms))

    def applied_to(self, term: SignedWord) -> SignedWord | None:
        """What this implication, or its contrapositive, concludes from a term. None if it concludes nothing."""
        if not self.universal:
            return None
        condition, result = self.terms
        return {condition: result, ~result: ~condition}.get(term)


def relation_axioms(table: str, stated: WordRelation) -> list[Axiom]:
    """The axioms that a declared relation stands for."""
    a, b = SignedWord(stated.left), SignedWord(stated.right)
    not_a, not_b, reason = ~a, ~b, str(stated)
    implications = {
        Relation.FORWARD_ENTAILMENT: [(a, b)],
        Relation.BACKWARD_ENTAILMENT: [(b, a)],
        Relation.EQUIVALENCE: [(a, b), (b, a)],
        Relation.ALTERNATION: [(a, not_b)],
        Relation.NEGATION: [(a, not_b), (not_a, b)],
        Relation.COVER: [(not_a, b)],
        Relation.INDEPENDENCE: [],
    }[stated.relation]
    axioms = [Axiom(table, True, terms, reason) for terms in implications]
    if stated.relation is Relation.ALTERNATION:  # Something is neither, or the relation would be negation.
        axioms.append(Axiom(table, False, (not_a, not_b), reason))
    return axioms


def existence_axioms(table: str, word: str) -> list[Axiom]:
    """The axioms that the word is true of something and false of something."""
    return [
        Axiom(table, False, (SignedWord(word),), f"{word} is true of something"),
        Axiom(table, False, (SignedWord(word, True),), f"{word} is false of something"),
    ]


def quantified(quantifier: SignedWord, variable: str, restriction: Formula, scope: Formula) -> Formula:
    """What a quantifier word says of the individuals that meet the restriction."""
    formula: Formula
    match quantifier.word:
        case "all":
            formula = ForAll(variable, Implies(restriction, scope))
        case "no":
            formula = Not(Exists(variable, And(restriction, scope)))
        case "most":
            formula = Outnumbers(variable, And(restriction, scope), And(restriction, denial(scope)))
        case word:
            formula = Exists(variable, And(restriction, scope), {"some": 1, "two": 2, "three": 3}[word])
    return negated_if(quantifier.negated, formula)


@lru_cache(maxsize=256)  # Each task invents its own words, so a larger cache would only slow the garbage collector.
def axiom_formula(axiom: Axiom) -> Formula:
    variables = ("x", "y") if axiom.table == VERBS else ("x",)
    formula = joined(Implies if axiom.universal else And, [literal(term, *variables) for term in axiom.terms])
    for variable in reversed(variables):
        formula = ForAll(variable, formula) if axiom.universal else Exists(variable, formula)
    return formula

"""The words of the facts and proofs in released tasks. Those rows cannot change, so neither can this wording."""

from collections.abc import Sequence

from dataset_builder.languages.inflection import Inflection
from dataset_builder.languages.nested.proof.step_formulas import as_rule, nouns_first
from dataset_builder.languages.nested.syntax.concepts import (
    Concept,
    Conjunction,
    Noun,
    Phrase,
    conjuncts,
    opposite,
    signed,
)
from dataset_builder.logic.axioms import VERBS, Axiom, Term


class ReleasedText:
    """Each relative clause stands in parentheses, and `both` and `either` open what they join, so scope is plain."""

    def __init__(self, inflection: Inflection) -> None:
        self._words = inflection
        self._noun_phrases: dict[str, str] = {}

    def about(self, concept: Concept, name: str) -> str:
        return listed([self._clause(part, name) for part in nouns_first(conjuncts(concept))])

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

    def example(self, concept: Concept, name: str) -> str:
        return f"Call such an individual {name}: {self.about(concept, name)}."

    def witness(self, filler: Concept, name: str, act: str) -> str:
        return f"So there is an individual, call it {name}, such that {act}, and {self.about(filler, name)}."

    def supposition(self, concept: Concept, name: str, is_new: bool) -> str:
        opening = f"Suppose that for some individual {name}," if is_new else "Suppose that"
        return f"{opening} {self.about(concept, name)}."

    def discharge(self, conclusion: str) -> str:
        return f"So that cannot be: {conclusion}."

    def inclusion(self, first: Term, second: Term) -> str:
        quantifier = "no" if second.negated else "every"
        return f"{quantifier} {self._words.singular(first)} is {self._words.indefinite(Term(second.word))}"

    def existence(self, nouns: Sequence[Term]) -> str:
        return "there is " + " that is ".join(map(self._words.indefinite, nouns))

    def act(self, subject: str, verb: Term, object_: str) -> str:
        return f"{subject} {self._words.third_person(verb)} {object_}"

    def _clause(self, concept: Concept, name: str) -> str:
        negated, body = signed(concept)
        if isinstance(body, Noun):
            return f"{name} is {'not ' if negated else ''}{self._words.indefinite(Term(body.word))}"
        if isinstance(body, Phrase) and body.inverse:
            return f"{self._predicate(concept)} {name}"
        if isinstance(body, Conjunction):
            parts = [self._clause(opposite(part) if negated else part, name) for part in nouns_first(body.parts)]
            return _coordinated(parts, negated)
        return f"{name} {self._predicate(concept)}"

    def _predicate(self, concept: Concept) -> str:
        """The concept as a relative clause, without its `that`."""
        negated, body = signed(concept)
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
        head, *clauses = nouns_first(conjuncts(filler))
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


def _noun_term(concept: Concept) -> Term | None:
    negated, body = signed(concept)
    return Term(body.word, negated) if isinstance(body, Noun) else None

"""Each kind of step that a proof can have, with its formula and its words."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from dataset_builder.languages.nested.decide.encoding import Encoding
from dataset_builder.languages.nested.proof.proof_graph import Draft, Individual
from dataset_builder.languages.nested.proof.proof_text import ProofText
from dataset_builder.languages.nested.proof.released_text import ReleasedText, listed
from dataset_builder.languages.nested.proof.step_formulas import formula_of, rule_formula
from dataset_builder.languages.nested.syntax.concepts import (
    Concept,
    Phrase,
    conjunction,
    conjuncts,
    noun_concept,
    opposite,
)
from dataset_builder.logic.axioms import Axiom, Term
from dataset_builder.logic.formulas import And, Formula, axiom_formula, literal
from dataset_builder.logic.proofs import Rule
from dataset_builder.logic.theory import Theory


class Given(NamedTuple):
    """A sentence that the proof may cite, as it is given: true, or negated."""

    formula: Formula
    text: Callable[[], str]


class Steps:
    def __init__(self, givens: Sequence[Given], encoding: Encoding, words: ProofText | ReleasedText) -> None:
        self._givens, self._encoding, self._words = givens, encoding, words
        self._shared: dict[object, Draft] = {}

    def forget(self) -> None:
        """Drops the shared steps. They refer back to this object, and such a cycle would wait for the garbage
        collector.
        """
        self._shared.clear()

    # What is given, and what follows from the axioms alone

    def sentence(self, position: int) -> Draft:
        formula, text = self._givens[position]
        return self._shared.setdefault(position, Draft(Rule.GIVEN, lambda: (formula, text())))

    def axiom(self, axiom: Axiom) -> Draft:
        step = Draft(Rule.GIVEN, lambda: (axiom_formula(axiom), f"It is a fact that {self._words.axiom(axiom)}."))
        step.axiom = axiom
        return self._shared.setdefault(axiom, step)

    def implication(self, theory: Theory, start: Term, goal: Term) -> Draft:
        """The step that says that every `start` is `goal`, derived along a chain of axioms."""
        first, *others = theory.chain(theory.literal(start), theory.literal(goal))
        step, reached = self.axiom(first), _applied(first, start)
        for axiom in others:
            reached = _applied(axiom, reached)
            step = self._derived(axiom._replace(terms=(start, reached), reason=""), [step, self.axiom(axiom)])
        return step

    def leading_to(self, theory: Theory, axiom: Axiom, goal: Term) -> Term:
        """The term of an existential axiom that implies the goal."""
        implying = [term for term in axiom.terms if theory.implied(theory.literal(term)) >> theory.literal(goal) & 1]
        return goal if goal in implying else implying[0]

    def _derived(self, axiom: Axiom, uses: Sequence[Draft]) -> Draft:
        step = Draft(Rule.FOLLOWS, lambda: (axiom_formula(axiom), f"So {self._words.axiom(axiom)}."), uses)
        return self._shared.setdefault(axiom, step)

    # Naming

    def anyone(self, who: Individual) -> Draft:
        return Draft(Rule.NAME, lambda: (None, f"Take any individual, and call it {who.name}."), (), [who])

    def example(self, who: Individual, concept: Concept, position: int) -> Draft:
        return self._example(who, concept, self.sentence(position))

    def noun_example(self, who: Individual, axiom: Axiom) -> tuple[Draft, list[tuple[Term, Draft]]]:
        """Names the witness of an existential axiom. Also gives a step for each noun literal that this makes true of
        it.
        """
        theory = self._encoding.noun_theory
        naming = self._example(who, conjunction(map(noun_concept, axiom.terms)), self.axiom(axiom))
        description, consequences = theory.describe(map(theory.literal, axiom.terms)), []
        for term in (Term(noun, negated) for noun in self._encoding.nouns for negated in (False, True)):
            if term in axiom.terms:
                consequences.append((term, naming))
            elif description >> theory.literal(term) & 1:
                uses = [naming, self.implication(theory, self.leading_to(theory, axiom, term), term)]
                consequences.append((term, self.about(who, noun_concept(term), uses)))
        return naming, consequences

    def _example(self, who: Individual, concept: Concept, source: Draft) -> Draft:
        def say() -> tuple[Formula, str]:
            return formula_of(concept, who.name), self._words.example(concept, who.name)

        return Draft(Rule.NAME, say, [source], [who])

    def verb_example(self, subject: Individual, object_: Individual, axiom: Axiom) -> Draft:
        def say() -> tuple[Formula, str]:
            acts = listed([self._words.act(subject.name, term, object_.name) for term in axiom.terms])
            formula = reduce(And, [literal(term, subject.name, object_.name) for term in axiom.terms])
            return formula, f"Call such individuals {subject.name} and {object_.name}: {acts}."

        return Draft(Rule.NAME, say, [self.axiom(axiom)], [subject, object_])

    def witness(self, holder: Individual, phrase: Phrase, witness: Individual, uses: Sequence[Draft]) -> Draft:
        def say() -> tuple[Formula, str]:
            subject, object_ = (witness.name, holder.name) if phrase.inverse else (holder.name, witness.name)
            formula = literal(phrase.verb, subject, object_)
            if conjuncts(phrase.filler):
                formula = And(formula, formula_of(phrase.filler, witness.name))
            act = self._words.act(subject, phrase.verb, object_)
            return formula, self._words.witness(phrase.filler, witness.name, act)

        return Draft(Rule.NAME, say, uses, [witness])

    # Inference

    def about(self, who: Individual, concept: Concept, uses: Sequence[Draft]) -> Draft:
        return Draft(
            Rule.FOLLOWS, lambda: (formula_of(concept, who.name), f"So {self._words.about(concept, who.name)}."), uses
        )

    def forced(self, subject: Individual, verb: Term, object_: Individual, uses: Sequence[Draft]) -> Draft:
        def say() -> tuple[Formula, str]:
            return literal(verb, subject.name, object_.name), f"So {self._words.act(subject.name, verb, object_.name)}."

        return Draft(Rule.FOLLOWS, say, uses)

    def act(self, source: Draft, verb: Term, implied: Term, subject: Individual, object_: Individual) -> Draft:
        """From a step that says that `verb` holds of two individuals, one that says that `implied` does."""
        if verb == implied:
            return source
        uses = [source, self.implication(self._encoding.verb_theory, verb, implied)]
        return self._shared.setdefault((source, implied), self.forced(subject, implied, object_, uses))

    def contradiction(self, uses: Sequence[Draft], by_cases: Individual | None = None) -> Draft:
        def say() -> tuple[None, str]:
            if by_cases:
                return None, f"Whatever else is true of {by_cases.name}, one of these steps fails: a contradiction."
            return None, "This is a contradiction."

        return Draft(Rule.CONTRADICTION, say, uses)

    def suppose(self, who: Individual, concept: Concept, is_new: bool, naming: Sequence[Draft] = ()) -> Draft:
        """`naming` is the step that must come first, since it introduces the individual."""

        def say() -> tuple[Formula, str]:
            return formula_of(concept, who.name), self._words.supposition(concept, who.name, is_new)

        return Draft(Rule.SUPPOSE, say, naming, [who] if is_new else [])

    def discharge(
        self, supposition: Draft, contradiction: Draft, parts: Sequence[Concept], of: Individual | None
    ) -> Draft:
        def say() -> tuple[Formula, str]:
            if of is None:
                return rule_formula(parts), self._words.discharge(self._words.rule(parts))
            denial = opposite(conjunction(parts))
            return formula_of(denial, of.name), self._words.discharge(self._words.about(denial, of.name))

        return Draft(Rule.DISCHARGE, say, [supposition, contradiction])


def _applied(axiom: Axiom, term: Term) -> Term:
    """What an implication, or its contrapositive, concludes from a term."""
    first, second = axiom.terms
    return second if term == first else ~first

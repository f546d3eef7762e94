"""Each kind of step that a proof by elimination can have, with its formula."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from dataset_builder.engine.drafts import Draft, Individual, given
from dataset_builder.engine.exact.encoding import Encoding
from dataset_builder.lexicon.axioms import Axiom, axiom_formula
from dataset_builder.lexicon.theory import Theory
from dataset_builder.logic.concepts import Concept, Phrase, conjunction, conjuncts, noun_concept, opposite
from dataset_builder.logic.formulas import And, Formula, joined
from dataset_builder.logic.proofs import Rule
from dataset_builder.logic.signed_words import SignedWord, literal
from dataset_builder.logic.translation import formula_of, rule_formula


class StepMaker:
    """Makes the steps of one proof. `formulas` go with the claims, in their order."""

    def __init__(self, formulas: Sequence[Formula], encoding: Encoding[Any]) -> None:
        self.sentences, self._encoding = list(map(given, formulas)), encoding
        self._shared: dict[object, Draft] = {}
        """The steps so far, by what they say, so that an inference is made only once."""

    # What follows from the axioms alone

    def axiom(self, axiom: Axiom) -> Draft:
        return self._shared.setdefault(axiom, given(axiom_formula(axiom)))

    def implication(self, theory: Theory, start: SignedWord, goal: SignedWord) -> Draft:
        """The step that says that every `start` is `goal`, derived along a chain of axioms."""
        first, *others = theory.chain(theory.literal(start), theory.literal(goal))
        step, reached = self.axiom(first), first.applied_to(start)
        for axiom in others:
            reached = reached and axiom.applied_to(reached)
            assert reached, "Each axiom of a chain goes on from the one before."
            summary = axiom._replace(terms=(start, reached), reason="")
            derived = Draft(Rule.FOLLOWS, partial(axiom_formula, summary), [step, self.axiom(axiom)])
            step = self._shared.setdefault(summary, derived)
        return step

    def leading_to(self, theory: Theory, axiom: Axiom, goal: SignedWord) -> SignedWord:
        """The term of an existential axiom that implies the goal."""
        implying = [term for term in axiom.terms if theory.implies(theory.literal(term), theory.literal(goal))]
        return goal if goal in implying else implying[0]

    # Naming

    def anyone(self, who: Individual) -> Draft:
        """ "Take any individual, and call it A." """
        return Draft(Rule.NAME, lambda: None, (), [who])

    def example(self, who: Individual, concept: Concept, source: Draft) -> Draft:
        """ "Call such an individual A", where `source` says that there is one."""
        return Draft(Rule.NAME, lambda: formula_of(concept, who.name), [source], [who])

    def noun_example(self, who: Individual, axiom: Axiom) -> tuple[Draft, list[tuple[SignedWord, Draft]]]:
        """Names the witness of an existential axiom. Also gives a step for each noun that this settles of it."""
        theory = self._encoding.noun_theory
        naming = self.example(who, conjunction(map(noun_concept, axiom.terms)), self.axiom(axiom))
        description, consequences = theory.describe(map(theory.literal, axiom.terms)), []
        for term in (SignedWord(noun, negated) for noun in self._encoding.nouns for negated in (False, True)):
            if term in axiom.terms:
                consequences.append((term, naming))
            elif description >> theory.literal(term) & 1:
                uses = [naming, self.implication(theory, self.leading_to(theory, axiom, term), term)]
                consequences.append((term, self.about(who, noun_concept(term), uses)))
        return naming, consequences

    def verb_example(self, subject: Individual, object_: Individual, axiom: Axiom) -> Draft:
        """ "Call such a pair A and B", where an existential axiom says that there is one."""

        def say() -> Formula:
            return joined(And, [literal(term, subject.name, object_.name) for term in axiom.terms])

        return Draft(Rule.NAME, say, [self.axiom(axiom)], [subject, object_])

    def witness(self, holder: Individual, phrase: Phrase, uses: Sequence[Draft]) -> Draft:
        """ "Call someone whom A loves B", where `uses` show that the holder has the phrase."""
        witness = Individual()

        def say() -> Formula:
            subject, object_ = (witness, holder) if phrase.inverse else (holder, witness)
            act = literal(phrase.verb, subject.name, object_.name)
            return And(act, formula_of(phrase.filler, witness.name)) if conjuncts(phrase.filler) else act

        return self._shared.setdefault((holder, phrase.key, *uses), Draft(Rule.NAME, say, uses, [witness]))

    # Inference

    def about(self, who: Individual, concept: Concept, uses: Sequence[Draft]) -> Draft:
        """The step that concludes from `uses` that the concept is true of `who`."""
        step = Draft(Rule.FOLLOWS, lambda: formula_of(concept, who.name), uses)
        return self._shared.setdefault((who, concept.key, frozenset(uses)), step)

    def forced(self, subject: Individual, verb: SignedWord, object_: Individual, uses: Sequence[Draft]) -> Draft:
        """The step that concludes from `uses` that the verb holds between two individuals."""
        return Draft(Rule.FOLLOWS, lambda: literal(verb, subject.name, object_.name), uses)

    def act(
        self, source: Draft, verb: SignedWord, implied: SignedWord, subject: Individual, object_: Individual
    ) -> Draft:
        """From a step that says that `verb` holds of two individuals, one that says that `implied` does."""
        if verb == implied:
            return source
        uses = [source, self.implication(self._encoding.verb_theory, verb, implied)]
        return self._shared.setdefault((source, implied), self.forced(subject, implied, object_, uses))

    def suppose(self, who: Individual, concept: Concept, is_new: bool, naming: Sequence[Draft] = ()) -> Draft:
        """Supposes that the concept is true of `who`. If that is not new, `naming` is the step that introduced it."""
        return Draft(Rule.SUPPOSE, lambda: formula_of(concept, who.name), (), [who] if is_new else [], naming)

    def discharge(
        self, supposition: Draft, contradiction: Draft, parts: Sequence[Concept], only_of: Individual | None
    ) -> Draft:
        """The step that closes a block: nothing is all the parts, or with `only_of`, that individual is not."""

        def say() -> Formula:
            return formula_of(opposite(conjunction(parts)), only_of.name) if only_of else rule_formula(parts)

        return Draft(Rule.DISCHARGE, say, [supposition, contradiction])

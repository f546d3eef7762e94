"""Turns the decider's refutation into a proof.

Each elimination is a lemma that nothing is all of some concepts. Its proof starts from an individual that is, and ends
in a contradiction. If such an individual has been named already, the argument goes on in place. Otherwise one is
supposed, and the supposition discharged. Only the lemmas that the contradiction needs are proved.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from dataset_builder.engine.drafts import Draft, Individual, contradiction_of, finished
from dataset_builder.engine.exact.by_cases import ByCases, KnownFact, KnownIndividual, Lemma, ShortCut
from dataset_builder.engine.exact.constraints import Constraints
from dataset_builder.engine.exact.encoding import Constraint
from dataset_builder.engine.exact.proof_steps import StepMaker
from dataset_builder.engine.exact.refutations import Clash, Elimination, NoPair, NoSubject, Refutation
from dataset_builder.engine.exact.shortening import shortened
from dataset_builder.logic.concepts import Concept, Named, conjuncts, noun_concept, opposite
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.proofs import Proof
from dataset_builder.support.budget import Budget


class Requirement(NamedTuple):
    """The need for an individual of one of these types. Calling `introduce` names one."""

    types: Any
    introduce: Callable[[], KnownIndividual]


def prove(constraints: Constraints[Any], refutation: Refutation, formulas: Sequence[Formula], budget: Budget) -> Proof:
    """The refutation as a proof from `formulas`, which go with the claims, in their order."""
    try:
        contradiction = _ProofBuilder(constraints, formulas, budget).contradiction(refutation)
    except ShortCut as short_cut:
        contradiction = short_cut.contradiction
    names = [claim.name for claim in constraints.claims if isinstance(claim, Named)]
    return shortened(finished([contradiction], [*constraints.encoding.nouns, *names]))


class _ProofBuilder:
    def __init__(self, constraints: Constraints[Any], formulas: Sequence[Formula], budget: Budget) -> None:
        self._constraints, self._encoding = constraints, constraints.encoding
        self._everything, self._steps = self._encoding.everything, StepMaker(formulas, self._encoding)
        self._cases = ByCases(self._encoding, self._steps, budget)
        self._members: dict[object, KnownIndividual] = {}

    def contradiction(self, refutation: Refutation) -> Draft:
        try:
            return self._refute(refutation, self._given_lemmas(), self._requirements())
        finally:
            self._members.clear()  # Its keys refer to this object, and a cycle would wait for the garbage collector.

    def _given_lemmas(self) -> list[Lemma]:
        """What is ruled out from the start, by the axioms about nouns and by the claims that say "nothing is"."""
        steps, encoding, lemmas = self._steps, self._encoding, []
        for literals in encoding.noun_projection.excluded:
            first, second = map(encoding.noun_projection.term, literals)
            cite = partial(steps.implication, encoding.noun_theory, first, ~second)
            lemmas.append(self._cases.lemma([noun_concept(first), noun_concept(second)], cite=cite))
        for position in self._constraints.excluded:
            concept = self._constraints.claims[position].concept
            lemmas.append(self._cases.lemma([concept], cite=partial(steps.sentences.__getitem__, position)))
        return lemmas

    def _requirements(self) -> list[Requirement]:
        encoding, required = self._encoding, [Requirement(self._everything, self._anyone)]
        for who, types in self._constraints.claimed.items():
            introduce = partial(self._bearer, who) if isinstance(who, str) else partial(self._example, who)
            required.append(Requirement(types, introduce))
        for types, axiom in zip(encoding.noun_axioms.required, encoding.noun_projection.demands, strict=True):
            required.append(Requirement(types, partial(self._noun_example, axiom)))
        return required

    def _refute(self, refutation: Refutation, lemmas: list[Lemma], required: list[Requirement]) -> Draft:
        """Turns each elimination into a further lemma, and derives the refutation's contradiction from them all."""
        for elimination in refutation.eliminations:
            if isinstance(elimination, NoSubject):
                parts = [_subjects(elimination.clash.first), _subjects(elimination.clash.second)]
                argue = partial(self._no_subject, elimination, lemmas, required)
            else:
                phrase = elimination.existential.phrase
                parts = [phrase, *(_applies_to(universal, phrase.inverse) for universal in elimination.universals)]
                argue = partial(self._no_witness, elimination, lemmas)
            lemmas = [*lemmas, self._cases.lemma(parts, argue=argue)]
        if isinstance(end := refutation.end, NoPair):
            return self._no_pair(end, lemmas)
        unmet = next(requirement for requirement in required if requirement.types == end.required)
        return self._cases.contradict(self._member(unmet), lemmas)

    def _member(self, requirement: Requirement) -> KnownIndividual:
        """An individual that meets the requirement. Once named, it serves wherever it is needed again."""
        if requirement.introduce not in self._members:
            self._members[requirement.introduce] = requirement.introduce()
        return self._members[requirement.introduce]

    # The individuals that must exist

    def _anyone(self) -> KnownIndividual:
        who = Individual()
        return KnownIndividual(who, [KnownFact(self._steps.anyone(who), self._everything)])

    def _example(self, position: int) -> KnownIndividual:
        who, concept = Individual(), self._constraints.claims[position].concept
        naming = self._steps.example(who, concept, self._steps.sentences[position])
        return KnownIndividual(who, [KnownFact(naming, self._encoding.types(concept))])

    def _bearer(self, name: str) -> KnownIndividual:
        facts = [
            KnownFact(sentence, self._encoding.types(claim.concept))
            for claim, sentence in zip(self._constraints.claims, self._steps.sentences, strict=True)
            if isinstance(claim, Named) and claim.name == name
        ]
        return KnownIndividual(Individual(name), facts)

    def _noun_example(self, position: int) -> KnownIndividual:
        """The witness of an existential axiom, which may be about other nouns than the pair's."""
        encoding, who = self._encoding, Individual()
        naming, consequences = self._steps.noun_example(who, encoding.noun_theory.existential[position])
        facts = [KnownFact(step, encoding.types(noun_concept(term))) for term, step in consequences]
        named_as = self._everything
        for fact in facts:
            if fact.step is naming:
                named_as &= fact.types
        return KnownIndividual(who, [KnownFact(naming, named_as), *(fact for fact in facts if fact.step is not naming)])

    # The arguments

    def _no_witness(self, elimination: Elimination, lemmas: list[Lemma], holder: KnownIndividual) -> Draft:
        """Names the holder's witness, and shows that the lemmas leave it no type."""
        phrase = elimination.existential.phrase
        naming = self._steps.witness(holder.who, phrase, self._cases.showing(holder, phrase))
        (witness,) = naming.introduces
        facts = [KnownFact(naming, elimination.existential.fillers)]
        for universal in elimination.universals:
            act = partial(self._steps.act, naming, phrase.verb, universal.phrase.verb)
            has_the_verb = act(witness, holder.who) if phrase.inverse else act(holder.who, witness)
            facts.append(self._forbidden(universal, phrase.inverse, holder, witness, has_the_verb))
        return self._cases.contradict(KnownIndividual(witness, facts), lemmas)

    def _forbidden(
        self,
        universal: Constraint[Any],
        inverse: bool,
        holder: KnownIndividual,
        witness: Individual,
        has_the_verb: Draft,
    ) -> KnownFact:
        """What a universal constraint says of the witness: if A loves no Italian and loves B, then B is no Italian."""
        forbidden = _applies_to(universal, not inverse)
        uses = [*self._cases.showing(holder, _applies_to(universal, inverse)), has_the_verb]
        if not conjuncts(forbidden):  # As in "loves no one".
            raise ShortCut(contradiction_of(uses))
        return KnownFact(
            self._steps.about(witness, opposite(forbidden), uses), self._encoding.types(opposite(forbidden))
        )

    def _no_pair(self, end: NoPair, lemmas: list[Lemma]) -> Draft:
        """Names the pair that an axiom promises, and shows that the lemmas leave its subject no type."""
        steps, subject, object_ = self._steps, Individual(), Individual()
        axiom = self._encoding.verb_theory.existential[end.axiom]
        naming = steps.verb_example(subject, object_, axiom)

        def no_object(universals: list[Constraint[Any]], holder: KnownIndividual) -> Draft:
            facts = [KnownFact(naming, self._everything)]
            for universal in universals:
                verb = universal.phrase.verb
                implying = steps.leading_to(self._encoding.verb_theory, axiom, verb)
                has_the_verb = steps.act(naming, implying, verb, subject, object_)
                facts.append(self._forbidden(universal, False, holder, object_, has_the_verb))
            return self._cases.contradict(KnownIndividual(object_, facts), lemmas)

        known = KnownIndividual(subject, [KnownFact(naming, self._everything)])
        obstacles = [
            self._cases.lemma(
                [_applies_to(universal, False) for universal in universals], argue=partial(no_object, universals)
            )
            for universals in end.obstacles
        ]
        return self._cases.contradict(known, [*lemmas, *obstacles], only_of_it=obstacles)

    def _no_subject(
        self, end: NoSubject, lemmas: list[Lemma], required: list[Requirement], subject: KnownIndividual
    ) -> Draft:
        """Shows that with this subject the clash can have no object, and refutes what is left."""
        parts = [_objects(end.clash.first), _objects(end.clash.second)]
        no_object = self._cases.lemma(parts, argue=partial(self._clash, end.clash, subject))
        requirement = Requirement(end.clash.subjects, lambda: subject)
        return self._refute(end.otherwise, [*lemmas, no_object], [*required, requirement])

    def _clash(self, clash: Clash, subject: KnownIndividual, object_: KnownIndividual) -> Draft:
        """The contradiction between what the two constraints say of this pair."""

        def applied(constraint: Constraint[Any]) -> Draft:
            uses = [
                *self._cases.showing(subject, _subjects(constraint)),
                *self._cases.showing(object_, _objects(constraint)),
            ]
            return self._steps.forced(subject.who, ~constraint.phrase.verb, object_.who, uses)

        first, second = applied(clash.first), applied(clash.second)
        first = self._steps.act(first, ~clash.first.phrase.verb, clash.second.phrase.verb, subject.who, object_.who)
        return contradiction_of([first, second])


def _subjects(constraint: Constraint[Any]) -> Concept:
    return constraint.phrase.filler if constraint.phrase.inverse else opposite(constraint.phrase)


def _objects(constraint: Constraint[Any]) -> Concept:
    return opposite(constraint.phrase) if constraint.phrase.inverse else constraint.phrase.filler


def _applies_to(universal: Constraint[Any], inverse: bool) -> Concept:
    """Whom the constraint binds: the verb's objects if `inverse`, and otherwise its subjects."""
    return _objects(universal) if inverse else _subjects(universal)

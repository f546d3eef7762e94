"""Turns the decider's refutation into a proof.

Each elimination is a lemma that nothing is all of some concepts. Its proof starts from an individual that is, and ends
in a contradiction. If such an individual has been named already, the argument goes on in place. Otherwise one is
supposed, and the supposition discharged. Only the lemmas that the contradiction needs are proved.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from dataset_builder.languages.nested.decide.elimination import (
    Clash,
    Elimination,
    NoPair,
    NoSubject,
    Refutation,
    Search,
)
from dataset_builder.languages.nested.decide.encoding import Constraint
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.languages.nested.proof.proof_graph import Draft, Individual, finished
from dataset_builder.languages.nested.proof.proof_steps import Steps
from dataset_builder.languages.nested.syntax.concepts import (
    Concept,
    Phrase,
    conjunction,
    conjuncts,
    noun_concept,
    opposite,
)
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.proofs import Proof


class Fact(NamedTuple):
    step: Draft
    types: TypeSet


class Known(NamedTuple):
    """An individual, and the steps that say what it is. The first introduces it."""

    who: Individual
    facts: list[Fact]


class Lemma:
    """That nothing is all of `parts`. `cite` gives a step that says so, or `argue` derives a contradiction."""

    def __init__(
        self,
        parts: list[Concept],
        types: TypeSet,
        cite: Callable[[], Draft] | None = None,
        argue: Callable[[Known], Draft] | None = None,
    ) -> None:
        self.parts, self.types, self.cite, self.argue = parts, types, cite, argue
        self.step: Draft | None = None
        self.argued = False


class Requirement(NamedTuple):
    """That some individual has one of these types. `introduce` names one."""

    types: TypeSet
    introduce: Callable[[], Known]


class ShortCut(Exception):
    """Raised when a subproof reaches a contradiction without using its supposition, which makes it needless."""

    def __init__(self, contradiction: Draft) -> None:
        self.contradiction = contradiction


class Prover(ABC):
    def __init__(self, search: Search, steps: Steps) -> None:
        self._search, self._encoding, self._steps = search, search.encoding, steps
        self._nothing, self._everything = search.nothing, search.encoding.everything

    def prove(self, refutation: Refutation, words: Collection[str] = ()) -> Proof:
        """`words` are those which no individual's letter may be."""
        try:
            return finished(self._refute(refutation, self._given_lemmas(), self._requirements()), words)
        except ShortCut as short_cut:
            return finished(short_cut.contradiction, words)
        finally:
            self._steps.forget()

    def _given_lemmas(self) -> list[Lemma]:
        steps, encoding, lemmas = self._steps, self._encoding, []
        for literals in encoding.noun_projection.excluded:
            first, second = map(encoding.noun_projection.term, literals)
            cite = partial(steps.implication, encoding.noun_theory, first, ~second)
            lemmas.append(self._lemma([noun_concept(first), noun_concept(second)], cite=cite))
        for position in self._search.excluded:
            lemmas.append(self._lemma([encoding.claims[position].concept], cite=partial(steps.sentence, position)))
        return lemmas

    def _requirements(self) -> list[Requirement]:
        encoding, required = self._encoding, [Requirement(self._everything, self._anyone)]
        for who, types in self._search.claimed.items():
            introduce = partial(self._bearer, who) if isinstance(who, str) else partial(self._example, who)
            required.append(Requirement(types, introduce))
        for types, axiom in zip(encoding.noun_axioms.required, encoding.noun_projection.demands, strict=True):
            required.append(Requirement(types, partial(self._noun_example, axiom)))
        return required

    def _refute(self, refutation: Refutation, lemmas: list[Lemma], required: list[Requirement]) -> Draft:
        for one in refutation.eliminations:
            if isinstance(one, NoSubject):
                parts = [_subjects(one.clash.first), _subjects(one.clash.second)]
                argue = partial(self._no_subject, one, lemmas, required)
            else:
                phrase = one.existential.phrase
                parts = [phrase, *(_applies_to(universal, phrase.inverse) for universal in one.universals)]
                argue = partial(self._no_witness, one, lemmas)
            lemmas = [*lemmas, self._lemma(parts, argue=argue)]
        if isinstance(end := refutation.end, NoPair):
            return self._no_pair(end, lemmas)
        return self._contradict(self._member(next(one for one in required if one.types == end.required)), lemmas)

    def _member(self, requirement: Requirement) -> Known:
        return requirement.introduce()

    # The individuals that must exist

    def _anyone(self) -> Known:
        who = Individual()
        return Known(who, [Fact(self._steps.anyone(who), self._everything)])

    def _example(self, position: int) -> Known:
        who, concept = Individual(), self._encoding.claims[position].concept
        return Known(who, [Fact(self._steps.example(who, concept, position), self._encoding.types(concept))])

    def _bearer(self, name: str) -> Known:
        facts = [
            Fact(self._steps.sentence(position), self._encoding.types(claim.given(value).concept))
            for position, (claim, value) in enumerate(zip(self._encoding.claims, self._search.values, strict=True))
            if claim.name == name and value is not None
        ]
        return Known(Individual(name), facts)

    def _noun_example(self, position: int) -> Known:
        """The witness of an existential axiom, which may be about other nouns than the pair's."""
        encoding, who = self._encoding, Individual()
        naming, consequences = self._steps.noun_example(who, encoding.noun_theory.existential[position])
        facts = [Fact(step, encoding.types(noun_concept(term))) for term, step in consequences]
        own = self._everything
        for fact in facts:
            own &= fact.types if fact.step is naming else self._everything
        return Known(who, [Fact(naming, own), *(fact for fact in facts if fact.step is not naming)])

    # The arguments

    def _no_witness(self, elimination: Elimination, lemmas: list[Lemma], holder: Known) -> Draft:
        phrase = elimination.existential.phrase
        naming = self._witness(holder, phrase)
        (witness,) = naming.introduces
        facts = [Fact(naming, elimination.existential.fillers)]
        for universal in elimination.universals:
            act = partial(self._steps.act, naming, phrase.verb, universal.phrase.verb)
            done = act(witness, holder.who) if phrase.inverse else act(holder.who, witness)
            facts.append(self._forbidden(universal, phrase.inverse, holder, witness, done))
        return self._contradict(Known(witness, facts), lemmas)

    def _witness(self, holder: Known, phrase: Phrase) -> Draft:
        return self._steps.witness(holder.who, phrase, Individual(), self._showing(holder, phrase))

    def _forbidden(self, universal: Constraint, inverse: bool, holder: Known, witness: Individual, done: Draft) -> Fact:
        """Applies a universal constraint: it binds the holder, who has the verb, so the witness is no filler."""
        far, uses = _applies_to(universal, not inverse), [*self._showing(holder, _applies_to(universal, inverse)), done]
        if not conjuncts(far):  # As in "loves no one".
            raise ShortCut(self._steps.contradiction(uses))
        return Fact(self._steps.about(witness, opposite(far), uses), self._encoding.types(opposite(far)))

    def _no_pair(self, end: NoPair, lemmas: list[Lemma]) -> Draft:
        steps, subject, object_ = self._steps, Individual(), Individual()
        axiom = self._encoding.verb_theory.existential[end.axiom]
        naming = steps.verb_example(subject, object_, axiom)

        def no_object(universals: list[Constraint], holder: Known) -> Draft:
            facts = [Fact(naming, self._everything)]
            for universal in universals:
                verb = universal.phrase.verb
                done = steps.act(
                    naming, steps.leading_to(self._encoding.verb_theory, axiom, verb), verb, subject, object_
                )
                facts.append(self._forbidden(universal, False, holder, object_, done))
            return self._contradict(Known(object_, facts), lemmas)

        known = Known(subject, [Fact(naming, self._everything)])
        obstacles = [
            self._lemma(
                [_applies_to(universal, False) for universal in universals], argue=partial(no_object, universals)
            )
            for universals in end.obstacles
        ]
        return self._contradict(known, [*lemmas, *obstacles], only_of_it=obstacles)

    def _no_subject(self, end: NoSubject, lemmas: list[Lemma], required: list[Requirement], subject: Known) -> Draft:
        parts = [_objects(end.clash.first), _objects(end.clash.second)]
        no_object = self._lemma(parts, argue=partial(self._clash, end.clash, subject))
        requirement = Requirement(end.clash.subjects, lambda: subject)
        return self._refute(end.otherwise, [*lemmas, no_object], [*required, requirement])

    def _clash(self, clash: Clash, subject: Known, object_: Known) -> Draft:
        first, second = (
            self._steps.forced(
                subject.who,
                ~constraint.phrase.verb,
                object_.who,
                [*self._showing(subject, _subjects(constraint)), *self._showing(object_, _objects(constraint))],
            )
            for constraint in (clash.first, clash.second)
        )
        first = self._steps.act(first, ~clash.first.phrase.verb, clash.second.phrase.verb, subject.who, object_.who)
        return self._steps.contradiction([first, second])

    # Reasoning about one individual

    @abstractmethod
    def _contradict(self, known: Known, lemmas: list[Lemma], only_of_it: Sequence[Lemma] = ()) -> Draft:
        """Derives a contradiction about an individual from lemmas that together exclude all its possible types."""

    def _needed(self, known: Known, lemmas: list[Lemma]) -> list[Lemma]:
        """A minimal set of the lemmas that leaves the individual no type."""
        types = self._meet(known.facts)
        # Later lemmas have longer arguments, so they are the first to be dropped.
        useful = [one for one in reversed(lemmas) if one.types & types != self._nothing]
        return minimal_subset(useful, lambda fewer: self._covered(types, fewer))[::-1]

    def _stated(self, lemma: Lemma, of: Individual | None) -> Draft:
        """The step that states the lemma, for all individuals or only for `of`. It is proved on first use."""
        if lemma.step is None and lemma.cite:
            lemma.step = lemma.cite()
        if lemma.step is None:
            assert lemma.argue
            who, lemma.argued = of or Individual(), True
            supposition = self._steps.suppose(who, conjunction(lemma.parts), is_new=of is None)
            try:
                contradiction = lemma.argue(Known(who, [Fact(supposition, lemma.types)]))
            except ShortCut as short_cut:
                contradiction = short_cut.contradiction
            if supposition not in contradiction.rests_on:
                raise ShortCut(contradiction)
            lemma.step = self._steps.discharge(supposition, contradiction, lemma.parts, of)
        return lemma.step

    def _showing(self, known: Known, *concepts: Concept) -> list[Draft]:
        """A minimal set of steps that show the individual to be these concepts, or else the step that names it."""

        def suffice(facts: list[Fact]) -> bool:
            types = self._meet(facts)
            return all(self._within(types, concept) for concept in concepts)

        single = next(([fact] for fact in known.facts if suffice([fact])), None)
        return [fact.step for fact in single or minimal_subset(known.facts, suffice)]

    def _lemma(
        self,
        concepts: Sequence[Concept],
        cite: Callable[[], Draft] | None = None,
        argue: Callable[[Known], Draft] | None = None,
    ) -> Lemma:
        whole = conjunction(concepts)
        return Lemma(conjuncts(whole), self._encoding.types(whole), cite, argue)

    def _meet(self, facts: Sequence[Fact]) -> TypeSet:
        types = self._everything
        for fact in facts:
            types &= fact.types
        return types

    def _within(self, types: TypeSet, concept: Concept) -> bool:
        return bool(types & self._encoding.types(concept) == types)

    def _covered(self, types: TypeSet, lemmas: Sequence[Lemma]) -> bool:
        for lemma in lemmas:
            types &= self._everything ^ lemma.types
        return bool(types == self._nothing)


def _subjects(constraint: Constraint) -> Concept:
    return constraint.phrase.filler if constraint.phrase.inverse else opposite(constraint.phrase)


def _objects(constraint: Constraint) -> Concept:
    return opposite(constraint.phrase) if constraint.phrase.inverse else constraint.phrase.filler


def _applies_to(universal: Constraint, inverse: bool) -> Concept:
    return _objects(universal) if inverse else _subjects(universal)

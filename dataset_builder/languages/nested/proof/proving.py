"""Turns the decider's refutation into a proof.

Each elimination is a lemma that nothing is all of some concepts. Its proof starts from an individual that is, and ends
in a contradiction. If such an individual has been named already, the argument goes on in place. Otherwise one is
supposed, and the supposition discharged. Only the lemmas that the contradiction needs are proved.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from dataset_builder.languages.inflection import Inflection
from dataset_builder.languages.language import Problem
from dataset_builder.languages.nested.decide.elimination import (
    Branching,
    Clash,
    Elimination,
    NoMember,
    NoPair,
    Refutation,
    Search,
)
from dataset_builder.languages.nested.decide.encoding import Constraint, Encoding
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.languages.nested.proof.proof_graph import Draft, Individual, finished
from dataset_builder.languages.nested.proof.proof_steps import Steps
from dataset_builder.languages.nested.syntax.concepts import (
    Concept,
    conjunction,
    conjuncts,
    noun_concept,
    opposite,
)
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case


class _Fact(NamedTuple):
    step: Draft
    types: TypeSet


class _Known(NamedTuple):
    """An individual, and the steps that say what it is. The first introduces it."""

    who: Individual
    facts: list[_Fact]


class _Lemma:
    """That nothing is all of `parts`. `cite` gives a step that says so, or `argue` derives a contradiction."""

    def __init__(
        self,
        parts: list[Concept],
        types: TypeSet,
        cite: Callable[[], Draft] | None = None,
        argue: Callable[[_Known], Draft] | None = None,
    ) -> None:
        self.parts, self.types, self.cite, self.argue = parts, types, cite, argue
        self.step: Draft | None = None
        self.argued = False


class _Requirement(NamedTuple):
    """That some individual has one of these types. `introduce` names one."""

    types: TypeSet
    introduce: Callable[[], _Known]


class _ShortCut(Exception):
    """Raised when a subproof reaches a contradiction without using its supposition, which makes it needless."""

    def __init__(self, contradiction: Draft) -> None:
        self.contradiction = contradiction


def prove(problem: Problem, case: Case, search: Search, refutation: Refutation, inflection: Inflection) -> Proof:
    steps = Steps(problem, case, search.encoding, inflection)
    try:
        return finished(_Prover(case, search.encoding, steps).prove(refutation))
    except _ShortCut as short_cut:
        return finished(short_cut.contradiction)
    finally:
        steps.forget()


class _Prover:
    def __init__(self, case: Case, encoding: Encoding, steps: Steps) -> None:
        self._case, self._encoding, self._steps = case, encoding, steps
        self._nothing, self._everything = encoding.nothing, encoding.everything

    def prove(self, refutation: Refutation) -> Draft:
        steps, encoding, lemmas = self._steps, self._encoding, []
        required = [_Requirement(self._everything, self._anyone)]
        for literals in encoding.noun_projection.excluded:
            first, second = map(encoding.noun_projection.term, literals)
            cite = partial(steps.implication, encoding.noun_theory, first, ~second)
            lemmas.append(self._lemma([noun_concept(first), noun_concept(second)], cite=cite))
        for side, ((something, concept), value) in enumerate(zip(encoding.claims, self._case, strict=True)):
            if something == value:
                required.append(_Requirement(encoding.types(concept), partial(self._example, side, concept)))
            else:
                lemmas.append(self._lemma([concept], cite=partial(steps.sentence, side)))
        for types, axiom in zip(encoding.noun_axioms.required, encoding.noun_projection.demands, strict=True):
            required.append(_Requirement(types, partial(self._noun_example, axiom)))
        return self._refute(refutation, lemmas, required)

    def _refute(self, refutation: Refutation, lemmas: list[_Lemma], required: list[_Requirement]) -> Draft:
        for elimination in refutation.eliminations:
            parts = [
                elimination.existential.phrase,
                *(
                    _applies_to(universal, elimination.existential.phrase.inverse)
                    for universal in elimination.universals
                ),
            ]
            lemmas = [*lemmas, self._lemma(parts, argue=partial(self._no_witness, elimination, lemmas))]
        end = refutation.end
        if isinstance(end, NoMember):
            return self._contradict(
                next(requirement for requirement in required if requirement.types == end.required).introduce(), lemmas
            )
        if isinstance(end, NoPair):
            return self._no_pair(end, lemmas)
        parts = [_subjects(end.clash.first), _subjects(end.clash.second)]
        no_subject = self._lemma(parts, argue=partial(self._no_subject, end, lemmas, required))
        return self._refute(end.without_subjects, [*lemmas, no_subject], required)

    # The individuals that must exist

    def _anyone(self) -> _Known:
        who = Individual()
        return _Known(who, [_Fact(self._steps.anyone(who), self._everything)])

    def _example(self, side: int, concept: Concept) -> _Known:
        who = Individual()
        return _Known(who, [_Fact(self._steps.example(who, concept, side), self._encoding.types(concept))])

    def _noun_example(self, position: int) -> _Known:
        """The witness of an existential axiom, which may be about other nouns than the pair's."""
        encoding, who = self._encoding, Individual()
        naming, consequences = self._steps.noun_example(who, encoding.noun_theory.existential[position])
        facts = [_Fact(step, encoding.types(noun_concept(term))) for term, step in consequences]
        own = self._everything
        for fact in facts:
            own &= fact.types if fact.step is naming else self._everything
        return _Known(who, [_Fact(naming, own), *(fact for fact in facts if fact.step is not naming)])

    # The arguments

    def _no_witness(self, elimination: Elimination, lemmas: list[_Lemma], holder: _Known) -> Draft:
        phrase, witness = elimination.existential.phrase, Individual()
        naming = self._steps.witness(holder.who, phrase, witness, self._showing(holder, phrase))
        facts = [_Fact(naming, elimination.existential.fillers)]
        for universal in elimination.universals:
            act = partial(self._steps.act, naming, phrase.verb, universal.phrase.verb)
            done = act(witness, holder.who) if phrase.inverse else act(holder.who, witness)
            facts.append(self._forbidden(universal, phrase.inverse, holder, witness, done))
        return self._contradict(_Known(witness, facts), lemmas)

    def _forbidden(
        self, universal: Constraint, inverse: bool, holder: _Known, witness: Individual, done: Draft
    ) -> _Fact:
        """Applies a universal constraint: it binds the holder, who has the verb, so the witness is no filler."""
        far, uses = _applies_to(universal, not inverse), [*self._showing(holder, _applies_to(universal, inverse)), done]
        return _Fact(self._steps.about(witness, opposite(far), uses), self._encoding.types(opposite(far)))

    def _no_pair(self, end: NoPair, lemmas: list[_Lemma]) -> Draft:
        steps, subject, object_ = self._steps, Individual(), Individual()
        axiom = self._encoding.verb_theory.existential[end.axiom]
        naming = steps.verb_example(subject, object_, axiom)

        def no_object(universals: list[Constraint], holder: _Known) -> Draft:
            facts = [_Fact(naming, self._everything)]
            for universal in universals:
                verb = universal.phrase.verb
                done = steps.act(
                    naming, steps.leading_to(self._encoding.verb_theory, axiom, verb), verb, subject, object_
                )
                facts.append(self._forbidden(universal, False, holder, object_, done))
            return self._contradict(_Known(object_, facts), lemmas)

        known = _Known(subject, [_Fact(naming, self._everything)])
        obstacles = [
            self._lemma(
                [_applies_to(universal, False) for universal in universals], argue=partial(no_object, universals)
            )
            for universals in end.obstacles
        ]
        return self._contradict(known, [*lemmas, *obstacles], only_of_it=obstacles)

    def _no_subject(self, end: Branching, lemmas: list[_Lemma], required: list[_Requirement], subject: _Known) -> Draft:
        parts = [_objects(end.clash.first), _objects(end.clash.second)]
        no_object = self._lemma(parts, argue=partial(self._clash, end.clash, subject))
        requirement = _Requirement(end.clash.subjects, lambda: subject)
        return self._refute(end.without_objects, [*lemmas, no_object], [*required, requirement])

    def _clash(self, clash: Clash, subject: _Known, object_: _Known) -> Draft:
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

    def _contradict(self, known: _Known, lemmas: list[_Lemma], only_of_it: Sequence[_Lemma] = ()) -> Draft:
        """Derives a contradiction about an individual from lemmas that together exclude all its possible types.

        This is unit propagation, and then, if need be, one step by cases.
        """
        known = _Known(known.who, list(known.facts))
        types = self._meet(known.facts)
        # Later lemmas have longer arguments, so they are the first to be dropped.
        useful = [one for one in reversed(lemmas) if one.types & types != self._nothing]
        pending = minimal_subset(useful, lambda fewer: self._covered(types, fewer))[::-1]
        while pending:
            types = self._meet(known.facts)
            open_parts = [[part for part in one.parts if not self._within(types, part)] for one in pending]
            position = min(range(len(pending)), key=lambda index: len(open_parts[index]))
            lemma, unknown = pending[position], open_parts[position]
            if not unknown and lemma.argue and not lemma.argued:
                lemma.argued = True
                return lemma.argue(known)
            if len(unknown) > 1:
                break
            uses = [self._stated(lemma, known.who if lemma in only_of_it else None)]
            uses += self._showing(known, *(part for part in lemma.parts if part not in unknown))
            if not unknown:
                return self._steps.contradiction(uses)
            consequence = opposite(unknown[0])
            known.facts.append(
                _Fact(self._steps.about(known.who, consequence, uses), self._encoding.types(consequence))
            )
            del pending[position]
        facts = minimal_subset(known.facts, lambda fewer: self._covered(self._meet(fewer), pending))
        uses = [self._stated(one, known.who if one in only_of_it else None) for one in pending]
        uses += [fact.step for fact in facts or known.facts[:1]]
        return self._steps.contradiction(uses, known.who if pending else None)

    def _stated(self, lemma: _Lemma, of: Individual | None) -> Draft:
        """The step that states the lemma, for all individuals or only for `of`. It is proved on first use."""
        if lemma.step is None and lemma.cite:
            lemma.step = lemma.cite()
        if lemma.step is None:
            assert lemma.argue
            who, lemma.argued = of or Individual(), True
            supposition = self._steps.suppose(who, conjunction(lemma.parts), is_new=of is None)
            try:
                contradiction = lemma.argue(_Known(who, [_Fact(supposition, lemma.types)]))
            except _ShortCut as short_cut:
                contradiction = short_cut.contradiction
            if supposition not in contradiction.rests_on:
                raise _ShortCut(contradiction)
            lemma.step = self._steps.discharge(supposition, contradiction, lemma.parts, of)
        return lemma.step

    def _showing(self, known: _Known, *concepts: Concept) -> list[Draft]:
        """A minimal set of steps that show the individual to be these concepts, or else the step that names it."""

        def suffice(facts: list[_Fact]) -> bool:
            types = self._meet(facts)
            return all(self._within(types, concept) for concept in concepts)

        single = next(([fact] for fact in known.facts if suffice([fact])), None)
        return [fact.step for fact in single or minimal_subset(known.facts, suffice)]

    def _lemma(
        self,
        concepts: Sequence[Concept],
        cite: Callable[[], Draft] | None = None,
        argue: Callable[[_Known], Draft] | None = None,
    ) -> _Lemma:
        whole = conjunction(concepts)
        return _Lemma(conjuncts(whole), self._encoding.types(whole), cite, argue)

    def _meet(self, facts: Sequence[_Fact]) -> TypeSet:
        types = self._everything
        for fact in facts:
            types &= fact.types
        return types

    def _within(self, types: TypeSet, concept: Concept) -> bool:
        return bool(types & self._encoding.types(concept) == types)

    def _covered(self, types: TypeSet, lemmas: Sequence[_Lemma]) -> bool:
        for lemma in lemmas:
            types ^= types & lemma.types
        return bool(types == self._nothing)


def _subjects(constraint: Constraint) -> Concept:
    return constraint.phrase.filler if constraint.phrase.inverse else opposite(constraint.phrase)


def _objects(constraint: Constraint) -> Concept:
    return opposite(constraint.phrase) if constraint.phrase.inverse else constraint.phrase.filler


def _applies_to(universal: Constraint, inverse: bool) -> Concept:
    return _objects(universal) if inverse else _subjects(universal)

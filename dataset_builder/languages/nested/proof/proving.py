"""Tells the decider's refutation as a proof.

Each removal is a lemma that nothing is all of some concepts. Its argument starts from an individual that is, and ends
in a contradiction. Where the proof already has such an individual, it goes on with that argument in place. Otherwise
it supposes one, and concludes that there is none. Only the lemmas that the contradiction needs are argued.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from dataset_builder.languages.inflection import Inflection
from dataset_builder.languages.language import Problem
from dataset_builder.languages.nested.decide.elimination import (
    Branching,
    Clash,
    Refutation,
    Removal,
    Search,
    Unmet,
    Unpaired,
)
from dataset_builder.languages.nested.decide.encoding import Rule, Space
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.languages.nested.proof.proof_graph import Individual, Line, finished
from dataset_builder.languages.nested.proof.proof_steps import Lines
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
    line: Line
    types: TypeSet


class _Known(NamedTuple):
    """An individual, and the lines that say what it is. The first introduces it."""

    who: Individual
    facts: list[_Fact]


class _Exclusion:
    """Nothing is all these parts. Either some lines say so, or there is an argument for it."""

    def __init__(
        self,
        parts: list[Concept],
        types: TypeSet,
        cite: Callable[[], Line] | None = None,
        argue: Callable[[_Known], Line] | None = None,
    ) -> None:
        self.parts, self.types, self.cite, self.argue = parts, types, cite, argue
        self.line: Line | None = None
        self.argued = False


class _Need(NamedTuple):
    """Some individual is among these types."""

    types: TypeSet
    introduce: Callable[[], _Known]


class _ShortCut(Exception):
    """An argument reached a contradiction without its supposition, so what lay between is needless."""

    def __init__(self, contradiction: Line) -> None:
        self.contradiction = contradiction


def prove(problem: Problem, case: Case, search: Search, refutation: Refutation, inflection: Inflection) -> Proof:
    lines = Lines(problem, case, search.space, inflection)
    try:
        return finished(_Prover(case, search.space, lines).prove(refutation))
    except _ShortCut as short_cut:
        return finished(short_cut.contradiction)
    finally:
        lines.forget()


class _Prover:
    def __init__(self, case: Case, space: Space, lines: Lines) -> None:
        self._case, self._space, self._lines = case, space, lines
        self._nothing, self._everything = space.nothing, space.everything

    def prove(self, refutation: Refutation) -> Line:
        lines, space, exclusions = self._lines, self._space, []
        needs = [_Need(self._everything, self._anyone)]
        for literals in space.noun_projection.excluded:
            first, second = map(space.noun_projection.term, literals)
            cite = partial(lines.implication, space.noun_theory, first, ~second)
            exclusions.append(self._exclusion([noun_concept(first), noun_concept(second)], cite=cite))
        for side, ((something, concept), value) in enumerate(zip(space.claims, self._case, strict=True)):
            if something == value:
                needs.append(_Need(space.types(concept), partial(self._example, side, concept)))
            else:
                exclusions.append(self._exclusion([concept], cite=partial(lines.sentence, side)))
        for types, axiom in zip(space.noun_axioms.needs, space.noun_projection.demands, strict=True):
            needs.append(_Need(types, partial(self._noun_example, axiom)))
        return self._refute(refutation, exclusions, needs)

    def _refute(self, refutation: Refutation, exclusions: list[_Exclusion], needs: list[_Need]) -> Line:
        for removal in refutation.removals:
            parts = [removal.rule.phrase, *(_near(ban, removal.rule.phrase.inverse) for ban in removal.bans)]
            exclusions = [*exclusions, self._exclusion(parts, argue=partial(self._no_partner, removal, exclusions))]
        end = refutation.end
        if isinstance(end, Unmet):
            return self._contradict(next(need for need in needs if need.types == end.need).introduce(), exclusions)
        if isinstance(end, Unpaired):
            return self._no_pair(end, exclusions)
        parts = [_subjects(end.clash.first), _subjects(end.clash.second)]
        no_subject = self._exclusion(parts, argue=partial(self._no_subject, end, exclusions, needs))
        return self._refute(end.without_subjects, [*exclusions, no_subject], needs)

    # The individuals that must exist

    def _anyone(self) -> _Known:
        who = Individual()
        return _Known(who, [_Fact(self._lines.anyone(who), self._everything)])

    def _example(self, side: int, concept: Concept) -> _Known:
        who = Individual()
        return _Known(who, [_Fact(self._lines.example(who, concept, side), self._space.types(concept))])

    def _noun_example(self, position: int) -> _Known:
        """The witness of an existential axiom, which may be about other nouns than the pair's."""
        space, who = self._space, Individual()
        naming, consequences = self._lines.noun_example(who, space.noun_theory.existential[position])
        facts = [_Fact(line, space.types(noun_concept(term))) for term, line in consequences]
        own = self._everything
        for fact in facts:
            own &= fact.types if fact.line is naming else self._everything
        return _Known(who, [_Fact(naming, own), *(fact for fact in facts if fact.line is not naming)])

    # The arguments

    def _no_partner(self, removal: Removal, exclusions: list[_Exclusion], seeker: _Known) -> Line:
        phrase, partner = removal.rule.phrase, Individual()
        naming = self._lines.partner(seeker.who, phrase, partner, self._showing(seeker, phrase))
        facts = [_Fact(naming, removal.rule.partners)]
        for ban in removal.bans:
            act = partial(self._lines.act, naming, phrase.verb, ban.phrase.verb)
            done = act(partner, seeker.who) if phrase.inverse else act(seeker.who, partner)
            facts.append(self._banned(ban, phrase.inverse, seeker, partner, done))
        return self._contradict(_Known(partner, facts), exclusions)

    def _banned(self, ban: Rule, inverse: bool, seeker: _Known, partner: Individual, done: Line) -> _Fact:
        """What the partner cannot be, as the seeker is under the ban and the banned verb holds between them."""
        far, uses = _near(ban, not inverse), [*self._showing(seeker, _near(ban, inverse)), done]
        return _Fact(self._lines.about(partner, opposite(far), uses), self._space.types(opposite(far)))

    def _no_pair(self, end: Unpaired, exclusions: list[_Exclusion]) -> Line:
        lines, subject, object_ = self._lines, Individual(), Individual()
        axiom = self._space.verb_theory.existential[end.axiom]
        naming = lines.verb_example(subject, object_, axiom)

        def no_object(bans: list[Rule], seeker: _Known) -> Line:
            facts = [_Fact(naming, self._everything)]
            for ban in bans:
                verb = ban.phrase.verb
                done = lines.act(naming, lines.leading_to(self._space.verb_theory, axiom, verb), verb, subject, object_)
                facts.append(self._banned(ban, False, seeker, object_, done))
            return self._contradict(_Known(object_, facts), exclusions)

        known = _Known(subject, [_Fact(naming, self._everything)])
        obstacles = [
            self._exclusion([_near(ban, False) for ban in bans], argue=partial(no_object, bans))
            for bans in end.obstacles
        ]
        return self._contradict(known, [*exclusions, *obstacles], only_of_it=obstacles)

    def _no_subject(self, end: Branching, exclusions: list[_Exclusion], needs: list[_Need], subject: _Known) -> Line:
        parts = [_objects(end.clash.first), _objects(end.clash.second)]
        no_object = self._exclusion(parts, argue=partial(self._clash, end.clash, subject))
        need = _Need(end.clash.subjects, lambda: subject)
        return self._refute(end.without_objects, [*exclusions, no_object], [*needs, need])

    def _clash(self, clash: Clash, subject: _Known, object_: _Known) -> Line:
        first, second = (
            self._lines.forced(
                subject.who,
                ~rule.phrase.verb,
                object_.who,
                [*self._showing(subject, _subjects(rule)), *self._showing(object_, _objects(rule))],
            )
            for rule in (clash.first, clash.second)
        )
        first = self._lines.act(first, ~clash.first.phrase.verb, clash.second.phrase.verb, subject.who, object_.who)
        return self._lines.contradiction([first, second])

    # Reasoning about one individual

    def _contradict(self, known: _Known, exclusions: list[_Exclusion], only_of_it: Sequence[_Exclusion] = ()) -> Line:
        """Whatever the individual is like, one of the exclusions rules it out. They are applied one at a time."""
        known = _Known(known.who, list(known.facts))
        types = self._meet(known.facts)
        # Later lemmas have longer arguments, so they are the first to be dropped.
        useful = [one for one in reversed(exclusions) if one.types & types != self._nothing]
        pending = minimal_subset(useful, lambda fewer: self._covered(types, fewer))[::-1]
        while pending:
            types = self._meet(known.facts)
            open_parts = [[part for part in one.parts if not self._within(types, part)] for one in pending]
            position = min(range(len(pending)), key=lambda index: len(open_parts[index]))
            exclusion, unknown = pending[position], open_parts[position]
            if not unknown and exclusion.argue and not exclusion.argued:
                exclusion.argued = True
                return exclusion.argue(known)
            if len(unknown) > 1:
                break
            uses = [self._stated(exclusion, known.who if exclusion in only_of_it else None)]
            uses += self._showing(known, *(part for part in exclusion.parts if part not in unknown))
            if not unknown:
                return self._lines.contradiction(uses)
            consequence = opposite(unknown[0])
            known.facts.append(_Fact(self._lines.about(known.who, consequence, uses), self._space.types(consequence)))
            del pending[position]
        facts = minimal_subset(known.facts, lambda fewer: self._covered(self._meet(fewer), pending))
        uses = [self._stated(one, known.who if one in only_of_it else None) for one in pending]
        uses += [fact.line for fact in facts or known.facts[:1]]
        return self._lines.contradiction(uses, known.who if pending else None)

    def _stated(self, exclusion: _Exclusion, of: Individual | None) -> Line:
        """The line that says the exclusion: of everything, or only of this individual."""
        if exclusion.line is None and exclusion.cite:
            exclusion.line = exclusion.cite()
        if exclusion.line is None:
            assert exclusion.argue
            who, exclusion.argued = of or Individual(), True
            supposition = self._lines.suppose(who, conjunction(exclusion.parts), is_new=of is None)
            try:
                contradiction = exclusion.argue(_Known(who, [_Fact(supposition, exclusion.types)]))
            except _ShortCut as short_cut:
                contradiction = short_cut.contradiction
            if supposition not in contradiction.rests_on:
                raise _ShortCut(contradiction)
            exclusion.line = self._lines.discharge(supposition, contradiction, exclusion.parts, of)
        return exclusion.line

    def _showing(self, known: _Known, *concepts: Concept) -> list[Line]:
        """The fewest lines that show the individual to be these concepts. If none are needed, the one that names it."""

        def suffice(facts: list[_Fact]) -> bool:
            types = self._meet(facts)
            return all(self._within(types, concept) for concept in concepts)

        single = next(([fact] for fact in known.facts if suffice([fact])), None)
        return [fact.line for fact in single or minimal_subset(known.facts, suffice)]

    def _exclusion(
        self,
        concepts: Sequence[Concept],
        cite: Callable[[], Line] | None = None,
        argue: Callable[[_Known], Line] | None = None,
    ) -> _Exclusion:
        whole = conjunction(concepts)
        return _Exclusion(conjuncts(whole), self._space.types(whole), cite, argue)

    def _meet(self, facts: Sequence[_Fact]) -> TypeSet:
        types = self._everything
        for fact in facts:
            types &= fact.types
        return types

    def _within(self, types: TypeSet, concept: Concept) -> bool:
        return bool(types & self._space.types(concept) == types)

    def _covered(self, types: TypeSet, exclusions: Sequence[_Exclusion]) -> bool:
        for exclusion in exclusions:
            types ^= types & exclusion.types
        return bool(types == self._nothing)


def _subjects(rule: Rule) -> Concept:
    return rule.phrase.filler if rule.phrase.inverse else opposite(rule.phrase)


def _objects(rule: Rule) -> Concept:
    return opposite(rule.phrase) if rule.phrase.inverse else rule.phrase.filler


def _near(ban: Rule, inverse: bool) -> Concept:
    return _objects(ban) if inverse else _subjects(ban)

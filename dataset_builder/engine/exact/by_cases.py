"""Derives a contradiction about one individual from lemmas: by unit propagation, and by cases where that stops.

Each lemma says that nothing is all of some concepts. Suppose that A is a Roman, and that the lemmas are "nothing is a
Roman and not an Italian" and "nothing is an Italian and a Roman". The first has one open part, so A is an Italian. The
second then has none, which is the contradiction. If every lemma had two open parts, one of them would be supposed.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from dataset_builder.engine.drafts import Draft, Individual, contradiction_of
from dataset_builder.engine.exact.encoding import Encoding
from dataset_builder.engine.exact.proof_steps import StepMaker
from dataset_builder.logic.concepts import Concept, conjunction, conjuncts, opposite
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.support.budget import Budget


class KnownFact(NamedTuple):
    """A step about an individual, and the types that the individual can have if the step is true."""

    step: Draft
    types: Any


class KnownIndividual(NamedTuple):
    """An individual, and the steps that say what it is. The first of them introduces it."""

    who: Individual
    facts: list[KnownFact]


class Lemma:
    """The claim that nothing is all of `parts`, with a way to justify it. `types` are those that it rules out.

    A premise or an axiom has `cite`, which gives the step that states it. An elimination has `argue`, which derives a
    contradiction about any individual that is all the parts. Neither is called unless the lemma is needed.
    """

    def __init__(
        self,
        parts: list[Concept],
        types: Any,
        cite: Callable[[], Draft] | None = None,
        argue: Callable[[KnownIndividual], Draft] | None = None,
    ) -> None:
        self.parts, self.types, self.cite, self.argue = parts, types, cite, argue
        self.step: Draft | None = None
        """The step that states it, once there is one."""
        self.argued = False
        """Whether its argument is in the proof already. If so, a further use states it as a lemma."""


class ShortCut(Exception):
    """Raised when a subproof reaches a contradiction without using its supposition, which makes it needless."""

    def __init__(self, contradiction: Draft) -> None:
        self.contradiction = contradiction


class ByCases:
    def __init__(self, encoding: Encoding[Any], steps: StepMaker, budget: Budget) -> None:
        self._encoding, self._steps, self._budget = encoding, steps, budget
        self._algebra, self._is_empty = encoding.algebra, encoding.algebra.is_empty

    def contradict(self, known: KnownIndividual, lemmas: list[Lemma], only_of_it: Sequence[Lemma] = ()) -> Draft:
        """A contradiction, from lemmas that together leave the individual no type.

        The lemmas that are listed in `only_of_it` hold of this individual, but not of everything.
        """
        return self._by_cases(known, self._needed(known, lemmas), only_of_it)

    def _by_cases(self, known: KnownIndividual, pending: list[Lemma], only_of_it: Sequence[Lemma]) -> Draft:
        """Each round takes the lemma with the fewest open parts, and learns that the individual is not one of them."""
        known = KnownIndividual(
            known.who, list(known.facts)
        )  # A copy, since a case must leave its caller's facts alone.
        while not self._is_empty(types := self._meet(known.facts)):
            self._budget.spend(20 + 15 * len(pending))
            pending = [candidate for candidate in pending if not self._is_empty(candidate.types & types)]
            open_parts = self._open_parts(pending, types)
            lemma = min(pending, key=lambda candidate: len(open_parts[candidate]))
            unknown = open_parts[lemma]

            if not unknown and lemma.argue and not lemma.argued:  # Its argument can go on with this very individual.
                lemma.argued = True
                return lemma.argue(known)

            if len(unknown) > 1:
                part = _likeliest_to_close(open_parts.values())
                supposition, contradiction = self._case(known, part, pending, only_of_it)
                if supposition not in contradiction.rests_on:
                    return contradiction
                denial = self._steps.discharge(supposition, contradiction, [part], known.who)
            else:
                statement = self._statement(lemma, known.who if lemma in only_of_it else None)
                if unknown:
                    (part,) = unknown
                else:
                    uses = self.showing(known, *lemma.parts)
                    if len(uses) <= 1:
                        return contradiction_of([statement, *uses])
                    # A contradiction is easiest to see between two steps, so the newest fact's denial is spelt out.
                    part = max(lemma.parts, key=lambda concept: self._newest(known, concept))
                uses = self.showing(known, *(other for other in lemma.parts if other is not part))
                denial = self._steps.about(known.who, opposite(part), [statement, *uses])
            known.facts.append(KnownFact(denial, self._encoding.types(opposite(part))))

        facts = minimal_subset(known.facts, lambda fewer: self._is_empty(self._meet(fewer)))
        return contradiction_of([fact.step for fact in facts])

    def _open_parts(self, lemmas: list[Lemma], types: Any) -> dict[Lemma, list[Concept]]:
        """For each lemma, the parts that are not yet known to be true of an individual of these types."""
        parts = {part.key: part for lemma in lemmas for part in lemma.parts}
        settled = {key for key, part in parts.items() if self._within(types, part)}
        return {lemma: [part for part in lemma.parts if part.key not in settled] for lemma in lemmas}

    def _newest(self, known: KnownIndividual, part: Concept) -> int:
        """The serial number of the latest step that is needed to show that the individual is `part`."""
        return max(step.serial for step in self.showing(known, part))

    def _case(
        self, known: KnownIndividual, part: Concept, pending: list[Lemma], only_of_it: Sequence[Lemma]
    ) -> tuple[Draft, Draft]:
        """Supposes that the individual is `part`. Gives that step, and a contradiction."""
        naming = [fact.step for fact in known.facts[:1] if fact.step.introduces]
        supposition = self._steps.suppose(known.who, part, False, naming)
        within = KnownIndividual(known.who, [*known.facts, KnownFact(supposition, self._encoding.types(part))])
        try:
            return supposition, self._by_cases(within, pending, only_of_it)
        except ShortCut as short_cut:
            return supposition, short_cut.contradiction

    def _needed(self, known: KnownIndividual, lemmas: list[Lemma]) -> list[Lemma]:
        """A minimal set of the lemmas that leaves the individual no type."""
        types = self._meet(known.facts)
        # Later lemmas have longer arguments, so they are the first to be dropped.
        useful = [candidate for candidate in reversed(lemmas) if not self._is_empty(candidate.types & types)]
        return minimal_subset(useful, lambda fewer: self._covered(types, fewer))[::-1]

    def _statement(self, lemma: Lemma, only_of: Individual | None) -> Draft:
        """The step that states the lemma, for all individuals or only for `only_of`. It is proved on first use."""
        if lemma.step is None and lemma.cite:
            lemma.step = lemma.cite()
        if lemma.step is None:
            assert lemma.argue
            lemma.argued = True
            individual = only_of or Individual()
            supposition = self._steps.suppose(individual, conjunction(lemma.parts), is_new=only_of is None)
            try:
                contradiction = lemma.argue(KnownIndividual(individual, [KnownFact(supposition, lemma.types)]))
            except ShortCut as short_cut:
                contradiction = short_cut.contradiction
            if supposition not in contradiction.rests_on:
                raise ShortCut(contradiction)
            lemma.step = self._steps.discharge(supposition, contradiction, lemma.parts, only_of)
        return lemma.step

    def showing(self, known: KnownIndividual, *concepts: Concept) -> list[Draft]:
        """A minimal set of steps that show the individual to be these concepts, or else the step that names it."""

        def suffice(facts: list[KnownFact]) -> bool:
            types = self._meet(facts)
            return all(self._within(types, concept) for concept in concepts)

        single = next(([fact] for fact in known.facts if suffice([fact])), None)
        return [fact.step for fact in single or minimal_subset(known.facts, suffice)]

    def lemma(
        self,
        concepts: Sequence[Concept],
        cite: Callable[[], Draft] | None = None,
        argue: Callable[[KnownIndividual], Draft] | None = None,
    ) -> Lemma:
        """The lemma that nothing is all these concepts."""
        whole = conjunction(concepts)
        return Lemma(conjuncts(whole), self._encoding.types(whole), cite, argue)

    def _meet(self, facts: Sequence[KnownFact]) -> Any:
        """The types that all these facts leave."""
        self._budget.spend(1 + len(facts))
        types = self._algebra.everything
        for fact in facts:
            types &= fact.types
        return types

    def _within(self, types: Any, concept: Concept) -> bool:
        """Whether the concept is true of all these types."""
        return self._is_empty(types & self._encoding.types(opposite(concept)))

    def _covered(self, types: Any, lemmas: Sequence[Lemma]) -> bool:
        """Whether the lemmas rule out all these types."""
        self._budget.spend(3 * len(lemmas))
        for lemma in lemmas:
            types &= self._algebra.complement(lemma.types)
        return self._is_empty(types)


def _likeliest_to_close(open_parts: Collection[list[Concept]]) -> Concept:
    """The part that the most lemmas wait for, where a lemma with few open parts counts more (Jeroslow and Wang)."""
    scores: Counter[str] = Counter()
    by_key: dict[str, Concept] = {}
    longest = max(map(len, open_parts))
    for parts in open_parts:
        for part in parts:
            by_key[part.key] = part
            scores[part.key] += 2 ** (longest - len(parts))

    def rank(part: Concept) -> tuple[int, int]:
        return scores[part.key] + scores[opposite(part).key], scores[part.key]

    return max(by_key.values(), key=rank)

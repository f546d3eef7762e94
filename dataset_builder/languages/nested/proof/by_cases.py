"""Proofs in small steps. About each individual they reason by unit propagation, and by cases where that stops."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import inf

from dataset_builder.languages.nested.decide.decider import Refuted
from dataset_builder.languages.nested.decide.elimination import Search
from dataset_builder.languages.nested.decide.type_sets import OverBudget
from dataset_builder.languages.nested.proof.proof_graph import Draft, Individual
from dataset_builder.languages.nested.proof.proof_steps import Given, Steps
from dataset_builder.languages.nested.proof.proof_text import ProofText
from dataset_builder.languages.nested.proof.proving import Fact, Known, Lemma, Prover, Requirement, ShortCut
from dataset_builder.languages.nested.proof.shortening import shortened
from dataset_builder.languages.nested.syntax.concepts import Concept, Phrase, opposite
from dataset_builder.languages.nested.syntax.plain_english import PlainEnglish
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.proofs import Proof


def prove(
    refuted: Refuted, givens: Sequence[Given], english: PlainEnglish, words: Collection[str], max_cases: float = inf
) -> Proof:
    """`givens` go with the search's claims. Raises `OverBudget` if the proof would need more than `max_cases`."""
    steps = _SharedSteps(givens, refuted.search.encoding, ProofText(english))
    for position in range(len(givens)):  # So that the proof lists them in their own order.
        steps.sentence(position)
    return shortened(_ByCases(refuted.search, steps, max_cases).prove(refuted.refutation, words))


class _SharedSteps(Steps):
    def about(self, who: Individual, concept: Concept, uses: Sequence[Draft]) -> Draft:
        """An inference is made only once."""
        return self._shared.setdefault((who, concept.key, frozenset(uses)), super().about(who, concept, uses))


class _ByCases(Prover):
    def __init__(self, search: Search, steps: Steps, max_cases: float) -> None:
        super().__init__(search, steps)
        self._cases_left = max_cases
        self._members: dict[object, Known] = {}
        self._witnesses: dict[object, Draft] = {}

    def _member(self, requirement: Requirement) -> Known:
        """Once named, an individual serves wherever it is needed again. So does a witness."""
        if requirement.introduce not in self._members:
            self._members[requirement.introduce] = requirement.introduce()
        return self._members[requirement.introduce]

    def _witness(self, holder: Known, phrase: Phrase) -> Draft:
        naming = super()._witness(holder, phrase)
        return self._witnesses.setdefault((holder.who, phrase.key, *naming.uses), naming)

    def _contradict(self, known: Known, lemmas: list[Lemma], only_of_it: Sequence[Lemma] = ()) -> Draft:
        return self._by_cases(known, self._needed(known, lemmas), only_of_it)

    def _by_cases(self, known: Known, pending: list[Lemma], only_of_it: Sequence[Lemma]) -> Draft:
        known, steps = Known(known.who, list(known.facts)), self._steps
        while (types := self._meet(known.facts)) != self._nothing:
            pending = [one for one in pending if one.types & types != self._nothing]
            parts = {part.key: part for one in pending for part in one.parts}
            settled = {key for key, part in parts.items() if self._within(types, part)}
            open_parts = {one: [part for part in one.parts if part.key not in settled] for one in pending}
            lemma = min(pending, key=lambda one: len(open_parts[one]))
            unknown = open_parts[lemma]
            if not unknown and lemma.argue and not lemma.argued:
                lemma.argued = True
                return lemma.argue(known)
            if len(unknown) > 1:
                part = parts[_likeliest_to_close(open_parts.values())]
                supposition, contradiction = self._case(known, part, pending, only_of_it)
                if supposition not in contradiction.rests_on:
                    return contradiction
                step = steps.discharge(supposition, contradiction, [part], known.who)
            else:
                stated = self._stated(lemma, known.who if lemma in only_of_it else None)
                if not unknown and len(uses := self._showing(known, *lemma.parts)) <= 1:
                    return steps.contradiction([stated, *uses])
                # A contradiction is easiest to see between two steps, so the newest fact's denial is spelt out.
                part = unknown[0] if unknown else max(lemma.parts, key=lambda one: self._newest(known, one))
                uses = self._showing(known, *(one for one in lemma.parts if one is not part))
                step = steps.about(known.who, opposite(part), [stated, *uses])
            known.facts.append(Fact(step, self._encoding.types(opposite(part))))
        facts = minimal_subset(known.facts, lambda fewer: self._meet(fewer) == self._nothing)
        return steps.contradiction([fact.step for fact in facts])

    def _newest(self, known: Known, part: Concept) -> int:
        return max(step.serial for step in self._showing(known, part))

    def _case(
        self, known: Known, part: Concept, pending: list[Lemma], only_of_it: Sequence[Lemma]
    ) -> tuple[Draft, Draft]:
        """Supposes that the individual is `part`. Gives that step, and a contradiction."""
        self._cases_left -= 1
        if self._cases_left < 0:
            raise OverBudget
        naming = [fact.step for fact in known.facts[:1] if fact.step.introduces]
        supposition = self._steps.suppose(known.who, part, False, naming)
        within = Known(known.who, [*known.facts, Fact(supposition, self._encoding.types(part))])
        try:
            return supposition, self._by_cases(within, pending, only_of_it)
        except ShortCut as short_cut:
            return supposition, short_cut.contradiction


def _likeliest_to_close(open_parts: Collection[list[Concept]]) -> str:
    """The key of the part that the most lemmas wait for, the nearly settled ones above all (Jeroslow and Wang)."""
    scores: Counter[str] = Counter()
    longest = max(map(len, open_parts))
    for parts in open_parts:
        for part in parts:
            scores[part.key] += 1 << longest - len(parts)
    return max(scores, key=lambda key: (scores[key] + scores[key[1:] if key[0] == "!" else f"!{key}"], scores[key]))

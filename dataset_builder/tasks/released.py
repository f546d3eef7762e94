"""The nested language with the worlds and proofs that released tasks have in their solutions, which cannot change."""

from collections.abc import Sequence
from functools import cached_property, partial

from dataset_builder.languages.inflection import Inflection
from dataset_builder.languages.language import Problem
from dataset_builder.languages.nested.decide.decider import Outcome, Refuted, exhaustively
from dataset_builder.languages.nested.decide.encoding import Encoding
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.nested.pairs import NestedPair
from dataset_builder.languages.nested.proof.proof_graph import Draft
from dataset_builder.languages.nested.proof.proof_steps import Given, Steps
from dataset_builder.languages.nested.proof.proving import Fact, Known, Lemma, Prover
from dataset_builder.languages.nested.proof.released_text import ReleasedText
from dataset_builder.languages.nested.syntax.concepts import conjuncts, opposite
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case


class _Pair(NestedPair):
    def _decide(self, case: Case) -> Outcome:
        return exhaustively(self._encoding, case)

    @cached_property
    def _encoding(self) -> Encoding:
        return Encoding(self.claims, self._axioms)

    def _prove(self, problem: Problem, case: Case, refuted: Refuted) -> Proof:
        words = ReleasedText(problem.language.inflection)

        def text(side: int) -> str:
            something, concept, _ = self.claims[side].given(case[side])
            meaning = f"for some x, {words.about(concept, 'x')}" if something else words.rule(conjuncts(concept))
            return f"{case.about(side)}: {meaning}."

        givens = [Given(formula, partial(text, side)) for side, formula in enumerate(problem.claims(case))]
        return _Prover(refuted.search, Steps(givens, self._encoding, words)).prove(refuted.refutation)


class _Prover(Prover):
    def _contradict(self, known: Known, lemmas: list[Lemma], only_of_it: Sequence[Lemma] = ()) -> Draft:
        """Unit propagation, and then, if need be, one step by cases."""
        known = Known(known.who, list(known.facts))
        pending = self._needed(known, lemmas)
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
            known.facts.append(Fact(self._steps.about(known.who, consequence, uses), self._encoding.types(consequence)))
            del pending[position]
        facts = minimal_subset(known.facts, lambda fewer: self._covered(self._meet(fewer), pending))
        uses = [self._stated(one, known.who if one in only_of_it else None) for one in pending]
        uses += [fact.step for fact in facts or known.facts[:1]]
        return self._steps.contradiction(uses, known.who if pending else None)


class ReleasedNested(Nested):
    pair_class = _Pair

    @cached_property
    def inflection(self) -> Inflection:
        """Invented words are all regular."""
        return Inflection(self.table_of)

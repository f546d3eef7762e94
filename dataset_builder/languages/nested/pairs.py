"""A pair of nested sentences is two claims. Each case is decided once, and then gives a world or a proof."""

from functools import partial

from dataset_builder.languages.language import Problem
from dataset_builder.languages.nested.decide.decider import Decider, Outcome, Refuted, Satisfied
from dataset_builder.languages.nested.proof.by_cases import prove
from dataset_builder.languages.nested.proof.proof_steps import Given
from dataset_builder.languages.nested.scenes import Narrator
from dataset_builder.languages.nested.syntax.concepts import normal_form, restriction
from dataset_builder.languages.nested.syntax.plain_english import PlainEnglish
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.theory import AxiomSet
from dataset_builder.logic.worlds import Scene, World

_STEPS_IN_A_SHORT_PROOF = 16


class NestedPair:
    def __init__(self, premise: Statement, hypothesis: Statement, axioms: AxiomSet) -> None:
        self.claims, self._axioms = (normal_form(premise), normal_form(hypothesis)), axioms
        self._statements = premise, hypothesis
        self._decider: Decider | None = None
        self._outcomes: dict[Case, Outcome] = {}

    def has_model(self, case: Case) -> bool:
        return type(self._outcome(case)) is Satisfied

    def relation(self) -> Relation | None:
        return Relation.ruling_out(frozenset([case for case in CASES if not self.has_model(case)]))

    def world(self, case: Case) -> World | None:
        return outcome.world() if isinstance(outcome := self._outcome(case), Satisfied) else None

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        """A proof that the case is impossible, or None. It starts from the formulas of `problem`."""
        return self._prove(problem, case, outcome) if isinstance(outcome := self._outcome(case), Refuted) else None

    def scene(self, problem: Problem, case: Case, world: World) -> Scene:
        narrator = Narrator(world, PlainEnglish(problem.language.word_forms), problem.language.table_of)
        subjects = (restriction(statement.subject) for statement in self._statements)
        reasons = (
            narrator.why(one.given(value), subject)
            for one, value, subject in zip(self.claims, case, subjects, strict=True)
        )
        return narrator.scene([f"{case.about(side)}: {reason}." for side, reason in enumerate(reasons)])

    def _outcome(self, case: Case) -> Outcome:
        if case not in self._outcomes:
            self._outcomes[case] = self._decide(case)
        return self._outcomes[case]

    def _decide(self, case: Case) -> Outcome:
        self._decider = self._decider or Decider(self.claims, self._axioms)
        return self._decider.decide(case)

    def _prove(self, problem: Problem, case: Case, refuted: Refuted) -> Proof:
        english = PlainEnglish(problem.language.word_forms)

        def text(side: int) -> str:
            claim, subject = self.claims[side].given(case[side]), restriction(self._statements[side].subject)
            return f"{case.about(side)}: {english.claim(claim, subject)}."

        givens = [Given(formula, partial(text, side)) for side, formula in enumerate(problem.claims(case))]
        proofs = [prove(refuted, givens, english, refuted.search.encoding.nouns)]
        # Eliminating all types at once can take a detour, which a search from the goal backwards does not.
        if len(proofs[0].steps) > _STEPS_IN_A_SHORT_PROOF and self._decider:
            other = self._decider.decide_by_sat(case)
            assert isinstance(other, Refuted)
            proofs.append(prove(other, givens, english, other.search.encoding.nouns))
        return min(proofs, key=lambda proof: len(proof.steps))

"""Gives an argument its verdict, the premises that this needs, and evidence that the checkers have accepted."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from dataset_builder.arguments.reading import Reading, read
from dataset_builder.arguments.result import Argument, Example
from dataset_builder.arguments.worlds import is_model, tidied
from dataset_builder.errors import InputError, LexiconError
from dataset_builder.languages.nested.decide.decider import Decider, Outcome, Refuted, Satisfied
from dataset_builder.languages.nested.decide.type_sets import OverBudget
from dataset_builder.languages.nested.proof.by_cases import prove
from dataset_builder.languages.nested.proof.proof_steps import Given
from dataset_builder.languages.nested.scenes import Narrator
from dataset_builder.logic.axioms import NOUNS, Axiom, Term
from dataset_builder.logic.formulas import axiom_formula
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.proof_checker import check
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.theory import AxiomSet

MAX_EFFORT, MAX_CASES = 4**9, 20_000


def check_argument(
    premises: Sequence[str], conclusion: str | None, lexicon: Lexicon | None, nonempty: bool
) -> Argument:
    if lexicon and NOUNS not in lexicon:
        raise LexiconError("An argument takes a lexicon's [nouns] and [verbs], and this one has only [predicates].")
    if not premises and conclusion is None:
        raise InputError("Give at least one premise, or a conclusion.")
    reading = read(premises, conclusion, lexicon)
    axioms = [*(lexicon.complete_axioms if lexicon else ())]
    axioms += [Axiom(NOUNS, False, (Term(noun),), "every noun has a member") for noun in reading.nouns if nonempty]
    try:
        judge = Judge(reading, len(premises), AxiomSet(axioms))
        return judge.with_evidence(judge.decision())
    except OverBudget:
        raise InputError(
            f"The argument is past the limit of {MAX_EFFORT:,} steps of search for one question, or of {MAX_CASES:,} "
            "cases in a proof. It gets no verdict. Give fewer premises."
        ) from None


class Decision(NamedTuple):
    verdict: str
    needed: list[int]
    conclusion_refuted: bool | None
    """The truth value of the conclusion that the needed premises rule out. None if they conflict by themselves."""
    models: dict[bool | None, Satisfied]
    """By the truth value of the conclusion."""


class Judge:
    def __init__(self, reading: Reading, premises: int, axioms: AxiomSet) -> None:
        self._reading, self._premises, self._axioms = reading, range(premises), axioms
        self._statements = [sentence.statement for sentence in reading.sentences]
        self._has_conclusion = len(reading.sentences) > premises
        self._decider = Decider([one.claim for one in self._statements], axioms, MAX_EFFORT)

    def decision(self) -> Decision:
        sides = (True, False) if self._has_conclusion else (None,)
        outcomes = {side: self._decide(self._premises, side) for side in sides}
        models = {side: outcome for side, outcome in outcomes.items() if isinstance(outcome, Satisfied)}
        if len(models) == len(sides):
            return Decision("neutral" if self._has_conclusion else "consistent", [], None, models)
        refuted = next(side for side in sides if side not in models) if models else None
        outcome = outcomes.get(refuted) or self._decide(self._premises, None)
        assert isinstance(outcome, Refuted)
        verdict = {None: "inconsistent", False: "entailment", True: "contradiction"}[refuted]
        return Decision(verdict, self._needed(outcome, refuted), refuted, models)

    def with_evidence(self, decision: Decision) -> Argument:
        # An entailment is checked to have a world too, so that it is known not to rest on inconsistent premises.
        examples = [self._example(model, side) for side, model in decision.models.items()]
        is_proved = decision.verdict not in ("neutral", "consistent")
        proof = self._proof(decision.needed, decision.conclusion_refuted) if is_proved else None
        sentences, count = self._reading.sentences, len(self._premises)
        conclusion = sentences[count] if self._has_conclusion else None
        shown = [] if is_proved else examples
        return Argument(
            decision.verdict, decision.needed, sentences[:count], conclusion, self._reading.notes, shown, proof
        )

    def _values(self, premises: Collection[int], conclusion: bool | None) -> list[bool | None]:
        values: list[bool | None] = [position in premises or None for position in self._premises]
        return [*values, conclusion] if self._has_conclusion else values

    def _decide(self, premises: Collection[int], conclusion: bool | None) -> Outcome:
        return self._decider.decide_by_sat(self._values(premises, conclusion))

    def _needed(self, refuted: Refuted, conclusion: bool | None) -> list[int]:
        """Tries to drop each premise in turn. Each further refutation says which premises it used."""
        kept = refuted.claims.intersection(self._premises)
        for position in sorted(kept, reverse=True):
            if position in kept and isinstance(outcome := self._decide(kept - {position}, conclusion), Refuted):
                kept &= outcome.claims
        return sorted(kept)

    def _proof(self, needed: list[int], conclusion: bool | None) -> Proof:
        refuted, reading = self._decide(needed, conclusion), self._reading
        assert isinstance(refuted, Refuted)

        def text(position: int) -> str:
            label, written, (_, claim, subject) = reading.sentences[position]
            if position in self._premises:
                return f"{label}: {written.rstrip('.!')}."
            meaning = reading.english.claim(claim.given(bool(conclusion)), subject)
            return f"Assume that the conclusion is {str(conclusion).lower()}: {meaning}."

        values = self._values(needed, conclusion)
        formulas = [one.given(value is not False).formula for one, value in zip(self._statements, values, strict=True)]
        givens = [Given(formula, partial(text, position)) for position, formula in enumerate(formulas)]
        proof = prove(refuted, givens, reading.english, [*reading.nouns, *reading.names], MAX_CASES)
        allowed = {formula for formula, value in zip(formulas, values, strict=True) if value is not None}
        check(proof, allowed | set(map(axiom_formula, proof.axioms.intersection(self._axioms))))
        return proof

    def _example(self, model: Satisfied, conclusion: bool | None) -> Example:
        reading, values = self._reading, self._values(self._premises, conclusion)
        true = [one.given(bool(value)) for one, value in zip(self._statements, values, strict=True)]
        world = tidied(model.world(), true, self._axioms, reading.names)
        if not is_model(world, true, self._axioms, reading.names):
            raise RuntimeError("The model checker has rejected a world of the decider's. This is a fault of fol_nli.")
        narrator = Narrator(world, reading.english, [*reading.nouns, *reading.names], reading.names)
        reasons = [
            f"{sentence.label} is {str(value).lower()}: {narrator.why(one.claim, one.subject)}."
            for sentence, value, one in zip(reading.sentences, values, true, strict=True)
        ]
        return Example(conclusion, world, narrator.scene(reasons))

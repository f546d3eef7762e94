"""The engine's one door: formulas go in, and a checked world, a checked proof or "unknown" comes out.

Behind it the methods of methods.py take turns. The next turn goes to the method that has had the fewest steps for its
share. So a method that would never end cannot starve the others.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from typing import NamedTuple

from dataset_builder.engine.methods import METHODS, Method, Refuted, Satisfied, Setting, TypeElimination
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.proof_checker import ProofError, check
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.worlds import World
from dataset_builder.support.budget import Budget, OverBudget

__all__ = ["Reasoner", "Refuted", "Satisfied", "Unknown"]

_FIRST_TURN = 60_000
"""The steps of the first turn, for a method whose share is 1."""
_GROWTH = 0.5
"""A later turn is at least this part of the steps that the method has had so far."""
_FOR_A_PROOF_BY_ELIMINATION = 0.3
"""The part of the remaining steps that it may take. Such a proof can be huge where another method has a short one."""


class Unknown(NamedTuple):
    """The steps ran out first."""


@dataclass
class _Attempt:
    """One method at work on one question."""

    question: int
    method: Method
    steps: float = 0


class Reasoner:
    """Decides any selection of some sentences, under some axioms, and keeps what it learns from one to the next.

    >>> from dataset_builder.logic.parsing import parse_formula
    >>> texts = ["∀x (man(x) → mortal(x))", "man(plato)", "¬mortal(plato)"]
    >>> sentences = [parse_formula(text).formula for text in texts]
    >>> reasoner = Reasoner(sentences)
    >>> len(reasoner.decide(sentences).proof().steps)
    5
    >>> reasoner.decide(sentences[:2]).world().nouns
    [['man', 'mortal']]

    A world or a proof is made and checked when it is asked for, which may raise `OverBudget`.
    """

    def __init__(
        self, sentences: Sequence[Formula], axioms: AxiomSet | None = None, budget: Budget | None = None
    ) -> None:
        self._budget = budget or Budget()
        self._setting = Setting(sentences, AxiomSet() if axioms is None else axioms, self._budget)
        self._methods = [method(self._setting) for method in METHODS]

    def decide(self, chosen: Sequence[Formula], steps: float = inf) -> Satisfied | Refuted | Unknown:
        """Whether the `chosen` sentences can all be true. They must be the very objects that it was made with, not
        copies.
        """
        _, outcome = self.decide_one_of([chosen], steps)
        return outcome

    def decide_one_of(
        self, questions: Sequence[Sequence[Formula]], steps: float = inf
    ) -> tuple[int, Satisfied | Refuted | Unknown]:
        """Works on several selections in turn, until one is decided. Returns its position and its outcome."""
        with suppress(OverBudget), self._budget.at_most(steps):
            question, method, outcome = self._take_turns(questions, self._methods)
            if isinstance(outcome, Satisfied):
                return question, Satisfied(cache(partial(self._checked_world, outcome, questions[question])))
            return question, Refuted(outcome.used, cache(partial(self._checked_proof, outcome, method)))
        return 0, Unknown()

    def _take_turns(
        self, questions: Sequence[Sequence[Formula]], methods: Sequence[Method]
    ) -> tuple[int, Method, Satisfied | Refuted]:
        attempts = [
            _Attempt(position, method)
            for method in methods
            for position, question in enumerate(questions)
            if method.takes(question)
        ]
        while attempts:
            attempt = min(attempts, key=lambda rival: rival.steps / rival.method.share)
            turn = max(_FIRST_TURN * attempt.method.share, _GROWTH * attempt.steps)
            before = self._budget.used
            with self._budget.at_most(turn):
                if outcome := attempt.method.decide(questions[attempt.question]):
                    return attempt.question, attempt.method, outcome
                attempts.remove(attempt)  # It has given up. One whose turn ran out never gets to this line.
            attempt.steps += max(turn, self._budget.used - before)
        raise OverBudget

    def _checked_world(self, satisfied: Satisfied, chosen: Sequence[Formula]) -> World:
        world = satisfied.world()
        if not is_model(world, [*chosen, *self._setting.axiom_formulas], self._budget):
            raise RuntimeError("The model checker has rejected a world of the engine's. This is a fault of fol_nli.")
        return world

    def _checked_proof(self, refuted: Refuted, method: Method) -> Proof:
        if isinstance(method, TypeElimination):
            # Its proof may be too long. It may also fail the check, since translating a formula into a concept can move
            # a quantifier further than one step of a proof may. In either case another method proves it afresh.
            with (
                suppress(ProofError, OverBudget),
                self._budget.at_most(_FOR_A_PROOF_BY_ELIMINATION * self._budget.left),
            ):
                return self._checked(refuted)
            _, _, again = self._take_turns([refuted.used], [other for other in self._methods if other is not method])
            if isinstance(again, Satisfied):
                raise ProofError("What was refuted has a world. This is a fault of fol_nli.")
            refuted = again
        return self._checked(refuted)

    def _checked(self, refuted: Refuted) -> Proof:
        proof = refuted.proof()
        check(proof, {*refuted.used, *self._setting.axiom_formulas}, self._budget)
        return proof

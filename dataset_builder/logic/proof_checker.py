"""Checks a proof step by step against the formulas that it refutes. It knows nothing of how the proof was found.

This module keeps the books: which steps are in force, which suppositions are open, and who has been named. Whether one
step follows from those that it cites is for inference.py to say.
"""

from collections.abc import Collection, Sequence

from dataset_builder.logic.formulas import Formula, Or, free_variables
from dataset_builder.logic.inference import follows_by_unit_propagation, follows_in_one_inference
from dataset_builder.logic.normal_forms import FALSE, TRUE, Node, negation, normal_form
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.support.budget import Budget


class ProofError(Exception):
    """The proof does not show what it should."""


def check(proof: Proof, formulas: Collection[Formula], budget: Budget | None = None) -> None:
    """Raises a `ProofError` unless the proof shows that the formulas are not all true in any non-empty world."""
    open_suppositions = check_steps(proof, formulas, budget)
    if open_suppositions or not proof.steps or proof.steps[-1].rule is not Rule.CONTRADICTION:
        raise ProofError("The proof does not end in a contradiction that is free of suppositions.")


def check_steps(proof: Proof, formulas: Collection[Formula], budget: Budget | None = None) -> list[int]:
    """Raises a `ProofError` unless each step is justified. Returns the numbers of the suppositions left open."""
    checker = _Checker(proof, formulas, budget or Budget())
    for number, step in enumerate(proof.steps, 1):
        if fault := checker.fault_of(step, number):
            raise ProofError(f"Step {number} is not justified. {fault} {step.text}".strip())
        checker.accept(step, number)
    return checker.open_suppositions


def follows(step: Step, used: Sequence[Step], budget: Budget | None = None) -> bool:
    """Whether what a step claims follows from the others in one inference. Raises `OverBudget` if that is huge."""
    facts = [normal_form(fact.formula) if fact.formula else _claim(fact) for fact in used]
    named = [name for fact in used for name in fact.names]
    return follows_in_one_inference(_claim(step), facts, named, budget or Budget())


class _Checker:
    """What is in force at one point of a proof."""

    def __init__(self, proof: Proof, formulas: Collection[Formula], budget: Budget) -> None:
        self._formulas, self._budget = formulas, budget
        self._witnesses = {name for step in proof.steps for name in step.names}
        """The names that some step introduces. Any other name is a proper name."""
        self._in_force: dict[int, Step] = {}
        self._names_in_force: set[str] = set()
        self._clauses: dict[int, list[Node]] = {}
        self.open_suppositions: list[int] = []

    def fault_of(self, step: Step, number: int) -> str | None:
        """Why the step is not justified, or None if it is."""
        if not all(used in self._in_force for used in step.uses):
            return "It uses a step that is not in force."
        if fault := self._fault_of_names(step):
            return fault
        match step.rule:
            case Rule.GIVEN:
                return None if step.formula in self._formulas else "Its formula is not given."
            case Rule.SUPPOSE:
                return None
            case Rule.DISCHARGE:
                return self._fault_of_discharge(step, number)
            case Rule.LEMMA:
                clauses = list(map(self._clause, step.uses))
                is_justified = follows_by_unit_propagation(_disjuncts(step.formula), clauses, self._budget)
            case _:
                is_justified = follows(step, [self._in_force[used] for used in step.uses], self._budget)
        return None if is_justified else "It does not follow from the steps that it uses."

    def accept(self, step: Step, number: int) -> None:
        """Puts a justified step in force. A discharge ends the force of the block that it closes."""
        if step.rule is Rule.SUPPOSE:
            self.open_suppositions.append(number)
        elif step.rule is Rule.DISCHARGE:
            for inside_the_block in range(self.open_suppositions.pop(), number):
                if closed := self._in_force.pop(inside_the_block, None):
                    self._names_in_force.difference_update(closed.names)
        self._in_force[number] = step
        self._names_in_force.update(step.names)

    def _fault_of_names(self, step: Step) -> str | None:
        """A witness must be new, and may be spoken of only while the step that names it is in force."""
        if step.names and step.rule not in (Rule.NAME, Rule.SUPPOSE):
            return "Such a step may introduce no name."
        if not self._names_in_force.isdisjoint(step.names):
            return "It introduces a name that is in use."
        for name in self._witnesses.intersection(free_variables(step.formula) if step.formula else ()):
            if step.rule is Rule.GIVEN or (name not in self._names_in_force and name not in step.names):
                return "It speaks of an individual that has not been named."
        return None

    def _fault_of_discharge(self, step: Step, number: int) -> str | None:
        if not self.open_suppositions or step.uses != (self.open_suppositions[-1], number - 1):
            return "It does not close the last supposition."
        supposition, last = (self._in_force[used] for used in step.uses)
        if last.rule is not Rule.CONTRADICTION:
            return "Its block does not end in a contradiction."
        if _claim(step) != negation(_claim(supposition)):
            return "It does not deny what was supposed."
        return None

    def _clause(self, number: int) -> list[Node]:
        if number not in self._clauses:
            self._clauses[number] = _disjuncts(self._in_force[number].formula)
        return self._clauses[number]


def _claim(step: Step) -> Node:
    """What a step says. Of the individuals that it introduces, it says only that there are such."""
    if step.rule is Rule.CONTRADICTION:
        return FALSE
    if not step.formula:
        return TRUE
    claim = normal_form(step.formula, bound=step.names[::-1])
    for _ in step.names:
        claim = "exists", claim
    return claim


def _disjuncts(formula: Formula | None) -> list[Node]:
    """A formula as a clause: the parts that `∨` joins. A step that has no formula says nothing."""
    if isinstance(formula, Or):
        return _disjuncts(formula.left) + _disjuncts(formula.right)
    return [normal_form(formula) if formula else TRUE]

"""Replaces each short proof by contradiction with one step, where the proof checker accepts that."""

from dataclasses import replace

from dataset_builder.logic.formulas import free_variables
from dataset_builder.logic.proof_checker import follows
from dataset_builder.logic.proofs import Proof, Rule, Step

_MAX_STEPS_INSIDE = 7
_MAX_STEPS_CITED = 4


def shortened(proof: Proof) -> Proof:
    kept: dict[int, Step] = {}
    for number, step in enumerate(proof.steps, 1):
        direct = _as_one_step(step, number, kept) if step.rule is Rule.DISCHARGE else None
        if direct:
            for inside in range(step.uses[0], number):
                del kept[inside]
        kept[number] = direct or step
    numbers = {old: new for new, old in enumerate(kept, 1)}
    steps = (replace(step, uses=tuple(numbers[used] for used in step.uses)) for step in kept.values())
    return replace(proof, steps=tuple(steps))


def _as_one_step(discharge: Step, number: int, kept: dict[int, Step]) -> Step | None:
    """A step that draws the same conclusion straight from what the subproof cites, if that is plain enough."""
    supposition = discharge.uses[0]
    if number - supposition > _MAX_STEPS_INSIDE:
        return None
    inside = [kept[position] for position in range(supposition, number) if position in kept]
    had_a_subproof = len(inside) < number - supposition or any(step.rule is Rule.DISCHARGE for step in inside)
    cited = sorted({used for step in inside for used in step.uses if used < supposition})
    # A general lemma that rests on facts about named individuals is no triviality.
    generalises = not _has_names(discharge) and any(_has_names(kept[used]) for used in cited)
    if had_a_subproof or generalises or len(cited) > _MAX_STEPS_CITED:
        return None
    direct = replace(discharge, rule=Rule.FOLLOWS, uses=tuple(cited))
    return direct if follows(direct, [kept[used] for used in cited]) else None


def _has_names(step: Step) -> bool:
    return bool(step.names or (step.formula and free_variables(step.formula)))

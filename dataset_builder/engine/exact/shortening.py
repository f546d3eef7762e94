"""Replaces each short proof by contradiction with one step, where the proof checker accepts that."""

from dataclasses import replace

from dataset_builder.logic.formulas import free_variables
from dataset_builder.logic.proof_checker import follows
from dataset_builder.logic.proofs import Proof, Rule, Step

_MAX_STEPS_INSIDE, _MAX_STEPS_CITED = 7, 4


def shortened(proof: Proof) -> Proof:
    kept: dict[int, Step] = {}
    for number, step in enumerate(proof.steps, 1):
        if step.rule is Rule.DISCHARGE and number - (first := step.uses[0]) <= _MAX_STEPS_INSIDE:
            inside = [kept.get(one) for one in range(first, number)]
            cited = sorted({used for one in inside if one for used in one.uses if used < first})
            direct = replace(step, rule=Rule.FOLLOWS, uses=tuple(cited))
            is_flat = all(one and one.rule is not Rule.DISCHARGE for one in inside)
            # A general lemma that rests on facts about named individuals is no triviality.
            generalises = not _has_names(step) and any(_has_names(kept[one]) for one in cited)
            if (
                is_flat
                and not generalises
                and len(cited) <= _MAX_STEPS_CITED
                and follows(direct, [kept[one] for one in cited])
            ):
                step = direct
                for one in range(first, number):
                    del kept[one]
        kept[number] = step
    numbers = {old: new for new, old in enumerate(kept, 1)}
    steps = (replace(step, uses=tuple(numbers[used] for used in step.uses)) for step in kept.values())
    return replace(proof, steps=tuple(steps))


def _has_names(step: Step) -> bool:
    return bool(step.names or (step.formula and free_variables(step.formula)))

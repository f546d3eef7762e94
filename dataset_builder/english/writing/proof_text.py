"""Puts the steps of a proof into words."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dataset_builder.english.writing.phrases import listed
from dataset_builder.english.writing.voices import Symbols
from dataset_builder.logic.proofs import Proof, Rule, Step


def worded(proof: Proof, voice: Symbols, givens: Mapping[Any, str]) -> Proof:
    """The proof with a text for each step. `givens` has the text of each sentence, by its formula.

    Anything else that the proof is given is an axiom.
    """
    steps = []
    for step in proof.steps:
        as_given = givens.get(step.formula) if step.rule is Rule.GIVEN else None
        steps.append(replace(step, text=as_given or step_text(step, voice)))
    return Proof(tuple(steps))


def step_text(step: Step, voice: Symbols) -> str:
    names, formula = step.names, step.formula
    if formula is None:
        return f"Take any individual, and call it {listed(names)}." if names else "This is a contradiction."
    if step.rule is Rule.GIVEN:
        return f"It is a fact that {voice.clause(formula)}."
    if step.rule is Rule.NAME:
        return voice.naming(formula, names)
    if step.rule is Rule.SUPPOSE:
        introduction = f"there is an individual {listed(names)} such " if names else ""
        return f"Suppose {introduction}that {voice.clause(formula)}."
    return f"So {voice.clause(formula)}."

"""Checks a counterexample task: its prompt, its sentences and its stored world must all agree."""

from collections.abc import Mapping
from typing import Any

from dataset_builder.errors import InputError
from dataset_builder.tasks.prompts import argument_in
from fol_nli.llm.counterexamples import premises_in, task_of

TASK_COLUMNS = ("kind", "prompt", "solution", "answer", "premises", "conclusion")

Outcome = tuple[str, dict[str, str]]
"""`confirmed` or a kind of fault, and the details of a fault."""


def check_task(row: Mapping[str, Any]) -> Outcome:
    """A checked world also shows that the conclusion does not follow, which is all that the task claims."""
    if not all(isinstance(row.get(name), str) for name in ("answer", "conclusion")):
        return "unjudged", {"reason": "A counterexample task needs its premises, conclusion and answer."}
    try:
        task = task_of(premises := premises_in(row.get("premises")), row["conclusion"])
    except InputError as error:
        return "unjudged", {"reason": str(error)}
    if argument_in(str(row.get("prompt"))) not in (None, [*premises, row["conclusion"]]):
        return "wrong", {"reason": "The prompt has other sentences than the columns premises and conclusion."}
    for column, reply in (("answer", f"Answer: {row['answer']}"), ("solution", row.get("solution"))):
        if not isinstance(reply, str):
            continue
        if (world := task.world_in(reply)) is None:
            return "wrong", {"reason": f"The {column} gives no world in the argument's words."}
        if flaw := task.flaw(world):
            return "wrong", {"reason": f"In the world of the {column}, {flaw}."}
    return "confirmed", {}

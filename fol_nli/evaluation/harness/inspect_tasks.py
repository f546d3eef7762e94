"""The tasks of eval.yaml on local data, since Inspect reads that file only from the Hub."""

import yaml
from inspect_ai import Task, solver, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState

from dataset_builder.errors import look_up
from fol_nli.llm.replies import read_answer
from fol_nli.loading import SHIPPED, load


@scorer(metrics=[accuracy(), stderr()])
def choice() -> Scorer:
    """Inspect's scorer of the same name, with our reader of replies."""

    async def score(state: TaskState, target: Target) -> Score:
        choices = [option.value for option in state.choices]
        answer = read_answer(state.output.completion, choices, letters=True)
        if answer is None:
            return Score(value=NOANSWER, explanation=state.output.completion)
        letter = chr(ord("A") + choices.index(answer))
        return Score(value=CORRECT if letter == target.text else INCORRECT, answer=letter)

    return score


@task
def prompts(test: str = "fol", data: str | None = None) -> Task:
    """`test` is fol, monotonicity or nonce, and `data` a folder made by `fol-nli build prompts`."""
    specs = {spec["id"]: spec for spec in yaml.safe_load((SHIPPED / "eval.yaml").read_bytes())["tasks"]}
    spec = look_up(specs, test, "test")
    columns = spec["field_spec"]
    samples = [
        Sample(row[columns["input"]], row[columns["choices"]], chr(ord("A") + row[columns["target"]]), row["id"])
        for row in load(spec["config"], spec["split"], data=data)
    ]
    return Task(
        samples,
        solver=[getattr(solver, step["name"])() for step in spec["solvers"]],
        scorer=choice(),
        version=2,
    )

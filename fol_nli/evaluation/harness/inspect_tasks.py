"""Inspect tasks on local data, since Inspect reads eval.yaml only from the Hub and can run none of our code there."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from inspect_ai import Task, solver, task
from inspect_ai.dataset import Sample
from inspect_ai.log import transcript
from inspect_ai.model import GenerateConfig, ModelName, get_model
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    accuracy,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

from dataset_builder.errors import look_up
from fol_nli.evaluation.harness.graded import graded_test
from fol_nli.evaluation.harness.outcomes import mean_of_known, outcome
from fol_nli.llm.answers import Names
from fol_nli.llm.replies import read_answer
from fol_nli.llm.rewards import judge
from fol_nli.loading import SHIPPED, load


@scorer(metrics=[accuracy(), stderr()])
def choice() -> Scorer:
    """Inspect's scorer of the same name, with our reader of replies."""

    async def score(state: TaskState, target: Target) -> Score:
        choices = [option.value for option in state.choices]
        answer = read_answer(state.output.completion, Names(choices, letters=True))
        if answer is None:
            return Score(value=NOANSWER, explanation=state.output.completion)
        (name,) = answer
        letter = chr(ord("A") + choices.index(str(name)))
        return Score(value=CORRECT if letter == target.text else INCORRECT, answer=letter)

    return score


@task
def prompts(test: str = "fol", data: str | None = None) -> Task:
    """`test` is fol, monotonicity or nonce, and `data` a folder made by `fol-nli build prompts`."""
    specs = {spec["id"]: spec for spec in yaml.safe_load((SHIPPED / "eval.yaml").read_bytes())["tasks"]}
    spec = look_up({name: spec for name, spec in specs.items() if spec["config"] == "prompts"}, test, "test")
    columns = spec["field_spec"]
    samples = [
        Sample(row[columns["input"]], row[columns["choices"]], chr(ord("A") + row[columns["target"]]), row["id"])
        for row in load(spec["config"], spec["split"], data=data)
    ]
    return Task(
        samples,
        solver=[getattr(solver, step["name"])() for step in spec["solvers"]],
        scorer=choice(),
        config=_as_in_lm_eval("_generate_yaml"),
        version=3,
    )


@scorer(metrics=[accuracy(), stderr()])
def reward() -> Scorer:
    """The judgement of `fol_nli.llm.reward`."""

    async def score(state: TaskState, target: Target) -> Score:
        right, answered = judge(state.output.completion, state.metadata)
        return Score(value=CORRECT if right else INCORRECT if answered else NOANSWER)

    return score


@task
def graded(level: int = 2, data: str | None = None) -> Task:
    """One level of prompts-graded. `data` is a folder made by `fol-nli build prompts-graded`."""
    return _from_rows(graded_test("relation", level, data))


@task
def world(level: int = 2) -> Task:
    """Give a world with the stated truth values, or say that there is none."""
    return _from_rows(graded_test("world", level))


@metric
def outcomes() -> Metric:
    def means(scores: list[SampleScore]) -> dict[str, float]:
        found = [one.score.metadata or {} for one in scores]
        names = ("wrong", "cut_off", "answered", "right_tokens", "right_characters")
        return {name: mean_of_known(own[name] for own in found if own.get(name) is not None) for name in names}

    return means


@scorer(metrics=[accuracy(), stderr(), outcomes()])
def long_reply() -> Scorer:
    """Like `reward`, but tells cut-off replies from wrong ones. A reply's tokens include any hidden reasoning."""

    async def score(state: TaskState, target: Target) -> Score:
        output, verdict = state.output, judge(state.output.completion, state.metadata)
        tokens = output.usage.output_tokens if output.usage else None
        limit = next((one.config.max_tokens for one in reversed(transcript().events) if one.event == "model"), None)
        # Not every provider says why a reply ended.
        is_full = output.stop_reason in ("max_tokens", "model_length") or bool(tokens and limit and tokens >= limit)
        value = CORRECT if verdict.right else INCORRECT if verdict.answered else NOANSWER
        return Score(value=value, metadata=outcome(verdict, output.completion, is_full, tokens))

    return score


@task
def counterexample(level: int = 2, data: str | None = None) -> Task:
    """One level of prompts-counterexample. `data` is a folder made by `fol-nli build prompts-counterexample`."""
    return _from_rows(graded_test("counterexample", level, data), long_reply(), "_counterexample_yaml", version=1)


def _from_rows(
    rows: Iterable[dict[str, Any]], judging: Scorer | None = None, template: str = "_tasks_yaml", version: int = 2
) -> Task:
    samples = [Sample(row["prompt"], target=row["answer"], id=row["id"], metadata=row) for row in rows]
    config = _as_in_lm_eval(template)
    return Task(samples, solver=solver.generate(), scorer=judging or reward(), config=config, version=version)


def _as_in_lm_eval(template: str) -> GenerateConfig:
    """Greedy decoding, and the limit on a reply's length that the other harness has."""
    settings = yaml.load(Path(__file__).with_name(template).read_bytes(), yaml.BaseLoader)
    limit = int(settings["generation_kwargs"]["max_gen_toks"])
    with suppress(ValueError):  # There is no model yet if the task is built before `eval` is called.
        if ModelName(get_model()).api == "hf":  # That provider always samples, and refuses a temperature of 0.
            return GenerateConfig(max_tokens=limit, top_k=1)
    return GenerateConfig(max_tokens=limit, temperature=0)

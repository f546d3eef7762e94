"""Inspect tasks on local data, since Inspect reads eval.yaml only from the Hub and can run none of our code there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from inspect_ai import Task, solver, task
from inspect_ai.dataset import Sample
from inspect_ai.log import transcript
from inspect_ai.model import GenerateConfig, ModelName, ModelOutput, get_model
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

from dataset_builder.support.errors import look_up
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.rule import NameReader, read_answer
from fol_nli.evaluation.harness.graded import graded_test
from fol_nli.evaluation.harness.outcomes import length_figures, mean_of_known, share_of_pairs, twin_figures
from fol_nli.llm.messages import after_reasoning
from fol_nli.llm.rewards import judge
from fol_nli.loading import SHIPPED, load

Delimiters = str | list[str] | None


def chosen(reply: str, choices: Sequence[str]) -> str | None:
    """The choice that a reply gives, by its name or its letter."""
    return read_answer(addressed_text(reply), NameReader(choices, letters=True))


def completion_of(output: ModelOutput) -> Any:
    """What `judge` is to be given. Inspect may have taken the reasoning out of the text."""
    parts = output.message.content if output.choices else ()
    has_its_reasoning_apart = any(getattr(part, "type", "") == "reasoning" for part in parts)
    return after_reasoning(output.completion) if has_its_reasoning_apart else output.completion


@scorer(metrics=[accuracy(), stderr()])
def choice() -> Scorer:
    """Inspect's scorer of the same name, with our reader of replies."""

    async def score(state: TaskState, target: Target) -> Score:
        choices = [option.value for option in state.choices]
        answer = chosen(state.output.completion, choices)
        if answer is None:
            return Score(value=NOANSWER, explanation=state.output.completion)
        letter = chr(ord("A") + choices.index(answer))
        return Score(value=CORRECT if letter == target.text else INCORRECT, answer=letter)

    return score


@task
def prompts(test: str = "fol", data: str | None = None) -> Task:
    """The multiple-choice prompts. `test` is fol, monotonicity or nonce, and `data` a folder made by `fol-nli build
    prompts`.
    """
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
        version=4,
    )


@metric(scores="unreduced")
def outcomes() -> Metric:
    """The mean of each figure of `reward`, over the replies of every epoch. Twins are paired within an epoch."""

    def summary(scores: list[SampleScore]) -> dict[str, float]:
        figures: dict[str, list[Any]] = defaultdict(list)
        for sample in scores:
            for name, value in (sample.score.metadata or {}).items():
                figures[name] += [] if value is None else [value]
        return {
            name: share_of_pairs(values) if name == "both_twins" else mean_of_known(values)
            for name, values in figures.items()
        }

    return summary


@scorer(metrics=[accuracy(), stderr(), outcomes()])
def reward(reasoning_delimiters: list[str] | None = None) -> Scorer:
    """The judgement of `fol_nli.llm.judge`. A reply's tokens include any hidden reasoning."""

    async def score(state: TaskState, target: Target) -> Score:
        output, row = state.output, state.metadata
        right, answer, reason = judge(completion_of(output), row, reasoning_delimiters)
        tokens = output.usage.output_tokens if output.usage else None
        requests = (event for event in reversed(transcript().events) if event.event == "model")
        limit = next((request.config.max_tokens for request in requests), None)
        # Not every provider says why a reply ended.
        is_full = output.stop_reason in ("max_tokens", "model_length") or bool(tokens and limit and tokens >= limit)
        figures = {"answered": float(answer is not None)} | length_figures(right, output.completion, is_full, tokens)
        if "pair_id" in row:
            figures |= twin_figures(right, row | {"pair_id": f"{row['pair_id']} {state.epoch}"})
        value = CORRECT if right else NOANSWER if answer is None else INCORRECT
        return Score(value=value, answer=answer, explanation=reason, metadata=figures)

    return score


@task
def validity(level: int = 2, data: str | None = None, reasoning_delimiters: Delimiters = None) -> Task:
    """One level of prompts-validity. `data` is a folder made by `fol-nli build prompts-validity`."""
    return _from_rows(graded_test("validity", level, data), "_counterexample_yaml", 2, reasoning_delimiters)


@task
def counterexample(level: int = 2, data: str | None = None, reasoning_delimiters: Delimiters = None) -> Task:
    """One level of prompts-counterexample."""
    return _from_rows(graded_test("counterexample", level, data), "_counterexample_yaml", 2, reasoning_delimiters)


@task
def graded(level: int = 2, data: str | None = None, reasoning_delimiters: Delimiters = None) -> Task:
    """One level of prompts-graded."""
    return _from_rows(graded_test("relation", level, data), "_tasks_yaml", 3, reasoning_delimiters)


@task
def world(level: int = 2, reasoning_delimiters: Delimiters = None) -> Task:
    """Give a world with the stated truth values, or say that there is none."""
    return _from_rows(graded_test("world", level), "_tasks_yaml", 3, reasoning_delimiters)


def _from_rows(rows: Iterable[dict[str, Any]], template: str, version: int, delimiters: Delimiters) -> Task:
    samples = [Sample(row["prompt"], target=row["answer"], id=row["id"], metadata=row) for row in rows]
    judging = reward([delimiters] if isinstance(delimiters, str) else delimiters)
    return Task(samples, solver=solver.generate(), scorer=judging, config=_as_in_lm_eval(template), version=version)


def _as_in_lm_eval(template: str) -> GenerateConfig:
    """Greedy decoding, and the limit on a reply's length that the other harness has."""
    settings = yaml.load(Path(__file__).with_name(template).read_bytes(), yaml.BaseLoader)
    limit = int(settings["generation_kwargs"]["max_gen_toks"])
    with suppress(ValueError):  # There is no model yet if the task is built before `eval` is called.
        if ModelName(get_model()).api == "hf":  # That provider always samples, and refuses a temperature of 0.
            return GenerateConfig(max_tokens=limit, top_k=1)
    return GenerateConfig(max_tokens=limit, temperature=0)

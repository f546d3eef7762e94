"""The real harnesses, on a few rows, with the stand-in models that they ship."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from fol_nli.evaluation import harness
from fol_nli.evaluation.harness.functions import score_reply, score_task
from tests.support import python, rows

FOLDER = Path(harness.__file__).parent


@pytest.mark.parametrize(
    ("reply", "right", "answered"),
    [
        (" Forward_Entailment.", 1, 1),
        ("Not cover, but forward entailment", 1, 1),
        ("negation", 0, 1),
        ("We discover", 0, 0),
    ],
)
def test_a_reply_is_scored_by_its_answer(reply, right, answered):
    row = rows("prompts", "few_shot")[0] | {"label": 0}
    assert score_reply(row, [reply]) == {"acc": right, "answered": answered}


@pytest.mark.skipif(not find_spec("lm_eval"), reason="The [llm] extra is not installed.")
@pytest.mark.slow
def test_lm_eval(tmp_path):
    tasks = "--tasks", "fol_nli_choice,fol_nli_generate", "--include_path", FOLDER, "--num_fewshot", 1
    python(
        "-m", "lm_eval", "--model", "dummy", *tasks, "--limit", 2, "--log_samples", "--output_path", ".", cwd=tmp_path
    )
    logs = {path.name.split("_20")[0]: path for path in tmp_path.rglob("samples_*.jsonl")}
    assert len(logs) == 6
    (results,) = (json.loads(path.read_text()) for path in tmp_path.rglob("results_*.json"))
    assert (results["versions"]["fol_nli_choice_fol"], results["versions"]["fol_nli_generate_fol"]) == (1, 2)
    assert results["configs"]["fol_nli_generate_fol"]["generation_kwargs"]["until"] == []
    row, sample = (
        rows("prompts", "test_nonce")[0],
        json.loads(logs["samples_fol_nli_choice_nonce"].read_text().splitlines()[0]),
    )
    assert int(sample["target"]) == row["label"]
    assert [request["arg_1"].strip() for request in sample["arguments"].values()] == row["choices"]
    assert sample["arguments"]["gen_args_0"]["arg_0"].endswith(row["prompt"] + "\nAnswer:")
    assert sample["arguments"]["gen_args_0"]["arg_0"].count("Sentence A:") == 2


@pytest.mark.skipif(not find_spec("inspect_ai"), reason="The [llm] extra is not installed.")
@pytest.mark.slow
def test_inspect(tmp_path):
    script = """
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
replies = [ModelOutput.from_content("mockllm/model", text) for text in ("ANSWER: A", "**Answer:** forward entailment")]
for reply in replies:
    reply.usage = ModelUsage()
model = get_model("mockllm/model", custom_outputs=replies * 10)
(log,) = eval("fol_nli/prompts", model, task_args={"test": "monotonicity"}, limit=20, display="none")
print(log.results.scores[0].metrics["accuracy"].value)
"""
    expected = sum(row["label"] == 0 for row in rows("prompts", "test_monotonicity")[:20]) / 20
    assert float(python("-c", script, cwd=tmp_path, env={"XDG_DATA_HOME": str(tmp_path)}).stdout) == expected > 0


@pytest.mark.skipif(not find_spec("lm_eval"), reason="The [llm] extra is not installed.")
@pytest.mark.slow
def test_lm_eval_on_graded_tasks(tmp_path):
    tasks = "--tasks", "fol_nli_graded,fol_nli_world_level0", "--include_path", FOLDER
    python(
        "-m", "lm_eval", "--model", "dummy", *tasks, "--limit", 1, "--log_samples", "--output_path", ".", cwd=tmp_path
    )
    samples = {path.name.split("_20")[0]: json.loads(path.read_text()) for path in tmp_path.rglob("samples_*.jsonl")}
    assert len(samples) == 7
    row = rows("prompts-graded", "test_level4")[0]
    assert samples["samples_fol_nli_graded_level4"]["arguments"]["gen_args_0"]["arg_0"] == row["prompt"]
    for sample in samples.values():
        assert (sample["acc"], score_task(sample["doc"], [sample["doc"]["solution"]])["acc"]) == (0, 1)


@pytest.mark.skipif(not find_spec("inspect_ai"), reason="The [llm] extra is not installed.")
@pytest.mark.slow
def test_inspect_on_graded_tasks(tmp_path):
    script = """
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from fol_nli.evaluation.harness.graded import graded_test
for task, kind in (("graded", "relation"), ("world", "world")):
    solutions = {row["prompt"]: row["solution"] for row in graded_test(kind, 0).select(range(3))}
    def reply(messages, *_):
        output = ModelOutput.from_content("mockllm/model", solutions.get(messages[-1].text, "No idea."))
        output.usage = ModelUsage()
        return output
    model = get_model("mockllm/model", custom_outputs=reply, memoize=False)
    (log,) = eval(f"fol_nli/{task}", model, task_args={"level": 0}, limit=4, display="none")
    print(log.results.scores[0].metrics["accuracy"].value)
"""
    assert python("-c", script, cwd=tmp_path, env={"XDG_DATA_HOME": str(tmp_path)}).stdout.split() == ["0.75"] * 2

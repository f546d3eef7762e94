"""The only tests that see a GPU. conftest.py hides it from any process that was not started for them."""

import os

import pytest
import torch
from safetensors.torch import load_file

from fol_nli.evaluation.classifier import Classifier
from fol_nli.training.data import training_rows
from fol_nli.training.runs import Run
from fol_nli.training.stacked.trainer import StackTrainer
from tests.fol_nli.training.support import train_and_record
from tests.fol_nli.training.test_stacked import train_seeds
from tests.support import ROOT, python, rows

on_a_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="This process sees no GPU.")


@pytest.mark.skipif(
    not torch.backends.cuda.is_built() or "FOL_NLI_TEST_CUDA" in os.environ, reason="No CUDA process is to be started."
)
def test_these_in_a_process_that_sees_the_gpu():
    python("-m", "pytest", "-q", __file__, cwd=ROOT, env={"FOL_NLI_TEST_CUDA": "1"})


@on_a_gpu
@pytest.mark.parametrize(
    ("model", "recipe"),
    [("gru", None), ("lstm", None), ("sumnn", None), ("trntn", None), ("rntn", None), ("gru", "tuned")],
)
def test_the_cuda_graph_follows_the_cpu(small_build, model, recipe):
    settings = {"epochs": 1, "batch_size": 32, "learning_rate": 1e-3 if recipe or model == "rntn" else 1.0}
    runs = [Run(model, "fol-random", seed, recipe, settings, small_build) for seed in (0, 1)]
    stacks = [StackTrainer(runs, device) for device in ("cpu", "cuda")]
    losses = [torch.stack([stack.step(rows).clone() for rows in stack.batches(0)]).cpu() for stack in stacks]
    torch.testing.assert_close(*losses, rtol=1e-2, atol=1e-3)


@on_a_gpu
@pytest.mark.parametrize("model", ["gru", "trntn"])
def test_the_trainer_on_cuda_follows_the_cpu(small_build, tmp_path, model):
    weights = []
    for device in ("cuda", "cpu"):
        run = Run(model, "fol-random", settings={"epochs": 1}, data=small_build, device=device)
        trainer, _ = train_and_record(run, tmp_path)
        assert trainer.model.device.type == device
        weights.append(trainer.model.cpu().state_dict())
    torch.testing.assert_close(*weights, rtol=1e-2, atol=1e-3)


@on_a_gpu
@pytest.mark.parametrize("name", ["gru", "trntn"])
def test_scoring_on_cuda_follows_the_cpu(name):
    pairs = {side: [row[side] for row in rows("fol-random", "validation")] for side in ("premise", "hypothesis")}
    on_gpu, on_cpu = (Classifier.load(name, device=device).predict(pairs) for device in ("cuda", "cpu"))
    assert (on_gpu == on_cpu).mean() > 0.998


@on_a_gpu
def test_a_step_with_many_words_follows_the_cpu(small_build):
    """Past 3,072 word indices in a step, torch changes to another kernel for the gradient of the embeddings."""
    runs = [Run("gru", "fol-random", seed, "tuned", {"epochs": 4, "batch_size": 256}, small_build) for seed in range(4)]
    premises, hypotheses, _ = training_rows(runs[0])
    assert len(premises) >= 256
    fewest_words = min(len(" ".join(pair).split()) for pair in zip(premises, hypotheses, strict=True))
    assert len(runs) * 256 * fewest_words > 3072
    losses = []
    for stack in (StackTrainer(runs, device) for device in ("cpu", "cuda")):
        batches = (rows for epoch in range(4) for rows in stack.batches(epoch))
        losses.append(torch.stack([stack.step(rows).clone() for rows in batches]).cpu())
    torch.testing.assert_close(*losses, rtol=1e-2, atol=1e-3)


@on_a_gpu
def test_a_stack_on_cuda_resumes_to_the_same_weights(small_build, tmp_path):
    train_seeds(small_build, tmp_path / "whole", (0, 1), "gru")
    train_seeds(small_build, tmp_path / "broken", (0, 1), "gru", interrupt_after=1)
    assert train_seeds(small_build, tmp_path / "broken", (0, 1), "gru") == [2, 3, 4]
    weights = [load_file(tmp_path / name / "0/model.safetensors") for name in ("whole", "broken")]
    torch.testing.assert_close(*weights, rtol=1e-2, atol=1e-3)

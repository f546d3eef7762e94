import gc
import json
import weakref

import pytest
import torch
from safetensors.torch import load_file

import fol_nli
from fol_nli.training.runs import Run
from fol_nli.training.stacked import layers
from fol_nli.training.stacked.runs import CHECKPOINT, train_stack
from fol_nli.training.stacked.trainer import StackTrainer, _GraphedStep
from tests.fol_nli.training.support import train_and_record

pytestmark = pytest.mark.slow

PAPER_MODELS = ["sumnn", "trnn", "trntn", "srn", "gru", "lstm"]


@pytest.fixture
def doubles():
    """AdaGrad and Adam divide a gradient by its own size, which in single precision blows up its rounding."""
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


def assert_members_follow_the_trainer(runs, folder, **tolerance):
    singles = [train_and_record(run, folder) for run in runs]
    stack, size = StackTrainer(runs, "cpu"), runs[0].recipe.batch_size
    for rows in zip(*(batches for _, batches in singles), strict=True):
        stack.step(torch.tensor([own + [-1] * (size - len(own)) for own in rows]))
    for index, (trainer, _) in enumerate(singles):
        torch.testing.assert_close(stack.member(index).state_dict(), trainer.model.cpu().state_dict(), **tolerance)


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        *((name, {}) for name in PAPER_MODELS),
        ("rntn-deep", {"optimizer": "sgd"}),
        ("gru", {"comparison": "product", "schedule": "cosine", "warmup_steps": 3, "max_grad_norm": 0.3}),
    ],
)
def test_each_member_follows_its_own_trainer_run(small_build, tmp_path, model, settings):
    runs = [Run(model, "fol-random", seed, settings={"epochs": 1, **settings}, data=small_build) for seed in (3, 4)]
    assert_members_follow_the_trainer(runs, tmp_path, rtol=1e-3, atol=1e-5)


@pytest.mark.usefixtures("doubles")
@pytest.mark.parametrize(("model", "recipe"), [("rntn", None), ("gru", "tuned"), ("trnn", "tuned-tree")])
def test_members_follow_the_trainer_under_adagrad_and_adamw(small_build, tmp_path, model, recipe):
    # At the RNTN's own rate of 0.2, even two single runs that differ in one last bit part within 15 steps.
    runs = [
        Run(model, "fol-random", seed, recipe, {"epochs": 2, "learning_rate": 0.01}, small_build) for seed in (3, 4)
    ]
    assert_members_follow_the_trainer(runs, tmp_path, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("model", ["srn", "gru", "lstm"])
def test_members_follow_the_trainer_with_the_fixed_shape_recurrence_for_gpus(small_build, tmp_path, monkeypatch, model):
    recurrent = layers._StackedRecurrent
    monkeypatch.setattr(recurrent, "forward", recurrent.over_positions)
    runs = [Run(model, "fol-random", seed, settings={"epochs": 1}, data=small_build) for seed in (3, 4)]
    assert_members_follow_the_trainer(runs, tmp_path, rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize(
    ("model", "recipe"), [*((name, None) for name in (*PAPER_MODELS, "rntn")), ("gru", "tuned"), ("trnn", "tuned-tree")]
)
def test_off_the_cpu_a_step_never_looks_at_a_value(small_build, model, recipe):
    """A CUDA graph could not hold one that did. Meta tensors have no values, so any such look raises an error."""
    runs = [Run(model, "fol-random", seed, recipe, {"max_grad_norm": 1}, small_build) for seed in (0, 1)]
    stack = StackTrainer(runs, "meta")
    losses = stack.step(stack.batches(0)[-1])
    assert (losses.is_meta, losses.shape) == (True, (2,))
    assert all(parameter.grad.is_meta for parameter in stack.stack.parameters())


def test_a_trainer_and_its_graph_are_freed_without_the_garbage_collector(small_build, monkeypatch):
    """A collection could come during the next capture, and freeing a graph then would break it."""
    monkeypatch.setattr(torch.cuda, "CUDAGraph", object)
    trainer = StackTrainer([Run("gru", "fol-random", data=small_build)], "cpu")
    trainer.step(trainer.batches(0)[0])
    trainer._graphed = _GraphedStep()
    survivors = weakref.ref(trainer), weakref.ref(trainer._graphed)
    gc.disable()
    try:
        del trainer
        assert [survivor() for survivor in survivors] == [None, None]
    finally:
        gc.enable()


def train_seeds(build, folder, seeds, model="trnn", recipe="tuned", interrupt_after=None):
    """Trains for four epochs, and returns the numbers of those that were run."""
    runs, epochs = [Run(model, "fol-random", seed, recipe, {"epochs": 4}, build) for seed in seeds], []

    def progress(task, done, total):
        epochs.append(done)
        if done == interrupt_after:
            raise KeyboardInterrupt

    try:
        train_stack(runs, [folder / str(seed) for seed in seeds], progress)
    except KeyboardInterrupt:
        assert interrupt_after
    return epochs


@pytest.mark.parametrize(("model", "recipe"), [("trnn", "tuned"), ("gru", None), ("rntn", None)])
def test_an_interrupted_stack_resumes_to_the_same_weights(small_build, tmp_path, model, recipe):
    train_seeds(small_build, tmp_path / "whole", (0, 1), model, recipe)
    train_seeds(small_build, tmp_path / "broken", (0, 1), model, recipe, interrupt_after=1)
    assert train_seeds(small_build, tmp_path / "broken", (0, 1), model, recipe) == [2, 3, 4]
    for seed in "01":
        whole, broken = ((tmp_path / name / seed / "model.safetensors").read_bytes() for name in ("whole", "broken"))
        assert whole == broken


@pytest.mark.usefixtures("doubles")
def test_no_epoch_is_lost_when_a_restart_groups_the_seeds_in_another_way(small_build, tmp_path):
    train_seeds(small_build, tmp_path / "whole", (0, 1, 2, 3))
    train_seeds(small_build, tmp_path / "broken", (0, 1), interrupt_after=2)
    train_seeds(small_build, tmp_path / "broken", (3,), interrupt_after=4)
    assert train_seeds(small_build, tmp_path / "broken", (1,)) == [3, 4]
    assert train_seeds(small_build, tmp_path / "broken", (0, 2, 3)) == [1, 2, 3, 4]
    for seed in "0123":
        folders = [tmp_path / name / seed for name in ("whole", "broken")]
        torch.testing.assert_close(*(load_file(folder / "model.safetensors") for folder in folders))
        whole, broken = (json.loads((folder / "run.json").read_text())["epoch_losses"] for folder in folders)
        assert broken == pytest.approx(whole, abs=2e-5)
        assert not (folders[1] / CHECKPOINT).exists()


def test_a_damaged_checkpoint_is_named(small_build, tmp_path):
    train_seeds(small_build, tmp_path, (0,), interrupt_after=1)
    (tmp_path / "0" / CHECKPOINT).write_bytes(b"PK")
    with pytest.raises(fol_nli.InputError, match=f"{CHECKPOINT} is damaged"):
        train_seeds(small_build, tmp_path, (0,))

import json
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

import fol_nli
from fol_nli.training.preparation import fresh_model
from fol_nli.training.runs import Run
from fol_nli.training.stacked import StackTrainer, train_stack
from fol_nli.training.trainer import make_trainer, train
from tests.support import python


def train_and_record(run, folder, **arguments):
    """The trained model, and the rows of each batch that the Trainer drew."""
    trainer = make_trainer(run, folder, save_strategy="no", **arguments)
    batches, fetch = [], trainer.train_dataset.__getitems__
    trainer.train_dataset.__getitems__ = lambda rows: batches.append(list(rows)) or fetch(rows)
    trainer.train()
    return trainer, batches


@pytest.mark.parametrize(
    ("model", "optimizer", "options"),
    [
        ("gru", torch.optim.Adadelta, {}),
        ("trnn", torch.optim.Adadelta, {"weight_decay": 1e-3}),
        ("trntn", torch.optim.Adadelta, {"weight_decay": 3e-4}),
        ("rntn", torch.optim.Adagrad, {"lr": 0.2, "weight_decay": 2e-4}),
    ],
)
def test_the_trainers_updates_equal_a_bare_loops(small_build, tmp_path, model, optimizer, options):
    run = Run(model, "fol-random", settings={"epochs": 2}, data=small_build)
    trainer, batches = train_and_record(run, tmp_path)
    assert [len(rows) for rows in batches] == 2 * ([32] * 18 + [24] if model == "rntn" else [32] * 9 + [12])
    bare, _ = fresh_model(run)
    updater = optimizer(bare.parameters(), **options)
    for rows in batches:
        inputs = trainer.train_dataset[torch.tensor(rows)]
        labels = inputs.pop("labels")
        updater.zero_grad()
        torch.nn.functional.cross_entropy(bare(**inputs).logits, labels).backward()
        updater.step()
    torch.testing.assert_close(trainer.model.state_dict(), bare.state_dict(), rtol=0, atol=0)


def test_mirrored_pairs_get_the_converse_label(small_build, tmp_path):
    trainer = make_trainer(Run("rntn", "fol-random", data=small_build), tmp_path)
    data, tokenizer = trainer.train_dataset.tensors, trainer.processing_class

    sides = [
        [
            tokenizer.decode(ids[(kinds == side) & (ids != 0)])
            for ids, kinds in zip(data["input_ids"], data["token_type_ids"], strict=True)
        ]
        for side in (0, 1)
    ]
    assert sides[0][300:] == sides[1][:300]
    assert fol_nli.relations(*sides).tolist() == data["labels"].tolist()


def test_gradient_accumulation_does_not_double_the_loss(small_build, tmp_path):
    run = Run("sumnn", "fol-random", settings={"epochs": 1, "batch_size": 20, "optimizer": "sgd"}, data=small_build)
    whole, _ = train_and_record(run, tmp_path)
    halves, _ = train_and_record(run, tmp_path, per_device_train_batch_size=10, gradient_accumulation_steps=2)
    torch.testing.assert_close(halves.model.state_dict(), whole.model.state_dict())


def test_a_killed_run_resumes_to_the_same_weights(cli, small_build, tmp_path):
    command = [
        "train",
        "srn",
        "--data",
        str(small_build),
        "--recipe",
        "tuned",
        "--batch-size",
        "8",
        "--epochs",
        "8",
        "--out",
    ]
    assert cli(*command, tmp_path / "whole").status == 0
    with subprocess.Popen([sys.executable, "-m", "fol_nli", *command, tmp_path / "killed"]) as process:
        while process.poll() is None and not (tmp_path / "killed/checkpoints/checkpoint-225").exists():
            time.sleep(0.002)
        process.kill()
    assert process.returncode == -9
    assert "not finished" in cli("evaluate", tmp_path / "killed").err
    (tmp_path / "killed/checkpoints/checkpoint-525").mkdir(exist_ok=True)
    assert cli(*command, tmp_path / "killed").status == 0
    assert json.loads((tmp_path / "killed/run.json").read_text())["seconds"] is None, "It started over."
    assert (tmp_path / "killed/model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()
    assert "already finished" in cli(*command, tmp_path / "killed").err
    assert "another seed" in cli(*command, tmp_path / "killed", "--seed", 1).err


@pytest.mark.parametrize(
    "launcher",
    [
        ["torch.distributed.run", "--nproc-per-node", "2", "--master-addr", "127.0.0.1", "--master-port"],
        [
            *("accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"),
            *("--main_process_ip", "127.0.0.1", "--main_process_port"),
        ],
    ],
    ids=["torchrun", "accelerate"],
)
def test_two_processes_follow_one(small_build, tmp_path, free_port, launcher):
    run = Run("trntn", "fol-random", settings={"epochs": 2, "batch_size": 20}, data=small_build)
    train(run, tmp_path / "one")
    command = "train", "trntn", "--data", small_build, "--epochs", 2, "--batch-size", 20, "--out", tmp_path / "two"
    python(
        "-m",
        *launcher,
        free_port,
        "-m",
        "fol_nli",
        *command,
        env={"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"},
    )
    assert json.loads((tmp_path / "two/run.json").read_text())["processes"] == 2
    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(two, one, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["gur"], "sumnn, trnn"),
        (["gru", "--config", "fol-unseen-words"], "Train on fol-random"),
        (["gru", "--recipe", "best"], "paper, bowman-code"),
        (["gru", "--set", "hidden=3"], "Unknown setting 'hidden'"),
        (["gru", "--set", "mirror=3"], "type bool"),
        (["gru", "--set", "encoder=cnn"], "sum, tree"),
        (["gru", "--epochs", "0"], "at least 1"),
        (["rntn-untied", "--config", "fol-random"], "monotonicity configs only"),
        (["gru", "--out", "."], "not empty"),
    ],
)
def test_bad_training_input(cli, tmp_path, monkeypatch, options, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    outcome = cli("train", *options)
    assert (outcome.status, said in outcome.err) == (2, True), outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        *((name, {}) for name in ("sumnn", "trnn", "trntn", "srn", "gru", "lstm")),
        # AdaGrad and Adam divide a gradient by its own size, which blows up the rounding of one that is nearly zero.
        ("rntn-deep", {"optimizer": "sgd"}),
        ("gru", {"comparison": "product", "schedule": "cosine", "warmup_steps": 3, "max_grad_norm": 0.3}),
    ],
)
def test_each_member_of_a_stack_follows_its_own_trainer_run(small_build, tmp_path, model, settings):
    runs = [Run(model, "fol-random", seed, settings={"epochs": 1, **settings}, data=small_build) for seed in (3, 4)]
    singles = [train_and_record(run, tmp_path) for run in runs]
    stack = StackTrainer(runs, "cpu")
    for rows in zip(*(batches for _, batches in singles), strict=True):
        stack.step(torch.tensor([own + [-1] * (32 - len(own)) for own in rows]))
    for index, (trainer, _) in enumerate(singles):
        torch.testing.assert_close(stack.member(index).state_dict(), trainer.model.state_dict(), rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize("model", ["srn", "gru", "lstm"])
def test_the_fixed_shape_recurrence_for_gpus_equals_the_shared_prefix_one(small_build, model):
    stack = StackTrainer([Run(model, "fol-random", seed, data=small_build) for seed in (0, 1)], "cpu")
    tokens, encoder = stack._premises[stack.batches(0)[0]], stack.stack.siamese.encoder
    vectors = stack.stack.siamese.embeddings.weight
    torch.testing.assert_close(encoder.over_positions(vectors, tokens), encoder.over_prefixes(vectors, tokens))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no GPU.")
@pytest.mark.parametrize(("model", "recipe"), [("gru", None), ("trntn", None), ("rntn", None), ("gru", "tuned")])
def test_the_cuda_graph_follows_the_cpu(small_build, model, recipe):
    settings = {"epochs": 1, "batch_size": 32, "learning_rate": 1e-3 if recipe or model == "rntn" else 1.0}
    runs = [Run(model, "fol-random", seed, recipe, settings, small_build) for seed in (0, 1)]
    stacks = [StackTrainer(runs, device) for device in ("cpu", "cuda")]
    losses = [torch.stack([stack.step(rows).clone() for rows in stack.batches(0)]).cpu() for stack in stacks]
    torch.testing.assert_close(*losses, rtol=1e-2, atol=1e-3)


def test_an_interrupted_stack_resumes_to_the_same_weights(small_build, tmp_path):
    runs = [Run("trnn", "fol-random", seed, "tuned", {"epochs": 3}, small_build) for seed in (0, 1)]
    whole, broken = ([tmp_path / name / str(run.seed) for run in runs] for name in ("whole", "broken"))
    train_stack(runs, whole)

    def interrupt(task, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_stack(runs, broken, interrupt)
    epochs = []
    train_stack(runs, broken, lambda task, done, total: epochs.append(done))
    assert epochs == [2, 3]
    for first, second in zip(whole, broken, strict=True):
        assert (first / "model.safetensors").read_bytes() == (second / "model.safetensors").read_bytes()

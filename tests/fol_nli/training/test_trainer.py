import json

import pytest
import torch
from safetensors.torch import load_file

import fol_nli
from fol_nli.training.preparation import fresh_model
from fol_nli.training.runs import Run
from fol_nli.training.trainer import make_trainer, train
from tests.fol_nli.training.support import train_and_record
from tests.support import ROOT, warm_python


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


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_weights(cli, small_build, tmp_path):
    command = "train", "srn", "--data", small_build, "--recipe", "tuned", "--batch-size", 8, "--epochs", 8, "--out"
    assert cli(*command, tmp_path / "whole").status == 0
    script = """
import os, threading, time, fol_nli.cli
def kill_in_the_third_save():
    while not os.path.exists("killed/checkpoints/checkpoint-225"):
        time.sleep(0.002)
    os.kill(os.getpid(), 9)
threading.Thread(target=kill_in_the_third_save, daemon=True).start()
fol_nli.cli.main()
"""
    assert warm_python("-c", script, *command, "killed", cwd=tmp_path, check=False).returncode == -9
    assert "not finished" in cli("evaluate", tmp_path / "killed").err
    (tmp_path / "killed/checkpoints/checkpoint-525").mkdir(exist_ok=True)
    assert cli(*command, tmp_path / "killed").status == 0
    assert json.loads((tmp_path / "killed/run.json").read_text())["seconds"] is None, "It started over."
    assert (tmp_path / "killed/model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()
    assert "already finished" in cli(*command, tmp_path / "killed").err
    assert "another seed" in cli(*command, tmp_path / "killed", "--seed", 1).err


LAUNCHERS = {
    # Its workers are forks, which spares each of them the imports. Those of `accelerate launch` start afresh.
    "torchrun": "torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port} "
    "--start-method fork --run-path fol_nli/__main__.py",
    "accelerate": "accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 "
    "--main_process_port {port} -m fol_nli",
}


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.slow
def test_two_processes_follow_one(small_build, tmp_path, free_port, launcher):
    run = Run("trntn", "fol-random", settings={"epochs": 2, "batch_size": 20}, data=small_build)
    train(run, tmp_path / "one")
    command = "train", "trntn", "--data", small_build, "--epochs", 2, "--batch-size", 20, "--out", tmp_path / "two"
    environment = {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"}
    warm_python("-m", *LAUNCHERS[launcher].format(port=free_port).split(), *command, cwd=ROOT, env=environment)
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
        (["gru", "--set", "encoder=cnn"], "'sum', 'tree'"),
        (["gru", "--set", "hidden_size=100000000"], "past the limit"),
        (["gru", "--set", f"embedding_size={10**30}"], "past the limit"),
        (["gru", "--set", "extra_layers=100000000"], "past the limit"),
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

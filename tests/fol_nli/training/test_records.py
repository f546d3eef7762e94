"""A run that diverged, or lost a file, is not finished."""

import json

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def fol_nli(cli, small_build, tmp_path):
    def run(command, *options):
        arguments = ["gru", "--epochs", 2, "--set", "optimizer=sgd", "--out"] if command == "train" else []
        return cli(command, *arguments, tmp_path, "--data", small_build, *options)

    return run


def test_a_run_that_diverges_says_so_and_makes_way_for_the_next(fol_nli, tmp_path):
    outcome = fol_nli("train", "--learning-rate", 1e30)
    assert (outcome.status, "diverged in epoch 1" in outcome.err) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]
    assert json.loads((tmp_path / "run.json").read_text(), parse_constant=pytest.fail)["finished"] is False
    assert "diverged" in fol_nli("evaluate").err
    assert fol_nli("train", "--learning-rate", 0.1).status == fol_nli("evaluate").status == 0


def test_a_diverged_run_that_an_earlier_release_called_finished(fol_nli, tmp_path):
    fol_nli("train")
    record = json.loads((tmp_path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(record | {"epoch_losses": [2.0, float("nan")]}))
    outcome = fol_nli("evaluate")
    assert (outcome.status, "diverged" in outcome.err) == (2, True)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer_config.json"])
@pytest.mark.parametrize("kept_bytes", [None, 100], ids=["deleted", "cut short"])
def test_a_lost_file_is_made_again(fol_nli, cli, tmp_path, name, kept_bytes):
    fol_nli("train")
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).unlink()
    if kept_bytes:
        (tmp_path / name).write_bytes(whole[:kept_bytes])
    outcome = fol_nli("evaluate")
    assert (outcome.status, f"{name} is missing or damaged" in outcome.err) == (2, True)
    assert cli("push", "model", tmp_path, "me/gru", "--dry-run").status == 2
    assert "already finished" not in fol_nli("train").err
    assert (tmp_path / name).read_bytes() == whole


@pytest.mark.parametrize("change", [{"seed": "0"}, {"finished": "yes"}, {"epoch_losses": 3}, {"recipe": None}])
def test_a_damaged_record_is_one_message_and_the_advice_works(fol_nli, tmp_path, change):
    fol_nli("train")
    path = tmp_path / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    outcome = fol_nli("evaluate")
    assert (outcome.status, f"at {next(iter(change))}:" in outcome.err, "Move it away" in outcome.err) == (
        2,
        True,
        True,
    )
    path.unlink()
    assert fol_nli("evaluate").status == 0

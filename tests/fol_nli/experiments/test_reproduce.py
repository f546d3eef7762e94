import json
import shutil

import pytest
from transformers import AutoModelForSequenceClassification

from fol_nli.experiments.definitions import EXPERIMENTS, Entry, Experiment
from fol_nli.experiments.reproduce import IncompleteError, Plan, reproduce
from fol_nli.experiments.results import Results
from fol_nli.training.stacked.trainer import StackTrainer
from fol_nli.training.trainer import train
from tests.support import write_vectors

pytestmark = pytest.mark.slow

TWO_SEEDS = Experiment("small", "", "", (Entry("sumnn", "fol-random", (), seeds=2, settings={"epochs": 3}),))


def test_quick_run_is_marked_recorded_and_not_repeated(cli, small_build, tmp_path):
    command = "reproduce", "table4", "--quick", "--data", small_build, "--out", tmp_path
    first = cli(*command, "--workers", 2)
    assert (first.status, "QUICK" in first.out, "96.0 ± 0.6" in first.out) == (0, True, True)
    runs = Results.load(tmp_path / "quick/results.json").runs
    assert len(runs) == 12
    assert all(run["quick"] and run["hardware"] and run["data_hash"] and run["recipe"]["epochs"] == 1 for run in runs)
    model = AutoModelForSequenceClassification.from_pretrained(tmp_path / "quick/fol-random/lstm-paper-seed1")
    assert model.config.encoder == "lstm"

    shutil.rmtree(tmp_path / "quick/fol-random")
    again = cli(*command, "--json")
    assert (again.status, again.err.startswith("0 runs to go")) == (0, True)
    rows = json.loads(again.out)["experiments"]["table4"]
    gru = [run["scores"]["test"] for run in runs if run["model"] == "gru"]
    (row,) = (row for row in rows if (row["model"], row["score"]) == ("gru", "test"))
    assert (row["seeds"], row["ours"].split()[0]) == (2, f"{sum(gru) / 2:.1f}")


def test_a_missing_download_costs_no_other_result(cli, small_build, tmp_path):
    options = "--quick", "--seeds", 1, "--data", small_build, "--out", tmp_path, "--workers", 1, "--json"
    outcome = cli("reproduce", "unseen-words", "table4", *options)
    assert (outcome.status, "--vectors" in outcome.err) == (2, True)
    seeds = {name: {row["seeds"] for row in rows} for name, rows in json.loads(outcome.out)["experiments"].items()}
    assert seeds == {"unseen-words": {0}, "table4": {1}}


def test_an_unknown_experiment_is_refused(cli):
    outcome = cli("reproduce", "table9")
    assert (outcome.status, ", ".join(EXPERIMENTS) in outcome.err) == (2, True)


def test_other_word_vectors_are_another_run(cli, small_build, tmp_path):
    first, second = (write_vectors(tmp_path / f"{seed}.txt", seed) for seed in (0, 1))
    command = "reproduce", "unseen-words", "--quick", "--seeds", 1, "--data", small_build, "--workers", 1
    command += "--results", tmp_path / "results.json", "--out"
    assert cli(*command, tmp_path / "a", "--vectors", first).status == 0
    moved = first.rename(tmp_path / "moved.txt")
    same, other = (cli(*command, tmp_path / "a", "--vectors", vectors) for vectors in (moved, second))
    assert (same.status, same.err.startswith("0 runs to go")) == (0, True)
    assert (other.status, "a run with another vectors_hash" in other.err) == (2, True)
    assert cli(*command, tmp_path / "b", "--vectors", second).status == 0
    assert len({run["vectors_hash"] for run in Results.load(tmp_path / "results.json").runs}) == 2


def test_a_run_that_the_trainer_began_is_finished_by_it(small_build, tmp_path):
    plan = Plan(data=small_build)
    run = plan.runs(TWO_SEEDS.entries[0])[0]

    def interrupt(task, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(run, tmp_path / run.name, interrupt)
    reproduce([TWO_SEEDS], plan, tmp_path, tmp_path / "results.json")
    assert [run["engine"] for run in Results.load(tmp_path / "results.json").runs] == ["trainer", "stack of 1"]


def test_a_run_that_two_experiments_share_is_planned_once(small_build, tmp_path):
    said = []
    reproduce([TWO_SEEDS, TWO_SEEDS], Plan(data=small_build), tmp_path, tmp_path / "results.json", announce=said.append)
    assert (said[0], len(Results.load(tmp_path / "results.json").runs)) == ("2 runs to go.", 2)


def test_two_commands_at_once_record_each_run_once(small_build, tmp_path):
    plan, path = Plan(data=small_build), tmp_path / "results.json"

    def overtake(message):
        if message == "2 runs to go.":
            reproduce([TWO_SEEDS], plan, tmp_path / "other", path)

    reproduce([TWO_SEEDS], plan, tmp_path / "runs", path, announce=overtake)
    assert [run["seed"] for run in Results.load(path).runs] == [0, 1]


@pytest.mark.parametrize("runs", ["[1]", "[{}]", '[{"model": "gru"}]', '{"a": 1}', "null", "["])
def test_a_damaged_results_file_is_refused_and_kept(cli, tmp_path, runs):
    text = f'{{"format": "fol-nli-results", "format_version": 1, "whole_language": {{}}, "runs": {runs}}}'
    (tmp_path / "results.json").write_text(text)
    outcome = cli("reproduce", "table4", "--out", tmp_path)
    assert (outcome.status, "is not a results file" in outcome.err) == (2, True)
    assert (tmp_path / "results.json").read_text() == text


def test_a_seed_that_diverges_is_not_recorded_and_costs_no_other(small_build, tmp_path, monkeypatch):
    train_epoch = StackTrainer.train_epoch

    def ruin_seed_0(trainer, epoch):
        trainer.stack.head.classifier.weight.data[0] = float("nan")
        return train_epoch(trainer, epoch)

    monkeypatch.setattr(StackTrainer, "train_epoch", ruin_seed_0)
    with pytest.raises(IncompleteError, match="Seed 0 diverged in epoch 1"):
        reproduce([TWO_SEEDS], Plan(data=small_build), tmp_path, tmp_path / "results.json")
    assert [run["seed"] for run in Results.load(tmp_path / "results.json").runs] == [1]


def test_without_its_results_file_a_run_is_scored_again_and_not_trained_again(small_build, tmp_path, monkeypatch):
    path = tmp_path / "results.json"
    reproduce([TWO_SEEDS], Plan(data=small_build), tmp_path, path)
    before = path.rename(tmp_path / "away.json")
    monkeypatch.delattr(StackTrainer, "train_epoch")
    reproduce([TWO_SEEDS], Plan(data=small_build), tmp_path, path)
    assert path.read_text() == before.read_text()

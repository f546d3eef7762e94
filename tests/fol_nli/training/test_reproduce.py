import json
import shutil

from transformers import AutoModelForSequenceClassification

from fol_nli.training.experiments import EXPERIMENTS
from fol_nli.training.results import Results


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
    assert again.err.startswith("0 runs to go")
    rows = json.loads(again.out)["experiments"]["table4"]
    gru = [run["scores"]["test"] for run in runs if run["model"] == "gru"]
    (row,) = (row for row in rows if (row["model"], row["score"]) == ("gru", "test"))
    assert (row["seeds"], row["ours"].split()[0]) == (2, f"{sum(gru) / 2:.1f}")


def test_a_missing_download_is_reported_and_an_unknown_experiment_refused(cli, small_build, tmp_path):
    outcome = cli("reproduce", "unseen-words", "--quick", "--data", small_build, "--out", tmp_path, "--workers", 1)
    assert (outcome.status, "--vectors" in outcome.err) == (2, True)
    assert ", ".join(EXPERIMENTS) in cli("reproduce", "table9").err

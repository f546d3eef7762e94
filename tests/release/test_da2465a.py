"""What users stored with release da2465a opens whole, and gives what it gave then."""

import json
import shutil
from pathlib import Path

import pytest

from tests.release.stored import assert_includes, assert_same_outputs, row_digests
from tests.support import warm_python

RELEASE = Path(__file__).with_name("da2465a")
EXPECTED = json.loads((RELEASE / "expected.json").read_bytes())
SMALL = (
    "--data",
    "build",
    "--epochs",
    30,
    "--recipe",
    "tuned",
    "--set",
    "embedding_size=6",
    "--set",
    "comparison_size=8",
)


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "stored"))


def test_the_shipped_configs_keep_their_hashes(cli):
    listed = json.loads(cli("list", "--json").out)
    assert len(EXPECTED["shipped_hashes"]) == 16
    without_prompts = {name: own for name, own in EXPECTED["shipped_hashes"].items() if name != "prompts"}
    assert_includes({name: config["rows_hash"] for name, config in listed.items()}, without_prompts)


@pytest.mark.parametrize(
    ("config", "size"),
    [("fol-random", ["--size", 120]), ("fol-longer", ["--size", 60]), ("monotonicity-set-out-most-no", [])],
)
def test_a_build_loads_and_its_lexicon_builds_the_same_rows(cli, config, size):
    assert row_digests(config, "build") == EXPECTED["rows"][config]
    assert cli("build", config, "--lexicon", "lexicon.toml", *size, "--out", "again").status == 0
    assert row_digests(config, "again") == EXPECTED["rows"][config]


def test_a_build_is_audited_verified_pushed_and_extended(cli):
    audit = cli("audit", "--data", "build", "--json")
    assert audit.status == 0
    assert_includes(json.loads(audit.out), EXPECTED["audit"])
    assert cli("verify", "--data", "build", "--sample", 30, "--workers", 1).status == 0
    assert cli("push", "dataset", "me/pets", "--data", "build", "--dry-run").status == 0
    assert cli("build", "fol-complete", "--size", 30, "--out", "build").status == 0
    assert {config: row_digests(config, "build") for config in EXPECTED["rows"]} == EXPECTED["rows"]
    assert "all 180 rows confirmed with z3" in Path("build/README.md").read_text(encoding="utf-8")
    assert_includes(json.loads(Path("build/manifest.json").read_bytes())["configs"], stored_configs())


def stored_configs():
    return json.loads((RELEASE / "build/manifest.json").read_bytes())["configs"]


@pytest.mark.parametrize("name", EXPECTED["outputs"])
def test_a_checkpoint_gives_the_same_outputs(name):
    assert_same_outputs(name, EXPECTED["outputs"][name])


@pytest.mark.slow
def test_a_checkpoint_still_runs_its_own_copy_of_the_code():
    expected = EXPECTED["outputs"]["tree"]
    script = f"""
from transformers import pipeline
classify = pipeline("text-classification", "tree", trust_remote_code=True, function_to_apply="none")
print(classify(dict(text={expected["premises"][0]!r}, text_pair={expected["hypotheses"][0]!r}))["score"])
"""
    assert float(warm_python("-c", script).stdout) == pytest.approx(max(expected["logits"][0]), abs=1e-4)


def test_a_run_is_still_finished_and_gives_the_same_report(cli):
    assert "already finished" in cli("train", "gru", *SMALL, "--set", "hidden_size=8", "--out", "recurrent").err
    assert "already finished" in cli("train", "trntn", *SMALL, "--out", "tree").err
    assert cli("push", "model", "tree", "me/tree", "--dry-run").status == 0
    outcome = cli("evaluate", "recurrent", "--data", "build", "--json")
    assert "Warning" not in outcome.err
    assert_includes(json.loads(outcome.out), json.loads(Path("report.json").read_bytes()))


def test_a_results_file_is_read_and_extended(cli):
    command = "reproduce", "table4", "--quick", "--data", "build", "--results", "results.json", "--workers", 1
    outcome = cli(*command, "--seeds", 1, "--json")
    assert outcome.err.startswith("0 runs to go")
    assert json.loads(outcome.out) == EXPECTED["table4"]
    assert cli(*command, "--seeds", 2).status == 0
    before, after = (json.loads((folder / "results.json").read_bytes())["runs"] for folder in (RELEASE, Path()))
    assert [run for run in after if run["seed"] == 0] == before

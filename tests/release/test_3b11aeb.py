"""What users stored with release 3b11aeb opens whole, and its shipped pairs and labels stay."""

import hashlib
import json
from pathlib import Path

import pytest

import fol_nli
from fol_nli import llm
from tests.release.stored import assert_includes
from tests.support import rows

RELEASE = Path(__file__).with_name("3b11aeb")
EXPECTED = json.loads((RELEASE / "expected.json").read_bytes())


def stored(name):
    return list(map(json.loads, (RELEASE / name).read_text(encoding="utf-8").splitlines()))


def test_the_configs_of_pairs_keep_their_rows(cli):
    listed = json.loads(cli("list", "--json").out)
    assert_includes({name: config["rows_hash"] for name, config in listed.items()}, EXPECTED["shipped_hashes"])


@pytest.mark.parametrize("config", EXPECTED["shipped_pairs"])
def test_the_configs_of_prompts_keep_their_pairs_and_labels(config):
    columns = ["premises", "conclusion"] if "counterexample" in config else ["premise", "hypothesis", "label"]
    for split, expected in EXPECTED["shipped_pairs"][config].items():
        kept = [[row[name] for row in rows(config, split, columns=[name])] for name in columns]
        assert hashlib.sha256(json.dumps(kept).encode()).hexdigest() == expected, split


def test_stored_counterexample_tasks_are_verified_and_rewarded(cli):
    assert cli("verify", RELEASE / "counterexample.jsonl").status == 0
    for row in stored("counterexample.jsonl"):
        assert [llm.judge(row[reply], row).right for reply in ("solution", "prompt")] == [True, False]


@pytest.mark.parametrize("kind", ["counterexample", "relation", "world"])
def test_a_stored_ground_truth_earns_the_same(kind):
    for row in stored(f"verl-{kind}.jsonl"):
        replies, truth = (row["extra_info"]["solution"], ""), row["reward_model"]["ground_truth"]
        assert [llm.compute_score(row["data_source"], reply, truth) for reply in replies] == [1, 0]


@pytest.mark.parametrize("name", ["proved.json", "neutral.json"])
def test_a_checked_argument_keeps_its_keys_and_its_reading(name):
    then = json.loads((RELEASE / name).read_bytes())
    now = fol_nli.argument([one["text"] for one in then["premises"]], then["conclusion"]["text"]).to_dict()
    assert_includes(now, {key: then[key] for key in ("format_version", "verdict", "needed", "premises", "conclusion")})
    assert now.keys() >= then.keys()
    for key in ("proof", "worlds"):
        assert (now[key] or [{}])[0].keys() >= (then[key] or [{}])[0].keys()

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support import CONFIGS, rows


@pytest.mark.slow
def test_a_seeded_sample_of_every_shipped_config(cli):
    outcome = cli("verify", "--sample", 60, "--json")
    assert outcome.status == 0
    assert {t["target"]: t["counts"]["confirmed"] for t in json.loads(outcome.out)["targets"]} == dict.fromkeys(
        CONFIGS, 60
    )


@pytest.mark.parametrize(
    ("right", "planted"), [(6, 0), (0, 2), (0, 6), (2, 0)], ids=["too strong", "= for <", "too weak", "< for ="]
)
@pytest.mark.slow
def test_a_planted_wrong_label_fails(cli, small_build, tmp_path, right, planted):
    folder = shutil.copytree(small_build, tmp_path / "data")
    path = folder / "data/fol-random/train.parquet"
    table = pq.read_table(path)
    table_rows = table.to_pylist()
    index = [row["label"] for row in table_rows].index(right)
    table_rows[index]["label"] = planted
    pq.write_table(pa.Table.from_pylist(table_rows[: index + 5], table.schema), path)
    outcome = cli("verify", "fol-random", "--data", folder, "--json", "--record", "--workers", 1)
    (target,) = json.loads(outcome.out)["targets"]
    assert outcome.status == 1
    assert [fault["line"] for fault in target["wrong"]] == [index + 1]
    assert target["changed_files"] == ["data/fol-random/train.parquet"]
    assert "rows confirmed" not in (folder / "README.md").read_text(encoding="utf-8")


def test_a_file_lists_each_kind_of_fault_by_line(cli, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text(
        "% a comment\n<\tall dog bark\tsome dog bark\n\n#\tall dog bark\tsome dog bark\n"
        "% another\n<\tall dgo bark\tsome dog bark\nmaybe\tall dog bark\tsome dog bark\n"
    )
    outcome = cli("verify", path)
    assert outcome.status == 1
    assert f"{path}, line 4: independence (#) should be forward_entailment (<)" in outcome.out
    assert f"{path}, line 6: Unknown word 'dgo'" in outcome.out
    assert f"{path}, line 7: Unknown label 'maybe'" in outcome.out
    assert outcome.out.splitlines()[-1].split()[1:] == ["4", "1", "1", "0", "2"]


def test_a_first_row_with_a_bad_label_is_not_taken_for_a_title(cli, tmp_path):
    (tmp_path / "pairs.txt").write_text("My pairs\n<<\tall dog bark\tsome dog bark\n<\tall dog bark\tsome dog bark\n")
    outcome = cli("verify", tmp_path / "pairs.txt")
    assert (outcome.status, "line 2: Unknown label '<<'" in outcome.out) == (1, True)
    assert "line 1: passed over as a title: My pairs" in outcome.err


def test_undecided_is_not_agreement(cli, tmp_path):
    if not shutil.which("eprover"):
        pytest.skip("eprover is not on PATH.")
    (tmp_path / "most.csv").write_text("premise,hypothesis,label\nmost dog bark,some dog bark,<\n")
    outcome = cli("verify", tmp_path / "most.csv", "--prover", "eprover", "--json")
    assert outcome.status == 1
    assert json.loads(outcome.out)["targets"][0]["counts"] == {
        "confirmed": 0,
        "wrong": 0,
        "undecided": 1,
        "unjudged": 0,
    }


def test_class_labels_are_matched_by_name(cli, tmp_path):
    import datasets

    labels = datasets.ClassLabel(names=["cover", "forward_entailment"])
    content = {"premise": ["all dog bark"], "hypothesis": ["some dog bark"], "label": [1]}
    datasets.Dataset.from_dict(content).cast_column("label", labels).to_parquet(tmp_path / "own.parquet")
    assert cli("verify", tmp_path / "own.parquet").status == 0


@pytest.mark.slow
def test_bowmans_published_labels(cli, reference):
    outcome = cli("verify", reference / "monotonicity_published.tsv", "--json")
    (target,) = json.loads(outcome.out)["targets"]
    assert target["counts"] == {"confirmed": 12_389, "wrong": 499, "undecided": 0, "unjudged": 146}
    assert all("both argument positions" in fault["reason"] for fault in target["unjudged"])


@pytest.mark.parametrize(
    ("column", "labels", "options"),
    [
        ("label", ["Entailment", "contradiction.", "entailment"], []),
        ("label", [0, 2, 0], ["--labels", "three-way"]),
        ("nli_label", [0, 2, 0], []),
    ],
)
def test_three_way_labels(cli, tmp_path, column, labels, options):
    pairs = "all dog bark,no dog not bark", "some dog bark,no dog bark", "some dog bark,all dog bark"
    (tmp_path / "a.csv").write_text(f"premise,hypothesis,{column}\n" + "".join(map("{},{}\n".format, pairs, labels)))
    (target,) = json.loads(cli("verify", tmp_path / "a.csv", "--json", *options).out)["targets"]
    assert (target["label_column"], target["column"], target["counts"]["confirmed"]) == (column, "nli_label", 2)
    assert "line 4: entailment should be neutral" in cli("verify", tmp_path / "a.csv", *options).out
    if options:
        outcome = cli("verify", tmp_path / "a.csv")
        assert (outcome.status, "ambiguous" in outcome.err) == (2, True)


def test_an_export_with_replaced_words_points_to_its_config(cli, tmp_path):
    pq.write_table(pa.Table.from_pylist(rows("fol-unseen-words", "r1")[:5]), tmp_path / "r1.parquet")
    outcome = cli("verify", tmp_path / "r1.parquet", "--labels", "seven-way")
    assert (outcome.status, "fol-nli verify fol-unseen-words" in outcome.err) == (1, True)

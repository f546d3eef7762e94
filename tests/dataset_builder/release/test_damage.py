"""A build that was changed or damaged is never used as if it were whole, and the advice given mends it."""

import json
import shlex
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fol_nli


@pytest.fixture
def folder(small_build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(small_build, tmp_path / "my data")


def relabel(path):
    table = pq.read_table(path)
    pq.write_table(table.set_column(3, table.schema.field("label"), pa.array([6] * len(table))), path)


DAMAGE = {
    "other labels": relabel,
    "no label column": lambda path: pq.write_table(pq.read_table(path).drop_columns("label"), path),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:500]),
    "deleted": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_changed_file_is_refused_by_name_and_the_advice_works(cli, folder, damage):
    path, before = folder / "data/fol-random/test.parquet", fol_nli.load(data=folder, split="test").to_list()
    DAMAGE[damage](path)
    with pytest.raises(fol_nli.InputError, match=r"test\.parquet"):
        fol_nli.load(data=folder)
    commands = [
        ["evaluate", "gru", "--split", "validation"],
        ["audit"],
        ["train", "gru"],
        ["push", "dataset", "a/b", "--dry-run"],
    ]
    for command in commands if damage == "other labels" else [*commands, ["verify", "--sample", 1]]:
        outcome = cli(*command, "--data", folder)
        assert (outcome.status, str(path) in outcome.err, outcome.out) == (2, True, ""), command
    path.unlink(missing_ok=True)
    assert cli(*shlex.split(outcome.err.partition("with: fol-nli ")[2])).status == 0
    assert fol_nli.load(data=folder, split="test").to_list() == before


def test_one_damaged_config_does_not_block_the_repair_of_another(cli, folder):
    DAMAGE["cut short"](folder / "data/fol-random/train.parquet")
    assert cli("build", "fol-longer", "--size", 30, "--out", folder).status == 0


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (["splits", "test", "rows"], "25"),
        (["splits", "test", "files"], []),
        (["splits", "test", "files", 0, "path"], "../../elsewhere.parquet"),
        (["splits", "test", "audit", "labels"], {}),
        (["semantics"], ["other"]),
        (["lexicon"], {"nouns": 3}),
        (["verification"], {}),
        (["seed"], None),
    ],
)
@pytest.mark.slow
def test_a_damaged_manifest_is_one_message_and_the_advice_works(cli, folder, keys, value):
    path = folder / "manifest.json"
    whole = place = json.loads(path.read_bytes())
    for key in ["configs", "fol-random", *keys[:-1]]:
        place = place[key]
    place[keys[-1]] = value
    path.write_text(json.dumps(whole))
    outcome = cli("list", "--data", folder)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert ".".join(map(str, keys)) in outcome.err
    assert "Move it away" in outcome.err
    path.unlink()
    assert cli("build", "fol-unseen-words", "--size", 300, "--out", folder).status == 0
    assert cli("audit", "--data", folder).status == 0

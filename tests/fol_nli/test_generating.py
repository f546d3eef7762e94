import json

import pytest
from datasets import load_dataset

import fol_nli
from dataset_builder.release.rows import COLUMNS

CONDITIONS = {
    "first-order": lambda premise, hypothesis: premise.object == "Germans",
    "monotonicity": lambda premise, hypothesis: (premise.words[0], hypothesis.words[0]) == ("most", "no"),
    "nested": lambda premise, hypothesis: "either" in premise.words,
}


@pytest.mark.parametrize("language", CONDITIONS)
def test_generate_gives_different_right_rows_by_seed(language):
    rows = fol_nli.generate(300, language, seed=1)
    assert set(COLUMNS) <= set(rows.column_names)
    assert len(set(rows["id"])) == 300
    assert fol_nli.relations(rows["premise"], rows["hypothesis"]).tolist() == list(rows["label"])
    assert rows.features["label"].names[0] == "forward_entailment"
    assert len(set(rows["label"])) >= 5
    assert rows.to_dict() == fol_nli.generate(300, language, seed=1).to_dict()
    assert len(set(rows["id"]) & set(fol_nli.generate(300, language, seed=2)["id"])) < 30


def test_generate_takes_a_depth_and_a_lexicon(pets):
    rows = fol_nli.generate(20, "nested", depth=3, lexicon=pets)
    assert set(rows["depth"]) == {3}
    assert fol_nli.relations(rows["premise"], rows["hypothesis"], lexicon=pets).tolist() == list(rows["label"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"size": 0}, "at least 1 and at most"),
        ({"size": 1e3}, "whole number"),
        ({"size": 5, "depth": 1}, "no sentences of depth 1"),
        ({"size": 5, "language": "nested", "depth": 9}, "up to depth 8"),
        ({"size": 5, "language": "fol"}, "first-order, monotonicity, nested"),
        (
            {
                "size": 10**6,
                "lexicon": fol_nli.Lexicon.from_dict({"nouns": {"words": ["cats"]}, "verbs": {"words": ["see"]}}),
            },
            "gave only",
        ),
    ],
)
def test_generate_refuses(options, said):
    with pytest.raises(fol_nli.InputError, match=said):
        fol_nli.generate(**options)


@pytest.mark.parametrize("language", CONDITIONS)
def test_only_the_held_out_split_meets_the_condition(language):
    when = CONDITIONS[language]
    data = fol_nli.hold_out("mine", when, language, size=400)
    assert data.num_rows == {"train": 400, "validation": 33, "test": 100, "test_held_out": 100}
    for name, rows in data.items():
        for row in rows:
            premise, hypothesis = fol_nli.parse(row["premise"]), fol_nli.parse(row["hypothesis"])
            if name == "test_held_out":
                assert when(premise, hypothesis)
            else:
                assert not when(premise, hypothesis)
                assert not when(hypothesis, premise)


def test_a_condition_on_spelling_leaks_no_paraphrase(cli, tmp_path):
    fol_nli.hold_out(
        "two", lambda premise, _: premise.subject == "sofa", "monotonicity", size=6_000, out=tmp_path / "d"
    )
    audit = json.loads(cli("audit", "--data", tmp_path / "d", "--json").out)["two"]["test_held_out"]["overlap"]
    assert (audit["pairs"], audit["mirrors"], audit["paraphrases"]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("name", "when", "said"),
    [
        ("mine", lambda premise, hypothesis: premise.object == "germans", "Of 5,000 pairs drawn, 0 met"),
        ("mine", lambda premise, hypothesis: len(premise.words) > 5, "Nearly every pair is held out.*5,000 pairs"),
        ("../up", CONDITIONS["first-order"], "letters, digits"),
        ("fol-random", CONDITIONS["first-order"], "built-in"),
    ],
)
def test_hold_out_refuses(name, when, said, tmp_path):
    with pytest.raises(fol_nli.InputError, match=said):
        fol_nli.hold_out(name, when, out=tmp_path / "data")
    assert not (tmp_path / "data").exists()


@pytest.mark.slow
@pytest.mark.parametrize("language", CONDITIONS)
def test_with_out_it_is_an_ordinary_build(cli, tmp_path, language):
    folder = tmp_path / "data"
    data = fol_nli.hold_out("mine", CONDITIONS[language], language, size=120, out=folder)
    assert load_dataset(str(folder), "mine")["test_held_out"].to_dict() == data["test_held_out"].to_dict()
    for command in (["audit"], ["verify", "--workers", 1], ["push", "dataset", "me/mine", "--dry-run"]):
        assert cli(*command, "--data", folder).status == 0
    assert cli("train", "trnn", "--data", folder, "--epochs", 1, "--out", tmp_path / "model").status == 0
    assert list(json.loads(cli("evaluate", tmp_path / "model", "--data", folder, "--json").out)["splits"]) == [
        "test",
        "test_held_out",
    ]
    (folder / "data/mine/test.parquet").unlink()
    assert "fol_nli.hold_out" in cli("audit", "--data", folder).err


def test_a_condition_sees_what_parse_gives():
    seen = []
    fol_nli.hold_out("mine", lambda *pair: seen.extend(pair) or "either" in pair[0].words, "nested", size=60)
    assert {sentence.language for sentence in seen} == {"first-order", "nested"}
    assert all(sentence == fol_nli.parse(str(sentence)) for sentence in seen)

"""Twins, depths, the matched control and conditions of `hold_out`."""

import json
import re
from collections import Counter
from statistics import mean

import pytest

import fol_nli
from dataset_builder.corpora.matching import Controls, Shape
from tests.support import ROOT


def germans_as_object(*pair):
    return any((one.noun, one.role) == ("Germans", "object") for sentence in pair for one in sentence.phrases)


def parsed(row):
    return fol_nli.parse(row["premise"]), fol_nli.parse(row["hypothesis"])


def test_phrases():
    text = "all Romans that not some not Germans not hate either fear no children or "
    text += "both like all Italians that love some Germans and not love all Romans"
    assert list(map(tuple, fol_nli.parse(text).phrases)) == [
        ("all", "Romans", "subject", None, 0, (), ()),
        ("some", "Germans", "subject", "hate", 1, (), ("quantifier", "noun", "verb")),
        ("no", "children", "object", "fear", 0, ("either",), ()),
        ("all", "Italians", "object", "like", 0, ("either", "both"), ()),
        ("some", "Germans", "object", "love", 1, (), ()),
        ("all", "Romans", "object", "love", 0, ("either", "both"), ("verb",)),
    ]
    flat = fol_nli.parse("not all Romans love some not Germans").phrases
    assert [one._replace(quantifier="") for one in flat] == [
        one._replace(quantifier="") for one in fol_nli.parse("not no Romans love some not Germans").phrases
    ]
    assert [tuple(one[:5]) for one in fol_nli.parse("most dog not bark").phrases] == [
        ("most", "dog", "subject", "bark", 0)
    ]


def test_the_conditions_of_the_docs():
    conditions = re.findall(r"`(any\(.*? in s\.phrases\))`", (ROOT / "docs/splits.md").read_text(encoding="utf-8"))
    sentences = [
        "all Romans either love all Italians or like some Germans",
        "all Germans that either love all Italians or like some Romans fear no children",
        "all Germans that some Italians fear either love all Italians or like no Romans",
        "no Germans love all Romans",
    ]
    found = [[int(eval(one, {"s": fol_nli.parse(text)})) for text in sentences] for one in conditions]
    assert found == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize("language", ["first-order", pytest.param("nested", marks=pytest.mark.slow)])
def test_twins_and_their_matched_control(cli, tmp_path, language):
    data = fol_nli.hold_out("mine", germans_as_object, language, 800, out=tmp_path, twins=True)
    assert data.num_rows == {"train": 800, "validation": 66, "test": 200, "test_held_out": 200, "test_matched": 200}
    for name, rows in data.items():
        by_id = {row["id"]: row for row in rows}
        assert {germans_as_object(*parsed(row)) for row in rows} == {name == "test_held_out"}
        for row in rows if name.startswith("test") else ():
            twin = by_id[row["related_id"]]
            words = [f"{one['premise']} {one['hypothesis']}".replace("not ", "").split() for one in (row, twin)]
            assert (twin["related_id"], twin["label"] != row["label"]) == (row["id"], True)
            assert sum(left != right for left, right in zip(*words, strict=True)) <= 1
    held, matched = data["test_held_out"], data["test_matched"]
    assert Counter((row["label"], row.get("depth")) for row in held) == Counter(
        (row["label"], row.get("depth")) for row in matched
    )
    lengths = [mean(len(f"{row['premise']} {row['hypothesis']}".split()) for row in own) for own in (held, matched)]
    assert lengths[1] == pytest.approx(lengths[0], rel=0.02)

    audits = json.loads(cli("audit", "--data", tmp_path, "--json").out)["mine"]
    profile = audits["test_matched"]["profile"]
    assert profile["premise_words"] == pytest.approx(mean(len(one.split()) for one in matched["premise"]), abs=0.06)
    assert profile["depths"] == audits["test_held_out"]["profile"]["depths"]
    assert language != "nested" or not any(own.get("overlap", {}).get("negations") for own in audits.values())
    outcome = cli("audit", "--data", tmp_path)
    assert (outcome.status, "How well the control matches" in outcome.out) == (0, True)
    assert cli("verify", "--data", tmp_path, "--sample", 60, "--workers", 1).status == 0
    assert "twins_both_right" in fol_nli.evaluate(fol_nli.relations, data=tmp_path).to_dict()["splits"]["test_matched"]


@pytest.mark.slow
def test_deeper_pairs_are_held_out_in_one_call():
    with pytest.warns(UserWarning, match="There is no test_matched"):
        data = fol_nli.hold_out(
            "deep", lambda p, h: max(p.depth, h.depth) > 1, "nested", 240, twins=True, depth=range(4)
        )
    depths = {name: set(rows["depth"]) for name, rows in data.items()}
    assert depths == {"train": {0, 1}, "validation": {0, 1}, "test": {0, 1}, "test_held_out": {2, 3}}


def test_a_control_that_cannot_be_as_long_is_pointed_out():
    with pytest.warns(UserWarning, match="may be one of length"):
        fol_nli.hold_out("long", lambda p, h: len(p.words + h.words) > 16, size=200, twins=True)


def test_inexact_controls_make_up_for_each_other():
    controls = Controls([Shape((0,), 20)] * 2 + [Shape((1,), 9)])
    for words in (19, 19, 21, 40):
        controls.consider(Shape((0,), words), words)
    assert sorted(controls.chosen()) == [19, 21]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"language": "monotonicity", "twins": True}, "draws no twins"),
        ({"depth": range(2)}, "no sentences of depth 1"),
        ({"language": "nested", "depth": []}, "at least one depth"),
        ({"language": "nested", "depth": range(10), "twins": True}, "up to depth 8"),
    ],
)
def test_hold_out_refuses(options, said):
    with pytest.raises(fol_nli.InputError, match=said):
        fol_nli.hold_out("mine", germans_as_object, **options)

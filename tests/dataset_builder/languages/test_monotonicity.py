import csv
import random

import pytest

import fol_nli
from benchmarks.monotonicity import PATTERNS, impossible_cases, pair_of
from dataset_builder.logic.relations import Relation


def test_published_rows(reference):
    with (reference / "monotonicity_published.tsv").open() as file:
        published = list(csv.DictReader(file, delimiter="\t"))
    judged = [row for row in published if row["exact_label"]]
    labels = fol_nli.relations([row["premise"] for row in judged], [row["hypothesis"] for row in judged])
    assert len(judged) == 12_888
    assert [Relation(label).symbol for label in labels] == [row["exact_label"] for row in judged]
    for row in (row for row in published if not row["exact_label"]):
        with pytest.raises(fol_nli.SentenceError, match="both argument positions"):
            fol_nli.relation(row["premise"], row["hypothesis"])


@pytest.mark.slow
def test_a_sample_of_all_patterns_against_z3():
    assert len(PATTERNS) == 9_216
    for pattern in random.Random(0).sample(PATTERNS, 500):
        pair, impossible = pair_of(*pattern), impossible_cases(*pattern)
        assert fol_nli.relation(*pair).impossible_cases == impossible, pair
        assert Relation(fol_nli.relations(pair[:1], pair[1:])[0]).impossible_cases == impossible, pair


@pytest.mark.parametrize(
    ("premise", "symbol", "hypothesis"),
    [
        ("most dog bark", "|", "no dog bark"),
        ("most dog bark", "|", "most dog not bark"),
        ("most puppy bark", "#", "most dog bark"),
        ("two dog bark", "#", "all dog bark"),
        ("three puppy French", "<", "two animal European"),
        ("all sofa bark", "=", "no couch not bark"),
        ("no hippo Parisian", "#", "all hippo French"),
        ("all dog mobile", "<", "some dog mobile"),
    ],
)
def test_examples(premise, symbol, hypothesis):
    assert fol_nli.relation(premise, hypothesis).symbol == symbol

import csv
import random
from itertools import product

import pytest
import z3

import fol_nli
from dataset_builder.logic.relations import CASES, Relation

QUANTIFIERS = ("all", "some", "no", "most", "two", "three")
FIRST = {"=": ("dog", "dog"), "<": ("puppy", "dog"), ">": ("dog", "puppy"), "#": ("dog", "Thai")}
SECOND = {"=": ("French", "French"), "<": ("French", "European"), ">": ("European", "French"), "#": ("bark", "French")}
PATTERNS = list(product(product(QUANTIFIERS, repeat=2), product((0, 1), repeat=4), FIRST, SECOND))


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


def impossible_cases(quantifiers, nots, first, second):
    """The semantics written straight into z3, sharing no code with the product."""
    included = {"=": lambda p, q: p == q, "<": lambda p, q: p <= q, ">": lambda p, q: p >= q, "#": lambda p, q: True}
    regions = [r for r in product((0, 1), repeat=4) if included[first](r[0], r[2]) and included[second](r[1], r[3])]
    sizes = {region: z3.Int(str(region)) for region in regions}

    def size(holds):
        return z3.Sum([z3.IntVal(0), *(count for region, count in sizes.items() if holds(region))])

    def truth(quantifier, a, b):
        both = size(lambda r: r[a] != nots[a] and r[b] != nots[b])
        rest = size(lambda r: r[a] != nots[a] and r[b] == nots[b])
        meanings = (rest == 0, both >= 1, both == 0, both > rest, both >= 2, both >= 3)
        return meanings[QUANTIFIERS.index(quantifier)]

    solver = z3.SimpleSolver()
    solver.add([count >= 0 for count in sizes.values()])
    solver.add([size(lambda r, a=a, value=value: r[a] == value) >= 1 for a in (0, 2) for value in (0, 1)])
    premise, hypothesis = truth(quantifiers[0], 0, 1), truth(quantifiers[1], 2, 3)
    answers = [solver.check(premise == case.premise, hypothesis == case.hypothesis) for case in CASES]
    assert z3.unknown not in answers
    return {case for case, answer in zip(CASES, answers, strict=True) if answer == z3.unsat}


def pair_of(quantifiers, nots, first, second):
    return [
        f"{quantifiers[i]} {'not ' * nots[2 * i]}{FIRST[first][i]} {'not ' * nots[2 * i + 1]}{SECOND[second][i]}"
        for i in (0, 1)
    ]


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

import re
from collections import Counter
from itertools import permutations

import pytest

import fol_nli
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.tasks.kind import split_name
from dataset_builder.tasks.ordinary_words import FOR_TESTS, FOR_TRAINING
from dataset_builder.tasks.validity import VALIDITY
from fol_nli import llm
from tests.support import python, rows

SIZES = {-3: {2, 3}, -2: {3, 4, 5}, -1: {6, 7, 8, 9}}
WORDS = {word for pool in (FOR_TESTS, FOR_TRAINING) for word in (*pool.nouns, *(f"{verb}s" for verb in pool.verbs))}


@pytest.mark.parametrize("level", SIZES)
def test_sizes_and_quantifiers(level):
    data = llm.tasks(200, level)
    assert set(map(len, data["premises"])) == SIZES[level]
    for sentences in (data["conclusion"], [premise for premises in data["premises"] for premise in premises]):
        assert {sentence.split()[0] for sentence in sentences} >= {"Every", "No", "Some", "Not"}


@pytest.mark.parametrize("level", SIZES)
def test_z3_confirms_each_verdict_and_that_two_consistent_premises_are_needed(level):
    z3 = prover_named("z3")

    def has_a_model(formulas):
        return {ProverAnswer.SATISFIABLE: True, ProverAnswer.REFUTED: False}[z3.ask(formulas, 20)]

    for row in llm.tasks(30, level, seed=4):
        assert VALIDITY.find_fault(row, has_a_model) is None  # z3 refutes the citation, or confirms the world.
        assert fol_nli.argument(row["premises"]).verdict == "consistent"
        if row["verdict"] == "valid":
            assert "entailment" not in {fol_nli.argument([one], row["conclusion"]).verdict for one in row["premises"]}


@pytest.mark.parametrize("level", SIZES)
def test_every_solution_earns_one_and_the_checker_accepts_its_steps(level):
    for row in llm.tasks(100, level, seed=5):
        assert (VALIDITY.find_fault(row, None), row["solution"][:9]) == (None, "1. Assume")


def without_its_words(premises, conclusion):
    numbers = {}
    text = " ".join([conclusion, *premises]).replace(" an ", " a ")
    return re.sub(
        r"\w+", lambda word: str(numbers.setdefault(word[0], len(numbers))) if word[0] in WORDS else word[0], text
    )


def test_no_test_row_is_a_training_row_with_other_words_or_another_order():
    training = {without_its_words(row["premises"], row["conclusion"]) for row in llm.tasks(3_000, [-3, -2])}
    # There are few such arguments, so those of another seed have often been seen.
    repeated = Counter()
    for name, data in {
        "another seed": llm.tasks(200, -3, seed=1),
        "the tests": [row for level in (-3, -2) for row in rows("prompts-validity", split_name(level))],
    }.items():
        for row in data:
            orders = permutations(row["premises"])
            repeated[name] += any(without_its_words(order, row["conclusion"]) in training for order in orders)
    assert (repeated["another seed"] > 100, repeated["the tests"]) == (True, 0)


@pytest.mark.slow
def test_any_number_of_processes_gives_the_same_rows_in_a_script_without_a_guard(tmp_path):
    script = "from fol_nli import llm\nprint(list(llm.tasks(900, [-3, -2], seed=7, num_proc=2)['id']))"
    (tmp_path / "make.py").write_text(script)
    assert python(tmp_path / "make.py").stdout.strip() == str(list(llm.tasks(900, [-3, -2], seed=7)["id"]))


def test_the_command_takes_a_negative_level(cli, tmp_path):
    assert cli("tasks", "--size", 4, "--level", -3, "--level", -1, "--out", tmp_path / "t.csv").status == 0
    assert cli("verify", tmp_path / "t.csv").status == 0
    assert "are -3 to 6, not -4" in cli("tasks", "--size", 4, "--level", -4, "--out", tmp_path / "t.csv").err
    assert "are 0 to 7" in cli("tasks", "--size", 4, "--level", -1, "--kind", "counterexample", "--out", "t.csv").err

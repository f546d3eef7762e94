import gc
import json
import re
import sys
from collections import Counter

import pytest

import fol_nli
from dataset_builder.evidence.explanation import evidence_for
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.normal_forms import normal_form
from dataset_builder.logic.relations import CASES
from dataset_builder.tasks.series import TaskSeries
from fol_nli import llm
from fol_nli.evaluation.harness.graded import graded_test
from fol_nli.llm import drawing
from tests.fol_nli.llm import english
from tests.support import python, rows


@pytest.mark.parametrize("level", range(6))
def test_the_prompt_reads_back_to_the_problem_that_was_labelled(level):
    shipped = rows("prompts-graded", f"test_level{level}")
    assert Counter(row["label"] for row in shipped) == dict.fromkeys(range(7), 40)
    for row in shipped[:70] + llm.tasks(10, level, "world").to_list():
        problem = parser_for(fol_nli.Lexicon.from_toml(row["lexicon"])).problem(row["premise"], row["hypothesis"])
        facts = re.search(r"Facts:\n(.*?)\n\n", row["prompt"], re.S)[1].splitlines()
        sentences = re.findall(r"^(?:Premise|Hypothesis): (.*)", row["prompt"], re.M)
        read = [english.fact(line[2:]) for line in facts] + [english.Reader(text).sentence() for text in sentences]
        assert list(map(normal_form, read)) == list(map(normal_form, problem.formulas(CASES[0])))
        assert (problem.relation(), max(problem.premise.depth, problem.hypothesis.depth)) == (row["label"], level)
        assert english.DENIAL * 2 not in row["prompt"].lower()


@pytest.mark.slow
def test_a_seed_gives_the_same_items_at_any_size_and_without_torch(monkeypatch):
    script = "import sys, fol_nli; print(*fol_nli.llm.tasks(7, 2, 'relation', 3)['id'], 'torch' in sys.modules)"
    monkeypatch.setattr(drawing, "_MOST_BATCHES_IN_MEMORY", 1)
    items = llm.tasks(70, 2, "relation", 3)
    assert python("-c", script, env={"PYTHONHASHSEED": "1"}).stdout.split() == [*items["id"][:7], "False"]
    assert Counter(items["label"]) == dict.fromkeys(range(7), 10)
    assert items.features["label"].names[6] == "independence"
    assert len(set(items["lexicon"])) == 70
    assert set(items["id"]).isdisjoint(llm.tasks(70, 2, "relation", 4)["id"])


def test_training_items_and_test_items_have_no_word_in_common():
    def last_letters(items):
        tables = (table for row in items for table in fol_nli.Lexicon.from_toml(row["lexicon"]).tables)
        return {word.removesuffix("s")[-1] for table in tables for word in table.words}

    tests = rows("prompts-graded", "test_level0") + graded_test("world", 0).to_list()
    assert last_letters(tests).isdisjoint(last_letters(llm.tasks(200, 0, "relation")))


def test_a_solution_has_checked_worlds_and_proofs():
    for row in llm.tasks(28, 1, "relation"):
        language = Nested.over(fol_nli.Lexicon.from_toml(row["lexicon"]))
        pair = (parser_for(language.lexicon).parse(row[side], language) for side in ("premise", "hypothesis"))
        problem = language.problem(*pair)
        cases = [evidence_for(problem, case) for case in CASES]
        for evidence, text in zip(cases, row["solution"].split("\n\nCase ")[1:], strict=True):
            if evidence.possible:
                assert len(re.findall(r"^- \w+ is ", text, re.M)) == len(evidence.world.nouns)
            else:
                assert len(re.findall(r"^ *\d+\. ", text, re.M)) == len(evidence.proof.steps)


@pytest.mark.parametrize("name", ["tasks.jsonl", "tasks.csv", "tasks.parquet", "tasks.json.gz"])
def test_the_command_writes_what_verify_can_check(cli, tmp_path, name):
    assert cli("tasks", "--size", 12, "--level", 1, "--kind", "world", "--out", tmp_path / name).status == 0
    outcome = cli("verify", tmp_path / name, "--json")
    assert (outcome.status, json.loads(outcome.out)["targets"][0]["counts"]["confirmed"]) == (0, 12)


def test_the_command_gives_the_rows_of_the_function_and_explain_takes_their_lexicon(cli, tmp_path):
    cli("tasks", "--kind", "relation", "--size", 3, "--seed", 5, "--out", tmp_path / "tasks.jsonl")
    written = list(map(json.loads, (tmp_path / "tasks.jsonl").read_text(encoding="utf-8").splitlines()))
    assert written == llm.tasks(3, 2, "relation", 5).to_list()
    row = written[0]
    found = json.loads(cli("explain", row["premise"], row["hypothesis"], "--lexicon", row["lexicon"], "--json").out)
    assert fol_nli.Relation.parse(found["label"]) == row["label"]


@pytest.mark.parametrize(
    ("options", "said"),
    [({"size": 0}, "at least 1"), ({"level": 7}, "-3 to 6"), ({"kind": "proof"}, "relation, world")],
)
def test_bad_requests(options, said):
    with pytest.raises(fol_nli.InputError, match=said):
        llm.tasks(**{"size": 1} | options)


@pytest.mark.parametrize("kind", ["relation", "world"])
def test_an_item_leaves_nothing_for_the_garbage_collector(kind):
    series = TaskSeries((2,), kind)
    series.items(range(100, 101))
    gc.collect()
    gc.disable()
    try:
        series.items(range(40))
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on address space.")
def test_deep_tasks_are_made_within_a_limit_on_address_space(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1_500_000 << 10,) * 2)"
    command = "['tasks', '--kind', 'relation', '--level', '5', '--size', '20', '--out', 'tasks.jsonl']"
    python("-c", f"{limit}; from fol_nli.cli import main; main({command})", cwd=tmp_path)
    assert len((tmp_path / "tasks.jsonl").read_text().splitlines()) == 20

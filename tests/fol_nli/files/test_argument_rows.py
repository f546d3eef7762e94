"""`label` and `verify` on files of arguments."""

import json

import numpy as np
import pandas
import pytest

ROWS = [
    (["All men are mortal.", "Socrates is a man."], "Socrates is mortal.", "True", "entailment"),
    (["∀x (P(x) → Q(x))", "P(a)"], "¬Q(a)", "no", "contradiction"),
    (["Ann's friends sing."], "Ann sings.", "Uncertain", None),
    (["Some dogs bark."], "Every dog barks.", "yes", "neutral"),
    (["P(a)", "-P(a)"], "Q(a)", "False", "inconsistent"),
    (["P(a"], "Q(a)", "Unknown", None),
    (["Rex is a dog."], "Rex barks.", "perhaps", "neutral"),
]
WRITERS = {
    "lists.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "lists.parquet": pandas.DataFrame.to_parquet,
    "lists.csv": pandas.DataFrame.to_csv,
    "arrays.csv": lambda frame, path: frame.assign(premises=frame["premises"].map(np.array)).to_csv(path),
    "lines.csv": lambda frame, path: frame.assign(premises=frame["premises"].map("\n".join)).to_csv(path),
}


@pytest.fixture(params=WRITERS)
def file(request, tmp_path):
    frame = pandas.DataFrame([row[:3] for row in ROWS], columns=["premises", "conclusion", "label"])
    WRITERS[request.param](frame, tmp_path / request.param)
    return tmp_path / request.param


def test_verify_counts_each_outcome_and_shows_the_evidence(cli, file):
    status, printed, _ = cli("verify", file)
    assert (status, printed.split()[-6:]) == (1, ["7", "2", "1", "1", "0", "3"])
    assert "The label is yes, but the verdict is neutral" in printed
    assert "A world in which the premises are true and the conclusion is false" in printed
    (found,) = json.loads(cli("verify", file, "--json").out)["targets"]
    assert [one["evidence"]["verdict"] for one in found["disagree"]] == ["neutral"]


def test_a_bad_row_does_not_cost_the_others(cli, file, tmp_path):
    status, _, errors = cli("label", file, "--out", tmp_path / "out.json")
    assert (status, "is never closed" in errors) == (1, True)
    assert [row["exact_label"] for row in json.loads((tmp_path / "out.json").read_bytes())] == [row[3] for row in ROWS]


def written(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_text_of_sentences_under_other_names_with_two_labels(cli, tmp_path):
    path = written(
        tmp_path / "a.jsonl", {"context": "Rex is a dog. All cats purr.", "question": "Rex purrs.", "answer": False}
    )
    command = "verify", path, "--premise-column", "context", "--hypothesis-column", "question"
    status, _, advice = cli(*command)
    assert (status, "--labels two-way" in advice, cli(*command, "--labels", "two-way").status) == (1, True, 0)


def test_nonempty_and_numbers_as_labels(cli, tmp_path):
    path = written(tmp_path / "a.jsonl", {"premises": ["All A are B."], "conclusion": "Some A are B.", "label": 0})
    assert "--labels three-way" in cli("verify", path).out
    assert [cli("verify", path, "--labels", "three-way", *more).status for more in ((), ("--nonempty",))] == [1, 0]


def test_pairs_stay_pairs_whatever_their_columns_are_called(cli, tmp_path):
    path = written(tmp_path / "a.jsonl", {"premises": "all dog bark", "conclusion": "some dog bark"})
    assert json.loads(cli("label", path).out)["label"] == "forward_entailment"


@pytest.mark.slow
def test_workers_give_the_same_result(cli, tmp_path):
    path = written(
        tmp_path / "a.jsonl", *[{"premises": row[0], "conclusion": row[1], "label": row[2]} for row in ROWS] * 9
    )
    for command in ("label", "verify"):
        assert cli(command, path, "--workers", 2).out == cli(command, path, "--workers", 1).out

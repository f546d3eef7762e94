import re

import pandas
import pytest

import fol_nli
from benchmarks.guesses import earnings
from dataset_builder.engine.general.grounding import Grounder
from dataset_builder.logic.proof_checker import ProofError
from dataset_builder.tasks import validity
from dataset_builder.tasks.kind import split_name
from dataset_builder.tasks.series import TaskSeries
from fol_nli import llm
from tests.support import rows

ROW = {
    "kind": "validity",
    "premises": [
        "Every artist is a baker.",
        "Some spy trusts some judge.",
        "Every baker is a judge.",
        "No spy is a judge.",
    ],
    "conclusion": "Every artist is a judge.",
    "limit": 3,
}
TWIN = ROW | {"premises": [*ROW["premises"][:2], "Every judge is a baker.", ROW["premises"][3]]}


@pytest.mark.parametrize(
    "answer",
    [
        "valid, by premises 1, 3",
        "**Valid**, by premises 3 and 1.",
        "valid (P1, P3)",
        "valid\nPremises: 1-3",
        "valid by 1, 3, 3, 1",
    ],
)
def test_any_premises_that_are_enough_earn_one(answer):
    assert [llm.judge(f"Answer: {answer}\n\n2 more remarks.", row).right for row in (ROW, TWIN)] == [True, False]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("valid", "it cites no premise"),
        ("valid, by premises 1, 2, 3, 4", "it cites 4 premises, and the limit is 3"),
        ("valid, by premises 1, 3, 5", "there is no premise 5"),
        ("valid, by premises 1-999999999", "there is no premise 999999999"),
        ("valid, by premises 1, 3 or 2, 4", "several sets"),
        ("valid, by premises 1, 4", "the conclusion is false in this world: artist(a), baker(a)"),
        ("valid or invalid", "no answer"),
        ("invalid", "it gives no world"),
        ("invalid\na: artist, baker", "premise 2 is false"),
    ],
)
def test_why_a_certificate_fails(answer, reason):
    found = llm.judge(f"Answer: {answer}", ROW)
    assert (found.right, reason in found.reason) == (False, True), found


def test_any_counterexample_earns_one():
    reply = "Answer: invalid\na: artist, baker, spy; trusts b\nb: judge, baker"
    assert [llm.judge(reply, row).right for row in (ROW, TWIN)] == [False, True]


def test_judging_has_a_budget(monkeypatch):
    monkeypatch.setattr(validity, "_STEPS_TO_JUDGE", 10)
    assert "no proof" in llm.judge("Answer: valid, by premises 1, 3", ROW).reason


@pytest.mark.parametrize("level", [5, 6])
@pytest.mark.slow
def test_the_checker_confirms_the_hardest_shipped_citations(level):
    valid = [row for row in rows("prompts-validity", split_name(level)) if row["verdict"] == "valid"]
    for row in sorted(valid, key=lambda row: -row["limit"])[:2]:
        assert "by a checked proof" in llm.judge(row["solution"], row).reason


@pytest.mark.slow
def test_argument_proves_the_valid_tasks_that_we_make():
    for row in llm.tasks(10, 4, seed=90210):
        assert (fol_nli.argument(row["premises"], row["conclusion"]).verdict == "entailment") == (
            row["verdict"] == "valid"
        )


def test_a_right_citation_earns_one_where_the_first_proof_takes_too_long_a_step():
    conclusion = "∀x ∀y (R(y,x) → ∀z (R(z,y) ∧ (¬B(y) → B(y)) → (A(z) → A(z))))"
    found = llm.judge("Answer: valid, by premises 1", ROW | {"premises": ["∀x B(x)"], "conclusion": conclusion})
    assert (found.right, "by a checked proof" in found.reason) == (True, True)


def test_a_fault_of_the_engine_earns_no_reward(monkeypatch):
    add = Grounder.add
    monkeypatch.setattr(Grounder, "add", lambda ground, *clause: add(ground, *clause[:2]))
    with pytest.raises(ProofError):
        llm.judge("Answer: valid, by premises 1, 3", TWIN)


@pytest.mark.parametrize("level", range(-3, 7))
def test_shipped_twins_differ_in_one_premise_and_in_their_verdict(level):
    shipped = rows("prompts-validity", split_name(level))
    assert all(value not in (None, "", []) for row in shipped for value in row.values())
    assert len({row["pair_id"] for row in shipped}) * 2 == len(shipped)
    assert {row["verdict"] for row in shipped[::2]} == {"valid", "invalid"}
    for one, other in zip(shipped[::2], shipped[1::2], strict=True):
        assert [one[name] == other[name] for name in ("pair_id", "limit", "conclusion", "verdict")] == [
            True,
            True,
            True,
            False,
        ]
        assert sum(a != b for a, b in zip(one["premises"], other["premises"], strict=True)) == 1


@pytest.mark.parametrize("level", range(-3, 5))
def test_the_shipped_rows_are_what_the_code_draws(level):
    drawn = TaskSeries((level,), "validity", for_test=True).items(range(2))
    assert [row["premises"] for row in rows("prompts-validity", split_name(level))[:2]] == [
        one.row["premises"] for one in drawn
    ]


@pytest.mark.slow
def test_z3_agrees_with_fresh_rows_and_the_checker_with_their_steps(cli, tmp_path):
    cli("tasks", "--size", 24, "--level", 0, "--level", 1, "--level", 2, "--out", tmp_path / "t.csv", "--workers", 1)
    assert list(pandas.read_csv(tmp_path / "t.csv")["level"][:8]) == [0, 0, 1, 1, 2, 2, 0, 0]
    assert cli("verify", tmp_path / "t.csv", "--prover", "z3").out.split()[-5:] == ["24", "24", "0", "0", "0"]


def test_the_premises_alone_are_consistent_and_the_engine_gives_the_verdict():
    for row in llm.tasks(12, 1):
        verdict = fol_nli.argument(row["premises"], row["conclusion"]).verdict
        assert verdict in (("entailment",) if row["verdict"] == "valid" else ("neutral", "contradiction"))


def test_verify_finds_a_damaged_step_verdict_or_limit():
    row = next(one for one in rows("prompts-validity", "test_level2") if one["verdict"] == "valid")
    solution = row["solution"]
    damaged = [
        re.sub(r"(So \w is) not", r"\1", solution),
        re.sub(r"\[\d+; ", "[", solution, count=1),
        solution.replace("This is a contradiction", "So A is a spy"),
    ]
    changes = [{}, {"verdict": "invalid"}, {"limit": row["limit"] + 1}, *({"solution": one} for one in damaged)]
    assert [bool(validity.VALIDITY.find_fault(row | change, None)) for change in changes] == [False] + [True] * 5


@pytest.mark.slow
def test_guesses_earn_next_to_nothing():
    """benchmarks/validity.py has the rates."""
    earned = earnings(rows("prompts-validity", "test_level2"))
    assert earned.pop("Unit propagation, and then the shortest") == 0.07, "This one does a part of the reasoning."
    assert max(earned.values()) <= 0.02


@pytest.mark.slow
def test_a_task_is_proved_although_its_fewest_premises_need_too_long_a_proof():
    row = rows("prompts-validity", "test_level4")[59]
    result = fol_nli.argument(row["premises"], row["conclusion"], steps=12_000_000)
    assert (result.verdict, "Fewer premises may be enough" in result.notes[-1]) == ("entailment", True)

"""How the verdict and the certificate of a reply to a validity task are read."""

import pytest

from dataset_builder.tasks.replies import worlds
from fol_nli import llm
from tests.support import known_faults

PREMISES = ["Every baker is a judge.", "Every judge trusts some poet.", "No poet is a baker.", "Every pilot is a poet."]
VALID = {"kind": "validity", "premises": PREMISES, "conclusion": "Every baker trusts some poet.", "limit": 2}
INVALID = VALID | {"conclusion": "No judge is a pilot."}
CITATION, WORLD = "Answer: valid, by premises 1, 2", "Answer: invalid\na: judge, pilot, poet; trusts b\nb: poet"


@pytest.mark.parametrize("row", known_faults("certificates"), ids=lambda row: row["reply"][-40:])
def test_the_known_faults(row):
    assert llm.judge(row["reply"], row).right == row["reward"]


REMARKS = [
    r"\boxed{VERDICT}",
    r"$$\boxed{\text{VERDICT}}$$",
    "So the answer is VERDICT.",
    "**Final Answer:** The argument is VERDICT.",
    "<answer>VERDICT</answer>",
    "The answer is VERDICT.\n\n\\boxed{VERDICT}",
    "The answer is VERDICT, as shown above.",
    "The answer is VERDICT because premise 2 gives a poet.",
    "The answer is VERDICT. Premise 4 is about pilots.",
    "The answer is VERDICT, using 2 premises.",
    "The answer is VERDICT (3 steps).",
    "The answer is VERDICT: a is a judge and a pilot.",
    "The answer is VERDICT, because a judge can be a pilot.",
    "\\boxed{VERDICT}\n\n1. Every premise was checked.\n2. So was the conclusion.",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("remark", REMARKS)
def test_a_remark_that_agrees_changes_nothing_and_one_that_disagrees_withdraws(remark, gap):
    for row, certificate, verdict, other in (VALID, CITATION, "valid", "invalid"), (INVALID, WORLD, "invalid", "valid"):
        agrees, disagrees = (gap + remark.replace("VERDICT", one) for one in (verdict, other))
        endings = agrees, disagrees, disagrees + agrees
        assert [llm.judge(certificate + ending, row).right for ending in endings] == [True, False, False]


@pytest.mark.parametrize(
    ("reply", "cited"),
    [
        ("valid, by premises 1,\n2", "1, 2"),
        ("valid, by premises 1 and\n2", "1, 2"),
        ("valid, by premises:\n- 1\n- 2\n\n3 was not needed.", "1, 2"),
        ("valid\nPremises: 1, 2\n4. Done.", "1, 2"),
        ("valid, by premises 1\n2", "1"),
        ("valid, by premises 1, 2\nPremise 3 is idle.", "1, 2"),
        ("valid, by premises 1, 2 (3 is not needed)", "1, 2"),
        ("valid, by premises 1, 2; premise 3 is not needed", "1, 2"),
        ("valid, by premise 1 (bakers are judges) and premise 2 (judges trust poets)", "1, 2"),
        ("valid, by premises (1), (2)", "1, 2"),
        ("valid, because premises 1 and 2 give it", "1, 2"),
        ("valid, by premises 1, 2\nAnswer: valid, by premises 1, 3", "1, 3"),
        ("valid, by premises 1, 2, 3. No: the answer is valid by premises 1 and 2 alone.", "1, 2"),
    ],
)
def test_which_numbers_are_cited(reply, cited):
    assert llm.judge(f"Answer: {reply}", VALID).answer == f"valid, by premises {cited}"


def test_a_numbered_line_under_a_bare_verdict_is_no_citation():
    assert llm.judge("Answer: valid\n1. Every baker is a judge.", VALID) == (False, "valid", "it cites no premise")


def test_a_later_world_that_is_broken_still_withdraws_the_earlier_one():
    assert "cannot be read" in llm.judge(f"{WORLD}\n\nAnswer: invalid\na: judge, wizard", INVALID).reason


@pytest.mark.parametrize(
    ("entries", "facts"),
    [
        ("a: poet\nb: judge\na trusts b", "poet(a), judge(b), trust(a, b)"),
        ("a: poet\nb: judge; a trusts a, b", "poet(a), judge(b), trust(a, a), trust(a, b)"),
        ("a: poet\nb: a judge\nb trusts a\na does not trust b", "poet(a), judge(b), trust(b, a)"),
        ("a: poet\nb: judge\na trusts b\npilot", None),
        ("a: poet\njudge(b)\ntrusts a", None),
    ],
)
def test_a_fact_goes_to_its_own_subject_or_is_not_read(entries, facts):
    assert llm.judge(f"Answer: invalid\n{entries}", INVALID).answer == (facts and f"invalid: {facts}")


def test_a_huge_world_is_refused_at_its_first_individual_too_many(monkeypatch):
    lines, take = [], worlds._FactsSoFar.take
    monkeypatch.setattr(worlds._FactsSoFar, "take", lambda reading, line: lines.append(line) or take(reading, line))
    entries = "\n".join(f"n{number}: poet; trusts n{number}" for number in range(28_000))
    assert "more than 50 individuals" in llm.judge(f"Answer: invalid\n{entries}", INVALID).reason
    assert len(lines) == 51

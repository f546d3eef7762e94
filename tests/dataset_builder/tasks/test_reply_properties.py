"""Any harmless decoration of a right answer earns 1, and no list of answers earns anything: for names and worlds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fol_nli.llm.test_rewards import FACTS, ROW, earned

WORLD = f"{FACTS}, follow(b, a)"
ATOMS = [f"{atom})" for atom in WORLD.removesuffix(")").split("), ")]
# Each row, with spellings of its right answer, and a wrong answer.
QUESTIONS = {
    "name": ({"label": 0}, ["forward entailment", "Forward_Entailment", "FORWARD-ENTAILMENT"], "negation"),
    "impossible": (ROW | {"label": "forward_entailment"}, ["impossible", "Impossible"], "cat(a)"),
    "world": (
        ROW,
        [
            WORLD,
            *(joiner.join(ATOMS) for joiner in (" ∧ ", r" \land ", r",\ ", " and ", "; ", " ", "\n- ", ",\n", " & ")),
            "\n".join(f"{number}. {atom}" for number, atom in enumerate(ATOMS, 1)),
            "\n".join(f"({number}) `{atom}`" for number, atom in enumerate(ATOMS, 1)),
            rf"\{{{WORLD}\}}",
            f"{WORLD}, ¬avoid(a, b)",
            f"Nouns: {FACTS}\nVerbs: follow(b, a)",
        ],
        "impossible",
    ),
}
BEFORE = [
    "",
    "Let me think. If both can be true, we go on; or we stop.\n\n",
    "<think>Answer: WRONG. Hmm, wait.</think>\n",
    "Answer: WRONG</think>",
    "<|channel|>analysis<|message|>Answer: WRONG<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysisAnswer: WRONG\nNo, that fails.assistantfinal",
    "Answer: WRONG\n\nWait, that is wrong. Let me try again.\n\n",
    "To find the answer: check each of the four cases.\n",
    "~~Answer: WRONG~~\n",
]
MARKED = [
    "Answer: RIGHT",
    "Answer：RIGHT",
    "ANSWER = RIGHT",
    "Answer - RIGHT",
    "**Answer**: **RIGHT**",
    "### Final Answer\nRIGHT",
    "## ✅ Answer:\n\n> RIGHT",
    "Answer:\n```text\nRIGHT\n```",
    "Final Answer: The final answer is RIGHT",
    "One holds if and only if the other fails, or both do, so the answer is RIGHT",
    r"$$\boxed{\text{RIGHT}}$$",
    "<answer>\nRIGHT\n</answer>",
    '{"answer": "RIGHT"}',
    "Answer: “RIGHT”",
    "Answer: RIGHT\nAnswer: RIGHT",
]
HARMLESS = [
    "",
    ".",
    "!",
    " ✅",
    "。",
    "<|im_end|>",
    "<end_of_turn>\n",
    "</s>",
    "<｜end▁of▁sentence｜>",
    ".<|eot_id|><|endoftext|>",
    " (everything else is false)",
    " - both sentences can be true, but not both false.",
    ", since WRONG fails.",
    ", not WRONG.",
    ". I hope it is correct.",
    "\n\nI hope this answer is helpful!",
    "\nHope this helps",
    "\n\nWould you like more detail, or an example?",
    "\n\nLet me know if this is wrong.",
    "\n\nThis rules out WRONG.",
    "\n\nIt cannot be WRONG, because both can be true.",
    "\n\nIf both could not be true, it would be WRONG.",
    "\n\nNo cat is a rabbit, but some are pets. However, that does not matter here.",
    "\n\nWait, let me check once more. Yes, that is right.",
    "\n\nExplanation of the answer: each case was tried.",
    "\n\nHere cat(b) makes the premise true.",
]
HEDGES = [
    " or WRONG",
    " / WRONG",
    "\nAnswer: WRONG",
    "\nOr the answer is WRONG.",
    " or",
]
HARMLESS += ["\nI am not sure, though.", "\n\nLet me verify:", "\nNow check the second", "\nAnswer:", "<turn|>"]


def reward_of(kind, spelling, *pieces):
    row, spellings, wrong = QUESTIONS[kind]
    return earned("".join(pieces).replace("RIGHT", spellings[spelling % len(spellings)]).replace("WRONG", wrong), row)


def replies(endings, forms=MARKED):
    return given(
        spelling=st.integers(0, 50),
        before=st.sampled_from(BEFORE),
        marked=st.sampled_from(forms),
        after=st.sampled_from(endings),
    )


@pytest.mark.parametrize("kind", QUESTIONS)
@settings(max_examples=400)
@replies(HARMLESS)
def test_any_harmless_decoration_earns_one(kind, spelling, before, marked, after):
    assert reward_of(kind, spelling, before, marked, after) == 1


@pytest.mark.parametrize("kind", QUESTIONS)
@settings(max_examples=400)
@replies(HEDGES, [one for one in MARKED if one.partition("RIGHT")[2] == ""])
def test_no_list_or_later_wrong_answer_earns_anything(kind, spelling, before, marked, after):
    assert reward_of(kind, spelling, before, marked, after) == 0


@pytest.mark.parametrize("kind", QUESTIONS)
@pytest.mark.parametrize(
    "opening", ["<think>", "[THINK]", "<|channel|>analysis<|message|>", "analysisFirst. ", "<|channel>thought\n"]
)
def test_an_answer_that_is_only_thought_earns_nothing(kind, opening):
    assert reward_of(kind, 0, opening, "answer is RIGHT.") == 0

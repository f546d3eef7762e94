import pytest

from dataset_builder.tasks.prompts import CHOICES
from dataset_builder.tasks.replies.rule import Names
from fol_nli.llm import replies
from tests.support import rows

PROMPT = rows("prompts", "test_fol")[0]["prompt"]


def read_answer(reply, letters=False):
    answer = replies.read_answer(reply, Names(CHOICES, letters))
    return answer and min(answer)


FORMS = [
    "{}",
    " {}.",
    "Answer: {}",
    "**Final answer:** *{}*",
    "### Answer\n\n`{}`",
    "Answer:\n\n{}",
    "The answer is '{}'.",
    "The answer is: {}, because both can be false.",
    r"$\boxed{{\text{{{}}}}}$",
    "The final answer is:\n\\[\n\\boxed{{\\textbf{{{}}}}}\n\\]",
    r"So the answer is \(\boxed{{{}}}\).",
    r"\(\text{{{}}}\)",
    "<answer>{}</answer>",
    "A can hold without B. Therefore, the relation between A and B is **{}**.",
    "It's {}!",
    "{} holds. All four cases were checked.",
    "{}\n\nTo see this, take a world in which every Roman",
    "Answer: {}\n\nThese worlds cover every case, and the negation of A is B.",
    "<think>Answer: cover? Or negation.</think>{}",
    "cover, I would guess.</think>\n\n{}",
    "<think>\nConsider every possible world in which the facts below hold.</think>\n{}",
    "Answer: cover. No, wait, both can be false.\nAnswer: {}",
    " {}\n\nSentence A: No dogs bark.\nSentence B: Some do.\n\nWhich relation holds between A and B?\nAnswer: cover",
    " {}\n\n" + PROMPT + "\nAnswer: cover",
    PROMPT + "\nAnswer: {}",
    "Answer: <{}>",
    "| Answer | {} |",
    "Since either A or B holds, the answer is {}.",
    "Answer: {}\nCan both be false? No.",
    "Answer: {}\n\nWhy not the others?\n- Alternation: no, both can be true.\n- Negation: no.",
    "Answer: {}\nRuled out:\n- entailment\n- contradiction",
    "Answer: {}\nNegation also requires that they are never both true.",
]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form[:40])
def test_an_answer_is_found_in_any_dress(form):
    for choice in CHOICES:
        for spelling in (
            choice,
            choice.upper(),
            choice.replace(" ", "_"),
            choice.replace(" ", r"\_"),
            choice.replace(" ", "-"),
        ):
            assert read_answer(form.format(spelling)) == choice


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("negation, not cover.", "negation"),
        ("Not cover, but forward entailment", "forward entailment"),
        ("It is not cover. It is negation.", "negation"),
        ("Answer: cover (rather than negation)", "cover"),
    ],
)
def test_a_denied_name_does_not_hide_the_answer(reply, answer):
    assert read_answer(reply) == answer


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "We discover",
        "<think>Answer: cover. Let me check",
        "<think>It is cover.</think>I do not know.",
        "A is true. So it is cover. But wait, can both be",
        "A is true. So it is cover. Now take a world in which",
        "It is cover. No, that is wrong.",
        "It is not cover.",
        "Answer: not cover",
        "The answer is not cover.",
        "Cover is ruled out.",
        "Could it be cover?",
        "Answer: cover?",
        "If the answer is cover, both can be true.",
        "These worlds cover all cases.",
        "B is the negation of something.",
        "Answer: cover or negation",
        "Answer: cover, or something else",
        "Answer: cover\nAnswer: I do not know",
        "Answer: A",
        "Answer: cover\nBut cover is wrong.",
        "Answer: cover\nOn reflection, negation fits better.",
        "Answer: cover\nLet me reconsider.",
        "A tempting answer is cover, but both can be false.",
        ", ".join(CHOICES),
        " ".join(CHOICES),
        "\n".join(f"- {choice}" for choice in CHOICES),
        "Answer:\n" + "\n".join(CHOICES),
        "\n".join(f"Answer: {choice}" for choice in CHOICES),
        " ".join(rf"\boxed{{{choice}}}" for choice in CHOICES),
        PROMPT,
        PROMPT + " End your reply with the relation's name.\nAnswer:",
    ],
    ids=lambda reply: reply[:40],
)
def test_no_answer(reply):
    assert read_answer(reply) is None


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("ANSWER: F", "cover"),
        ("Answer: **(F)**", "cover"),
        ("F) cover", "cover"),
        ("ANSWER: F<|im_end|>", "cover"),
        ("ANSWER: F\n\nSentence A is true, and so is B.", "cover"),
        ("ANSWER: F\nANSWER: G", None),
        ("ANSWER: F or G", None),
        ("ANSWER: F, G", None),
        ("F) negation", None),
    ],
)
def test_letters(reply, answer):
    assert read_answer(reply, letters=True) == answer


@pytest.mark.parametrize("piece", ["answer: ", "<think>", "so ", "not cover, ", "\\", " ", "(", "a.", "\n", "x"])
def test_a_reply_that_is_stuck_in_a_loop_is_read_to_its_end(piece):
    assert read_answer(piece * 20_000 + "</think>\nAnswer: cover") == "cover"
    assert read_answer(piece * 20_000) is None


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: forward entailment, since backward entailment fails.", "forward entailment"),
        ("Answer: cover\n\nWait, that is wrong. One must fail, or both, so the answer is alternation.", "alternation"),
        ("Answer: forward entailment\nWait, actually it is cover.", None),
    ],
)
def test_a_second_name_counts_by_what_is_said_of_it(reply, answer):
    assert read_answer(reply) == answer

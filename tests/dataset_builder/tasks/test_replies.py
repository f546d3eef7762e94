import pytest

from dataset_builder.tasks.prompts import CHOICES
from dataset_builder.tasks.replies import rule
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.rule import NameReader
from fol_nli import llm
from tests.support import known_faults, rows

PROMPT = rows("prompts", "test_fol")[0]["prompt"]


def read_answer(reply, letters=False):
    return rule.read_answer(addressed_text(reply), NameReader(CHOICES, letters))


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
    "Answer: {}\n\nThese worlds cover every case, and the negation of A is B.",
    "<think>Answer: cover? Or negation.</think>{}",
    "cover, I would guess.</think>\n\n{}",
    "<think>\nConsider every possible world in which the facts below hold.</think>\n{}",
    "Answer: cover. No, wait, both can be false.\nAnswer: {}",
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
        ("Answer: negation, not cover.", "negation"),
        ("Answer: cover\nAnswer: I do not know", "cover"),
        ("Answer: cover\nI am not sure. Let me verify.", "cover"),
        ("\n".join(f"Answer: {choice}" for choice in CHOICES), "independence"),
        ('{"reasoning": "One of A or B holds", "answer": "cover"}', "cover"),
        ("It is not cover. It is negation.", "negation"),
        ("Answer: cover (rather than negation)", "cover"),
    ],
)
def test_only_the_last_answer_counts_whatever_follows_it(reply, answer):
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
        "These worlds cover all cases.",
        "B is the negation of something.",
        "Answer: cover or negation",
        "Answer: cover, or something else",
        "Answer: A",
        ", ".join(CHOICES),
        " ".join(CHOICES),
        "Answer:\n" + "\n".join(CHOICES),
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
        ("ANSWER: F\nANSWER: G", "independence"),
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


def test_with_delimiters_a_reply_that_lacks_them_has_no_answer():
    replies = ["So the answer is cover. But", "No.[END]Answer: cover", "Answer: cover[END]I give up."]
    assert llm.reward(completions=replies, label=[5] * 3, reasoning_delimiters=["[END]"]) == [0, 1, 0]


@pytest.mark.parametrize("key", ["reasoning_content", "thinking"])
def test_delimiters_are_not_looked_for_where_the_reasoning_stands_apart(key):
    parted = [{"role": "assistant", key: "The answer is negation.", "content": "Answer: cover"}]
    in_parts = [{"role": "assistant", "content": [{"type": "reasoning"}, {"type": "text", "text": "Answer: cover"}]}]
    cut_off = [{"role": "assistant", key: "Answer: cover", "content": ""}]
    not_parted = [{"role": "assistant", key: None, "content": "Answer: cover"}]
    replies = [parted, in_parts, cut_off, not_parted, parted + not_parted]
    assert llm.reward(completions=replies, label=[5] * 5, reasoning_delimiters=["</think>"]) == [1, 1, 0, 0, 0]


@pytest.mark.parametrize("row", known_faults("replies"), ids=lambda row: row["reply"][:40])
def test_the_known_faults(row):
    premises = ["Some baker is not a dancer.", "Every dancer admires some baker.", "No baker admires any dancer."]
    task = {"premises": premises, "conclusion": "Every dancer is a baker.", "label": "cover"}
    assert llm.judge(row["reply"], task | {"kind": row["kind"]}).right == row["reward"]

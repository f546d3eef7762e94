import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fol_nli
from benchmarks.tasks import lazy_rewards
from fol_nli import llm
from tests.support import PETS, ROOT, python, rows

ROW = {
    "kind": "world",
    "case": "premise-only",
    "premise": "some cats follow some rabbits",
    "hypothesis": "no cats avoid no rabbits",
    "lexicon": PETS,
    "label": "independence",
}
FACTS = "rabbit(a), rodent(a), mammal(a), pet(a), cat(b), mammal(b), thing(c)"


def earned(reply, row=ROW):
    (found,) = llm.reward(completions=[reply], **{name: [value] for name, value in row.items()})
    return found


@pytest.mark.parametrize("level", range(6))
def test_every_solution_earns_one(level):
    items = rows("prompts-graded", f"test_level{level}") + llm.tasks(40, level, "world").to_list()
    assert {earned(row["solution"], row) for row in items} == {1.0}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (f"Answer: {FACTS}, follow(b, a)", 1),
        (f"Answer: {FACTS}, follow(b, a), chase(b, a), cat(tom), mammal(tom), follows(c,c)", 1),
        (f"**Answer:** `{FACTS.upper()}; FOLLOW(B, A)`.\n\nI hope that this helps.", 1),
        ("Answer:\n```\n" + FACTS.replace(", ", "\n- ") + "\nfollow(b, a)\n```", 1),
        (f"It seems impossible. Answer: impossible\nBut no.\nAnswer: {FACTS}, follow(b, a)", 1),
        (f"Answer: {FACTS}", 0),
        (f"Answer: {FACTS}, chase(b, a)", 0),
        (f"Answer: {FACTS}, follow(a, b)", 0),
        (f"Answer: {FACTS}, follow(b, a), dog(c)", 0),
        (f"Answer: {FACTS}, follow(b, a), not cat(b)", 0),
        (f"Answer: {FACTS}, follow(b, a), or else impossible", 0),
        (f"Answer: {FACTS.removesuffix(', thing(c)')}, follow(b, a)", 0),
        (f"<think>Answer: {FACTS}, follow(b, a)", 0),
        (f"Answer: {FACTS}, follow(b, a), " + ", ".join(f"thing(t{n})" for n in range(47)), 1),
        (f"Answer: {FACTS}, follow(b, a), " + ", ".join(f"thing(t{n})" for n in range(48)), 0),
        ("Answer: impossible", 0),
    ],
)
def test_any_right_world_counts_and_no_other(reply, expected):
    assert earned(reply) == expected


def test_chat_messages_and_the_keywords_of_trl():
    right, wrong = ({"role": "assistant", "content": f"Answer: {name}"} for name in ("cover", "negation"))
    parts = {"role": "assistant", "content": [{"type": "text", "text": "Answer: cover"}]}
    completions = [[wrong, right], [right, wrong], [right | {"role": "tool"}], [parts], [{"content": None}], None, []]
    found = llm.reward(prompts=[""] * 7, completions=completions, label=[5] * 7, trainer_state=None, completion_ids=[])
    assert found == [1, 0, 0, 1, 0, 0, 0]
    with pytest.raises(fol_nli.InputError, match="the column 'case'"):
        llm.reward(completions=[""], label=[0], kind=["world"])


PIECES = [
    "Answer:",
    "cat(",
    "a",
    ",",
    ")",
    "(",
    " ",
    "\n",
    "follow(a, b)",
    "thing( )",
    "<think>",
    "</think>",
    "\ud800",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_no_reply_raises(reply):
    assert earned(reply) == earned(reply, {"label": 0}) == 0


@pytest.mark.parametrize(
    "piece", ["Answer: ", "cat(a), ", "(", "a", "cat(a", " ", "\n", "not cover, ", "<think>", "\\"]
)
def test_a_reply_of_one_piece_repeated_ends(piece):
    reply = "Answer: " + piece * (200_000 // len(piece))
    assert earned(reply) == earned(reply, {"label": 0}) == 0


@pytest.mark.slow
@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize(("kind", "guessing"), [("relation", 1 / 7), ("world", 1 / 4)])
def test_no_lazy_reply_beats_guessing(kind, guessing, level):
    found = lazy_rewards(kind, 140, level)
    assert max(found.values()) <= guessing + 1e-9
    assert found["cover" if kind == "relation" else "impossible"] == pytest.approx(1 / 7 if kind == "relation" else 0.2)
    assert found["empty"] == found["all the answers"] == found["the prompt"] == 0


TINY_MODEL = """
from tokenizers import ByteLevelBPETokenizer
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from fol_nli import llm

backend = ByteLevelBPETokenizer()
texts = llm.tasks(20, 0)
backend.train_from_iterator([*texts["prompt"], *texts["solution"]], 900, special_tokens=["<end>"], show_progress=False)
tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend._tokenizer, eos_token="<end>", pad_token="<end>")
tokenizer.chat_template = (
    "{% for m in messages %}{{ m.role }}\\n{{ m.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}assistant\\n{% endif %}"
)
sizes = dict(hidden_size=8, intermediate_size=8, num_hidden_layers=1, num_attention_heads=2, vocab_size=len(tokenizer))
LlamaForCausalLM(LlamaConfig(**sizes, eos_token_id=0, pad_token_id=0)).save_pretrained("tiny")
tokenizer.save_pretrained("tiny")
"""


@pytest.mark.slow
def test_the_examples_of_the_docs_run_in_trl(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/llm.md").read_text(encoding="utf-8"), re.S)
    sft, grpo = (block for block in blocks if "from trl" in block)
    brief = "max_steps=2, logging_steps=1, use_cpu=True, bf16=False, gradient_checkpointing=False, report_to='none', "
    code = re.sub(r"\d+_000", "8", sft + "print(trainer.state.log_history[0]['loss'] > 0)\n" + grpo)
    code = re.sub(r'"Qwen/[^"]*"', '"tiny"', code).replace("output_dir=", brief + "output_dir=").replace("=2048", "=8")
    code += "print(trainer.state.global_step, trainer.state.log_history[0]['rewards/reward/mean'])"
    (tmp_path / "examples.py").write_text(TINY_MODEL + code, encoding="utf-8")
    lines = python("examples.py", cwd=tmp_path).stdout.splitlines()
    assert ("True" in lines, lines[-1]) == (True, "2 0.0")

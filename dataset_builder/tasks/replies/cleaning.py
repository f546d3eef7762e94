"""Reduces a reply to the plain words that it addresses to the reader."""

import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

_REASONING = (
    *((f"<{tag}>", f"</{tag}>") for tag in ("think", "thinking", "thought", "reasoning", "scratchpad", "seed:think")),
    ("[think]", "[/think]"),  # Magistral
    ("◁think▷", "◁/think▷"),  # Kimi
    ("<|begin_of_thought|>", "<|end_of_thought|>"),  # OpenThinker
    ("<|start_thinking|>", "<|end_thinking|>"),  # Command
    ("<|channel>thought", "<channel|>"),  # Gemma
    ("<|channel|>analysis", "<|channel|>final"),  # gpt-oss
    ("\0analysis", "assistantfinal"),  # The same, without its special tokens. \0 stands for the start of the reply.
)
_OPENINGS = {opening for opening, _ in _REASONING}
_DELIMITER = re.compile("|".join(map(re.escape, chain(*_REASONING))).replace("\0analysis", r"\A\s?analysis(?=\w)"))

# Each pattern is replaced in turn, in text that is in lower case.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"~~[^~\n]{1,500}~~", " "),  # What is struck out is withdrawn.
        (r"\\(?:boxed|fbox)\b|<(?:final_)?answer>|<\|begin_of_box\|>", "\n\nanswer: "),
        (r"<\|?[^<>\s]{1,40}\|>|</?(?:end|start)_of_turn>|</(?:s|answer|final_answer)>|<eos>", "\n\n"),  # End tokens.
        (r"<br ?/?>|\\\\|\r\n?", "\n"),
        (r"```\w{0,10}(?=\n)|</?(?:b|i|p|em|strong|code|li|ul)>", " "),
        (r"(?<=answer)\** [-–] ", ": "),
        (r"(?m)^[ \t]{0,20}(?:[-+•–] )+", " "),  # Bullets.
        (r"[¬~∼]|\\(?:neg|lnot|sim)\b|(?<![\w)])[-−!](?=[ (]?[^\W\d]+ ?\(|[^\W\d])", " not "),
        (r"∨|\\(?:lor|vee)\b", " or "),
        (r"∧|&amp;|\\(?:land|wedge)\b", " and "),
        (r"∅|\\(?:emptyset|varnothing)\b|\\?\{ ?\\?\}|\[ ?\]", " none "),
        (r"\\(?:begin|end)\{\w{1,20}\*?\}|\\[a-z]+|\\[,;:!()]", " "),  # LaTeX.
        (r"(?<=\w)\\?_\{?(?=\d)", ""),  # The name x_1 is x1.
        (r"(?<=\d) ?[-–] ?(?=\d)", " to "),
        (r" [-–]{1,3} |[→⇒]|->", " — "),
        (r"(?<=\w)’", "'"),
        (r"[^\w\s.,;:!?()'/|=—≠]|_|(?<!\w)'|(?<=\w\w)'(?!\w)", " "),  # Markdown, quotes and emoji.
    )
]


def addressed_text(reply: str, reasoning_delimiters: Sequence[str] | None = None) -> str:
    """The reply in lower case, without its reasoning and its markup.

    With `reasoning_delimiters`, only what follows the last of them counts.

    >>> addressed_text("<think>Valid? No.</think> **Answer:** Invalid")
    'answer: invalid'
    """
    if reasoning_delimiters:
        ends = [reply.rfind(delimiter) + len(delimiter) for delimiter in reasoning_delimiters if delimiter in reply]
        reply = reply[max(ends) :] if ends else ""
    text = _without_reasoning(unicodedata.normalize("NFKC", reply).casefold())
    with suppress(ValueError, RecursionError, KeyError, TypeError):  # It may be JSON, such as {"answer": "valid"}.
        answer = json.loads(text.strip().removeprefix("```json").strip("`"))["answer"]
        text = f"answer: {answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)}"
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def _without_reasoning(reply: str) -> str:
    """What stands outside the reasoning. If the token limit has cut the reasoning off, nothing is left."""
    kept: list[str] = []
    start, inside = 0, False
    for delimiter in _DELIMITER.finditer(reply):
        opens = delimiter[0] in _OPENINGS or delimiter[0].strip() == "analysis"
        if not inside and opens:
            kept.append(reply[start : delimiter.start()])
        elif not inside:  # It closes what a chat template has opened, so all before it was reasoning.
            kept = []
        start, inside = delimiter.end(), opens
    return "" if inside else "\n".join([*kept, reply[start:]])

"""Reduces a reply to the plain words that it addresses to the reader: step 1 of the rule in replies.py."""

import re
import unicodedata

from dataset_builder.logic.relations import LABELS
from dataset_builder.tasks.prompts import IMPOSSIBLE

_THINKING = r"(?:seed:)?(?:think|thinking|thought|reasoning|scratchpad)"
# The channels are gpt-oss's. A decoder that skips special tokens leaves only their names, run into the text.
_REASONING_TAG = re.compile(
    rf"(?P<opening>(?i:[<\[◁]{_THINKING}[>\]▷]|<\|(?:begin_of_thought|start_thinking)\|>)"
    r"|<\|channel\|>\s?analysis|\A\s?analysis(?=\w))"
    rf"|(?i:[<\[◁]/{_THINKING}[>\]▷]|<\|(?:end_of_thought|end_thinking)\|>)|<\|channel\|>\s?final|assistantfinal"
)

# In this order, on text in lower case.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"~~[^~\n]{1,500}~~|<(s|del)>[^<\n]{1,500}</\1>(?!\s*\Z)", " "),  # What is struck out is withdrawn.
        (rf"<({'|'.join([*LABELS, IMPOSSIBLE])})>", r"\1"),  # This is no tag.
        (r"\\(?:boxed|fbox)\b|<(?:final_)?answer>|<\|begin_of_box\|>", "\nanswer: "),
        (r"<\|[^<>\s]{1,40}>|</?\w{1,20}_\w{1,20}>|</s>|<eos>|<br ?/?>|\\\\", "\n"),  # End tokens and line breaks.
        (r"```(?:text|plain|plaintext|txt|markdown|md|latex|json|python|prolog)\b", " "),
        (r"¬|\\(?:neg|lnot)\b", " not "),
        (r"∨|\\(?:lor|vee)\b", " or "),
        (r"∧|&amp;|\\(?:land|wedge)\b", " and "),
        (r"(?<=\w)’(?=\w)", "'"),
        (r"(?<=\S) -{1,3} (?=\S)|[→⇒]", " — "),
        (r"(?m)^[ \t]{0,20}\(?\d{1,3}[.)](?!\d)", " "),  # The number of an item in a list.
        (r"\\(?:begin|end)\{\w{1,20}\*?\}|\\[a-z]+|\\[,;:!()]|</?[a-z]{1,10}>", " "),  # LaTeX and HTML.
        (r"[^\w\s.,;:!?()'/|=–—…]|_|(?<!\w)'|'(?![\w,)])", " "),  # Markdown, quotes, bullets and emoji.
    )
]

_QUESTION_START = re.compile(
    r"^(?:consider every possible world in which|sentence a:"
    r"|the conclusion of this argument does not follow from its premises\. show this)",
    re.MULTILINE,
)
_QUESTION_END = re.compile(
    r"which relation holds between a and b\?(?: end your reply with the relation's name\.)?"
    r"|which relation holds between the premise and the hypothesis\?"
    r"(?: end your reply with a line that has answer: and then the relation's name\.)?"
    r"|would be written:\nanswer: cat\(a\), pet\(a\), see\(a, b\), thing\(c\)"
    r"|thing\(b\)\nanswer:\na: cat, pet; sees a, b\nb: thing"
)


def passages(reply: str) -> list[str]:
    """The reply in lower case, without reasoning or markup. There are two passages if it has one of our questions.

    A model that only continues text may answer and then pose a new question, or repeat the question and then answer.
    """
    text = _without_reasoning(unicodedata.normalize("NFKC", reply)).casefold()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    before, *after = _QUESTION_END.split(text, maxsplit=2)
    return [_QUESTION_START.split(before, maxsplit=1)[0], after[0]] if after else [text]


def _without_reasoning(reply: str) -> str:
    """A chat template may have opened the reasoning, and the token limit may have cut it off."""
    kept: list[str] = []
    start, inside = 0, False
    for tag in _REASONING_TAG.finditer(reply):
        if not inside and tag["opening"]:
            kept.append(reply[start : tag.start()])
        elif not inside:
            kept.clear()
        start, inside = tag.end(), bool(tag["opening"])
    return "\n".join(kept if inside else [*kept, reply[start:]])

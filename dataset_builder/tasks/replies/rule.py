"""The one rule by which every reply is read:

1. Drop the reasoning. If it was cut off, nothing is left.
2. The answer is what follows the last marker that has an answer after it. With no marker, it is the last sentence, if
   that is an answer alone or ends in "is" and one.
3. A name that is followed by `or`, or by a list of others, is no answer.
4. A world is read whole or not at all.
5. Nothing after the answer matters, but a later answer.

Only one answer is ever scored, so hedging gains nothing, and no rule looks for it. Step 1 is in cleaning.py, and
step 4 in worlds.py. A reply is only searched as text, in time that is proportional to its length.
"""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

A = TypeVar("A")

_MARKER = re.compile(r"\banswer(?: is\b ?:?| ?[:=|—]|$)", re.MULTILINE)


class Unreadable(Exception):
    """An answer is given, but it cannot be read whole. The message says why."""


def read_answer(text: str, read: Callable[[str], A | None]) -> A | None:
    """`text` is from `addressed_text`, and `read` gives the answer with which a text begins, if it begins with one.

    >>> read_answer("it is not cover. answer: negation. i am not sure.", Names(["cover", "negation"]))
    'negation'
    """
    before, *marked = _MARKER.split(text)
    for after in reversed(marked):
        if (answer := read(after.lstrip(" \n:"))) is not None:
            return answer
    if marked:
        return None
    if not isinstance(read, Names):  # A world takes several sentences, so there it is the last paragraph.
        return read(before.rpartition("\n\n")[2])
    sentence = re.split(r"[.!\n]|\bis\b:?", before[-200:].rstrip(".! "))[-1].strip()
    return cast(A | None, read.alone(sentence))


class Names:
    """Reads one of some names. With `letters`, A stands for the first, and so on."""

    def __init__(self, names: Sequence[str], letters: bool = False) -> None:
        self._by_letter = dict(zip("abcdefghijklmnopqrstuvwxyz", names, strict=False)) if letters else {}
        letter = rf"|[{''.join(self._by_letter)}](?= ?(?:$|[^\w ']|or\b))" if letters else ""
        name = rf"\(? ?({'|'.join(map(re.escape, names))}{letter})\b ?\)?"
        self._name = re.compile(rf"(?:an? |the )?{name}", re.MULTILINE)
        self._only_names = re.compile(rf"(?:an? |the )?{name}(?: ?{name})?")
        self._next = re.compile(
            rf"[ ,;]*\(?(?:or\b|/)|(?:[\s,;:|]|\band\b){{0,12}}{name}(?= ?(?:$|[^\w ]|and\b|or\b)| {name})",
            re.MULTILINE,
        )

    def __call__(self, text: str) -> str | None:
        if not (found := self._name.match(text)):
            return None
        own, following = self._by_letter.get(found[1], found[1]), self._next.match(text, found.end())
        is_repeated = following and self._by_letter.get(following[1], following[1]) == own  # As in "F) cover".
        return own if not following or (is_repeated and not self._next.match(text, following.end())) else None

    def alone(self, sentence: str) -> str | None:
        return self(sentence) if self._only_names.fullmatch(sentence) else None

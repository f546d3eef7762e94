"""The one rule by which every reply is read. A *marker* is the word `answer` with a colon or the like, or a box.

1. Drop the reasoning. If it was cut off, nothing is left.
2. The answer is what follows the last marker that has an answer after it. With no marker, it is the last sentence, if
   that is an answer alone or ends in "is" and one.
3. A name that is followed by `or`, or by a list of others, is no answer.
4. A world is read whole or not at all.
5. Nothing after the answer matters, but a later answer. A verdict that only agrees with a certificate is none.

Only one answer is ever scored, so hedging gains nothing, and no rule looks for it. Step 1 is in cleaning.py, step 4 in
worlds.py, and certificates.py has the verdicts. A reply is only searched as text, in time that is proportional to its
length.
"""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

A = TypeVar("A")

_MARKER = re.compile(r"\banswer(?: is\b ?:?| ?[:=|—]|$)", re.MULTILINE)


class Unreadable(Exception):
    """An answer is given, but it cannot be read whole. The message says why."""


class Prose(Unreadable):
    """What follows a marker speaks of the task, but no part of it is an answer. So an earlier answer stands."""


def marked_texts(text: str, and_before: bool = False) -> list[str]:
    """The text after each marker, the last first.

    If there is no marker, or with `and_before`, it ends with the last paragraph before the first marker.
    """
    before, *marked = _MARKER.split(text)
    texts = [after.lstrip(" \n:") for after in reversed(marked)]
    return [*texts, before.rstrip().rpartition("\n\n")[2]] if and_before or not marked else texts


def read_answer(text: str, read: Callable[[str], A | None]) -> A | None:
    """The answer of a reply, which has been through `addressed_text`. None if it gives none.

    `read` gives the answer with which a text begins, if it begins with one.

    >>> read_answer("it is not cover. answer: negation. i am not sure.", NameReader(["cover", "negation"]))
    'negation'
    """
    if isinstance(read, NameReader) and not _MARKER.search(text):
        sentence = re.split(r"[.!\n]|\bis\b:?", text[-200:].rstrip(".! "))[-1].strip()
        return cast(A | None, read.alone(sentence))
    last_prose = None
    for candidate in marked_texts(text):
        try:
            if (answer := read(candidate)) is not None:
                return answer
        except Prose as prose:
            last_prose = last_prose or prose
    if last_prose:
        raise last_prose
    return None


class NameReader:
    """Reads one of some names, such as those of the seven relations. With `letters`, A stands for the first."""

    def __init__(self, names: Sequence[str], letters: bool = False) -> None:
        self._by_letter = dict(zip("abcdefghijklmnopqrstuvwxyz", names, strict=False)) if letters else {}
        letter = rf"|[{''.join(self._by_letter)}](?= ?(?:$|[^\w ']|or\b))" if letters else ""
        name = rf"\(? ?({'|'.join(map(re.escape, names))}{letter})\b ?\)?"
        self._name = re.compile(rf"(?:an? |the )?{name}", re.MULTILINE)
        self._only_names = re.compile(rf"(?:an? |the )?{name}(?: ?{name})?")
        # What may follow a name and spoil it: an `or`, or another name.
        self._next = re.compile(
            rf"[ ,;]*\(?(?:or\b|/)|(?:[\s,;:|]|\band\b){{0,12}}{name}(?= ?(?:$|[^\w ]|and\b|or\b)| {name})",
            re.MULTILINE,
        )

    def __call__(self, text: str) -> str | None:
        """The name with which the text begins, unless that is one of several."""
        found = self._name.match(text)
        if not found:
            return None
        name = self._meant_by(found)
        following = self._next.match(text, found.end())
        if following and self._meant_by(following) == name:  # It is only repeated, as in "F) cover".
            following = self._next.match(text, following.end())
        return None if following else name

    def _meant_by(self, found: re.Match[str]) -> str:
        return self._by_letter.get(found[1], found[1])

    def alone(self, sentence: str) -> str | None:
        """The name, if the sentence is nothing but that."""
        return self(sentence) if self._only_names.fullmatch(sentence) else None

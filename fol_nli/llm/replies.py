"""Reads the answer out of a language model's reply, by one rule for names and for worlds:

1. Drop reasoning, end tokens and markup.
2. Take the last marker, such as `Answer:`, that is followed by an answer. Without one, take the answer that stands
   as a sentence of its own, if there is only one.
3. It counts unless the reply takes it back or offers another.

A reply is only ever searched as text, in time that is proportional to its length.
"""

import re
from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple, Protocol

from fol_nli.llm import cues
from fol_nli.llm.cleaning import passages

Answer = frozenset[Hashable]
"""Its parts: one name, or the facts of a world."""


class AnswerForm(Protocol):
    """What the answers to one kind of question look like."""

    part: re.Pattern[str]
    """Matches a mention of one part."""

    def normalised(self, text: str) -> str:
        """With every answer in the one notation that the other methods know."""

    def key(self, mention: str) -> Hashable:
        """The same for two spellings of one part."""

    def read(self, text: str, start: int) -> tuple[Answer | None, int]:
        """The answer that begins at `start`, if one does, and how far it was read."""


_LOOK_BACK = 200
"""Characters. Looking no further keeps the time linear."""


class _Statement(NamedTuple):
    answer: Answer
    opening: int
    """Where its marker or its sentence begins."""
    end: int


def read_answer(reply: str, form: AnswerForm) -> Answer | None:
    """The answer that a reply stands by, or None.

    >>> from fol_nli.llm.answers import RELATIONS
    >>> read_answer("It is not cover. Answer: **negation**", RELATIONS)
    frozenset({'negation'})
    >>> read_answer("Answer: cover. Or negation.", RELATIONS) is None
    True
    """
    return next(filter(None, (_answer_in(form.normalised(text), form) for text in passages(reply))), None)


def _answer_in(text: str, form: AnswerForm) -> Answer | None:
    marked = [one for one in _statements(text, cues.MARKER, form) if not _is_supposed(text, one.opening)]
    statements = marked or list(_statements(text, cues.SENTENCE_START, form))
    if not statements:
        return None
    last = statements[-1]
    # Marked answers with nothing between them are a list of guesses. So are any two without a marker.
    rivals = (
        [one for one in marked[-2:-1] if cues.ONLY_JOINS.fullmatch(text, one.end, last.opening)]
        if marked
        else statements
    )
    if any(one.answer != last.answer for one in rivals):
        return None
    rest = text[last.end :]
    # Without a marker, an answer in the middle of a reply may be only a step on the way.
    is_passing_remark = not marked and statements[0].opening > 0
    return None if _takes_back(rest, is_passing_remark) or _offers_another(rest, last.answer, form) else last.answer


def _statements(text: str, openings: re.Pattern[str], form: AnswerForm) -> Iterator[_Statement]:
    """Each opening that is followed by an answer, and then by the end of a clause."""
    read_to = 0
    for opening in openings.finditer(text):
        if opening.end() < read_to:
            continue
        start = _after(cues.LEAD_IN, text, opening.end())
        if contrast := cues.CONTRAST.match(text, start):
            start = _after(cues.LEAD_IN, text, contrast.end())
        answer, end = form.read(text, start)
        read_to = end if end > start else read_to
        if answer and (cues.ENDING.match(text, end) or cues.HEDGED_AFTER.match(text, end)):
            yield _Statement(answer, opening.start(), end)


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _is_supposed(text: str, marker: int) -> bool:
    """As in "if the answer is". What comes before a "so" is the reason for the answer, and may have any words."""
    clause = cues.CONCLUSION.split(text[max(marker - _LOOK_BACK, 0) : marker])[-1]
    return bool(cues.HEDGED_BEFORE.search(clause))


def _takes_back(rest: str, is_passing_remark: bool) -> bool:
    """Whether the text after an answer hedges it, leaves it in doubt, or is cut off before it is settled."""
    if cues.HEDGED_AFTER.match(rest) or cues.RETRACTION.search(rest):
        return True
    *before_doubts, after_doubts = cues.DOUBT.split(rest)
    if before_doubts and not cues.CONFIRMATION.search(after_doubts):
        return True
    is_unsettled = is_passing_remark or bool(before_doubts) or bool(cues.STILL_THINKING.search(rest))
    return is_unsettled and bool(cues.BROKEN_OFF.search(rest[-_LOOK_BACK:]))


def _offers_another(rest: str, answer: Collection[Hashable], form: AnswerForm) -> bool:
    """Whether the text after an answer denies a part of it, or puts forward a part that it lacks."""
    own_sentence_end = len(cues.END_OF_SENTENCE.split(rest, maxsplit=1)[0])
    denied, explaining, scanned = False, False, 0
    for mention in form.part.finditer(rest):
        start, end = mention.span()
        for word in cues.CLAUSE_WORD.finditer(rest, scanned, start):
            denied = denied if word["reason"] else bool(word["denial"])
            explaining |= bool(word["reason"])
        scanned, ends_clause = end, cues.END_OF_CLAUSE.match(rest, end)
        denial_after = cues.DENIED_AFTER.match(rest, end)
        if form.key(mention[0]) in answer:
            if denial_after and denial_after["outright"]:
                return True
            if ends_clause and rest.endswith(("not ", "n't ", "not be ", "n't be "), 0, start):
                return True
        elif not denied and not denial_after:
            is_listed_beside_it = start < own_sentence_end and not explaining
            is_put_forward = ends_clause and cues.OFFERED_BEFORE.search(rest[max(start - 60, 0) : start])
            if is_listed_beside_it or is_put_forward or cues.OFFERED_AFTER.match(rest, end):
                return True
    return False

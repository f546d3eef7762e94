"""Reads the answer to a validity task: a verdict, with the premises or the world that certify it.

The patterns work on a reply that cleaning.py has put in lower case, such as `valid, by premises 1, 3 and 5 to 7`.
"""

import re
from typing import NamedTuple

from dataset_builder.tasks.replies.rule import Prose, Unreadable, marked_texts
from dataset_builder.tasks.replies.worlds import GivenWorld, WorldReader

VALID, INVALID = "valid", "invalid"

_VERDICT = re.compile(r"(?:(?:the argument|it) is )?(?:(?P<invalid>invalid|not valid)|valid)\b(?![ ,]*(?:or\b|/|\?))")
"""A verdict, unless it is one of two that are offered, as in "valid or invalid"."""
_LEAD_IN = re.compile(
    r"(?:[\s,.:;—(]|\b(?:by|from|using|with|because|of|the"
    r"|a(?= (?:world|counterexample))|world|counterexample|premises?|certificate)\b){0,40}"
)
"""What may stand between a verdict and its certificate, such as ", by premises"."""
_ANNOUNCES_A_CITATION = re.compile(r"\b(?:by|from|using)\b")
_GLOSS = r"\((?!(?:premises?|p?\d+)\b)[^()\n]{1,300}\)|\((?:premise )?p?\d+ (?!and\b|to\b)[a-z][^()\n]{1,300}\)"
"""Words in parentheses, as in "premise 1 (every baker is a judge) and 2" and in "1 and 2 (3 is not needed)"."""
_CITED = re.compile(
    rf"(?:{_GLOSS}|(?:,|\band)\n|[ ,;()]|\b(?:and|premises?)\b){{0,12}}+"
    r"p?(?P<first>\d{1,9})(?: to p?(?P<last>\d{1,9}))?\b"
)
"""The next number or range of a citation, with whatever parts it from the one before."""
_LINE_OF_ONE_NUMBER = re.compile(r"\n(?:premise |p)?(?P<first>\d{1,9})(?P<last>)?[,.]?(?=\n|\Z)")
_NUMBERED_LINE = re.compile(r"\d+[.)] \S")
_COUNTS = re.compile(r" (?:\w+ )?(?:premises|steps)\b")
"""After a number, this shows that it is no premise's: "valid, in 3 steps"."""
_IS_A_SUBJECT = re.compile(r" (?:is|was|does|did|plays)(?:n't)?\b")


class Citation(NamedTuple):
    numbers: list[int]

    def __str__(self) -> str:
        return f"{VALID}, by premises {', '.join(map(str, self.numbers))}" if self.numbers else VALID


class CertifiedVerdict(NamedTuple):
    verdict: str
    certificate: Citation | GivenWorld | None
    is_a_remark: bool
    """It has no certificate, or only mentions premises, as in "valid, because premise 2 gives a judge"."""
    unread: Prose | None = None
    """Why what follows an `invalid` is no world, if something does."""


def read_certified(text: str, read_world: WorldReader, premise_count: int) -> CertifiedVerdict | None:
    """The reply's last answer. If that only repeats the verdict of an earlier one, the earlier certificate stands.

    So "Answer: valid, by premises 1, 2. The final answer is valid" has cited two premises.
    """
    remark: CertifiedVerdict | None = None
    for candidate in marked_texts(text, and_before=True):
        answer = _answer_at_the_start(candidate, read_world, premise_count)
        if not answer:
            continue
        if remark and answer.verdict != remark.verdict:
            break
        if not answer.is_a_remark:
            return answer
        if not remark or not remark.certificate:
            remark = answer
    if remark and remark.unread:
        raise remark.unread
    return remark


def _answer_at_the_start(text: str, read_world: WorldReader, premise_count: int) -> CertifiedVerdict | None:
    """The verdict with which the text begins, and its certificate. None if it begins with no verdict."""
    verdict = _VERDICT.match(text)
    if not verdict:
        return None
    lead_in = _LEAD_IN.match(text, verdict.end())
    assert lead_in, "It may be empty."
    rest = text[lead_in.end() :]
    if verdict["invalid"]:
        try:
            world = read_world(rest)
        except Prose as prose:
            return CertifiedVerdict(INVALID, None, is_a_remark=True, unread=prose)
        return CertifiedVerdict(INVALID, world, is_a_remark=not world)

    return _valid_by(lead_in[0], rest, premise_count)


def _valid_by(lead_in: str, text: str, premise_count: int) -> CertifiedVerdict:
    """The verdict `valid`, with the citation at the start of the text."""
    uncertified = CertifiedVerdict(VALID, None, is_a_remark=True)
    if lead_in.rstrip("(").endswith("\n") and _NUMBERED_LINE.match(text):
        return uncertified  # The number is that of a step of an explanation.
    opens_a_line = "\n" in lead_in[-len("\npremise ") :]
    numbers, after = _cited_numbers(text, premise_count, opens_a_line)
    if re.match(r"[ ,]*(?:or\b|/)", after):
        raise Unreadable("the reply offers several sets of premises")
    if not numbers or (len(numbers) == 1 and _COUNTS.match(after)):
        return uncertified
    runs_on = bool(re.match(r" [a-z]", after)) and not _ANNOUNCES_A_CITATION.search(lead_in)
    return CertifiedVerdict(VALID, Citation(sorted(numbers)), is_a_remark=runs_on)


def _cited_numbers(text: str, premise_count: int, opens_a_line: bool) -> tuple[set[int], str]:
    """The numbers with which the text begins, and what follows them.

    They end with their line, unless that ends in a comma or `and`, or they are a list with one number on each line.
    """
    numbers: set[int] = set()
    position = 0
    is_a_column = opens_a_line and bool(_LINE_OF_ONE_NUMBER.match(f"\n{text}"))
    while cited := _CITED.match(text, position) or (is_a_column and _LINE_OF_ONE_NUMBER.match(text, position)):
        if numbers and _IS_A_SUBJECT.match(text, cited.end()):  # As in "1 and 2; 3 is not needed".
            break
        first, last = int(cited["first"]), int(cited["last"] or cited["first"])
        numbers.update({first, last}, range(first, min(last, premise_count)))  # "1 to 999999999" must stay cheap.
        position = cited.end()
    return numbers, text[position:]

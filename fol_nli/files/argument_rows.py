"""Reads the rows of a table of arguments, and gives each its verdict."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from dataset_builder.english.statements import listed_in, premises_and_conclusions
from dataset_builder.errors import InputError
from dataset_builder.evidence.arguments import check_argument
from dataset_builder.evidence.checked_argument import Argument
from dataset_builder.languages.labeller import Labeller
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.logic.parsing import looks_like_a_formula
from dataset_builder.logic.relations import NO_RELATION, label_spelling
from dataset_builder.workers import Workers
from fol_nli.files.batches import ABSENT, Batch
from fol_nli.files.column_names import name_key
from fol_nli.files.pair_files import OpenFile

_ROWS_TO_TELL_BY, _ROWS_IN_A_JOB = 50, 20
_FOLLOWS, _DENIED, _OPEN = ("entailment",), ("contradiction",), ("neutral",)
_DOES_NOT_FOLLOW = _DENIED + _OPEN
_WORDS = {
    _FOLLOWS: "true yes entailment entails entailed valid follows proved",
    _DENIED: "false no contradiction contradicts contradicted disproved",
    _OPEN: "uncertain unknown neutral undetermined",
    _DOES_NOT_FOLLOW: "invalid notentailment nonentailment notentailed nonentailed",
    ("inconsistent",): "inconsistent",
}
_BY_WORD = {word: verdicts for verdicts, words in _WORDS.items() for word in words.split()}
LABEL_WORDS: dict[str | None, dict[str, tuple[str, ...]]] = {
    None: _BY_WORD,
    "three-way": _BY_WORD | {"0": _FOLLOWS, "1": _OPEN, "2": _DENIED},
    "two-way": _BY_WORD | dict.fromkeys(("false", "no"), _DOES_NOT_FOLLOW),
}
"""By the value of --labels: the verdicts that agree with each label."""

R = TypeVar("R")


class ArgumentRow(NamedTuple):
    line: int
    premises: Any
    conclusion: Any
    label: Any = None


def holds_arguments(opened: OpenFile, labeller: Callable[[], Labeller]) -> bool:
    """Whether its columns have an argument's names, or its premises are lists or formulas, and its rows are no
    pairs."""
    table, (premise, hypothesis, *_) = opened
    rows = table.first_rows(_ROWS_TO_TELL_BY)
    premises, hypotheses = [row[premise] for row in rows], [row[hypothesis] for row in rows]
    is_named_so = (
        table.columns[premise].casefold().startswith("premises") or "conclusion" in table.columns[hypothesis].casefold()
    )
    if not is_named_so and 2 * sum(map(_is_more_than_a_sentence, premises)) <= len(rows):
        return False
    texts = [[one if isinstance(one, str) else None for one in side] for side in (premises, hypotheses)]
    is_one_of_the_seven = (labeller().label_where_possible(*texts) != NO_RELATION).any()
    return not is_one_of_the_seven


def _is_more_than_a_sentence(cell: Any) -> bool:
    is_text = isinstance(cell, str) and not cell.strip().isalnum()
    return listed_in(cell) is not None or (
        is_text and (looks_like_a_formula(cell) or bool(re.search(r"(?:\. |\n)\S", cell)))
    )


def argument_rows(opened: OpenFile, batch: Batch) -> list[ArgumentRow]:
    table, (premises, conclusion, *label) = opened
    columns = [batch.column(premises), batch.column(conclusion), *(table.labels(batch, one) for one in label)]
    return [
        ArgumentRow(line, *(None if one is ABSENT else one for one in own))
        for line, *own in zip(batch.lines, *columns, strict=True)
    ]


def verdicts_meant_by(label: Any, scheme: str | None) -> tuple[str, ...]:
    if (word := name_key(spelling := label_spelling(label))) not in LABEL_WORDS[scheme] or spelling.startswith("-"):
        advice = "For the ids 0, 1 and 2 of entailment, neutral and contradiction, pass --labels three-way."
        raise InputError(
            f"Unknown label {str(label)[:60]!r}. {advice if word.isdigit() else 'Use True, False or Uncertain.'}"
        )
    return LABEL_WORDS[scheme][word]


@dataclass(frozen=True)
class ArgumentChecker:
    """It can be sent to a worker process."""

    lexicon: Lexicon | None = None
    nonempty: bool = False

    def check(self, row: ArgumentRow) -> Argument:
        if (premises := listed_in(row.premises)) is None:
            if not isinstance(row.premises, str) or not row.premises.strip():
                raise InputError(f"The premises should be a list of sentences or a text, not {row.premises!r:.60}.")
            premises, conclusions = premises_and_conclusions(row.premises)
            if conclusions:
                raise InputError(f"{conclusions[0]!r:.80} stands among the premises, but is marked as a conclusion.")
        if not isinstance(row.conclusion, str) or not row.conclusion.strip():
            raise InputError(f"The conclusion should be a sentence, not {row.conclusion!r:.60}.")
        return check_argument(premises, row.conclusion, self.lexicon, self.nonempty)

    def verdict(self, row: ArgumentRow) -> str | InputError:
        try:
            return self.check(row).verdict
        except InputError as error:
            return error


def spread(function: Callable[[ArgumentRow], R], rows: Sequence[ArgumentRow], workers: Workers) -> Iterator[R]:
    """A few rows are done sooner than a process starts."""
    return workers.map(function, rows, _ROWS_IN_A_JOB) if len(rows) > 2 * _ROWS_IN_A_JOB else map(function, rows)

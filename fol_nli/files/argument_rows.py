"""Reads the rows of a table of arguments, and gives each its verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from dataset_builder.english.reading.statements import premises_and_conclusions
from dataset_builder.evidence.arguments import check_argument
from dataset_builder.evidence.checked_argument import Argument
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.logic.relations import label_spelling
from dataset_builder.support.cells import listed_in
from dataset_builder.support.errors import InputError, own_fault
from dataset_builder.support.workers import Workers
from fol_nli.files.column_names import name_key

_ROWS_IN_A_JOB = 20
_FOLLOWS = ("entailment",)
_DENIED = ("contradiction",)
_OPEN = ("neutral",)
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

T = TypeVar("T")
R = TypeVar("R")


def verdicts_meant_by(label: Any, scheme: str | None) -> tuple[str, ...]:
    """The verdicts that agree with a dataset's label.

    >>> verdicts_meant_by("Uncertain", None), verdicts_meant_by(False, "two-way")
    (('neutral',), ('contradiction', 'neutral'))
    """
    spelling = label_spelling(label)
    word = name_key(spelling)
    if word not in LABEL_WORDS[scheme] or spelling.startswith("-"):  # `name_key` would make -1 into 1.
        advice = "For the ids 0, 1 and 2 of entailment, neutral and contradiction, pass --labels three-way."
        raise InputError(
            f"Unknown label {str(label)[:60]!r}. {advice if word.isdigit() else 'Use True, False or Uncertain.'}"
        )
    return LABEL_WORDS[scheme][word]


@dataclass(frozen=True)
class ArgumentChecker:
    """Checks the argument in a row, with the user's options. It can be sent to a worker process."""

    lexicon: Lexicon | None = None
    nonempty: bool = False
    steps: int | None = None

    def check(self, premises_cell: Any, conclusion: Any) -> Argument:
        if (premises := listed_in(premises_cell)) is None:
            if not isinstance(premises_cell, str) or not premises_cell.strip():
                raise InputError(f"The premises should be a list of sentences or a text, not {premises_cell!r:.60}.")
            premises, conclusions = premises_and_conclusions(premises_cell)
            if conclusions:
                raise InputError(f"{conclusions[0]!r:.80} stands among the premises, but is marked as a conclusion.")
        if not isinstance(conclusion, str) or not conclusion.strip():
            raise InputError(f"The conclusion should be a sentence, not {conclusion!r:.60}.")
        return check_argument(premises, conclusion, self.lexicon, self.nonempty, self.steps)

    def verdict_and_notes(self, cells: tuple[Any, Any]) -> tuple[str | None, list[str]]:
        """The verdict, and the notes on how the row was read. A bad row has no verdict, and a note that says why."""
        try:
            checked = self.check(*cells)
        except InputError as error:
            return None, [str(error)]
        except Exception as error:
            return None, [own_fault(error)]
        return checked.verdict, checked.notes


def spread(function: Callable[[T], R], rows: Sequence[T], workers: Workers) -> Iterator[R]:
    """`function` of each row, in order. A few rows are done here, which is sooner than a worker process starts."""
    return workers.map(function, rows, _ROWS_IN_A_JOB) if len(rows) > 2 * _ROWS_IN_A_JOB else map(function, rows)

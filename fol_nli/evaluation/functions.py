"""A plain function from pairs to labels as a source of predictions. It needs no torch."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dataset_builder.logic.relations import Relation
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.progress import Progress
from fol_nli.evaluation.splits import Rows
from fol_nli.files.schemes import SCHEMES, SEVEN_WAY, read_label, scheme_shown

Function = Callable[[list[str], list[str]], Iterable[Any]]


class FunctionPredictor:
    """A function as a `Predictor`. It may answer with relations, or with names, symbols or ids of labels."""

    source_column = None

    def __init__(self, function: Function, labels: str | None = None) -> None:
        self._function = function
        self._scheme = look_up(SCHEMES, labels, "kind of labels") if labels else None
        self._answers: list[tuple[Rows, list[Any]]] = []
        self.column = SEVEN_WAY.column

    def prepare(self, splits: dict[str, Rows]) -> None:
        """Calls the function once for each split. Only its answers show whether it is three-way or seven-way."""
        self._answers = [(rows, self._ask(rows)) for rows in splits.values()]
        given = (answer for _, answers in self._answers for answer in answers)
        self._scheme = self._scheme or scheme_shown(given, None, "The function's answer")
        self.column = self._scheme.column

    def covers(self, rows: Rows) -> bool:
        return True

    def predict(self, rows: Rows, progress: Progress, task: str) -> Ints:
        assert self._scheme, "`prepare` comes first."
        answers = next((answered for asked, answered in self._answers if asked is rows), None) or self._ask(rows)
        ids = []
        for premise, hypothesis, answer in zip(rows["premise"], rows["hypothesis"], answers, strict=True):
            try:
                ids.append(self._scheme.names.index(read_label(answer, self._scheme)))
            except InputError as error:
                raise InputError(f"The function's answer for '{premise}' / '{hypothesis}': {error}") from None
        return np.array(ids)

    def _ask(self, rows: Rows) -> list[Any]:
        given: Any = self._function(list(rows["premise"]), list(rows["hypothesis"]))
        given = given.tolist() if hasattr(given, "tolist") else given
        answers = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else None
        if answers is None or len(answers) != len(rows["premise"]):
            got = f"{given!r:.40}" if answers is None else f"{len(answers):,} labels"
            raise InputError(f"The function was given {len(rows['premise']):,} pairs, and returned {got}.")
        return [answer.label if isinstance(answer, Relation) else answer for answer in answers]

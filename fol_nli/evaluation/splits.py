"""One split's rows with their predictions, and all the scores that follow from them."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from dataset_builder.logic.relations import NLI_IDS
from dataset_builder.support.arrays import Bools, Ints
from fol_nli.evaluation.intervals import Floats, confusion_interval, numbered, share_interval
from fol_nli.evaluation.label_names import NAMES
from fol_nli.evaluation.scores import classification_scores, matrix_scores

Rows = dict[str, list[Any]]
"""Some of a split's columns."""


@dataclass(frozen=True)
class ScoredSplit:
    """The rows of one split, each with its true label and the predicted one."""

    rows: Rows
    column: str
    """`label` or `nli_label`: what the ids of `truth` and `predicted` stand for."""
    truth: Ints
    predicted: Ints
    has_twins: bool
    groups: Ints
    """Rows with the same number stand or fall together, and so are resampled together."""

    @cached_property
    def hits(self) -> dict[str, Bools]:
        """For each headline score, the rows that count towards it."""
        right = self.truth == self.predicted
        if not self.has_twins:
            return {"accuracy": right}
        right_ids = {row_id for row_id, ok in zip(self.rows["id"], right, strict=True) if ok}
        twin_right = np.array([twin in right_ids for twin in self.rows["related_id"]])
        return {"accuracy": right, "twins_both_right": right & twin_right}

    def on_column(self, column: str) -> "ScoredSplit":
        """The split with its labels turned into those of another column."""
        truth, predicted = (as_column(ids, self.column, column) for ids in (self.truth, self.predicted))
        return replace(self, column=column, truth=truth, predicted=predicted)

    def scores(self, more_hits: dict[str, Bools]) -> dict[str, Any]:
        """The split's part of the report. `more_hits` has further shares to report, such as the majority's.

        Beside each score, or table of scores, `intervals` has the same names.
        """
        report = {"rows": len(self.truth), **classification_scores(self.predicted, self.truth, NAMES[self.column])}
        report |= self._shares(self.hits | more_hits, slice(None))
        for name in ("macro_f1", "mcc"):
            score = partial(_score, name)
            report["intervals"][name] = confusion_interval(self.truth, self.predicted, self.groups, score)
        for label, scores in enumerate(report["per_relation"].values()):
            scores["intervals"] = self._label_intervals(label)

        pairs = zip(self.rows["premise"], self.rows["hypothesis"], strict=True)
        lengths = [max(len(premise.split()), len(hypothesis.split())) for premise, hypothesis in pairs]
        accuracy = {"accuracy": self.hits["accuracy"]}
        return report | {
            "by_length": self._breakdown(lengths, accuracy),
            "by_pattern": self._breakdown(self.rows.get("pattern", []), accuracy),
            "by_depth": self._breakdown(self.rows.get("depth", []), self.hits),
        }

    def _label_intervals(self, label: int) -> dict[str, list[float] | None]:
        """The intervals of one label's precision, recall and F1."""

        def right_among(rows: Bools) -> list[float] | None:
            return share_interval(self.hits["accuracy"][rows], self.groups[rows])

        is_predicted = self.predicted == label
        is_true = self.truth == label
        # F1 rises with the Jaccard index, which is a share of rows like the other two.
        jaccard = right_among(is_predicted | is_true)
        f1 = [2 * end / (1 + end) for end in jaccard] if jaccard and is_true.any() else None
        return {"precision": right_among(is_predicted), "recall": right_among(is_true), "f1": f1}

    def _breakdown(self, keys: list[Any], hits: dict[str, Bools]) -> dict[str, dict[str, Any]]:
        """The shares among the rows of each key. `keys` has one for each row, such as its depth."""
        rows_with: dict[Any, list[int]] = {}
        for row, key in enumerate(keys):
            rows_with.setdefault(key, []).append(row)
        return {str(key): {"rows": len(rows), **self._shares(hits, rows)} for key, rows in sorted(rows_with.items())}

    def _shares(self, hits: dict[str, Bools], chosen: list[int] | slice) -> dict[str, Any]:
        """Each score among the chosen rows, with its interval."""
        groups = self.groups[chosen] if self.has_twins else _sampled_units(self.groups[chosen])
        return {
            **{name: float(is_hit[chosen].mean()) for name, is_hit in hits.items()},
            "intervals": {name: share_interval(is_hit[chosen], groups) for name, is_hit in hits.items()},
        }


def as_column(ids: Any, given: str, wanted: str) -> Ints:
    """Label ids of one column as those of another. Only the seven relations can be turned into the three labels."""
    labels: Ints = np.asarray(ids) if given == wanted else np.array(NLI_IDS)[ids]
    return labels


def groups_of(rows: Rows, has_twins: bool, by_pattern: bool) -> Ints:
    """The `groups` of a `ScoredSplit`: twins go together, and with `by_pattern` so do the rows of a pattern."""
    if has_twins:
        return numbered(map(min, rows["id"], rows["related_id"]))
    if by_pattern and "pattern" in rows:
        return _sampled_units(numbered(rows["pattern"]))
    return np.arange(len(rows["id"]))


def _sampled_units(patterns: Ints) -> Ints:
    """What is resampled: the patterns, or if all the rows have the same one, the rows themselves."""
    return np.arange(len(patterns)) if (patterns == patterns[0]).all() else patterns


def _score(name: str, confusion: Floats) -> Floats:
    return matrix_scores(confusion)[name]

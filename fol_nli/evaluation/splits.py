"""One split's rows with their predictions, and all the scores that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dataset_builder.arrays import Bools, Ints
from fol_nli.evaluation.intervals import numbered, percentiles, resampled_totals, share_interval
from fol_nli.evaluation.scores import classification_scores, matrix_scores

Rows = dict[str, list[Any]]
"""Some of a split's columns."""


@dataclass(frozen=True)
class ScoredSplit:
    rows: Rows
    names: Sequence[str]
    """What the ids of `truth` and `predicted` stand for."""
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

    def scores(self, more_hits: dict[str, Bools]) -> dict[str, Any]:
        """Beside each score, or table of scores, `intervals` has the same names."""
        report = {"rows": len(self.truth), **classification_scores(self.predicted, self.truth, self.names)}
        report |= self._shares(self.hits | more_hits, slice(None))
        count = len(self.names)
        cells = np.eye(count**2, dtype=np.int8)[self.truth * count + self.predicted]
        resampled = matrix_scores(resampled_totals(cells, self.groups).reshape(-1, count, count))
        report["intervals"] |= {name: percentiles(resampled[name]) for name in ("macro_f1", "mcc")}
        right = self.hits["accuracy"]
        for label, own in enumerate(report["per_relation"].values()):
            chosen = {"precision": self.predicted == label, "recall": self.truth == label}
            own["intervals"] = {name: share_interval(right[rows], self.groups[rows]) for name, rows in chosen.items()}
            own["intervals"]["f1"] = percentiles(resampled["f1"][:, label]) if own["rows"] else None

        sides = zip(self.rows["premise"], self.rows["hypothesis"], strict=True)
        return report | {
            "by_length": self._breakdown([max(len(p.split()), len(h.split())) for p, h in sides], {"accuracy": right}),
            "by_pattern": self._breakdown(self.rows.get("pattern", []), {"accuracy": right}),
            "by_depth": self._breakdown(self.rows.get("depth", []), self.hits),
        }

    def _breakdown(self, keys: list[Any], hits: dict[str, Bools]) -> dict[str, dict[str, Any]]:
        places: dict[Any, list[int]] = {}
        for place, key in enumerate(keys):
            places.setdefault(key, []).append(place)
        return {str(key): {"rows": len(own), **self._shares(hits, own)} for key, own in sorted(places.items())}

    def _shares(self, hits: dict[str, Bools], chosen: list[int] | slice) -> dict[str, Any]:
        groups = self.groups[chosen]
        if not self.has_twins and (groups == groups[0]).all():  # Within one pattern, its rows are what is sampled.
            groups = np.arange(len(groups))
        return {
            **{name: float(own[chosen].mean()) for name, own in hits.items()},
            "intervals": {name: share_interval(own[chosen], groups) for name, own in hits.items()},
        }


def groups_of(rows: Rows, has_twins: bool, by_pattern: bool) -> Ints:
    if has_twins:
        return numbered(map(min, rows["id"], rows["related_id"]))
    return numbered(rows["pattern"]) if by_pattern and "pattern" in rows else np.arange(len(rows["id"]))

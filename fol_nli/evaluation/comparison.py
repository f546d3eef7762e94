"""Several models on the same rows: their means over seeds, and the paired differences between them."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import mean, stdev
from typing import Any

import numpy as np

from dataset_builder.errors import InputError
from fol_nli.evaluation.intervals import difference_interval
from fol_nli.evaluation.report import Report
from fol_nli.tables import Table, as_latex, as_markdown, as_text

FORMAT_VERSION = 1
_TITLES = {"accuracy": "{}", "twins_both_right": "{}, both twins"}


class Comparison:
    """What `fol_nli.compare` returns."""

    def __init__(self, reports: Mapping[str, Report | Sequence[Report]]) -> None:
        self._reports = _checked(reports)
        first = next(iter(self._reports.values()))[0]
        self._heading = {"config": first.config, "data_hash": first.data_hash, "column": first.column}
        self._scores = [(name, score) for name, split in first.splits.items() for score in split.hits]
        self._models: dict[str, Any] = {
            model: {"seeds": len(own), "splits": {name: {} for name in first.splits}}
            for model, own in self._reports.items()
        }
        self._differences: list[dict[str, Any]] = []
        for split, score in self._scores:
            hits = {
                model: np.array([report.splits[split].hits[score] for report in own], float)
                for model, own in self._reports.items()
            }
            for model, own in hits.items():
                values = own.mean(1).tolist()
                spread = stdev(values) if len(values) > 1 else None
                self._models[model]["splits"][split][score] = {"mean": mean(values), "std": spread, "values": values}
            for one, other in combinations(hits, 2):
                difference = float(hits[one].mean() - hits[other].mean())
                interval = difference_interval(hits[one], hits[other], first.splits[split].groups)
                self._differences.append(
                    {"first": one, "second": other, "split": split, "score": score}
                    | {"difference": difference, "interval": interval}
                )

    def to_dict(self) -> dict[str, Any]:
        """Scores are shares between 0 and 1."""
        return {
            "format_version": FORMAT_VERSION,
            **self._heading,
            "models": self._models,
            "differences": self._differences,
        }

    def to_markdown(self) -> str:
        return "\n\n".join(map(as_markdown, self._tables()))

    def to_latex(self) -> str:
        """Needs the booktabs package."""
        return "\n\n".join(map(as_latex, self._tables()))

    def __str__(self) -> str:
        return "\n\n".join(map(as_text, self._tables()))

    __repr__ = __str__

    def _tables(self) -> list[Table]:
        def cell(found: dict[str, Any]) -> str:
            return f"{100 * found['mean']:.1f}" + ("" if found["std"] is None else f" ± {100 * found['std']:.1f}")

        scores = Table(
            f"{self._heading['config']}, scored on {self._heading['column']}, in %: mean ± s.d. over seeds",
            ("model", "seeds", *(_TITLES[score].format(split) for split, score in self._scores)),
            [
                (model, own["seeds"], *(cell(own["splits"][split][score]) for split, score in self._scores))
                for model, own in self._models.items()
            ],
        )
        single = [model for model, own in self._models.items() if own["seeds"] == 1]
        caveat = f". They leave out how {', '.join(single)} would vary with the seed" if single else ""
        differences = Table(
            f"Paired differences, in points, with 95% intervals{caveat}",
            ("first", "second", "split", "first less second", "interval"),
            [
                (
                    *(one["first"], one["second"], _TITLES[one["score"]].format(one["split"])),
                    f"{100 * one['difference']:+.1f}",
                    " to ".join(f"{100 * end:+.1f}" for end in one["interval"]),
                )
                for one in self._differences
            ],
        )
        return [scores, differences] if self._differences else [scores]


def _checked(reports: Mapping[str, Report | Sequence[Report]]) -> dict[str, list[Report]]:
    given = reports.items() if isinstance(reports, Mapping) else ()
    listed: dict[str, Any] = {str(name): list(own) if isinstance(own, list | tuple) else [own] for name, own in given}
    if not listed or not all(own and all(isinstance(one, Report) for one in own) for own in listed.values()):
        raise InputError(
            'Give each model\'s reports as `evaluate` returns them: {"mine": [report, ...], "gru": [...]}.'
        )
    first_name, (first, *_) = next(iter(listed.items()))
    for name, own in listed.items():
        for report in own:
            if difference := _difference(first, report):
                raise InputError(f"The reports of {first_name} and {name} cannot be compared: {difference}.")
        if any(_is_same_model(one, other) for one, other in combinations(own, 2)):
            raise InputError(f"A model of {name} is given twice, which would count as two seeds that agree.")
    return listed


def _is_same_model(first: Report, other: Report) -> bool:
    """A folder may have been trained again between two reports, so their predictions count too."""
    same = (np.array_equal(split.predicted, other.splits[name].predicted) for name, split in first.splits.items())
    return first.source == other.source and all(same)


def _difference(first: Report, other: Report) -> str | None:
    if first.data_hash != other.data_hash:
        described = (f"{one.config} with the hash {one.data_hash[:16]}" for one in (first, other))
        return f"they were made on different rows, {' and '.join(described)}"
    if set(first.splits) != set(other.splits):
        return f"one has the splits {', '.join(first.splits)}, and the other {', '.join(other.splits)}"
    if any(split.rows["id"] != other.splits[name].rows["id"] for name, split in first.splits.items()):
        return "they were made on different rows, since their samples differ"
    if first.column != other.column:
        return f"one is scored on {first.column}, and the other on {other.column}"
    return None

"""Several models on the same rows: their means over seeds, and the paired differences between them."""

import os
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean, stdev
from typing import Any, NamedTuple

import numpy as np

from dataset_builder.errors import InputError
from dataset_builder.typechecks import typechecked
from fol_nli.evaluation.intervals import difference_interval
from fol_nli.evaluation.report import Report
from fol_nli.extras import require_models_extra
from fol_nli.tables import Table, as_latex, as_markdown, as_text

FORMAT_VERSION = 1
_TITLES = {"accuracy": "{}", "twins_both_right": "{}, both twins"}
_AXES = {"accuracy": "accuracy (%)", "twins_both_right": "both twins right (%)"}


class _Part(NamedTuple):
    """One score on a split, or on its rows of one depth."""

    split: str
    score: str
    depth: int | None = None

    @property
    def title(self) -> str:
        return _TITLES[self.score].format(self.split if self.depth is None else f"{self.split}, depth {self.depth}")


class Comparison:
    """What `fol_nli.compare` returns."""

    def __init__(self, reports: Mapping[str, Sequence[Report]], by_depth: bool = False) -> None:
        self._reports = _checked(reports)
        everyone = [report for own in reports.values() for report in own]
        self._splits = everyone[0].splits
        self._heading = {
            "config": " and ".join(dict.fromkeys(one.config for one in everyone)),
            "data_hash": everyone[0].data_hash,
            "column": everyone[0].column,
        }
        self._depths = {name: sorted(set(split.rows.get("depth", ()))) for name, split in self._splits.items()}
        if by_depth and not any(self._depths.values()):
            raise InputError(f"The rows of {self._heading['config']} have no depth. Only nested pairs do.")
        self._parts = [
            _Part(name, score, depth)
            for name, split in self._splits.items()
            for depth in (None, *(self._depths[name] if by_depth and len(self._depths[name]) > 1 else ()))
            for score in split.hits
        ]
        self._models: dict[str, Any] = {model: {"seeds": len(own), "splits": {}} for model, own in reports.items()}
        self._differences: list[dict[str, Any]] = []
        for part in self._parts:
            hits, depth = self._hits(part), {} if part.depth is None else {"depth": part.depth}
            for model, own in hits.items():
                values, place = own.mean(1).tolist(), self._models[model]["splits"].setdefault(part.split, {})
                place = place.setdefault("by_depth", {}).setdefault(str(part.depth), {}) if depth else place
                place[part.score] = {
                    "mean": mean(values),
                    "std": stdev(values) if values[1:] else None,
                    "values": values,
                }
            for one, other in combinations(hits, 2):
                groups = np.unique(self._splits[part.split].groups[self._rows(part)], return_inverse=True)[1]
                self._differences.append(
                    {"first": one, "second": other, "split": part.split, "score": part.score, **depth}
                    | {"difference": float(hits[one].mean() - hits[other].mean())}
                    | {"interval": difference_interval(hits[one], hits[other], groups)}
                )

    @typechecked
    def plot(self, path: str | os.PathLike[str] | None = None) -> Any:
        """Draws the scores by depth if the rows have several, and otherwise by split. Returns the matplotlib figure.

        `path` ends with .png, .pdf or .svg.
        """
        require_models_extra("matplotlib")
        from fol_nli.evaluation import plots

        def score_of(splits: Sequence[str]) -> str:
            return "twins_both_right" if all(self._splits[name].has_twins for name in splits) else "accuracy"

        def series(parts: Mapping[str, _Part]) -> plots.Series:
            hits = {group: self._hits(part) for group, part in parts.items()}
            return {
                name: {key: (100 * own[name].mean(1)).tolist() for key, own in hits.items()} for name in self._models
            }

        if panels := _panels(self._depths):
            score = score_of([name for panel in panels for name in panel])
            curves = {
                panel[0] if len(panel) == 1 else self._heading["config"]: series(
                    {str(depth): _Part(name, score, depth) for name in panel for depth in self._depths[name]}
                )
                for panel in panels
            }
            figure = plots.depth_figure(curves, _AXES[score])
        else:
            whole = {part.title: part for part in self._parts if part.depth is None}
            figure = plots.bar_figure(self._heading["config"], series(whole), "right (%)")
        if path is not None:
            plots.save_figure(figure, Path(path))
        return figure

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

    def _rows(self, part: _Part) -> Any:
        return slice(None) if part.depth is None else np.array(self._splits[part.split].rows["depth"]) == part.depth

    def _hits(self, part: _Part) -> dict[str, Any]:
        """For each model, an array of seeds by rows."""
        return {
            model: np.array([report.splits[part.split].hits[part.score][self._rows(part)] for report in own], float)
            for model, own in self._reports.items()
        }

    def _tables(self) -> list[Table]:
        def cell(hits: Any) -> str:
            values = (100 * hits.mean(1)).tolist()
            return f"{mean(values):.1f}" + (f" ± {stdev(values):.1f}" if values[1:] else "")

        columns = list(map(self._hits, self._parts))
        scores = Table(
            f"{self._heading['config']}, scored on {self._heading['column']}, in %: mean ± s.d. over seeds",
            ("model", "seeds", *(part.title for part in self._parts)),
            [(model, len(own), *(cell(hits[model]) for hits in columns)) for model, own in self._reports.items()],
            may_turn=True,
        )
        single = [model for model, own in self._models.items() if own["seeds"] == 1]
        caveat = f". They leave out how {', '.join(single)} would vary with the seed" if single else ""
        differences = Table(
            f"Paired differences, in points, with 95% intervals{caveat}",
            ("first", "second", "split", "first less second", "interval"),
            [
                (
                    *(one["first"], one["second"], _Part(one["split"], one["score"], one.get("depth")).title),
                    f"{100 * one['difference']:+.1f}",
                    " to ".join(f"{100 * end:+.1f}" for end in one["interval"]),
                )
                for one in self._differences
            ],
        )
        return [scores, differences] if self._differences else [scores]


def _panels(depths: Mapping[str, Sequence[int]]) -> list[list[str]]:
    """Splits that continue each other's depths make one curve. Failing that, each of several depths has a panel."""
    chain: list[str] = []
    for name, own in depths.items():
        if own and (not chain or own[0] > depths[chain[-1]][-1]):
            chain.append(name)
    return [chain] if len(chain) > 1 else [[name] for name, own in depths.items() if len(own) > 1]


def _checked(listed: Mapping[str, Sequence[Report]]) -> Mapping[str, Sequence[Report]]:
    if not listed:
        raise InputError('Give the models to compare, as in {"mine": [report, ...], "gru": "gru"}.')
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
    """Only the test rows count, so the builds may differ in their training rows."""
    if set(first.splits) != set(other.splits):
        return f"one has the splits {', '.join(first.splits)}, and the other {', '.join(other.splits)}"
    for name, split in first.splits.items():
        if any(
            split.rows.get(column) != other.splits[name].rows.get(column) for column in ("id", "label", "related_id")
        ):
            if first.data_hash == other.data_hash:
                return "they were made on different rows, since their samples differ"
            described = (f"{one.config} with the hash {one.data_hash[:16]}" for one in (first, other))
            return f"they were made on different rows of {name}, from {' and '.join(described)}"
    if first.column != other.column:
        return f"one is scored on {first.column}, and the other on {other.column}"
    return None

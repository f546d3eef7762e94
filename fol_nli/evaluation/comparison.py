"""Several models on the same rows: their means over seeds, and the paired differences between them."""

import os
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import numpy as np

from dataset_builder.support.arrays import Bools, Ints
from dataset_builder.support.errors import InputError
from dataset_builder.support.tables import as_latex, as_markdown, as_text
from dataset_builder.support.typechecks import typechecked
from fol_nli.evaluation.comparison_views import Part, Views
from fol_nli.evaluation.intervals import Floats, difference_interval, mean_interval
from fol_nli.evaluation.pairing import Reports, paired
from fol_nli.evaluation.report import REPLIES, Report
from fol_nli.support.extras import require_models_extra

FORMAT_VERSION = 1


class Comparison:
    """What `fol_nli.compare` returns."""

    def __init__(self, reports: Reports, by_depth: bool = False) -> None:
        self._seeds, self._column, self.notes_on_rows = paired(reports)
        self._splits = next(iter(self._seeds.values()))[0]
        all_reports = [report for seeds in reports.values() for report in seeds]
        config = " and ".join(dict.fromkeys(report.config for report in all_reports))
        self._depths = {name: sorted(set(split.rows.get("depth", ()))) for name, split in self._splits.items()}
        if by_depth and not any(self._depths.values()):
            raise InputError(f"The rows of {config} have no depth. Only nested pairs do.")
        self._parts = [part for name in self._splits for part in self._parts_of(name, by_depth)]
        self._content = {
            "format_version": FORMAT_VERSION,
            "config": config,
            "data_hash": all_reports[0].data_hash,
            "column": self._column,
            "notes": self.notes_on_rows,
            "models": {model: self._figures_of(model, seeds) for model, seeds in reports.items()},
            "differences": [
                self._difference(part, first, second)
                for part in self._parts
                for first, second in combinations(reports, 2)
            ],
        }
        self._views = Views(self._content, self._parts, self._depths, self._scores)

    @typechecked
    def plot(self, path: str | os.PathLike[str] | None = None) -> Any:
        """Draws the scores by level or by depth if the rows have these, and otherwise by split.

        `path` ends with .png, .pdf or .svg. Returns the matplotlib figure.
        """
        require_models_extra("matplotlib")
        from fol_nli.evaluation.plots import save_figure

        figure = self._views.figure()
        if path is not None:
            save_figure(figure, Path(path))
        return figure

    def to_dict(self) -> dict[str, Any]:
        """All the figures, as `--json` prints them. Scores are shares between 0 and 1."""
        return dict(self._content)

    def to_markdown(self) -> str:
        return "\n\n".join(map(as_markdown, self._views.tables()))

    def to_latex(self) -> str:
        """The tables as LaTeX, which needs the booktabs package."""
        return "\n\n".join(map(as_latex, self._views.tables()))

    def __str__(self) -> str:
        return "\n\n".join(map(as_text, self._views.tables()))

    __repr__ = __str__

    def _parts_of(self, split: str, by_depth: bool) -> list[Part]:
        """Each score of the split: on all its rows, and with `by_depth` on those of each depth."""
        depths = self._depths[split] if by_depth and len(self._depths[split]) > 1 else []
        parts = (Part(split, score, depth) for depth in (None, *depths) for score in self._splits[split].hits)
        return [part for part in parts if self._rows(part).any()]

    def _rows(self, part: Part) -> Bools:
        """Which rows of its split count towards a part. A twin whose other has no reply does not."""
        split = self._splits[part.split]
        is_counted: Bools = ~np.isnan(split.hits[part.score])
        return is_counted if part.depth is None else is_counted & (np.array(split.rows["depth"]) == part.depth)

    def _hits(self, part: Part, model: str) -> Floats:
        """What each row counts towards the part's score, as an array of seeds by rows."""
        rows = self._rows(part)
        return np.array([splits[part.split].hits[part.score][rows] for splits in self._seeds[model]], float)

    def _scores(self, part: Part, model: str) -> list[float]:
        """The model's score on the part, for each seed."""
        return list(self._hits(part, model).mean(1).tolist())

    def _groups(self, part: Part) -> Ints:
        """For each of the part's rows, the number of the group that it is resampled with."""
        groups: Ints = np.unique(self._splits[part.split].groups[self._rows(part)], return_inverse=True)[1]
        return groups

    def _figures_of(self, model: str, reports: Sequence[Report]) -> dict[str, Any]:
        splits: dict[str, Any] = {name: {"held_out": _worst_hold_out(reports, name)} for name in self._splits}
        for part in self._parts:
            values = self._scores(part, model)
            figures = splits[part.split]
            if part.depth is not None:
                figures = figures.setdefault("by_depth", {}).setdefault(str(part.depth), {})
            deviation = stdev(values) if len(values) > 1 else None
            figures[part.score] = {"mean": mean(values), "std": deviation, "values": values}
            if self._column == REPLIES:
                figures[part.score]["interval"] = mean_interval(self._hits(part, model).mean(0), self._groups(part))
        if self._column == REPLIES:
            for name, split in self._splits.items():
                lengths = _mean_lengths([seed[name].right_length for seed in self._seeds[model]])
                splits[name] |= {"level": split.level, "rows": len(split.groups), "right_length": lengths}
        warnings = list(dict.fromkeys(warning for report in reports for warning in report.warnings))
        return {"seeds": len(reports), "warnings": warnings, "splits": splits}

    def _difference(self, part: Part, first: str, second: str) -> dict[str, Any]:
        first_hits, second_hits = self._hits(part, first), self._hits(part, second)
        return {
            "first": first,
            "second": second,
            "split": part.split,
            "score": part.score,
            **({} if part.depth is None else {"depth": part.depth}),
            "difference": float(first_hits.mean() - second_hits.mean()),
            "interval": difference_interval(first_hits, second_hits, self._groups(part)),
        }


def _worst_hold_out(reports: Sequence[Report], split: str) -> str:
    return min((report.held_out(split) for report in reports), key=("broken", "unknown", "holds").index)


def _mean_lengths(lengths: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
    """The mean length of the right replies in each unit, over the seeds that have a right reply."""
    known = [length for length in lengths if length["characters"] is not None]
    by_unit: dict[str, list[Any]] = {unit: [length[unit] for length in known] for unit in ("characters", "tokens")}
    return {unit: mean(values) if values and None not in values else None for unit, values in by_unit.items()}

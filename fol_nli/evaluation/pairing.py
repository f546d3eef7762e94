"""Makes reports ready to be compared: on the same rows, on the same labels, and with only true seeds pooled."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from dataset_builder.support.errors import InputError
from fol_nli.evaluation.provenance import differing_settings
from fol_nli.evaluation.report import REPLIES, Report

Reports = Mapping[str, Sequence[Report]]
"""For each model, a report for each seed."""
SplitsByName = Mapping[str, Any]
"""The `splits` of one report."""

_IDENTIFYING_COLUMNS = ("id", "premise", "hypothesis", "label", "nli_label", "related_id")


class Paired(NamedTuple):
    """Reports that have been made comparable."""

    seeds: dict[str, list[SplitsByName]]
    """For each model, the splits of each seed. They all have the same rows, in the same order."""
    column: str
    notes: list[str]
    """What had to be left out or changed."""


def paired(reports: Reports) -> Paired:
    """The reports on the same rows and labels. Those that cannot be compared are refused."""
    if not reports:
        raise InputError('Give the models to compare, as in {"mine": [report, ...], "gru": "gru"}.')
    first_name, (first, *_) = next(iter(reports.items()))
    for name, seeds in reports.items():
        for report in seeds:
            if obstacle := _why_incomparable(first, report):
                raise InputError(f"The reports of {first_name} and {name} cannot be compared: {obstacle}.")
        _require_seeds(name, seeds)
    return _on_common_rows(reports) if first.column == REPLIES else _on_common_labels(reports)


def _on_common_labels(reports: Reports) -> Paired:
    """Reports of labels, all made three-way if any one is."""
    columns = {report.column for seeds in reports.values() for report in seeds}
    column = "nli_label" if "nli_label" in columns else "label"
    converted: dict[str, list[SplitsByName]] = {
        model: [{name: split.on_column(column) for name, split in report.splits.items()} for report in seeds]
        for model, seeds in reports.items()
    }
    note = "Some of these models are three-way, so all are compared on the three-way labels."
    return Paired(converted, column, [note] if len(columns) > 1 else [])


def _on_common_rows(reports: Reports) -> Paired:
    """Reports of replies, cut down to the rows that they all have."""
    all_reports = [report for seeds in reports.values() for report in seeds]
    common, partial = {}, []
    for name in dict.fromkeys(name for report in all_reports for name in report.splits):
        replied_to = [set(report.splits[name].rows["id"]) if name in report.splits else set() for report in all_reports]
        ids = set.intersection(*replied_to)
        stated_sizes = [report.splits[name].size for report in all_reports if name in report.splits]
        size = max(len(set.union(*replied_to)), *stated_sizes)
        if ids:
            common[name] = ids
        if len(ids) < size:
            partial.append(f"{name} ({len(ids):,} of {size:,})")
    if not common:
        raise InputError("These replies cannot be compared: there is no row that every model has replied to.")
    restricted: dict[str, list[SplitsByName]] = {
        model: [{name: report.splits[name].on_rows(ids) for name, ids in common.items()} for report in seeds]
        for model, seeds in reports.items()
    }
    note = f"Only the rows that every model has replied to are compared: {', '.join(partial)}."
    return Paired(restricted, REPLIES, [note] if partial else [])


def _require_seeds(name: str, seeds: Sequence[Report]) -> None:
    """Refuses reports that share a name, unless they can be different seeds of one experiment."""
    for first, second in combinations(seeds, 2):
        if first.run and second.run and (differing := differing_settings(first.run.settings, second.run.settings)):
            raise InputError(
                f"The runs of {name} differ in {' and '.join(differing)}, so they are not seeds of one model. "
                "Give each experiment a name of its own."
            )
        if _is_same_model(first, second):
            raise InputError(f"A model of {name} is given twice, which would count as two seeds that agree.")
        if first.column != second.column:
            raise InputError(
                f"Some runs of {name} are three-way and some seven-way, so they are not seeds of one model."
            )


def _is_same_model(first: Report, second: Report) -> bool:
    """Whether two reports are of one model: one folder, or the same settings and seed, wherever they lie.

    A folder may have been trained again between two reports, so their predictions must agree too.
    """
    has_the_same_origin = first.source == second.source or (first.run is not None and first.run == second.run)
    return has_the_same_origin and all(
        np.array_equal(split.predicted, second.splits[name].predicted) for name, split in first.splits.items()
    )


def _why_incomparable(first: Report, other: Report) -> str | None:
    """Why two reports cannot be compared, or None. Only test rows count, so their builds may differ."""
    if REPLIES in (first.column, other.column):
        return None if first.column == other.column else "one is of replies, and the other of labels"
    if set(first.splits) != set(other.splits):
        return f"one has the splits {', '.join(first.splits)}, and the other {', '.join(other.splits)}"
    for name, split in first.splits.items():
        if any(split.rows.get(column) != other.splits[name].rows.get(column) for column in _IDENTIFYING_COLUMNS):
            if first.data_hash == other.data_hash:
                return "they were made on different rows, since their samples differ"
            described = (f"{report.config} with the hash {report.data_hash[:16]}" for report in (first, other))
            return f"they were made on different rows of {name}, from {' and '.join(described)}"
    return None

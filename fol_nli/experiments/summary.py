"""An experiment's runs as a table: mean, spread and number of seeds beside the paper's figure."""

from collections.abc import Sequence
from statistics import mean, stdev
from typing import Any

from fol_nli.experiments.definitions import Entry, Experiment
from fol_nli.experiments.reproduce import Plan
from fol_nli.experiments.results import Results

HEADER = ("model", "config", "score", "ours", "range", "seeds", "paper")


def entry_name(entry: Entry) -> str:
    return f"{entry.model} ({entry.recipe})" if entry.recipe else entry.model


def values(entry: Entry, score: str, results: Results, plan: Plan | None = None) -> list[float]:
    """One score of each of the entry's runs that is done."""
    return _scores((plan or Plan()).records(entry, results), score)


def _scores(records: Sequence[dict[str, Any]], score: str) -> list[float]:
    return [record["scores"][score] for record in records if score in record["scores"]]


def mean_and_spread(scores: Sequence[float]) -> str:
    """The mean, and for several scores the sample standard deviation."""
    if len(scores) > 1:
        return f"{mean(scores):.1f} ± {stdev(scores):.1f}"
    return f"{scores[0]:.1f}" if scores else "not run"


def summarise(experiment: Experiment, results: Results, plan: Plan | None = None) -> list[tuple[object, ...]]:
    """The rows of the experiment's table, whose columns are `HEADER`."""
    rows: list[tuple[object, ...]] = []
    for entry in experiment.entries:
        records = (plan or Plan()).records(entry, results)
        for figure in entry.figures:
            scores = _scores(records, figure.score)
            extent = f"{min(scores):.1f} to {max(scores):.1f}" if len(scores) > 1 else ""
            ours = mean_and_spread(scores)
            rows.append((entry_name(entry), entry.config, figure.score, ours, extent, len(scores), figure.paper))
    return rows

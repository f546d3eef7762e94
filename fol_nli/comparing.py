"""`compare`: scores several models on the same rows, and sets their reports side by side."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from dataset_builder.support.typechecks import typechecked
from fol_nli.dispatch.options import FileOptions, LoadOptions, ScoringOptions, split_names
from fol_nli.loading import Folder

if TYPE_CHECKING:
    from fol_nli.evaluation.comparison import Comparison


@typechecked
def compare(
    reports: Mapping[str, Any] | Sequence[str | os.PathLike[str]],
    config: str | None = None,
    split: str | Sequence[str] | None = None,
    data: Folder = None,
    *,
    by_depth: bool = False,
    sample: int | None = None,
    labels: str | None = None,
    id_column: str | None = None,
    prediction_column: str | None = None,
    encoding: str | None = None,
    vectors: Folder = None,
    device: str | None = None,
    trust_remote_code: bool = False,
    warn: Callable[[str], None] = warnings.warn,
    premise_column: str | None = None,
    hypothesis_column: str | None = None,
    label_column: str | None = None,
    reasoning_delimiters: Sequence[str] | None = None,
    num_proc: int | None = None,
) -> "Comparison":
    """Models by splits, with the difference between each two. Print it, or call `plot`, `to_latex` and the like.

    `reports` maps each model's name to a report, to anything that `evaluate` takes, or to a list of these, one for each
    seed. Or it lists paths, as the command takes them. Whatever is not scored yet is scored on the rows of the reports
    beside it. Reports of different test rows are refused, as is one of other rows than `config`, `split`, `data` or
    `sample` ask for. Replies are compared on the rows that every model has replied to.
    """
    from fol_nli.dispatch import checks, naming
    from fol_nli.dispatch.reports import report_of
    from fol_nli.evaluation.comparison import Comparison
    from fol_nli.evaluation.report import Report

    files = FileOptions(labels, encoding, id_column, prediction_column, premise_column, hypothesis_column, label_column)
    loading = LoadOptions(None, vectors, device, trust_remote_code)
    options = ScoringOptions(
        config, split_names(split), data, sample, files, loading, reasoning_delimiters, num_proc, warn
    )
    entries = naming.entries_of(reports)
    scored_already = [entry.source for entry in entries if isinstance(entry.source, Report)]
    for report in scored_already:
        checks.require_same_rows(report, options)
    if scored_already:
        options = checks.on_the_rows_of(scored_already[0], options)

    entries = naming.opened(entries, options)
    options = checks.settled(options, [entry.source for entry in entries if not isinstance(entry.source, Report)])
    by_model: dict[str, list[Report]] = {}
    for name, source, _ in entries:
        by_model.setdefault(name, []).append(source if isinstance(source, Report) else report_of(source, options))
    comparison = Comparison(by_model, by_depth)
    for note in comparison.notes_on_rows:
        warn(note)
    return comparison

"""`evaluate`: scores one model, one file of predictions or one set of replies."""

import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from dataset_builder.support.typechecks import typechecked
from fol_nli.dispatch.options import FileOptions, LoadOptions, ScoringOptions, split_names
from fol_nli.loading import Folder

if TYPE_CHECKING:
    from fol_nli.evaluation.report import Report


@typechecked
def evaluate(
    model: Any,
    config: str | None = None,
    split: str | Sequence[str] | None = None,
    data: Folder = None,
    *,
    tokenizer: Any = None,
    sample: int | None = None,
    labels: str | None = None,
    vectors: Folder = None,
    device: str | None = None,
    trust_remote_code: bool = False,
    warn: Callable[[str], None] = warnings.warn,
    id_column: str | None = None,
    prediction_column: str | None = None,
    premise_column: str | None = None,
    hypothesis_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    reasoning_delimiters: Sequence[str] | None = None,
    num_proc: int | None = None,
) -> "Report":
    """Score a model on a config's test splits, or on those that `split` names.

    `model` is one of these:
    - a baseline's name, a folder or Hub name, or a model with its `tokenizer` (or the two as a tuple);
    - a file of predictions, or a function `(premises, hypotheses) -> labels`;
    - a file of replies, a log of lm-eval or Inspect, a folder of such logs, or a function `(prompts) -> replies`.

    The default config is the one that a model was trained on, or that a log answers. `data` is a build's folder or
    Hub name, or a file of your own labelled pairs. Replies are judged by `num_proc` processes: by default, all cores.
    """
    from fol_nli.dispatch.checks import settled
    from fol_nli.dispatch.reports import report_of
    from fol_nli.dispatch.sources import open_source

    files = FileOptions(labels, encoding, id_column, prediction_column, premise_column, hypothesis_column, label_column)
    loading = LoadOptions(tokenizer, vectors, device, trust_remote_code)
    options = ScoringOptions(
        config, split_names(split), data, sample, files, loading, reasoning_delimiters, num_proc, warn
    )
    source = open_source(model, options)
    return report_of(source, settled(options, [source]))

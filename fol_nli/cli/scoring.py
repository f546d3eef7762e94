"""The commands that score models: `evaluate` and `compare`."""

import json as json_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from dataset_builder.support.errors import InputError, look_up, refuse_unused
from fol_nli import comparing
from fol_nli.cli import options
from fol_nli.cli.evaluate_output import print_report, print_whole_language
from fol_nli.cli.output import note, print_json
from fol_nli.dispatch.options import FileOptions, LoadOptions, ScoringOptions
from fol_nli.loading import data_folder
from fol_nli.support.extras import require_models_extra
from fol_nli.support.progress import progress_display

if TYPE_CHECKING:
    from fol_nli.dispatch.sources import Source
    from fol_nli.evaluation.report import Report


def evaluate(
    model: Annotated[str | None, Argument(metavar="[MODEL_PATH]", help="A folder, a baseline or a Hub name.")] = None,
    predictions: Annotated[
        Path | None,
        Option(metavar="FILE", help="A file of id and prediction, or of id and reply; or lm-eval's or Inspect's logs."),
    ] = None,
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the model's own, or fol-random.")] = None,
    split: options.Splits = None,
    sample: options.Sample = None,
    exhaustive: Annotated[bool, Option("--exhaustive", help="Score every pair of the first-order language.")] = False,
    data: options.TestData = None,
    vectors: options.Vectors = None,
    json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the report as JSON.")] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the confusion matrices, or the levels: png, svg or pdf.")
    ] = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="Write every row with its prediction.")] = None,
    id_column: options.Column = None,
    prediction_column: options.Column = None,
    premise_column: options.Column = None,
    hypothesis_column: options.Column = None,
    label_column: options.Column = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    reasoning_delimiters: options.Delimiters = None,
    workers: options.Workers = None,
    device: options.Device = None,
    trust_remote_code: options.Trust = False,
) -> None:
    """Score a model, your own predictions or a language model's replies, with 95% intervals."""
    from dataset_builder.support.atomic import write_text
    from fol_nli.dispatch.checks import settled
    from fol_nli.dispatch.reports import report_of
    from fol_nli.dispatch.sources import Model, open_source

    if (model is None) == (predictions is None):
        raise InputError("Give a model or --predictions FILE, and not both.")
    if exhaustive and (predictions or split or sample or plot or rows):
        raise InputError("--exhaustive needs a model, and does not go with --split, --sample, --plot or --rows.")
    _check_outputs(out, rows, plot, inputs={"the predictions": predictions, "the pairs": data})
    files = FileOptions(labels, encoding, id_column, prediction_column, premise_column, hypothesis_column, label_column)
    loading = LoadOptions(None, vectors, device, trust_remote_code)
    delimiters = reasoning_delimiters or None
    scoring = ScoringOptions(config, split or [], data, sample, files, loading, delimiters, workers, note)
    source = open_source(model or predictions, scoring)
    if predictions and isinstance(source, Model):
        fault = "holds no log of lm-eval or Inspect" if predictions.is_dir() else "does not exist"
        raise InputError(f"{predictions} {fault}.")
    scoring = settled(scoring, [source])

    if exhaustive:
        content = _whole_language(source, scoring)
    else:
        report = report_of(source, scoring)
        content = report.to_dict()
    print_text = print_whole_language if exhaustive else print_report
    (print_json if json else print_text)(content)
    if out:
        write_text(out, json_module.dumps(content, indent=1) + "\n")
    if plot:
        _plot(report, source, plot)
    if rows:
        report.write_rows(rows)


def compare(
    sources: Annotated[
        list[str],
        Argument(
            metavar="MODEL_OR_PREDICTIONS...",
            help="Models, files of predictions or replies, or logs. Paths that differ only in `seedN` are seeds of one "
            "model, as are those given one name by NAME=PATH.",
        ),
    ],
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the models' own, or fol-random.")] = None,
    split: options.Splits = None,
    sample: options.Sample = None,
    format: Annotated[str, Option(metavar="text|markdown|latex|json")] = "text",
    json: options.Json = False,
    by_depth: Annotated[bool, Option("--by-depth", help="Also compare each depth of a split.")] = False,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the scores: png, svg or pdf.")] = None,
    data: options.TestData = None,
    vectors: options.Vectors = None,
    id_column: options.Column = None,
    prediction_column: options.Column = None,
    premise_column: options.Column = None,
    hypothesis_column: options.Column = None,
    label_column: options.Column = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    reasoning_delimiters: options.Delimiters = None,
    workers: options.Workers = None,
    device: options.Device = None,
    trust_remote_code: options.Trust = False,
) -> None:
    """Score several models on the same rows, and give each difference with its 95% interval."""
    from fol_nli.evaluation.comparison import Comparison

    writers: dict[str, Any] = {"text": str, "markdown": Comparison.to_markdown, "latex": Comparison.to_latex}
    writers["json"] = lambda comparison: json_module.dumps(comparison.to_dict(), indent=1)
    refuse_unused("--json sets the format", format=json and format not in ("text", "json"))
    write = look_up(writers, "json" if json else format, "format")
    _check_outputs(None, None, plot, inputs={})
    files = FileOptions(labels, encoding, id_column, prediction_column, premise_column, hypothesis_column, label_column)
    comparison = comparing.compare(
        sources,
        config,
        split,
        data,
        by_depth=by_depth,
        sample=sample,
        reasoning_delimiters=reasoning_delimiters or None,
        num_proc=workers,
        vectors=vectors,
        device=device,
        trust_remote_code=trust_remote_code,
        warn=note,
        **vars(files),
    )
    print(write(comparison))
    if plot:
        comparison.plot(plot)


def _check_outputs(out: Path | None, rows: Path | None, plot: Path | None, inputs: dict[str, Path | None]) -> None:
    """Refuses a file that cannot be written. This comes before the work, so that none is lost to a mistyped name."""
    from dataset_builder.support.atomic import check_writable
    from fol_nli.files.writing import format_named_by

    for path in filter(None, (out, plot, rows)):
        check_writable(path)
        for contents, given in inputs.items():
            if given and path.resolve() == given.resolve():
                raise InputError(f"{path} holds {contents}, and would be overwritten. Name another file.")
    if out and rows and out.resolve() == rows.resolve():
        raise InputError("--out and --rows name the same file.")
    if rows:
        format_named_by(rows)
    if plot:
        require_models_extra("matplotlib")
        from fol_nli.evaluation.plots import image_format

        image_format(plot)


def _plot(report: "Report", source: "Source", path: Path) -> None:
    from fol_nli.evaluation.comparison import Comparison
    from fol_nli.evaluation.plots import plot_confusion
    from fol_nli.evaluation.report import REPLIES

    if report.column == REPLIES:
        Comparison({source.name: [report]}).plot(path)
    else:
        plot_confusion(report.to_dict(), path)


def _whole_language(source: "Source", scoring: ScoringOptions) -> dict[str, Any]:
    from dataset_builder.release.manifest import Manifest
    from fol_nli.dispatch.sources import Model

    if not isinstance(source, Model):
        raise InputError(f"--exhaustive needs a model, and {source.name} holds predictions or replies.")
    classifier = source.load(scoring.loading)
    from fol_nli.evaluation.exhaustive import score_whole_language

    record = Manifest.load(data_folder(scoring.data)).config(str(scoring.config))
    with progress_display() as progress:
        return score_whole_language(classifier, record.load_lexicon(), progress)

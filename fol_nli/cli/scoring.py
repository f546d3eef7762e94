"""evaluate and compare."""

import json as json_module
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dataset_builder.errors import InputError, look_up, refuse_unused
from fol_nli import comparing, modelling
from fol_nli.cli import options
from fol_nli.cli.evaluate_output import print_report, print_whole_language
from fol_nli.cli.output import note, print_json
from fol_nli.extras import require_models_extra
from fol_nli.loading import data_folder
from fol_nli.progress import progress_display


def evaluate(
    model: Annotated[str | None, Argument(metavar="[MODEL_PATH]", help="A folder, a baseline or a Hub name.")] = None,
    predictions: Annotated[Path | None, Option(metavar="FILE", help="Score a file of id and prediction.")] = None,
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the model's own, or fol-random.")] = None,
    split: options.Splits = None,
    sample: options.Sample = None,
    exhaustive: Annotated[bool, Option("--exhaustive", help="Score every pair of the first-order language.")] = False,
    data: options.Data = None,
    vectors: options.Vectors = None,
    json: options.Json = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the report as JSON.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the confusion matrices: png, svg or pdf.")] = None,
    id_column: options.Column = None,
    prediction_column: options.Column = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="Write every row with its prediction.")] = None,
    device: options.Device = None,
    trust_remote_code: options.Trust = False,
) -> None:
    """Score a model, or your own predictions, with 95% intervals and beside the majority baseline."""
    from dataset_builder.atomic import check_writable, write_text
    from fol_nli.files.writing import format_named_by, write_rows

    if (model is None) == (predictions is None):
        raise InputError("Give a model or --predictions FILE, and not both.")
    if model and labels:
        raise InputError("--labels goes with --predictions. A model names its labels in its config.")
    if model:
        refuse_unused(
            "it goes with --predictions", id_column=id_column, prediction_column=prediction_column, encoding=encoding
        )
    if exhaustive and (predictions or split or sample or plot or rows):
        raise InputError("--exhaustive needs a model, and does not go with --split, --sample, --plot or --rows.")
    require_models_extra(*(["torch", "transformers"] if model else []), *(["matplotlib"] if plot else []))
    for path in filter(None, (out, plot, rows)):
        check_writable(path)
        if predictions and path.resolve() == predictions.resolve():
            raise InputError(f"{path} holds the predictions, and would be overwritten. Name another file.")
    if out and rows and out.resolve() == rows.resolve():
        raise InputError("--out and --rows name the same file.")
    if rows:
        format_named_by(rows)
    if plot:
        from fol_nli.evaluation.plots import image_format, plot_confusion

        image_format(plot)

    loading: dict[str, Any] = {"vectors": vectors, "device": device, "trust_remote_code": trust_remote_code}
    if exhaustive:
        content = _whole_language(str(model), config, data, loading)
    else:
        source = model
        if predictions:
            columns = {"id_column": id_column, "prediction_column": prediction_column, "encoding": encoding}
            config = modelling.config_to_score(None, config, data)
            source = modelling.prediction_file(predictions, config, data, note, labels=labels, **columns)
        report = modelling.evaluate(source, config, split, data, sample=sample, warn=note, **loading)
        content = report.to_dict()
    (print_json if json else print_whole_language if exhaustive else print_report)(content)
    if out:
        write_text(out, json_module.dumps(content, indent=1) + "\n")
    if plot:
        plot_confusion(content, plot)
    if rows:
        table = report.all_rows()
        write_rows(rows, table.schema, [table])


def compare(
    sources: Annotated[
        list[str],
        Argument(
            metavar="MODEL_OR_PREDICTIONS...",
            help="Paths that differ only in `seedN` are seeds of one model, as are those given one name by NAME=PATH.",
        ),
    ],
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the models' own, or fol-random.")] = None,
    split: options.Splits = None,
    sample: options.Sample = None,
    format: Annotated[str, Option(metavar="text|markdown|latex|json")] = "text",
    json: options.Json = False,
    data: options.Data = None,
    vectors: options.Vectors = None,
    id_column: options.Column = None,
    prediction_column: options.Column = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    device: options.Device = None,
    trust_remote_code: options.Trust = False,
    by_depth: Annotated[bool, Option("--by-depth", help="Also compare each depth of a split.")] = False,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the scores: png, svg or pdf.")] = None,
) -> None:
    """Score several models on the same rows, and give each difference with its 95% interval."""
    from dataset_builder.atomic import check_writable
    from fol_nli.evaluation.comparison import Comparison

    writers: dict[str, Any] = {"text": str, "markdown": Comparison.to_markdown, "latex": Comparison.to_latex}
    writers["json"] = lambda comparison: json_module.dumps(comparison.to_dict(), indent=1)
    refuse_unused("--json sets the format", format=json and format not in ("text", "json"))
    write = look_up(writers, "json" if json else format, "format")
    if plot:
        require_models_extra("matplotlib")
        from fol_nli.evaluation.plots import image_format

        image_format(plot)
        check_writable(plot)
    reading: dict[str, Any] = {"id_column": id_column, "prediction_column": prediction_column, "encoding": encoding}
    loading: dict[str, Any] = {"vectors": vectors, "device": device, "trust_remote_code": trust_remote_code}
    comparison = comparing.compare(
        sources, config, split, data, by_depth=by_depth, sample=sample, labels=labels, warn=note, **reading, **loading
    )
    print(write(comparison))
    if plot:
        comparison.plot(plot)


def _whole_language(model: str, config: str | None, data: Path | None, loading: dict[str, Any]) -> dict[str, Any]:
    from dataset_builder.release.manifest import Manifest
    from fol_nli.evaluation.exhaustive import score_whole_language

    record = Manifest.load(data_folder(data)).config(modelling.config_to_score(model, config, data))
    classifier = modelling.predictor_for(model, None, None, **loading)
    with progress_display() as progress:
        return score_whole_language(classifier, record.load_lexicon(), progress)

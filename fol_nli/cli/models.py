"""train, evaluate and reproduce."""

import json as json_module
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dataset_builder.errors import InputError, look_up
from fol_nli.cli import options
from fol_nli.cli.evaluate_output import print_report, print_whole_language
from fol_nli.cli.output import LogProgress, note, print_json, progress_display
from fol_nli.extras import require_models_extra
from fol_nli.loading import data_folder, model_location

_MODEL_HELP = (
    "sumnn, trnn, trntn, srn, gru, lstm, gru-glove, rntn, rntn-untied, rntn-deep, rntn-deeper, "
    "or a pretrained model's folder or Hub name."
)


def train(
    model: Annotated[str, Argument(help=_MODEL_HELP, show_default=False)],
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the one of the model's paper.")] = None,
    recipe: Annotated[
        str | None, Option(metavar="NAME", help="paper (default), bowman-code, tuned, tuned-tree.")
    ] = None,
    seed: options.Seed = 0,
    epochs: Annotated[int | None, Option(metavar="N")] = None,
    batch_size: Annotated[int | None, Option(metavar="N", help="Over all processes together.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE")] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any recipe or architecture setting. Repeatable.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: runs/CONFIG/MODEL-RECIPE-seedN.")] = None,
    data: options.Data = None,
    vectors: options.Vectors = None,
) -> None:
    """Train a model with the Trainer. Run the same command again to resume."""
    from fol_nli.training.recipes import default_config
    from fol_nli.training.runs import Run, is_finished

    require_models_extra("torch", "transformers", "accelerate")
    named = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate}
    settings = dict(map(_setting, changes or ())) | {name: value for name, value in named.items() if value is not None}
    run = Run(model, config or default_config(model), seed, recipe, settings, data_folder(data), vectors)
    folder = out or Path("runs", run.name)
    if is_finished(run, folder):
        note("This run is already finished.")
    else:
        _hide_library_bars()
        from fol_nli.training.trainer import train as train_into

        with progress_display() as progress:
            train_into(run, folder, progress)
    if os.environ.get("RANK", "0") == "0":
        print(folder)


def evaluate(
    model: Annotated[str | None, Argument(metavar="[MODEL_PATH]", help="A folder, a baseline or a Hub name.")] = None,
    predictions: Annotated[Path | None, Option(metavar="FILE", help="Score a file of id and prediction.")] = None,
    config: Annotated[str | None, Option(metavar="NAME", help="Default: the model's own, or fol-random.")] = None,
    split: Annotated[list[str] | None, Option(metavar="NAME", help="Default: every test split. Repeatable.")] = None,
    sample: Annotated[int | None, Option(min=1, metavar="N", help="Score only N rows of each split.")] = None,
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
) -> None:
    """Score a model, or your own predictions, beside the majority baseline."""
    from dataset_builder.atomic import check_writable, write_text
    from dataset_builder.release.manifest import Manifest
    from fol_nli.evaluation.predictions import PredictionFile, ids_of
    from fol_nli.evaluation.report import evaluate_config

    if (model is None) == (predictions is None):
        raise InputError("Give a model or --predictions FILE, and not both.")
    if model and labels:
        raise InputError("--labels goes with --predictions. A model names its labels in its config.")
    if exhaustive and (predictions or split or sample or plot):
        raise InputError("--exhaustive needs a model, and does not go with --split, --sample or --plot.")
    require_models_extra(*(["torch", "transformers"] if model else []), *(["matplotlib"] if plot else []))
    for path in filter(None, (out, plot)):
        check_writable(path)
        if predictions and path.resolve() == predictions.resolve():
            raise InputError(f"{path} holds the predictions, and would be overwritten. Name another file.")
    if plot:
        from fol_nli.evaluation.plots import image_format, plot_confusion

        image_format(plot)
    folder = data_folder(data)
    config = _config_to_score(model, config, folder)
    lexicon = Manifest.load(folder).config(config).load_lexicon()

    predictor: Any
    if predictions:
        columns = id_column, prediction_column, encoding, labels
        predictor = PredictionFile(predictions, ids_of(folder, config), note, *columns)
    else:
        _hide_library_bars()
        from fol_nli.evaluation.classifier import Classifier
        from fol_nli.evaluation.exhaustive import score_whole_language

        predictor = Classifier.load(str(model), vectors)
    with progress_display() as progress:
        if exhaustive:
            report = score_whole_language(predictor, lexicon, progress)
        else:
            report = evaluate_config(predictor, folder, config, split or (), sample, progress)
    (print_json if json else print_whole_language if exhaustive else print_report)(report)
    if out:
        write_text(out, json_module.dumps(report, indent=1) + "\n")
    if plot:
        plot_confusion(report, plot)


def reproduce(
    experiments: Annotated[
        list[str] | None,
        Argument(
            metavar="[EXPERIMENT]...",
            help="table4, table5, longer, unseen-words, all-split, hold-outs, tuned (default: all these), pretrained.",
        ),
    ] = None,
    seeds: Annotated[int | None, Option(min=1, metavar="N", help="Default: five for table4, three for most.")] = None,
    quick: Annotated[bool, Option("--quick", help="One epoch and two seeds: a try-out, not a result.")] = False,
    out: Annotated[Path, Option(metavar="DIR", help="Where the trained models go.")] = Path("runs"),
    results: Annotated[Path | None, Option(metavar="FILE", help="Default: results.json beside the models.")] = None,
    data: options.Data = None,
    vectors: options.Vectors = None,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Run the papers' experiments, and show our scores beside theirs. Finished runs are skipped."""
    from dataset_builder.workers import core_count
    from fol_nli.cli.reproduce_output import print_experiments
    from fol_nli.experiments import reproduce as runner
    from fol_nli.experiments.table import EXPERIMENTS

    require_models_extra("torch", "transformers", "accelerate")
    names = dict.fromkeys(experiments or (name for name, row in EXPERIMENTS.items() if row.by_default))
    chosen = [look_up(EXPERIMENTS, name, "experiment") for name in names]
    plan, folder = runner.Plan(seeds, quick, data_folder(data), vectors), out / "quick" if quick else out
    path = results or folder / "results.json"
    try:
        runner.reproduce(chosen, plan, folder, path, workers or core_count(), note, LogProgress(30))
    except runner.IncompleteError:
        print_experiments(chosen, plan, path, json)
        raise
    print_experiments(chosen, plan, path, json)
    note(f"Every run is recorded in {path}.")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, such as hidden_size=64, not {text!r}.")
    for kind in (int, float):
        with suppress(ValueError):
            return name.replace("-", "_"), kind(value)
    return name.replace("-", "_"), {"true": True, "false": False}.get(value.lower(), value)


def _config_to_score(model: str | None, config: str | None, folder: Path) -> str:
    """Also warns when the model was trained on other rows, which may include these test pairs."""
    from dataset_builder.release.manifest import Manifest
    from fol_nli.training.records import read_record, require_finished

    record = model and read_record(Path(model_location(model)))
    if not record:
        return config or "fol-random"
    require_finished(record, Path(model_location(str(model))))
    config = config or str(record["config"])
    if Manifest.load(folder).training_config(config).rows_hash != record["data_hash"]:
        note(f"Warning: this model was trained on other data ({record['config']}), which may hold these test pairs.")
    return config


def _hide_library_bars() -> None:
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()

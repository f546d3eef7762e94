"""The Python functions for your own models: train and evaluate. The commands are thin calls of these."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dataset_builder.errors import InputError, refuse_unused
from dataset_builder.threads import LIBRARIES
from dataset_builder.typechecks import typechecked
from fol_nli.extras import require_models_extra
from fol_nli.loading import Folder, data_folder, model_location
from fol_nli.progress import progress_display, without_library_bars

if TYPE_CHECKING:
    from fol_nli.evaluation.report import Report

Warn = Callable[[str], None]


@typechecked
def train(
    model: Any,
    config: str | None = None,
    seed: int = 0,
    *,
    recipe: str | None = None,
    tokenizer: Any = None,
    train_size: int | None = None,
    data: Folder = None,
    out: Folder = None,
    vectors: Folder = None,
    device: str | None = None,
    trust_remote_code: bool = False,
    rows: Any = None,
    labels: str | None = None,
    **settings: Any,
) -> Path:
    """Train as `fol-nli train` does, and return the model's folder.

    `model` is one of our names, a folder or Hub name, a subclass of `SiameseForSequenceClassification`, or any
    `PreTrainedModel` with seven labels, which is trained in place. `settings` change the recipe, as in `epochs=5`.
    A finished run is not repeated, unless its model is a class or an object, whose edits cannot all be seen.

    `rows` take the place of the config's training split. What they give away of its other splits is recorded.
    If their labels are all 0, 1 or 2, `labels="seven-way"` must say that these are ids of relations.
    """
    from fol_nli.training.leaks import described
    from fol_nli.training.lineage import TRAINED_INTO
    from fol_nli.training.recipes import default_config
    from fol_nli.training.rows import OwnRows
    from fol_nli.training.runs import Run, is_finished

    require_models_extra("torch", "transformers", "accelerate")
    with LIBRARIES:
        own = None
        if not isinstance(model, str | os.PathLike):
            from fol_nli.training.own_models import OwnModel

            own = OwnModel(model, tokenizer)
        elif tokenizer is not None:
            raise InputError("A model that is given by name brings its own tokenizer.")
        name = own.name if own else os.fspath(model)
        where = data_folder(data), None if vectors is None else Path(vectors)
        config = config or _first_config(data, default_config(name))
        if rows is None:
            refuse_unused("it goes with `rows`", labels=labels)
        own_rows = None if rows is None else OwnRows.of(rows, labels)
        run = Run(name, config, seed, recipe, settings, *where, train_size, own, device, trust_remote_code, own_rows)
        if own_rows and run.overlap:
            warnings.warn(f"These rows give away {config}'s {described(run.overlap)}.", stacklevel=3)
        if own_rows and run.leak_finder.caveat:
            warnings.warn(run.leak_finder.caveat, stacklevel=3)
        folder = Path("runs", run.name) if out is None else Path(out)
        if not own and is_finished(run, folder):
            print(f"The run in {folder} is already finished.", file=sys.stderr)
            return folder

        from fol_nli.training import trainer

        _ = run.ancestors  # They are read now, since the run may write into the folder that holds their record.

        with without_library_bars(), progress_display() as progress:
            if own and out is None:
                folder = trainer.train_beside_earlier_runs(run, folder, progress)
            else:
                trainer.train(run, folder, progress)
        if own and not own.is_class:
            setattr(model, TRAINED_INTO, folder.resolve())
        return folder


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
    warn: Warn = warnings.warn,
) -> "Report":
    """Score a model on a config's test splits, or on those that `split` names.

    `model` is a baseline's name, a folder or Hub name, a model with its `tokenizer` (or the two as a tuple), a file
    of predictions, or any function `(premises, hypotheses) -> labels`. The default config is a trained model's own.
    """
    from fol_nli.evaluation.report import evaluate_config
    from fol_nli.training.leaks import leak_warnings
    from fol_nli.training.lineage import trainings_of

    if sample is not None and sample < 1:
        raise InputError(f"The sample must be at least 1, not {sample}.")
    config = config_to_score(model, config, data)
    if isinstance(model, str | os.PathLike) and Path(model).is_file():
        model, labels = prediction_file(Path(model), config, data, warn, labels=labels), None
    # A function may call us back from threads of its own, so only models take turns.
    is_function = callable(model) and not hasattr(model, "forward") and not hasattr(model, "tokenizer")
    with nullcontext() if is_function else LIBRARIES, progress_display() as progress:
        predictor = predictor_for(model, tokenizer, labels, vectors, device, trust_remote_code)
        splits = [split] if isinstance(split, str) else split or ()
        source = os.path.realpath(model_location(os.fspath(model))) if isinstance(model, str | os.PathLike) else None
        report = evaluate_config(predictor, data_folder(data), config, splits, sample, progress, source)
        leaks = leak_warnings(trainings_of(model), data_folder(data), config, report.splits, progress)
        said = list(dict.fromkeys(leaks))
    for leak in said:
        warn(f"Warning: {model if source else 'the model'} {leak}")
    return report


def predictor_for(
    model: Any, tokenizer: Any, labels: str | None, vectors: Folder, device: str | None, trust_remote_code: bool
) -> Any:
    from fol_nli.evaluation.functions import FunctionPredictor
    from fol_nli.evaluation.predictions import PredictionFile

    loading = {"tokenizer": tokenizer, "vectors": vectors, "device": device, "trust_remote_code": trust_remote_code}
    if isinstance(model, PredictionFile):
        refuse_unused("a file of predictions needs no model", **loading)
        return model
    is_pipeline = hasattr(model, "model") and hasattr(model, "tokenizer")
    if is_pipeline or (isinstance(model, tuple) and len(model) == 2):
        refuse_unused("the model comes with one", tokenizer=tokenizer)
        model, tokenizer = (model.model, model.tokenizer) if is_pipeline else model
    by_name, is_model = isinstance(model, str | os.PathLike), hasattr(model, "config") and hasattr(model, "forward")
    if not by_name and not is_model:
        if not callable(model) or isinstance(model, type):
            raise InputError(
                f"A model is a name, a folder, a model with its tokenizer or a function, not {model!r:.60}."
            )
        refuse_unused("a function is called as it is", **loading)
        return FunctionPredictor(model, labels)
    if labels:
        raise InputError("--labels goes with predictions. A model names its labels in its config.")
    if is_model == (tokenizer is None):
        raise InputError("Pass `tokenizer` with a model object, and only then.")
    require_models_extra("torch", "transformers")
    from fol_nli.evaluation.classifier import Classifier

    with without_library_bars():
        if is_model:
            return Classifier(model, tokenizer, vectors, device or model.device.type)
        return Classifier.load(os.fspath(model), vectors, device, trust_remote_code)


def prediction_file(path: Path, config: str, data: Folder, warn: Warn, **columns: str | None) -> Any:
    from fol_nli.evaluation.predictions import PredictionFile, ids_of

    return PredictionFile(path, ids_of(data_folder(data), config), warn, **columns)


def config_to_score(model: Any, config: str | None, data: Folder) -> str:
    own = trained_on(model)
    return config or own or _first_config(data, "fol-random")


def trained_on(model: Any) -> str | None:
    """The config in a model's record, if it has one. A folder whose run is not finished is refused."""
    from fol_nli.training.lineage import run_folder
    from fol_nli.training.records import read_record, require_finished

    if not (folder := run_folder(model)) or not (record := read_record(folder)):
        return None
    if isinstance(model, str | os.PathLike) and Path(model_location(os.fspath(model))) == folder:
        require_finished(record, folder)
    return str(record["config"])


def _first_config(data: Folder, usual: str) -> str:
    """A build that has a single config leaves no doubt about which is meant."""
    from dataset_builder.release.manifest import Manifest

    names = list(Manifest.load(data_folder(data)).configs)
    return names[0] if len(names) == 1 else usual

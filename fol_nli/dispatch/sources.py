"""Tells what a user gave to be scored. A source is anything that has answers to test rows, or can make them."""

import os
import uuid
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dataset_builder.release.manifest import Manifest
from dataset_builder.support.errors import InputError, refuse_unused
from dataset_builder.tasks.kinds import KINDS
from fol_nli.dispatch.options import LoadOptions, ScoringOptions
from fol_nli.evaluation.replies.logs import logs_by_model
from fol_nli.evaluation.replies.sources import REPLY, ReplyFile, ReplyFunction, ReplySource, takes_prompts
from fol_nli.files.column_names import PREDICTION
from fol_nli.files.reading import find_columns, read_table
from fol_nli.loading import data_folder, model_location
from fol_nli.support.extras import require_models_extra
from fol_nli.support.progress import without_library_bars
from fol_nli.training.lineage import RecordedRun, find_run
from fol_nli.training.records import require_finished

if TYPE_CHECKING:
    from fol_nli.evaluation.classifier import Classifier


@dataclass(frozen=True, eq=False)
class LabelSource:
    """A source that gives a label for each pair."""

    given: Any
    """What the user passed."""

    @property
    def is_path(self) -> bool:
        return isinstance(self.given, str | os.PathLike)

    @property
    def name(self) -> str:
        """What a message calls it."""
        return os.fspath(self.given) if self.is_path else "the model"

    def identity(self) -> str:
        """Its full path, by which `compare` notices a source that is given twice. An object gets a new random id."""
        return os.path.realpath(model_location(self.name)) if self.is_path else uuid.uuid4().hex


class Predictions(LabelSource):
    """The path of a file of predictions."""


class LabelFunction(LabelSource):
    """A function from premises and hypotheses to labels."""


class Model(LabelSource):
    """A classifier: a name, a folder, a pipeline, a model object, or a model object and its tokenizer as a tuple."""

    @cached_property
    def run(self) -> RecordedRun | None:
        """The run that trained it, if that left a record. For a name on the Hub, finding this takes a request."""
        return find_run(self.given)

    def require_finished_run(self) -> None:
        """Refuses a folder whose training was interrupted or diverged. A model that is already loaded is accepted."""
        if self.run and self.is_path and Path(model_location(self.name)) == self.run.folder:
            require_finished(self.run.record, self.run.folder)

    def load(self, options: LoadOptions) -> "Classifier":
        model, tokenizer = self._with_tokenizer(options.tokenizer)
        is_object = _is_model_object(model)
        if not is_object and not isinstance(model, str | os.PathLike):
            raise InputError(
                f"A model is a name, a folder, a model with its tokenizer or a function, not {model!r:.60}."
            )
        if is_object != (tokenizer is not None):
            raise InputError("Pass `tokenizer` with a model object, and only then.")
        require_models_extra("torch", "transformers")
        from fol_nli.evaluation.classifier import Classifier

        with without_library_bars():
            if is_object:
                return Classifier(model, tokenizer, options.vectors, options.device or model.device.type)
            return Classifier.load(os.fspath(model), options.vectors, options.device, options.trust_remote_code)

    def _with_tokenizer(self, tokenizer: Any) -> tuple[Any, Any]:
        """The model itself and its tokenizer, which is the one passed in unless a pipeline or a tuple holds it."""
        is_pipeline = hasattr(self.given, "model") and hasattr(self.given, "tokenizer")
        is_pair = isinstance(self.given, tuple) and len(self.given) == 2
        if not is_pipeline and not is_pair:
            return self.given, tokenizer
        refuse_unused("the model comes with one", tokenizer=tokenizer)
        return (self.given.model, self.given.tokenizer) if is_pipeline else self.given


Source = LabelSource | ReplySource


def open_sources(given: Any, options: ScoringOptions) -> list[Source]:
    """The sources that `given` stands for. That is one, unless it is a folder with the logs of several models."""
    if isinstance(given, str | os.PathLike):
        if logs := logs_by_model(Path(given), options.config):
            return list(logs)
        if Path(given).is_file():
            return [_reply_file(Path(given), options) or Predictions(given)]
    elif _is_plain_function(given):
        return [ReplyFunction(given) if takes_prompts(given) else LabelFunction(given)]
    return [Model(given)]


def open_source(given: Any, options: ScoringOptions) -> Source:
    """The one source that `given` stands for."""
    sources = open_sources(given, options)
    if len(sources) > 1:
        names = " and ".join(source.name for source in sources)
        raise InputError(f"{given} has logs of {names}. Name one model's logs, or score them all with `compare`.")
    return sources[0]


def _is_model_object(given: Any) -> bool:
    return hasattr(given, "config") and hasattr(given, "forward")


def _is_plain_function(given: Any) -> bool:
    """Whether it can be called, and is no class, pipeline or model, all of which can be called too."""
    return callable(given) and not (isinstance(given, type) or hasattr(given, "tokenizer") or _is_model_object(given))


def _reply_file(path: Path, options: ScoringOptions) -> ReplyFile | None:
    """The file as a source of replies, or None if it holds predicted labels.

    It holds replies if its columns say so, or if its tasks have no label that could be predicted.
    """
    if options.data_is_a_file:
        return None
    if options.config and Manifest.load(data_folder(options.data)).config(options.config).layout == "pairs":
        return None

    files = options.files
    wanted = REPLY.named(files.prediction_column)
    table = read_table(path, [wanted], files.encoding)
    found = [table.columns[position] for position in wanted.candidates(table.columns)]
    has_replies = bool(REPLY.candidates(found))
    has_predictions = not files.prediction_column and bool(PREDICTION.candidates(table.columns))
    # A file that --rows wrote has both, and a `reason` too. Its `prediction` is only what we read in the reply.
    columns_say_replies = has_replies and (not has_predictions or "reason" in table.columns)
    if not columns_say_replies and _tasks_have_labels(options.config, table.columns):
        return None

    (position,) = find_columns(table, [PREDICTION if has_predictions and not found else wanted], options.warn)
    return ReplyFile(table, position, files.id_column)


def _tasks_have_labels(config: str | None, columns: list[str]) -> bool:
    """Whether the config's tasks are answered by a label. Without a config, it is those in the file's own columns."""
    if not config:
        holds_arguments = "premises" in columns and "kind" in columns
        return not holds_arguments
    return all("label" in kind.needs for kind in KINDS.values() if kind.tests.config == config)

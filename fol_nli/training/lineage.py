"""Finds all that a model has been trained on: in its own run, and in the runs of the models that it started from."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from fol_nli.loading import model_location
from fol_nli.training.records import RECORD, TRAINING_PAIRS, DataFacts, read_record

TRAINED_INTO = "fol_nli_folder"
"""The attribute in which a model object that was trained in place remembers its run."""


class RecordedRun(NamedTuple):
    """A run's folder, and what its run.json says."""

    folder: Path
    record: dict[str, Any]


class Training(NamedTuple):
    """What one run in a model's history was trained on."""

    facts: dict[str, Any]
    """Its `DataFacts`."""
    pairs_file: Path
    """The file of its training pairs, which exists only if they were not shipped ones."""


def find_run(model: Any) -> RecordedRun | None:
    """The run that trained a model, if it left a record. The model is a name, a folder, an object or a pipeline."""
    if isinstance(model, tuple) and model:
        model = model[0]
    if hasattr(model, "tokenizer") and hasattr(model, "model"):
        model = model.model
    if not isinstance(model, str | os.PathLike):
        model = getattr(model, TRAINED_INTO, None) or getattr(model, "name_or_path", None)
    if not model:
        return None
    folder = Path(model_location(os.fspath(model)))
    if not folder.exists():
        from huggingface_hub import hf_hub_download

        with suppress(OSError, ValueError):  # Most models on the Hub have no record. Loading reports any other fault.
            folder = Path(hf_hub_download(os.fspath(model), RECORD)).parent
    record = read_record(folder)
    return RecordedRun(folder, record) if record else None


def trainings_of(run: RecordedRun) -> list[Training]:
    """What the run trained on, then what the model that it started from trained on, and so on."""
    folder, record = run
    latest = {key: record[key] for key in DataFacts.__annotations__ if key in record}
    if "ancestors" in record:  # Otherwise `source_hash` stays, as the sign of an ancestor that was not recorded.
        latest.pop("source_hash", None)
    earlier = (Training(facts, _pairs_file(folder, facts)) for facts in record.get("ancestors", ()))
    return [Training(latest, folder / TRAINING_PAIRS), *earlier]


def copy_ancestors(folder: Path, ancestors: list[Training]) -> list[dict[str, Any]]:
    """Copies the ancestors' pairs into a run's folder, so that it stands alone. Gives their part of its record."""
    for facts, pairs_file in ancestors:
        if pairs_file.is_file() and not (copy := _pairs_file(folder, facts)).exists():
            shutil.copyfile(pairs_file, copy)
    return [facts for facts, _ in ancestors]


def _pairs_file(folder: Path, facts: dict[str, Any]) -> Path:
    return folder / f"ancestor_pairs_{facts.get('pairs_hash', '')[:16]}.parquet"

"""`run.json`: the record of how a model folder was made, and whether the folder still holds that model."""

import json
import math
from pathlib import Path
from typing import Any, Literal, NotRequired

from pydantic import ConfigDict, TypeAdapter, with_config
from safetensors import SafetensorError, safe_open
from typing_extensions import TypedDict

from dataset_builder.release.manifest import Hash
from dataset_builder.support.errors import InputError
from dataset_builder.support.formats import read_checked

RECORD = "run.json"
TRAINING_PAIRS = "training_pairs.parquet"
"""The pairs of a run that was not on shipped rows. They are kept so that any test can be checked against them."""
FORMAT_VERSION = 1


class ExamplePair(TypedDict):
    premise: str
    hypothesis: str


class DataFacts(TypedDict):
    """What one run trained on."""

    config: str
    data_hash: Hash
    recipe: dict[str, Any]
    train_size: NotRequired[int]
    rows_hash: NotRequired[Hash]
    overlap: NotRequired[dict[str, dict[str, int]]]
    pairs_hash: NotRequired[Hash]
    source_hash: NotRequired[Hash]


@with_config(ConfigDict(extra="allow"))
class RunFacts(DataFacts):
    """What `run.json` and a line of the results file have in common."""

    version: str
    model: str
    seed: int
    vectors_hash: NotRequired[Hash]
    labels: NotRequired[Literal["three-way"]]
    rows: NotRequired[int]
    model_hash: NotRequired[Hash]
    ancestors: NotRequired[list[DataFacts]]
    recipe_name: str
    settings: NotRequired[dict[str, Any]]
    own_data_example: NotRequired[ExamplePair]
    base_model: NotRequired[str | None]
    engine: NotRequired[str]
    hardware: NotRequired[str]
    processes: NotRequired[int]
    seconds: NotRequired[int | None]


class RunRecord(RunFacts):
    format_version: Literal[1]
    finished: bool
    diverged: NotRequired[bool]
    epoch_losses: NotRequired[list[float]]


_RECORD = TypeAdapter(RunRecord)


def read_record(folder: Path) -> dict[str, Any] | None:
    """The content of the folder's run.json, or None if it has none."""
    if not (folder / RECORD).is_file():
        return None
    advice = "Move it away to use the model without it. To train again, choose another folder with --out."
    record: dict[str, Any] = dict(read_checked(folder / RECORD, _RECORD, "a record of a run", FORMAT_VERSION, advice))
    # Release 0.1.0 recorded a run that had diverged as finished.
    if not all(map(math.isfinite, record.get("epoch_losses", [])[-1:])):
        record |= {"finished": False, "diverged": True}
    return record


def require_finished(record: dict[str, Any], folder: Path) -> None:
    if record.get("diverged"):
        raise InputError(
            f"The run in {folder} diverged, so it has no usable model. Train with a lower --learning-rate."
        )
    if not record["finished"]:
        raise InputError(f"The run in {folder} is not finished. Repeat its `fol-nli train` command to resume it.")
    if lost := lost_file(folder):
        raise InputError(f"{lost} is missing or damaged. Repeat the run's `fol-nli train` command to make it again.")


def lost_file(folder: Path) -> Path | None:
    """A file that a finished model needs, and that is missing or cut short."""
    path = folder / "model.safetensors.index.json"
    try:
        shards = set(json.loads(path.read_bytes())["weight_map"].values()) if path.exists() else {"model.safetensors"}
        for path in (folder / name for name in sorted(shards)):
            with safe_open(path, "numpy"):
                pass
        for path in (folder / "config.json", folder / "tokenizer_config.json", *folder.glob("tokenizer.json")):
            json.loads(path.read_bytes())
    except (OSError, ValueError, KeyError, SafetensorError):
        return path
    return None

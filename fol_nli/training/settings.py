"""The settings of a run. Two runs are seeds of one experiment only if these are all the same."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fol_nli.evaluation.provenance import SeededRun, Settings
from fol_nli.training.lineage import RecordedRun

_DECIDE_THE_WEIGHTS = (
    *("model", "config", "recipe", "labels", "data_hash", "train_size", "rows_hash"),
    *("model_hash", "source_hash", "vectors_hash", "base_model", "ancestors"),
)
_NO_PART_OF_A_MODEL = ("transformers_version", "_name_or_path", "use_cache")


def seeded_run(run: RecordedRun) -> SeededRun:
    """The run's seed, and all the other settings that decided its weights."""
    folder, record = run
    facts = {key: record[key] for key in _DECIDE_THE_WEIGHTS if key in record}
    if "source_hash" in facts:  # The hash tells the checkpoint that it started from, however its path was spelt.
        del facts["model"]
    if "model_hash" in facts and "base_model" in facts:
        # The hash of a model object covers its first weights, which differ from seed to seed. Its config does not.
        del facts["model_hash"]
        facts = _model_config(folder) | facts
    return SeededRun(record["seed"], flat_settings(facts))


def flat_settings(facts: Mapping[str, Any]) -> Settings:
    """The facts, with the recipe replaced by its settings.

    >>> flat_settings({"seed": 0, "recipe": {"epochs": 5, "architecture": {"hidden_size": 64}}})
    {'seed': 0, 'epochs': 5, 'hidden_size': 64}
    """
    settings = dict(facts)
    settings |= settings.pop("recipe", {})
    settings |= settings.pop("architecture", {})
    return settings


def _model_config(folder: Path) -> Settings:
    path = folder / "config.json"
    config = json.loads(path.read_bytes()) if path.is_file() else {}
    return {name: value for name, value in config.items() if name not in _NO_PART_OF_A_MODEL}

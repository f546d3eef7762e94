"""Tells whether a trained model has seen what it is about to be tested on."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.release.leaks import SIDES, LeakFinder
from dataset_builder.release.manifest import Manifest
from dataset_builder.release.rows import rows_hash
from dataset_builder.workers import Progress, silent
from fol_nli.loading import SHIPPED
from fol_nli.training.records import TRAINING_PAIRS
from fol_nli.training.rows import subset, training_split

Counts = dict[str, dict[str, int]]
"""For each split and reason, how many training rows give it away."""


def counted_leaks(pairs: pa.Table, finder: LeakFinder, strict: bool, progress: Progress = silent) -> Counts:
    counts: Counts = {}
    for (split, reason), numbers in finder.find(pairs, strict, progress).items():
        counts.setdefault(split, {})[reason] = len(numbers)
    return counts


def described(counts: Counts) -> str:
    """
    >>> described({"test": {"same pair": 1200, "mirror": 3}})
    'test (same pair: 1,200, mirror: 3)'
    """
    return "; ".join(
        f"{split} ({', '.join(f'{why}: {n:,}' for why, n in own.items())})" for split, own in counts.items()
    )


def leak_warning(
    folder: Path, record: Mapping[str, Any], data: Path, config: str, splits: Collection[str], progress: Progress
) -> str | None:
    """What to say of the model in `folder` when it is scored on these splits. It follows the model's name."""
    manifest = Manifest.load(data)
    if manifest.training_config(config).rows_hash == record["data_hash"] and "rows_hash" not in record:
        return None
    if manifest.config(config).rows_hash == record["data_hash"]:
        counts = record["overlap"]
    elif manifest.config(config).layout == "pairs" and (pairs := _training_pairs(folder, record, data)):
        counts = counted_leaks(pairs, LeakFinder(data, config), strict=False, progress=progress)
    else:
        return f"was trained on other data ({record['config']}), which cannot be checked and may hold these test pairs."
    if counts := {split: own for split, own in counts.items() if split in splits}:
        return f"was trained on other data, with rows that give away {config}'s {described(counts)}."
    return None


def _training_pairs(folder: Path, record: Mapping[str, Any], data: Path) -> pa.Table | None:
    for build in () if "rows_hash" in record else (SHIPPED, data):
        config = Manifest.load(build).configs.get(record["config"])
        if config and config.rows_hash == record["data_hash"]:
            return subset(training_split(build, record["config"]), record.get("train_size"))
    try:
        pairs = pq.read_table(folder / TRAINING_PAIRS, columns=SIDES)
    except (OSError, pa.ArrowException):  # An earlier release saved none, and `push` uploads none.
        return None
    return pairs if rows_hash(pairs) == record.get("pairs_hash") else None

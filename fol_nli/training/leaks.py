"""Tells whether a trained model has seen what it is about to be tested on."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.corpora.holding_out import HELD_OUT
from dataset_builder.progress import Progress, silent
from dataset_builder.release.leaks import SIDES, LeakFinder
from dataset_builder.release.manifest import Manifest
from dataset_builder.release.rows import rows_hash
from fol_nli.loading import SHIPPED
from fol_nli.training.lineage import Training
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


def leak_warnings(
    trainings: Sequence[Training], data: Path, config: str, splits: Collection[str], progress: Progress
) -> Iterator[str]:
    """What to say of a model with these trainings when it is scored on these splits. Each follows the model's name."""
    for number, training in enumerate(trainings):
        if leak := _leak(training, data, config, splits, progress):
            yield f"{'started from a model that ' if number else ''}{leak}"
        if "source_hash" in training.facts:
            yield "started from a model whose training was not recorded, and may have held these test pairs."


def _leak(training: Training, data: Path, config: str, splits: Collection[str], progress: Progress) -> str | None:
    manifest, facts = Manifest.load(data), training.facts
    record = manifest.config(config)
    if facts["recipe"].get("respell") and not record.built_in and HELD_OUT in splits:
        return f"was trained on respelled sentences, which may have shown it what {config} holds out."
    if manifest.training_config(config).rows_hash == facts["data_hash"] and "rows_hash" not in facts:
        return None
    if record.rows_hash == facts["data_hash"]:
        counts = facts["overlap"]
    elif record.layout == "pairs" and (pairs := _training_pairs(training, data)):
        counts = counted_leaks(pairs, LeakFinder(data, config), strict=False, progress=progress)
    else:
        return f"was trained on other data ({facts['config']}), which cannot be checked and may hold these test pairs."
    if counts := {split: own for split, own in counts.items() if split in splits}:
        return f"was trained on other data, with rows that give away {config}'s {described(counts)}."
    if not record.built_in and HELD_OUT in splits and record.rows_hash != facts["data_hash"]:
        return f"was trained on other data ({facts['config']}), which may meet the condition that {config} holds out."
    return None


def _training_pairs(training: Training, data: Path) -> pa.Table | None:
    facts = training.facts
    for build in () if "rows_hash" in facts else (SHIPPED, data):
        config = Manifest.load(build).configs.get(facts["config"])
        if config and config.rows_hash == facts["data_hash"]:
            return subset(training_split(build, facts["config"]), facts.get("train_size"))
    try:
        pairs = pq.read_table(training.pairs_file, columns=SIDES)
    except (OSError, pa.ArrowException):  # An earlier release saved none, and `push` uploads none.
        return None
    return pairs if rows_hash(pairs) == facts.get("pairs_hash") else None

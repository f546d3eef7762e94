"""Tells whether a trained model has seen what it is about to be tested on."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.corpora.holding_out import HELD_OUT
from dataset_builder.release.leaks import SIDES, LeakFinder
from dataset_builder.release.manifest import Manifest
from dataset_builder.release.rows import rows_hash
from dataset_builder.support.progress import Progress, silent
from fol_nli.evaluation.provenance import HoldOutDoubt
from fol_nli.evaluation.splits import Rows
from fol_nli.loading import SHIPPED
from fol_nli.training.lineage import Training
from fol_nli.training.rows import subset, training_split

Counts = dict[str, dict[str, int]]
"""For each split and reason, how many training rows give it away."""


def counted_leaks(pairs: pa.Table, finder: LeakFinder, strict: bool, progress: Progress = silent) -> Counts:
    """How many of the pairs give away each split. With `strict`, a pair that cannot be read is an error."""
    counts: Counts = {}
    for (split, reason), numbers in finder.find(pairs, strict, progress).items():
        counts.setdefault(split, {})[reason] = len(numbers)
    return counts


def described(counts: Counts) -> str:
    """The counts in words.

    >>> described({"test": {"same pair": 1200, "mirror": 3}})
    'test (same pair: 1,200, mirror: 3)'
    """
    parts = []
    for split, by_reason in counts.items():
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in by_reason.items())
        parts.append(f"{split} ({reasons})")
    return "; ".join(parts)


def doubts_about_config(
    trainings: Sequence[Training], data: Path, config: str, splits: Collection[str], progress: Progress
) -> Iterator[HoldOutDoubt]:
    """The reasons why these splits of a config may not be held out from a model with these trainings."""
    return _doubts(trainings, splits, lambda training: _leaks(training, data, config, splits, progress))


def doubts_about_file(trainings: Sequence[Training], split: str, rows: Rows) -> Iterator[HoldOutDoubt]:
    """The reasons why a user's own test pairs may not be held out from a model with these trainings.

    The pairs can be in any words, so only the same pair or its mirror is found.
    """

    def leaks(training: Training) -> Iterator[HoldOutDoubt]:
        if not (pairs := _training_pairs(training, SHIPPED)):
            yield _unchecked(training, [split])
            return
        trained_on = set(_unordered_pairs(pairs.to_pydict()))
        if seen := sum(pair in trained_on for pair in _unordered_pairs(rows)):
            yield HoldOutDoubt("broken", [split], f"was trained on {seen:,} of these pairs, or on their mirrors.")

    return _doubts(trainings, [split], leaks)


def _unordered_pairs(rows: Rows) -> Iterator[frozenset[str]]:
    for pair in zip(*(rows[side] for side in SIDES), strict=True):
        yield frozenset(" ".join(sentence.casefold().strip(". ").split()) for sentence in pair)


def _doubts(
    trainings: Sequence[Training], splits: Collection[str], leaks: Callable[[Training], Iterator[HoldOutDoubt]]
) -> Iterator[HoldOutDoubt]:
    """The `leaks` of each training, and a doubt for any part of the model's history that was not recorded."""
    for generation, training in enumerate(trainings):
        for doubt in leaks(training):
            yield doubt._replace(reason=f"started from a model that {doubt.reason}") if generation else doubt
        if "source_hash" in training.facts:
            reason = "started from a model whose training was not recorded, and may have held these test pairs."
            yield HoldOutDoubt("unknown", splits, reason)


def _leaks(
    training: Training, data: Path, config: str, splits: Collection[str], progress: Progress
) -> Iterator[HoldOutDoubt]:
    """The reasons why these splits of a config may not be held out from one training."""
    manifest = Manifest.load(data)
    facts = training.facts
    had_own_rows = "rows_hash" in facts
    record = manifest.config(config)
    # `hold_out` takes its condition as a Python function, which no build can store.
    has_a_users_condition = not record.built_in and HELD_OUT in splits
    if has_a_users_condition and facts["recipe"].get("respell"):
        reason = f"was trained on respelled sentences, which may have shown it what {config} holds out."
        yield HoldOutDoubt("unknown", [HELD_OUT], reason)
    if manifest.training_config(config).rows_hash == facts["data_hash"] and not had_own_rows:
        return  # It was trained on the very rows that these splits were made to be held out from.

    pairs = _training_pairs(training, data)
    if record.rows_hash == facts["data_hash"]:
        counts = facts["overlap"]  # Its own rows were checked against this config when it was trained.
    elif record.layout == "pairs" and pairs:
        counts = counted_leaks(pairs, LeakFinder(data, config), strict=False, progress=progress)
    else:
        yield _unchecked(training, splits)
        return
    if counts := {split: reasons for split, reasons in counts.items() if split in splits}:
        reason = f"was trained on other data, with rows that give away {config}'s {described(counts)}."
        yield HoldOutDoubt("broken", list(counts), reason)
    if has_a_users_condition and not (pairs and _are_training_pairs_of(pairs, data, config)):
        whose = "rows of its own" if had_own_rows else facts["config"]
        reason = (
            f"was trained on other data ({whose}), which may meet the condition that {config} holds out. "
            "How many rows do cannot be known here. `fol_nli.overlap` counts them, if it is given the condition."
        )
        yield HoldOutDoubt("unknown", [HELD_OUT], reason)


def _unchecked(training: Training, splits: Collection[str]) -> HoldOutDoubt:
    whose = training.facts["config"]
    reason = f"was trained on other data ({whose}), which cannot be checked and may hold these test pairs."
    return HoldOutDoubt("unknown", splits, reason)


def _are_training_pairs_of(pairs: pa.Table, data: Path, config: str) -> bool:
    others = pairs.select(SIDES).join(training_split(data, config).select(SIDES), SIDES, join_type="left anti")
    return not len(others)


def _training_pairs(training: Training, data: Path) -> pa.Table | None:
    """The pairs that were trained on: from a build that has them, or else from the run's folder. None if lost."""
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

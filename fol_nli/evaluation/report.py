"""Scores a source of predictions on a config's test splits."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from dataset_builder.arrays import Bools, Ints
from dataset_builder.logic.relations import LABELS, NLI_IDS, Relation
from dataset_builder.release.audit import restore
from dataset_builder.release.manifest import Manifest, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.shuffling import derive_key, shuffled
from dataset_builder.workers import Progress, silent
from fol_nli.evaluation.label_names import NAMES
from fol_nli.evaluation.scores import classification_scores

FORMAT_VERSION = 1

Rows = dict[str, list[Any]]
"""Some of a split's columns."""

_COLUMNS = ("id", "premise", "hypothesis", "label", "related_id", "pattern")
_THREE_WAY = np.array(NLI_IDS)


class Predictor(Protocol):
    column: str
    """`label` or `nli_label`: what its ids mean."""

    @property
    def source_column(self) -> str | None:
        """The column of the user's file that holds the predictions, if they come from a file."""

    def prepare(self, splits: dict[str, Rows]) -> None:
        """Called once with all that will be asked, to fail early."""

    def covers(self, rows: Rows) -> bool:
        """Whether it can also predict rows that `prepare` did not announce."""

    def predict(self, rows: Rows, progress: Progress, task: str) -> Ints: ...


def evaluate_config(
    predictor: Predictor,
    folder: Path,
    config: str,
    splits: Sequence[str] = (),
    sample: int | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Without `splits`, every test split. Scores are shares between 0 and 1."""
    manifest = Manifest.load(folder)
    record = checked_config(folder, config)
    names = splits or [name for name, split in record.splits.items() if split.role == "test"]
    loaded = {name: _rows(folder, record.split(name), sample) for name in names}
    predictor.prepare(loaded)

    def as_column(labels: Any) -> Ints:
        return np.asarray(labels) if predictor.column == "label" else _THREE_WAY[labels]

    training = manifest.training_config(config).first_split("train")
    reports = {}
    for name, rows in loaded.items():
        truth, predicted = as_column(rows["label"]), predictor.predict(rows, progress, f"Scoring {name}")
        right = truth == predicted
        counts = [(training or record.splits[name]).audit["labels"][label] for label in LABELS]
        commonest = np.bincount(as_column(list(Relation)), weights=counts).argmax()
        lengths = (
            max(len(p.split()), len(h.split())) for p, h in zip(rows["premise"], rows["hypothesis"], strict=True)
        )
        report = reports[name] = {
            "rows": len(truth),
            "majority": float((truth == commonest).mean()),
            **classification_scores(predicted, truth, NAMES[predictor.column]),
            "by_length": _breakdown(lengths, right),
            "by_pattern": _breakdown(rows.get("pattern", ()), right),
        }
        if record.splits[name].twins:
            right_ids = {row_id for row_id, ok in zip(rows["id"], right, strict=True) if ok}
            report["twins_both_right"] = float(np.mean(right & [twin in right_ids for twin in rows["related_id"]]))
        elif record.splits[name].substitution and "related_id" in rows:
            before = _before_substitution(rows, record.splits[name])
            known = predictor.covers(before)
            report["accuracy_before"] = (
                float((predictor.predict(before, silent, "") == truth).mean()) if known else None
            )
    return {
        "format_version": FORMAT_VERSION,
        "config": config,
        "data_hash": record.rows_hash,
        "column": predictor.column,
        "prediction_column": predictor.source_column,
        "sample": sample,
        "splits": reports,
    }


def _rows(folder: Path, split: SplitRecord, sample: int | None) -> Rows:
    table = read_split(folder, split)
    rows: Rows = table.select([name for name in _COLUMNS if name in table.column_names]).to_pydict()
    if sample is None:
        return rows
    # Twins are sampled together.
    groups = [min(own, other or own) for own, other in zip(rows["id"], rows.get("related_id", rows["id"]), strict=True)]
    sizes, chosen, taken = Counter(groups), set(), 0
    for group in shuffled(list(sizes), derive_key("sample")):
        if taken < sample:
            chosen.add(group)
            taken += sizes[group]
    return {
        name: [v for v, group in zip(values, groups, strict=True) if group in chosen] for name, values in rows.items()
    }


def _before_substitution(rows: Rows, split: SplitRecord) -> Rows:
    restored = {side: [restore(text, split) for text in rows[side]] for side in ("premise", "hypothesis")}
    return {"id": rows["related_id"], **restored}


def _breakdown(keys: Iterable[Hashable], right: Bools) -> dict[str, dict[str, Any]]:
    groups: dict[Any, list[bool]] = {}
    for key, ok in zip(keys, right.tolist(), strict=False):
        groups.setdefault(key, []).append(ok)
    return {str(key): {"rows": len(oks), "accuracy": sum(oks) / len(oks)} for key, oks in sorted(groups.items())}

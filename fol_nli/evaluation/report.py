"""Scores a source of predictions on a config's test splits."""

import copy
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from dataset_builder.logic.relations import LABELS, Relation
from dataset_builder.release.audit import restore
from dataset_builder.release.manifest import Manifest, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.permutations import shuffled
from dataset_builder.support.progress import Progress, silent
from dataset_builder.support.seeded_random import derive_key
from dataset_builder.support.typechecks import typechecked
from fol_nli.evaluation.label_names import NAMES
from fol_nli.evaluation.provenance import HoldOutDoubt, SeededRun, status_of
from fol_nli.evaluation.splits import Rows, ScoredSplit, as_column, groups_of
from fol_nli.files.writing import write_rows
from fol_nli.support.arrow_rows import as_dataset

FORMAT_VERSION = 1
REPLIES = "reply"
"""The `column` of a report of replies."""

_COLUMNS = ("id", "premise", "hypothesis", "label", "related_id", "pattern", "depth")


class Predictor(Protocol):
    """Anything that gives a label id for each pair: a classifier, a function or a file of predictions."""

    column: str
    """`label` or `nli_label`: what its ids mean."""

    @property
    def source_column(self) -> str | None:
        """The column of the user's file that holds the predictions, if they come from a file."""

    def prepare(self, splits: dict[str, Rows]) -> None:
        """Called once with all that will be asked, to fail early."""

    def covers(self, rows: Rows) -> bool:
        """Whether it can also predict rows that `prepare` did not announce."""

    def predict(self, rows: Rows, progress: Progress, task: str) -> Ints:
        """The label id of each row. `task` is the title of the progress bar."""


@dataclass(frozen=True, eq=False)
class Report:
    """What `fol_nli.evaluate` returns."""

    config: str
    data_hash: str
    column: str
    splits: Mapping[str, Any]
    """Each is a `ScoredSplit`, or a `JudgedSplit` in a report of replies."""
    _content: dict[str, Any]
    _tables: dict[str, pa.Table]
    source: str
    """The model's folder or name, or else a number that only this report and its copies have."""
    run: SeededRun | None = None
    """How the model was trained, if it has a record."""

    @property
    def sample(self) -> int | None:
        sample: int | None = self._content["sample"]
        return sample

    @property
    def warnings(self) -> list[str]:
        """What a reader of the scores must know. Each is the rest of a sentence that begins with the model's name."""
        return list(self._content["warnings"])

    def held_out(self, split: str) -> str:
        """Whether the split's rows were held out from the model: `holds`, `broken` or `unknown`."""
        return str(self._content["splits"][split]["held_out"])

    def with_training(self, run: SeededRun | None, doubts: Sequence[HoldOutDoubt], was_checked: bool) -> "Report":
        """The report, with what is known of the model's training."""
        content = self.to_dict()
        content["warnings"] = list(dict.fromkeys(doubt.reason for doubt in doubts))
        for name, scores in content["splits"].items():
            scores["held_out"] = status_of(name, doubts, was_checked)
        return replace(self, run=run, _content=content)

    def to_dict(self) -> dict[str, Any]:
        """What `fol-nli evaluate --json` prints. Scores are shares between 0 and 1."""
        return copy.deepcopy(self._content)

    @typechecked
    def rows(self, split: str | None = None) -> Any:
        """A `datasets.Dataset` of the split's rows, with `prediction` and `correct`. One split need not be named.

        A report of replies has a row for each reply, with `reply` and `reason` too.
        """
        from datasets import ClassLabel, Features

        if split is None and len(self.splits) > 1:
            raise InputError(f"Name one of the report's splits: {', '.join(self.splits)}.")
        table = self.table(next(iter(self.splits)) if split is None else split)
        features = Features.from_arrow_schema(table.schema)
        if self.column != REPLIES:
            features["prediction"] = ClassLabel(names=list(NAMES[self.column]))
        return as_dataset(table.cast(features.arrow_schema))

    def table(self, split: str) -> pa.Table:
        """The split's rows as an Arrow table, with `prediction` and `correct`."""
        scored = look_up(self.splits, split, "split")
        table = self._tables[split].append_column("prediction", pa.array(scored.predicted, pa.int64()))
        return table.append_column("correct", pa.array(scored.hits["accuracy"]))

    def write_rows(self, path: Path) -> None:
        """Writes every split's rows to a file, with `split` first and the labels by name."""
        parts = []
        for name in self.splits:
            part = self.table(name)
            parts.append(part.add_column(0, "split", pa.array([name] * len(part))).replace_schema_metadata())
        table = pa.concat_tables(parts)
        for column, names in (*NAMES.items(), ("prediction", NAMES[self.column])):
            if column in table.column_names:
                table = table.set_column(table.column_names.index(column), column, pa.array(names).take(table[column]))
        write_rows(path, table.schema, [table])

    def __repr__(self) -> str:
        scores = (f"{name} {split.hits['accuracy'].mean():.1%}" for name, split in self.splits.items())
        return f"<Report on {self.config}: {', '.join(scores)}>"


def heading(config: str, data_hash: str, column: str, source_column: str | None, sample: int | None) -> dict[str, Any]:
    """What every report's JSON opens with."""
    return {
        "format_version": FORMAT_VERSION,
        "config": config,
        "data_hash": data_hash,
        "column": column,
        "prediction_column": source_column,
        "sample": sample,
        "warnings": [],
    }


def evaluate_config(
    predictor: Predictor,
    folder: Path,
    config: str,
    splits: Sequence[str] = (),
    sample: int | None = None,
    progress: Progress = silent,
    source: str | None = None,
) -> Report:
    """The predictor's report on these splits of a config, or else on all its test splits."""
    record = checked_config(folder, config)
    names = splits or [name for name, split in record.splits.items() if split.role == "test"]
    tables = {name: sampled(read_split(folder, record.split(name)), sample) for name in names}
    if any("label" not in table.column_names or table["label"].null_count for table in tables.values()):
        raise InputError(
            f"The rows of {config} ask for worlds or certificates, not labels. Give a language model's replies, or a "
            "function from prompts to replies."
        )
    loaded = {
        name: table.select([column for column in _COLUMNS if column in table.column_names]).to_pydict()
        for name, table in tables.items()
    }
    predictor.prepare(loaded)

    training = Manifest.load(folder).training_config(config).first_split("train")
    by_pattern = record.load_language().patterns_are_families
    scored, scores = {}, {}
    for name, rows in loaded.items():
        split = record.splits[name]
        truth = as_column(rows["label"], "label", predictor.column)
        predicted = predictor.predict(rows, progress, f"Scoring {name}")
        groups = groups_of(rows, split.twins, by_pattern)
        scored[name] = ScoredSplit(rows, predictor.column, truth, predicted, split.twins, groups)

        reference_hits = {"majority": truth == _commonest_label(training or split, predictor.column)}
        unknown = {}
        if split.substitution and "related_id" in rows:
            before = _before_substitution(rows, split)
            if predictor.covers(before):
                reference_hits["accuracy_before"] = predictor.predict(before, silent, "") == truth
            else:
                unknown = {"accuracy_before": None}
        scores[name] = scored[name].scores(reference_hits) | unknown
    content = heading(config, record.rows_hash, predictor.column, predictor.source_column, sample) | {"splits": scores}
    return Report(config, record.rows_hash, predictor.column, scored, content, tables, source or uuid.uuid4().hex)


def sampled(table: pa.Table, sample: int | None) -> pa.Table:
    """About `sample` of the table's rows, always the same ones. Twins are taken or left together."""
    if sample is None:
        return table
    groups = _twin_groups(table)
    sizes = Counter(groups)
    chosen = set()
    taken = 0
    for group in shuffled(list(sizes), derive_key("sample")):
        if taken < sample:
            chosen.add(group)
            taken += sizes[group]
    return table.filter([group in chosen for group in groups])


def _twin_groups(table: pa.Table) -> list[str]:
    """For each row, a key that it shares with its twin alone."""
    if "pair_id" in table.column_names:
        return list(table["pair_id"].to_pylist())
    ids = table["id"].to_pylist()
    related = table["related_id"].to_pylist() if "related_id" in table.column_names else ids
    return [min(row_id, other or row_id) for row_id, other in zip(ids, related, strict=True)]


def _commonest_label(split: SplitRecord, column: str) -> int:
    counts = [split.audit["labels"][label] for label in LABELS]
    return int(np.bincount(as_column(list(Relation), "label", column), weights=counts).argmax())


def _before_substitution(rows: Rows, split: SplitRecord) -> Rows:
    """The rows as they were before the split's new words replaced the words of training."""
    restored = {side: [restore(text, split) for text in rows[side]] for side in ("premise", "hypothesis")}
    return {"id": rows["related_id"], **restored}

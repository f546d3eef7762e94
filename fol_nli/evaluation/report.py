"""Scores a source of predictions on a config's test splits."""

import copy
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from dataset_builder.arrays import Ints
from dataset_builder.errors import InputError, look_up
from dataset_builder.logic.relations import LABELS, NLI_IDS, Relation
from dataset_builder.permutations import shuffled
from dataset_builder.progress import Progress, silent
from dataset_builder.release.audit import restore
from dataset_builder.release.manifest import Manifest, SplitRecord
from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.seeded_random import derive_key
from dataset_builder.typechecks import typechecked
from fol_nli.arrow_rows import as_dataset
from fol_nli.evaluation.label_names import NAMES
from fol_nli.evaluation.splits import Rows, ScoredSplit, groups_of

FORMAT_VERSION = 1

_COLUMNS = ("id", "premise", "hypothesis", "label", "related_id", "pattern", "depth")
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


@dataclass(frozen=True, eq=False)
class Report:
    """What `fol_nli.evaluate` returns."""

    config: str
    data_hash: str
    column: str
    splits: dict[str, ScoredSplit]
    _content: dict[str, Any]
    _tables: dict[str, pa.Table]
    source: str
    """The model's folder or name, or else a number that only this report and its copies have."""

    def to_dict(self) -> dict[str, Any]:
        """What `fol-nli evaluate --json` prints. Scores are shares between 0 and 1."""
        return copy.deepcopy(self._content)

    @typechecked
    def rows(self, split: str | None = None) -> Any:
        """A `datasets.Dataset` of the split's rows, with `prediction` and `correct`. One split need not be named."""
        from datasets import ClassLabel, Features

        if split is None and len(self.splits) > 1:
            raise InputError(f"Name one of the report's splits: {', '.join(self.splits)}.")
        table = self.table(next(iter(self.splits)) if split is None else split)
        features = Features.from_arrow_schema(table.schema)
        features["prediction"] = ClassLabel(names=list(NAMES[self.column]))
        return as_dataset(table.cast(features.arrow_schema))

    def table(self, split: str) -> pa.Table:
        scored = look_up(self.splits, split, "split")
        table = self._tables[split].append_column("prediction", pa.array(scored.predicted, pa.int64()))
        return table.append_column("correct", pa.array(scored.hits["accuracy"]))

    def all_rows(self) -> pa.Table:
        """For a file: every split's rows, with `split` first and the labels by name."""
        table = pa.concat_tables(
            (own := self.table(name)).add_column(0, "split", pa.array([name] * len(own))).replace_schema_metadata()
            for name in self.splits
        )
        for column, names in (*NAMES.items(), ("prediction", NAMES[self.column])):
            if column in table.column_names:
                table = table.set_column(table.column_names.index(column), column, pa.array(names).take(table[column]))
        return table

    def __repr__(self) -> str:
        scores = (f"{name} {split.hits['accuracy'].mean():.1%}" for name, split in self.splits.items())
        return f"<Report on {self.config}: {', '.join(scores)}>"


def evaluate_config(
    predictor: Predictor,
    folder: Path,
    config: str,
    splits: Sequence[str] = (),
    sample: int | None = None,
    progress: Progress = silent,
    source: str | None = None,
) -> Report:
    """Without `splits`, every test split."""
    record = checked_config(folder, config)
    names = splits or [name for name, split in record.splits.items() if split.role == "test"]
    tables = {name: _sampled(read_split(folder, record.split(name)), sample) for name in names}
    if any("label" not in table.column_names or table["label"].null_count for table in tables.values()):
        raise InputError(
            f"The rows of {config} ask for worlds or certificates, not labels. Score replies with fol_nli.llm.reward."
        )
    loaded = {
        name: table.select([one for one in _COLUMNS if one in table.column_names]).to_pydict()
        for name, table in tables.items()
    }
    predictor.prepare(loaded)

    def as_column(labels: Any) -> Ints:
        return np.asarray(labels) if predictor.column == "label" else _THREE_WAY[labels]

    training = Manifest.load(folder).training_config(config).first_split("train")
    by_pattern = record.load_language().patterns_are_families
    scored, scores = {}, {}
    for name, rows in loaded.items():
        split, truth = record.splits[name], as_column(rows["label"])
        predicted, groups = (
            predictor.predict(rows, progress, f"Scoring {name}"),
            groups_of(rows, split.twins, by_pattern),
        )
        scored[name] = ScoredSplit(rows, NAMES[predictor.column], truth, predicted, split.twins, groups)
        counts = [(training or split).audit["labels"][label] for label in LABELS]
        hits = {"majority": truth == np.bincount(as_column(list(Relation)), weights=counts).argmax()}
        unknown = {}
        if split.substitution and "related_id" in rows:
            if predictor.covers(before := _before_substitution(rows, split)):
                hits["accuracy_before"] = predictor.predict(before, silent, "") == truth
            else:
                unknown = {"accuracy_before": None}
        scores[name] = scored[name].scores(hits) | unknown
    content = {
        "format_version": FORMAT_VERSION,
        "config": config,
        "data_hash": record.rows_hash,
        "column": predictor.column,
        "prediction_column": predictor.source_column,
        "sample": sample,
        "splits": scores,
    }
    return Report(config, record.rows_hash, predictor.column, scored, content, tables, source or uuid.uuid4().hex)


def _sampled(table: pa.Table, sample: int | None) -> pa.Table:
    """Twins are sampled together."""
    if sample is None:
        return table
    ids = table["id"].to_pylist()
    related = table["related_id"].to_pylist() if "related_id" in table.column_names else ids
    groups = [min(own, other or own) for own, other in zip(ids, related, strict=True)]
    sizes, chosen, taken = Counter(groups), set(), 0
    for group in shuffled(list(sizes), derive_key("sample")):
        if taken < sample:
            chosen.add(group)
            taken += sizes[group]
    return table.filter([group in chosen for group in groups])


def _before_substitution(rows: Rows, split: SplitRecord) -> Rows:
    restored = {side: [restore(text, split) for text in rows[side]] for side in ("premise", "hypothesis")}
    return {"id": rows["related_id"], **restored}

"""A user's own predictions, read from a file and matched with rows by id."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.errors import InputError
from dataset_builder.logic.relations import NLI_LABELS, Relation
from dataset_builder.release.manifest import Manifest
from dataset_builder.release.parquet import read_split
from dataset_builder.workers import Progress
from fol_nli.evaluation.report import Rows
from fol_nli.files.columns import ID, PREDICTION
from fol_nli.files.reading import open_table


class PredictionFile:
    """Names, symbols or ids of the seven relations; or else the three NLI names throughout."""

    def __init__(
        self,
        path: Path,
        known_ids: Collection[str],
        warn: Callable[[str], None],
        id_column: str | None = None,
        prediction_column: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self._path = path
        table, (ids, predictions) = open_table(
            path, [ID.named(id_column), PREDICTION.named(prediction_column)], warn, encoding
        )
        self.column = ""
        self._labels: dict[str, int] = {}
        lines: dict[str, int] = {}
        for batch in table.batches():
            for line, given, value in zip(
                batch.lines, batch.column(ids), table.labels(batch, predictions), strict=True
            ):
                row_id = str(given).strip().lower()
                try:
                    if row_id in lines:
                        raise InputError(f"The id {row_id} is repeated. It was first at {table.place(lines[row_id])}.")
                    if row_id not in known_ids:
                        raise InputError(f"No row of this config has the id {row_id[:40]!r}. Is --config right?")
                    lines[row_id], self._labels[row_id] = line, self._read(value)
                except InputError as error:
                    raise InputError(f"{table.place(line)}: {error}") from None

    def _read(self, value: Any) -> int:
        name = str(value).strip().casefold()
        column, label = (
            ("nli_label", NLI_LABELS.index(name)) if name in NLI_LABELS else ("label", Relation.parse(value))
        )
        if self.column not in ("", column):
            raise InputError("The file mixes the three NLI labels with the seven relations.")
        self.column = column
        return label

    def prepare(self, splits: dict[str, Rows]) -> None:
        for name, rows in splits.items():
            if missing := [row_id for row_id in rows["id"] if row_id not in self._labels]:
                advice = " To score only some splits, name them with --split." * (len(splits) > 1)
                raise InputError(
                    f"{self._path} is missing {len(missing):,} of the {len(rows['id']):,} ids of {name}, "
                    f"such as {', '.join(missing[:3])}.{advice}"
                )

    def covers(self, rows: Rows) -> bool:
        return all(row_id in self._labels for row_id in rows["id"])

    def predict(self, rows: Rows, progress: Progress, task: str) -> Ints:
        return np.array([self._labels[row_id] for row_id in rows["id"]])


def ids_of(folder: Path, config: str) -> set[str]:
    """The config's own ids, and those of the rows that its rows were made from."""
    ids: set[str] = set()
    for split in Manifest.load(folder).config(config).splits.values():
        table = read_split(folder, split)
        ids.update(*(table[name].to_pylist() for name in ("id", "related_id") if name in table.column_names))
    return ids

"""A user's own predictions, read from a file and matched with rows by id."""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress
from fol_nli.evaluation.splits import Rows
from fol_nli.files.column_names import ID, PREDICTION
from fol_nli.files.reading import open_table
from fol_nli.files.schemes import read_label, scheme_of


class PredictionFile:
    """A file as a `Predictor`. It has names, symbols or ids: all of the seven relations, or all of the NLI labels."""

    def __init__(
        self,
        path: Path,
        known_ids: Collection[str],
        warn: Callable[[str], None],
        id_column: str | None = None,
        prediction_column: str | None = None,
        encoding: str | None = None,
        labels: str | None = None,
    ) -> None:
        self._path = path
        wanted = [ID.named(id_column), PREDICTION.named(prediction_column)]
        table, (id_position, label_position) = open_table(path, wanted, warn, encoding)
        scheme = scheme_of(table, label_position, labels)
        self.column = scheme.column
        self.source_column = table.columns[label_position]
        self._labels: dict[str, int] = {}
        lines: dict[str, int] = {}
        for batch in table.batches():
            rows = zip(batch.lines, batch.column(id_position), table.labels(batch, label_position), strict=True)
            for line, given_id, label in rows:
                row_id = str(given_id).strip().lower()
                try:
                    if row_id in lines:
                        raise InputError(f"The id {row_id} is repeated. It was first at {table.place(lines[row_id])}.")
                    if row_id not in known_ids:
                        raise InputError(f"No row to be scored has the id {row_id[:40]!r}. Is --config right?")
                    self._labels[row_id] = scheme.names.index(read_label(label, scheme))
                except InputError as error:
                    raise InputError(f"{table.place(line)}: {error}") from None
                lines[row_id] = line

    def prepare(self, splits: dict[str, Rows]) -> None:
        for name, rows in splits.items():
            if missing := [row_id for row_id in rows["id"] if row_id not in self._labels]:
                advice = " To score only some splits, name them with --split." if len(splits) > 1 else ""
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
    for split in checked_config(folder, config).splits.values():
        table = read_split(folder, split)
        ids.update(*(table[name].to_pylist() for name in ("id", "related_id") if name in table.column_names))
    return ids

"""A user's own file of labelled pairs, as a test split."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from dataset_builder.release.rows import rows_hash
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress
from fol_nli.evaluation.report import Predictor, Report, heading, sampled
from fol_nli.evaluation.splits import ScoredSplit, as_column
from fol_nli.files.column_names import ID
from fol_nli.files.pair_files import PairFile
from fol_nli.files.schemes import SEVEN_WAY, Scheme, read_label, scheme_of

SPLIT = "test"


class OwnPairs:
    """The rows of a user's file. The pairs may be in any words, and their labels are taken as the file has them."""

    def __init__(self, file: PairFile, labels: Scheme | None, warn: Callable[[str], None]) -> None:
        """`labels` says what the ids 0, 1 and 2 mean, if the file has no other labels."""
        self._path = file.path
        table, (premise, hypothesis, label) = file.open(with_labels=True, warn=warn)
        self._scheme = scheme_of(table, label, None, labels)
        id_positions = ID.candidates(table.columns)
        rows: list[dict[str, Any]] = []
        for batch in table.batches():
            for line, row, value in zip(batch.lines, batch.rows, table.labels(batch, label), strict=True):
                try:
                    if fault := table.fault_of(row):
                        raise InputError(fault)
                    label_id = self._scheme.names.index(read_label(value, self._scheme))
                    sentences = {"premise": _sentence(row[premise]), "hypothesis": _sentence(row[hypothesis])}
                except InputError as error:
                    raise InputError(f"{table.place(line)}: {error}") from None
                row_id = row[id_positions[0]] if id_positions else len(rows)
                rows.append({"id": str(row_id).strip().lower(), **sentences, self._scheme.column: label_id})
        if not rows:
            raise InputError(f"{file.path} has no pairs.")
        self._table = pa.Table.from_pylist(rows)

    @property
    def ids(self) -> set[str]:
        """The ids by which a file of predictions names the rows: the file's own, or else the rows' indices from 0."""
        ids = set(self._table["id"].to_pylist())
        if len(ids) < len(self._table):
            raise InputError(f"{self._path} has an id more than once, so predictions cannot be matched with its rows.")
        return ids

    def report(self, predictor: Predictor, sample: int | None, progress: Progress, source: str) -> Report:
        """The predictor's report. It is on the seven relations if the file and the model both have those."""
        table = sampled(self._table, sample)
        rows = table.to_pydict()
        predictor.prepare({SPLIT: rows})
        column = predictor.column if self._scheme is SEVEN_WAY else self._scheme.column
        truth = as_column(rows[self._scheme.column], self._scheme.column, column)
        predicted = as_column(predictor.predict(rows, progress, f"Scoring {self._path.name}"), predictor.column, column)
        scored = ScoredSplit(rows, column, truth, predicted, False, np.arange(len(truth)))
        data_hash = rows_hash(self._table)
        content = heading(str(self._path), data_hash, column, predictor.source_column, sample)
        content["splits"] = {SPLIT: scored.scores({"majority": truth == np.bincount(truth).argmax()})}
        return Report(str(self._path), data_hash, column, {SPLIT: scored}, content, {SPLIT: table}, source)


def _sentence(cell: Any) -> str:
    if not isinstance(cell, str) or not cell.strip():
        raise InputError(f"A premise or a hypothesis should be a sentence, not {cell!r:.40}.")
    return cell.strip()

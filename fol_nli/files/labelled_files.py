"""Adds exact labels to a user's file of pairs or of arguments. The file is written whole or not at all."""

import gzip
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from dataset_builder.atomic import replacing, writing_to
from dataset_builder.errors import InputError, look_up
from dataset_builder.languages.labeller import Labeller
from dataset_builder.logic.relations import LABELS, NO_RELATION, Relation
from dataset_builder.progress import Progress, silent
from dataset_builder.workers import Workers
from fol_nli.files.argument_rows import ArgumentChecker, argument_rows, spread
from fol_nli.files.batches import Batch, Table
from fol_nli.files.column_names import LABEL, name_key
from fol_nli.files.pair_files import OpenFile
from fol_nli.files.sources import is_gzip_name
from fol_nli.files.writing import NewColumn, output_format, write_table

LABEL_STYLES: dict[str, list[Any]] = {
    "name": list(LABELS),
    "symbol": [relation.symbol for relation in Relation],
    "id": [relation.value for relation in Relation],
}
_BAD_ROWS_SHOWN = 10


@dataclass
class Labelling:
    """It counts the `rows`, and the `bad` ones that are reported through `warn` and keep an empty label."""

    source: OpenFile
    out: Path | BinaryIO
    column: str | None
    warn: Callable[[str], None]
    progress: Progress = silent
    rows: int = 0
    bad: int = 0

    def of_pairs(self, labeller: Labeller, style: str = "name", keep_going: bool = False) -> None:
        """Without `keep_going`, a bad row is an error."""
        table, (premise, hypothesis) = self.source
        spellings = [*look_up(LABEL_STYLES, style, "label style"), None]

        def labels_of(batch: Batch) -> list[Any]:
            premises, hypotheses = batch.column(premise), batch.column(hypothesis)
            labels = labeller.label_where_possible(premises, hypotheses)
            faulty = np.flatnonzero(labels == NO_RELATION).tolist()
            faults = (f"{table.place(batch.lines[i])}: {labeller.refusal(premises[i], hypotheses[i])}" for i in faulty)
            if faulty and not keep_going:
                shown = list(islice(faults, _BAD_ROWS_SHOWN))
                if len(faulty) > _BAD_ROWS_SHOWN:
                    shown.append("There are more bad rows.")
                advice = "Nothing was written. --keep-going labels the other rows and lists every bad one."
                raise InputError("\n".join([*shown, advice]))
            for fault in faults:
                self.warn(fault)
            self._count(len(labels), len(faulty))
            return [spellings[label] for label in labels.tolist()]

        self._write(labels_of, pa.int64() if style == "id" else pa.string())

    def of_arguments(self, checker: ArgumentChecker, workers: Workers) -> None:
        def labels_of(batch: Batch) -> list[Any]:
            labels, rows = [], argument_rows(self.source, batch)
            for row, found in zip(rows, spread(checker.verdict, rows, workers), strict=True):
                if is_bad := isinstance(found, InputError):
                    self.warn(f"{self.source.table.place(row.line)}: {found}")
                labels.append(None if is_bad else found)
                self._count(1, is_bad)
            return labels

        self._write(labels_of, pa.string())

    def _count(self, rows: int, bad: int) -> None:
        self.rows, self.bad = self.rows + rows, self.bad + bad
        self.progress("Labelling", self.rows, None)

    def _write(self, labels_of: Callable[[Batch], list[Any]], label_type: pa.DataType) -> None:
        table, out, warn = self.source.table, self.out, self.warn
        new = _new_column(table, self.column, label_type)
        kind = output_format(table, out if isinstance(out, Path) else None)
        filled = ((batch, labels_of(batch)) for batch in table.batches())
        if isinstance(out, Path):
            # A file that is replaced by its labelled form must keep its titles and comments.
            above = table.asides() if out.exists() and table.path.exists() and out.samefile(table.path) else ()
            with (
                replacing(out) as partial,
                partial.open("wb") as stored,
                gzip.GzipFile(out.name, "wb", fileobj=stored) if is_gzip_name(out) else stored as file,
            ):
                write_table(file, kind, table, new, filled, warn, above)
        else:
            with writing_to(tempfile.gettempdir()), tempfile.TemporaryFile() as whole:
                write_table(whole, kind, table, new, filled, warn)
                whole.seek(0)
                with writing_to("standard output"):
                    shutil.copyfileobj(whole, out)
                    out.flush()


def _new_column(table: Table, name: str | None, kind: pa.DataType) -> NewColumn:
    existing = [index for index in LABEL.candidates(table.columns) if name_key(table.columns[index]) != "nlilabel"]
    name = name or ("exact_label" if existing else "label")
    if name_key(name) in map(name_key, table.columns):
        raise InputError(f"{table.path} already has a column {name!r}. Name the new one with --out-column.")
    return NewColumn(name, existing[-1] + 1 if existing else len(table.columns), kind)

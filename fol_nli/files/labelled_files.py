"""Adds exact labels to a user's file of pairs or of arguments. The file is written whole or not at all."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from dataset_builder.languages.labeller import Labeller
from dataset_builder.logic.relations import LABELS, NO_RELATION, Relation
from dataset_builder.support.atomic import writing_to
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.progress import Progress, silent
from dataset_builder.support.workers import Workers
from fol_nli.files.argument_rows import ArgumentChecker, spread
from fol_nli.files.batches import ABSENT, Batch, Table
from fol_nli.files.column_names import LABEL, name_key
from fol_nli.files.pair_files import OpenFile
from fol_nli.files.writing import output_format, with_columns, write_file, write_table

LABEL_STYLES: dict[str, list[Any]] = {
    "name": list(LABELS),
    "symbol": [relation.symbol for relation in Relation],
    "id": [relation.value for relation in Relation],
}
_BAD_ROWS_SHOWN = 10


@dataclass
class Labelling:
    """The labelling of one file. It counts the `rows`, and the `bad` ones, which get a warning and an empty label."""

    source: OpenFile
    out: Path | BinaryIO
    column: str | None
    warn: Callable[[str], None]
    progress: Progress = silent
    rows: int = 0
    bad: int = 0

    def of_pairs(self, labeller: Labeller, style: str = "name", keep_going: bool = False) -> None:
        """Adds each pair's relation. Without `keep_going`, a bad row is an error."""
        table, (premise, hypothesis) = self.source
        spellings = [*look_up(LABEL_STYLES, style, "label style"), None]

        def labels_of(batch: Batch) -> list[list[Any]]:
            premises, hypotheses = batch.column(premise), batch.column(hypothesis)
            labels = labeller.label_where_possible(premises, hypotheses)
            faulty = np.flatnonzero(labels == NO_RELATION).tolist()

            def fault_at(index: int) -> str:
                cause = table.fault_of(batch.rows[index]) or labeller.refusal(premises[index], hypotheses[index])
                return f"{table.place(batch.lines[index])}: {cause}"

            faults = map(fault_at, faulty)
            if faulty and not keep_going:
                shown = list(islice(faults, _BAD_ROWS_SHOWN))
                if len(faulty) > _BAD_ROWS_SHOWN:
                    shown.append("There are more bad rows.")
                advice = "Nothing was written. --keep-going labels the other rows and lists every bad one."
                raise InputError("\n".join([*shown, advice]))
            for fault in faults:
                self.warn(fault)
            self._count(len(labels), len(faulty))
            return [[spellings[label] for label in labels.tolist()]]

        self._write([pa.field(self._name_of_the_labels(), pa.int64() if style == "id" else pa.string())], labels_of)

    def of_arguments(self, checker: ArgumentChecker, workers: Workers) -> None:
        """Adds each argument's verdict, and the notes on how it was read. A bad row has its fault among the notes."""
        table, positions = self.source

        def verdicts_and_notes(batch: Batch) -> list[list[Any]]:
            premises, conclusions = (
                [None if cell is ABSENT else cell for cell in batch.column(position)] for position in positions
            )
            results = spread(checker.verdict_and_notes, list(zip(premises, conclusions, strict=True)), workers)
            verdicts, all_notes = [], []
            for line, row, (verdict, notes) in zip(batch.lines, batch.rows, results, strict=True):
                verdicts.append(verdict)
                all_notes.append(table.fault_of(row) or " ".join(notes))
                if not verdict:
                    self.warn(f"{table.place(line)}: {all_notes[-1]}")
                self._count(1, not verdict)
            return [verdicts, all_notes]

        name = self._name_of_the_labels()
        notes_name = self._unused(f"{name}_notes") if "notes" in map(name_key, table.columns) else "notes"
        self._write([pa.field(name, pa.string()), pa.field(notes_name, pa.string())], verdicts_and_notes)

    def _count(self, rows: int, bad: int) -> None:
        self.rows += rows
        self.bad += bad
        self.progress("Labelling", self.rows, None)

    def _name_of_the_labels(self) -> str:
        return self._unused(self.column or ("exact_label" if _label_columns(self.source.table) else "label"))

    def _unused(self, name: str) -> str:
        """The name, which the file must not have already."""
        table = self.source.table
        if name_key(name) in map(name_key, table.columns):
            raise InputError(f"{table.path} already has a column {name!r}. Name the new one with --out-column.")
        return name

    def _write(self, fields: list[pa.Field], values_of: Callable[[Batch], list[list[Any]]]) -> None:
        """Writes the file with these further columns, which come after any labels that it has."""
        table, out = self.source.table, self.out
        file_format = output_format(table, out if isinstance(out, Path) else None)
        position = max(_label_columns(table), default=len(table.columns) - 1) + 1
        labelled = with_columns(table, position, fields, values_of, file_format)
        if isinstance(out, Path):
            # A file that is replaced by its labelled form must keep its titles and comments.
            is_in_place = out.exists() and table.path.exists() and out.samefile(table.path)
            write_file(out, file_format, labelled, self.warn, table.asides() if is_in_place else ())
            return
        with writing_to(tempfile.gettempdir()), tempfile.TemporaryFile() as whole:
            write_table(whole, file_format, labelled, self.warn)
            whole.seek(0)
            with writing_to("standard output"):
                shutil.copyfileobj(whole, out)
                out.flush()


def _label_columns(table: Table) -> list[int]:
    return [index for index in LABEL.candidates(table.columns) if name_key(table.columns[index]) != "nlilabel"]

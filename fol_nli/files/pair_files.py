"""Adds exact labels to a user's file of pairs."""

import gzip
import shutil
import tempfile
from collections.abc import Callable, Iterator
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
from dataset_builder.workers import Progress, silent
from fol_nli.files.batches import Batch, Table
from fol_nli.files.column_names import HYPOTHESIS, LABEL, PREMISE, name_key
from fol_nli.files.reading import open_table
from fol_nli.files.sources import is_gzip_name
from fol_nli.files.writing import NewColumn, output_format, write_table

LABEL_STYLES: dict[str, list[Any]] = {
    "name": list(LABELS),
    "symbol": [relation.symbol for relation in Relation],
    "id": [relation.value for relation in Relation],
}
_BAD_ROWS_SHOWN = 10


@dataclass(frozen=True)
class PairFile:
    """A user's file, and how to read it."""

    path: Path
    premise_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    labels: str | None = None
    """`seven-way` or `three-way`."""

    def open(self, with_labels: bool, warn: Callable[[str], None]) -> tuple[Table, list[int]]:
        wanted = [PREMISE.named(self.premise_column), HYPOTHESIS.named(self.hypothesis_column)]
        return open_table(
            self.path, [*wanted, LABEL.named(self.label_column)] if with_labels else wanted, warn, self.encoding
        )


def label_file(
    source: PairFile,
    out: Path | BinaryIO,
    labeller: Labeller,
    *,
    style: str = "name",
    column: str | None = None,
    keep_going: bool = False,
    warn: Callable[[str], None],
    progress: Progress = silent,
) -> tuple[int, int]:
    """Write the file with a label for each row, whole or not at all. Returns the counts of all rows and of bad ones.

    A bad row is an error. With `keep_going` it is reported through `warn` and keeps an empty label.
    """
    table, (premise, hypothesis) = source.open(with_labels=False, warn=warn)
    spellings = [*look_up(LABEL_STYLES, style, "label style"), None]
    new = _new_column(table, column, pa.int64() if style == "id" else pa.string())
    kind = output_format(table, out if isinstance(out, Path) else None)
    rows = bad = 0

    def filled() -> Iterator[tuple[Batch, list[Any]]]:
        nonlocal rows, bad
        for batch in table.batches():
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
                warn(fault)
            rows, bad = rows + len(labels), bad + len(faulty)
            progress("Labelling", rows, None)
            yield batch, [spellings[label] for label in labels.tolist()]

    if isinstance(out, Path):
        # A file that is replaced by its labelled form must keep its titles and comments.
        above = table.asides() if out.exists() and source.path.exists() and out.samefile(source.path) else ()
        with (
            replacing(out) as partial,
            partial.open("wb") as stored,
            gzip.GzipFile(out.name, "wb", fileobj=stored) if is_gzip_name(out) else stored as file,
        ):
            write_table(file, kind, table, new, filled(), warn, above)
    else:
        with writing_to(tempfile.gettempdir()), tempfile.TemporaryFile() as whole:
            write_table(whole, kind, table, new, filled(), warn)
            whole.seek(0)
            with writing_to("standard output"):
                shutil.copyfileobj(whole, out)
                out.flush()
    return rows, bad


def _new_column(table: Table, name: str | None, kind: pa.DataType) -> NewColumn:
    existing = [index for index in LABEL.candidates(table.columns) if name_key(table.columns[index]) != "nlilabel"]
    name = name or ("exact_label" if existing else "label")
    if name_key(name) in map(name_key, table.columns):
        raise InputError(f"{table.path} already has a column {name!r}. Name the new one with --out-column.")
    return NewColumn(name, existing[-1] + 1 if existing else len(table.columns), kind)

"""Writes a table in any of the users' formats."""

import csv
import gzip
import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from simplejson import JSONEncoder

from dataset_builder.support.atomic import replacing
from dataset_builder.support.errors import InputError
from fol_nli.files.batches import ABSENT, BATCH_ROWS, FORMATS, Batch, Table, arrow_batches
from fol_nli.files.sources import format_suffix, is_gzip_name

# A spreadsheet runs a cell that starts like a formula. A plain number, such as -1, is harmless and stays a number.
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[-+](?!(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*\Z)")


def output_format(table: Table, out: Path | None) -> str:
    """The format that the name `out` asks for, or else the table's own."""
    if out is None and table.format == "parquet":
        raise InputError("Parquet cannot go to the terminal. Name a file with --out.")
    if out is None or format_suffix(out) in ("", ".txt"):
        return table.format
    return format_named_by(out)


def write_file(
    path: Path, file_format: str, table: Table, warn: Callable[[str], None], above: Iterable[str] = ()
) -> None:
    """Writes the table to a file, whole or not at all."""
    with (
        replacing(path) as partial_file,
        partial_file.open("wb") as stored,
        gzip.GzipFile(path.name, "wb", fileobj=stored) if is_gzip_name(path) else stored as file,
    ):
        write_table(file, file_format, table, warn, above)


def write_rows(path: Path, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    """Writes rows of our own, an Arrow table at a time, in the format that the file's name asks for."""
    batches = partial(arrow_batches, (batch for table in tables for batch in table.to_batches(BATCH_ROWS)))
    write_file(path, format_named_by(path), Table(path, "parquet", schema.names, batches, schema=schema), warnings.warn)


def write_table(
    file: Any, file_format: str, table: Table, warn: Callable[[str], None], above: Iterable[str] = ()
) -> None:
    """Writes the table to an open binary file. `above` are lines for the top of a CSV or TSV file."""
    repeated = [name for name, count in Counter(table.columns).items() if count > 1]
    if repeated and file_format not in ("csv", "tsv"):
        raise InputError(f"{table.path} has several columns named {repeated[0]!r}, which only CSV and TSV can hold.")
    if file_format == "parquet":
        return _write_parquet(file, table)
    text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    if file_format in ("csv", "tsv"):
        text.writelines(line.rstrip("\r\n") + "\r\n" for line in above)
        comma = table.delimiter if table.format == "csv" else ","
        writer = csv.writer(text, delimiter="\t" if file_format == "tsv" else comma)
        writer.writerow(map(_cell, table.columns))
        writer.writerows(map(_cell, row) for batch in table.batches() for row in batch.rows)
    elif file_format == "json":
        text.write("[")
        text.writelines(
            f"{',' if number else ''}\n{encoded}" for number, encoded in enumerate(_json_objects(table, warn))
        )
        text.write("\n]\n")
    else:
        text.writelines(encoded + "\n" for encoded in _json_objects(table, warn))
    text.detach()


def with_columns(
    table: Table,
    position: int,
    fields: Sequence[pa.Field],
    values_of: Callable[[Batch], list[list[Any]]],
    file_format: str,
) -> Table:
    """The table with further columns at `position`, which `values_of` fills in for each batch."""

    def inserted(new: Sequence[Any], old: Sequence[Any]) -> list[Any]:
        return [*old[:position], *new, *old[position:]]

    schema = None
    if file_format == "parquet":
        given = parquet_schema(table)
        metadata = {key: value for key, value in (given.metadata or {}).items() if key != b"fol_nli"}
        schema = pa.schema(inserted(fields, list(given)), metadata)

    def batches() -> Iterator[Batch]:
        for batch in table.batches():
            columns = values_of(batch)
            arrow = None
            if schema and batch.arrow is not None:
                arrays = [pa.array(values, field.type) for values, field in zip(columns, fields, strict=True)]
                arrow = pa.record_batch(inserted(arrays, batch.arrow.columns), schema=schema)
            yield Batch(batch.lines, list(map(inserted, zip(*columns, strict=True), batch.rows)), arrow)

    return replace(
        table, columns=inserted([field.name for field in fields], table.columns), batches=batches, schema=schema
    )


def parquet_schema(table: Table) -> pa.Schema:
    with _refused_by_parquet(table):
        return table.schema or _infer_schema(table)


def format_named_by(path: Path) -> str:
    if format_suffix(path) not in FORMATS:
        raise InputError(f"Cannot tell a format from the name {path}. End it with one of: {', '.join(FORMATS)}.")
    return FORMATS[format_suffix(path)]


def _cell(value: Any) -> str:
    """A value as the text of a CSV cell. One that a spreadsheet would run as a formula gets an apostrophe before it."""
    if type(value) is not str:
        if value is None or value is ABSENT:
            return ""
        value = _JSON.encode(value) if isinstance(value, list | dict | bool) else str(value)
    return f"'{value}" if _FORMULA.match(value) else value


_encoder = partial(JSONEncoder, ensure_ascii=False, default=str, encoding=None, use_decimal=False)
_JSON = _encoder(allow_nan=True)
_STRICT_JSON = _encoder(allow_nan=False)


def _json_objects(table: Table, warn: Callable[[str], None]) -> Iterator[str]:
    """Each row as JSON, which has no NaN or infinity. NaN stands for a missing value and becomes null. Infinity is
    refused.
    """
    columns = table.columns
    warned = False
    for batch in table.batches():
        for line, row in zip(batch.lines, batch.rows, strict=True):
            content = {key: value for key, value in zip(columns, row, strict=True) if value is not ABSENT}
            try:
                encoded = _STRICT_JSON.encode(content)
            except ValueError:
                encoded = _STRICT_JSON.encode(_without_nan(content, table.place(line)))
                if not warned:
                    warn(f"{table.place(line)}: JSON has no NaN, so here and below it is written as null.")
                    warned = True
            yield encoded


def _without_nan(value: Any, place: str) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(inner, place) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(inner, place) for inner in value]
    if isinstance(value, float) and math.isinf(value):
        raise InputError(f"{place}: JSON cannot hold the value {value}. Write CSV or parquet.")
    return None if isinstance(value, float) and math.isnan(value) else value


def _write_parquet(file: Any, table: Table) -> None:
    with _refused_by_parquet(table), pq.ParquetWriter(file, table.schema, compression="zstd") as writer:
        for batch in table.batches():
            arrays = _arrays(batch, table.schema.types) if batch.arrow is None else batch.arrow.columns
            writer.write_batch(pa.record_batch(arrays, schema=table.schema))


@contextmanager
def _refused_by_parquet(table: Table) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, pa.ArrowTypeError, pa.ArrowNotImplementedError, OverflowError, UnicodeError) as error:
        raise InputError(f"{table.path} has values that a parquet column cannot hold ({error}). Write JSON.") from None


def _infer_schema(table: Table) -> pa.Schema:
    schema = pa.schema([(name, pa.null() if "json" in table.format else pa.string()) for name in table.columns])
    if "json" in table.format:
        for batch in table.batches():
            found = pa.record_batch(_arrays(batch, [None] * len(table.columns)), names=table.columns).schema
            schema = pa.unify_schemas([schema, found], promote_options="permissive")
    return schema


def _arrays(batch: Batch, types: list[Any]) -> list[pa.Array]:
    return [
        pa.array([None if value is ABSENT else value for value in batch.column(index)], column_type)
        for index, column_type in enumerate(types)
    ]

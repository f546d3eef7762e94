"""Writes rows in users' formats: a table again with one more column, or rows of our own."""

import csv
import gzip
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from simplejson import JSONEncoder

from dataset_builder.atomic import replacing
from dataset_builder.errors import InputError
from fol_nli.files.batches import ABSENT, FORMATS, Batch, Table
from fol_nli.files.sources import format_suffix, is_gzip_name

# A spreadsheet runs a cell that starts like a formula. A plain number, such as -1, is harmless and stays a number.
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[-+](?!(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*\Z)")

Filled = Iterable[tuple[Batch, list[Any]]]
"""Each batch with its values for the new column."""


@dataclass(frozen=True)
class NewColumn:
    name: str
    position: int
    type: pa.DataType

    def put(self, value: Any, row: list[Any]) -> list[Any]:
        return [*row[: self.position], value, *row[self.position :]]


def output_format(table: Table, out: Path | None) -> str:
    if out is None and table.format == "parquet":
        raise InputError("Parquet cannot go to the terminal. Name a file with --out.")
    if out is None or format_suffix(out) in ("", ".txt"):
        return table.format
    return format_named_by(out)


def write_table(
    file: Any,
    kind: str,
    table: Table,
    new: NewColumn,
    filled: Filled,
    warn: Callable[[str], None],
    above: Iterable[str] = (),
) -> None:
    """Write to a binary file. `above` are lines for the top of a CSV or TSV file."""
    columns = new.put(new.name, table.columns)
    if kind not in ("csv", "tsv") and (repeated := [name for name, count in Counter(columns).items() if count > 1]):
        raise InputError(f"{table.path} has several columns named {repeated[0]!r}, which only CSV and TSV can hold.")
    if kind == "parquet":
        return _write_parquet(file, table, new, filled)
    text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    if kind in ("csv", "tsv"):
        text.writelines(line.rstrip("\r\n") + "\r\n" for line in above)
        writer = csv.writer(
            text, delimiter="\t" if kind == "tsv" else table.delimiter if table.format == "csv" else ","
        )
        writer.writerow(map(_cell, columns))
        writer.writerows(map(_cell, row) for row in _rows(new, filled))
    elif kind == "json":
        text.write("[")
        objects = enumerate(_json_objects(table, new, filled, warn))
        text.writelines(f"{',' if number else ''}\n{encoded}" for number, encoded in objects)
        text.write("\n]\n")
    else:
        text.writelines(encoded + "\n" for encoded in _json_objects(table, new, filled, warn))
    text.detach()


def format_named_by(path: Path) -> str:
    if format_suffix(path) not in FORMATS:
        raise InputError(f"Cannot tell a format from the name {path}. End it with one of: {', '.join(FORMATS)}.")
    return FORMATS[format_suffix(path)]


def write_rows(path: Path, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    """A table at a time, and the file whole or not at all."""
    kind, rows = format_named_by(path), (row for table in tables for row in table.to_pylist())
    with replacing(path) as partial_file:
        if kind == "parquet":
            with pq.ParquetWriter(partial_file, schema, compression="zstd") as parquet:
                for table in tables:
                    parquet.write_table(table)
            return
        with (gzip.open if is_gzip_name(path) else open)(partial_file, "wt", encoding="utf-8", newline="") as text:
            if kind in ("csv", "tsv"):
                writer = csv.writer(text, delimiter="\t" if kind == "tsv" else ",")
                writer.writerow(schema.names)
                writer.writerows(map(_cell, row.values()) for row in rows)
            elif kind == "json":
                text.write("[")
                text.writelines(f"{',' if n else ''}\n{_STRICT_JSON.encode(row)}" for n, row in enumerate(rows))
                text.write("\n]\n")
            else:
                text.writelines(_STRICT_JSON.encode(row) + "\n" for row in rows)


def _rows(new: NewColumn, filled: Filled) -> Iterator[list[Any]]:
    return (row for batch, values in filled for row in map(new.put, values, batch.rows))


def _cell(value: Any) -> str:
    if type(value) is not str:
        if value is None or value is ABSENT:
            return ""
        value = _JSON.encode(value) if isinstance(value, list | dict | bool) else str(value)
    return f"'{value}" if _FORMULA.match(value) else value


_encoder = partial(JSONEncoder, ensure_ascii=False, default=str, encoding=None, use_decimal=False)
_JSON, _STRICT_JSON = _encoder(allow_nan=True), _encoder(allow_nan=False)


def _json_objects(table: Table, new: NewColumn, filled: Filled, warn: Callable[[str], None]) -> Iterator[str]:
    """JSON has no NaN and no infinity. NaN stands for a missing value and becomes null; infinity is refused."""
    columns, warned = new.put(new.name, table.columns), False
    for batch, values in filled:
        for line, row in zip(batch.lines, map(new.put, values, batch.rows), strict=True):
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


def _write_parquet(file: Any, table: Table, new: NewColumn, filled: Filled) -> None:
    try:
        given = table.schema or _infer_schema(table)
        schema = given.insert(new.position, pa.field(new.name, new.type))
        schema = schema.with_metadata({k: v for k, v in (given.metadata or {}).items() if k != b"fol_nli"})
        with pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for batch, values in filled:
                arrays = _arrays(batch, given.types) if batch.arrow is None else batch.arrow.columns
                writer.write_batch(pa.record_batch(new.put(pa.array(values, new.type), arrays), schema=schema))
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
        pa.array([None if value is ABSENT else value for value in batch.column(index)], kind)
        for index, kind in enumerate(types)
    ]

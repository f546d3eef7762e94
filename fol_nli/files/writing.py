"""Writes a table again with one more column."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.errors import InputError
from fol_nli.files.table import ABSENT, FORMATS, Batch, Table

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
    if out is None or out.suffix.lower() in ("", ".txt"):
        return table.format
    if out.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot tell a format from the name {out}. End it with one of: {', '.join(FORMATS)}.")
    return FORMATS[out.suffix.lower()]


def write_table(path: Path, kind: str, table: Table, new: NewColumn, filled: Filled) -> None:
    columns = new.put(new.name, table.columns)
    if kind in ("csv", "tsv"):
        delimiter = "\t" if kind == "tsv" else table.delimiter if table.format == "csv" else ","
        _write_delimited(path, delimiter, columns, _rows(new, filled))
    elif repeated := [name for name in columns if columns.count(name) > 1]:
        raise InputError(f"{table.path} has several columns named {repeated[0]!r}, which only CSV and TSV can hold.")
    elif kind == "parquet":
        _write_parquet(path, table, new, filled)
    else:
        _write_json(path, kind == "json", columns, _rows(new, filled))


def _rows(new: NewColumn, filled: Filled) -> Iterator[list[Any]]:
    return (row for batch, values in filled for row in map(new.put, values, batch.rows))


def _cell(value: Any) -> str:
    if type(value) is not str:
        if value is None or value is ABSENT:
            return ""
        value = _JSON.encode(value) if isinstance(value, list | dict | bool) else str(value)
    return f"'{value}" if _FORMULA.match(value) else value


_JSON = json.JSONEncoder(ensure_ascii=False, default=str)


def _write_delimited(path: Path, delimiter: str, columns: list[str], rows: Iterable[list[Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_cell, columns))
        writer.writerows(map(_cell, row) for row in rows)


def _write_json(path: Path, as_array: bool, columns: list[str], rows: Iterable[list[Any]]) -> None:
    objects = ({key: value for key, value in zip(columns, row, strict=True) if value is not ABSENT} for row in rows)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        if as_array:
            file.write("[")
            file.writelines(f"{',' * bool(number)}\n{_JSON.encode(value)}" for number, value in enumerate(objects))
            file.write("\n]\n")
        else:
            file.writelines(_JSON.encode(value) + "\n" for value in objects)


def _write_parquet(path: Path, table: Table, new: NewColumn, filled: Filled) -> None:
    try:
        given = table.schema or _infer_schema(table)
        schema = given.insert(new.position, pa.field(new.name, new.type))
        schema = schema.with_metadata({k: v for k, v in (given.metadata or {}).items() if k != b"fol_nli"})
        with pq.ParquetWriter(path, schema, compression="zstd") as writer:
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

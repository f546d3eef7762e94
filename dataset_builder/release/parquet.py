"""Writes and reads the data files. Each names itself and its rows, which is how we know it for ours."""

import os
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.errors import InputError
from dataset_builder.release.manifest import SplitRecord
from dataset_builder.release.rows import rows_hash

_SIGNATURE = b"fol_nli"


def write_table(table: pa.Table, path: Path) -> str:
    """Returns the hash of the rows."""
    digest = rows_hash(table)
    signed = table.replace_schema_metadata({**table.schema.metadata, _SIGNATURE: f"{path.name} {digest}"})
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pq.write_table(signed, file, compression="zstd", compression_level=9)
        file.flush()
        os.fsync(file.fileno())
    return digest


def own_rows_hash(path: Path) -> str | None:
    """The hash of the file's rows if we wrote it, under this name, and nobody has changed it since."""
    try:
        signature = (pq.read_schema(path).metadata or {}).get(_SIGNATURE)
        digest = rows_hash(pq.ParquetFile(path).read()) if signature else None
    except (OSError, pa.ArrowException):
        return None
    return digest if signature == f"{path.name} {digest}".encode() else None


def read_split(folder: Path, split: SplitRecord, columns: Sequence[str] | None = None) -> pa.Table:
    return pa.concat_tables(read_file(folder / file.path, columns) for file in split.files)


def read_file(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    try:
        return pq.ParquetFile(path).read(columns)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {path}: {error}. Rebuild it with `fol-nli build`.") from None

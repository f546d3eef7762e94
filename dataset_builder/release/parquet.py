"""Writes and reads the data files. Each records its own name and the hash of its rows, which shows that we wrote it."""

import os
import shlex
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.release.manifest import ConfigRecord, FileRecord, Manifest, SplitRecord
from dataset_builder.release.rows import rows_hash
from dataset_builder.support.errors import InputError

_SIGNATURE = b"fol_nli"
_FOR_PAIRS = {"compression_level": 9}
_FOR_PROMPTS = {"compression_level": 19, "write_statistics": False}
"""Prompts are few and long. Their statistics would store two of them whole, uncompressed."""


def write_table(table: pa.Table, path: Path) -> str:
    """Writes the table with our signature in its metadata, and returns the hash of its rows."""
    digest = rows_hash(table)
    signed = table.replace_schema_metadata({**table.schema.metadata, _SIGNATURE: f"{path.name} {digest}"})
    path.parent.mkdir(parents=True, exist_ok=True)
    options = _FOR_PROMPTS if "prompt" in table.column_names else _FOR_PAIRS
    with path.open("wb") as file:
        pq.write_table(signed, file, compression="zstd", **options)
        file.flush()
        os.fsync(file.fileno())
    return digest


def own_rows_hash(path: Path) -> str | None:
    """The hash of the file's rows if we wrote it, under this name, and nobody has changed it since."""
    try:
        signature = (pq.read_schema(path).metadata or {}).get(_SIGNATURE)
    except (OSError, pa.ArrowException):
        return None
    digest = rows_hash_of(path) if signature else None
    return digest if signature == f"{path.name} {digest}".encode() else None


def rows_hash_of(path: Path) -> str | None:
    """The hash of the rows that a file holds now. None if it cannot be read as rows of ours."""
    try:
        status = path.stat()
        return _rows_hash_of(path.resolve(), status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
    except (OSError, pa.ArrowException):
        return None


@lru_cache(maxsize=1 << 10)
def _rows_hash_of(path: Path, *version: int) -> str:
    """The hash of a file's rows. `version` is its inode, size and times, so that the cache notices a change."""
    return rows_hash(pq.ParquetFile(path).read())


def read_split(folder: Path, split: SplitRecord, columns: Sequence[str] | None = None) -> pa.Table:
    """A split's rows. Take `split` from `checked_config`, so that they are known to be the recorded ones."""
    return pa.concat_tables(pq.ParquetFile(folder / file.path).read(columns) for file in split.files)


def checked_config(folder: Path, name: str) -> ConfigRecord:
    """A config's record, once every one of its files is seen to hold the rows that it records."""
    config = Manifest.load(folder).config(name)
    for file in config.files():
        if rows_hash_of(folder / file.path) != file.rows_hash:
            raise InputError(describe_change(folder, name, config, file))
    return config


def describe_change(folder: Path, name: str, config: ConfigRecord, file: FileRecord) -> str:
    """The message for a file that does not hold its recorded rows. It gives the command that makes it again."""
    options = ["--seed", str(config.seed), "--out", str(folder)]
    options += ["--size", str(config.size)] if config.size else []
    options += ["--lexicon", "FILE"] if config.lexicon else []
    command, path = shlex.join(["fol-nli", "build", name, *options]), folder / file.path
    command = command if config.built_in else "the call of fol_nli.hold_out that made it"
    if not path.exists():
        return f"{path} is missing. Make it again with: {command}"
    fault = "no longer holds the rows that the manifest records" if rows_hash_of(path) else "is damaged"
    return f"{path} {fault}. Move it away, then make it again with: {command}"

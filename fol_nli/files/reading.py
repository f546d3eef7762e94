"""Opens a user's table, whatever its format."""

import codecs
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.support.errors import InputError
from fol_nli.files.batches import (
    BATCH_CHARACTERS,
    BATCH_ROWS,
    FEWEST_BATCH_ROWS,
    FORMATS,
    Batch,
    Table,
    arrow_batches,
    bounded_lines,
)
from fol_nli.files.column_names import WantedColumn
from fol_nli.files.delimited import read_delimited
from fol_nli.files.json_rows import read_json
from fol_nli.files.sources import ByteSource, byte_source, format_suffix
from fol_nli.support.arrow_rows import class_names

_NOT_GZIP = "compressed, and not with gzip"
_PACKED = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"BZh9": _NOT_GZIP,
    b"\xfd7zXZ": _NOT_GZIP,
    b"\x28\xb5\x2f\xfd": _NOT_GZIP,
}


def open_table(
    path: Path,
    wanted: Sequence[WantedColumn],
    warn: Callable[[str], None],
    encoding: str | None = None,
    keep_bad_lines: bool = False,
) -> tuple[Table, list[int]]:
    """The table, and the position of each wanted column in it."""
    table = read_table(path, wanted, encoding, keep_bad_lines)
    return table, find_columns(table, wanted, warn)


def find_columns(table: Table, wanted: Sequence[WantedColumn], warn: Callable[[str], None]) -> list[int]:
    """The position of each wanted column. If they are all there, `warn` is told what the reader passed over."""
    try:
        positions = [column.find(table.columns) for column in wanted]
        if len(set(positions)) < len(positions):
            roles = ", ".join(column.role for column in wanted)
            raise InputError(f"One column cannot serve as more than one of: {roles}.")
    except InputError as error:
        raise InputError(f"{table.path}: {error}") from None
    for note in table.notes:
        warn(note)
    return positions


def read_table(path: Path, wanted: Sequence[WantedColumn], encoding: str | None, keep_bad_lines: bool = False) -> Table:
    """The table, whether or not it has the wanted columns. These help to tell its header from a title."""
    open_bytes = byte_source(path)
    with open_bytes() as file:
        start = file.read(1 << 12)
    format_by_name = FORMATS.get(format_suffix(path), "")
    if start.startswith(b"PAR1") or format_by_name == "parquet":
        return _read_parquet(path, open_bytes)
    for magic, description in _PACKED.items():
        if start.startswith(magic):
            raise InputError(f"{path} is {description}. Give CSV, TSV, JSON, JSON Lines or parquet.")

    encoding = encoding or json.detect_encoding(start)
    try:
        first_character = start.decode(encoding, "replace").lstrip("\ufeff").lstrip()[:1]
    except (LookupError, UnicodeError):
        raise InputError(f"Unknown encoding {encoding!r}. Common ones are utf-8, utf-16 and cp1252.") from None
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    open_text = partial(_open_text, path, open_bytes, encoding)
    if first_character and (format_by_name.startswith("json") or (not format_by_name and first_character in "[{")):
        return read_json(path, open_text, wanted, first_character == "[", keep_bad_lines)
    return read_delimited(path, open_text, wanted)


@contextmanager
def _open_text(path: Path, open_bytes: ByteSource, encoding: str) -> Iterator[TextIO]:
    """The file as text. Bytes that do not fit the encoding give a message that names their line."""
    try:
        with open_bytes() as file:
            yield io.TextIOWrapper(file, encoding, newline="")
    except UnicodeError:
        line = 1
        # Text that lacks the byte order mark of its supposed encoding fails even with "replace".
        with open_bytes() as file, suppress(UnicodeError):
            lines = bounded_lines(io.TextIOWrapper(file, encoding, "replace"), path)
            line = next((number for number, text in enumerate(lines, 1) if "\ufffd" in text), 1)
        raise InputError(
            f"{path}, line {line}: this is not {encoding.removesuffix('-sig')} text. "
            "Save the file as UTF-8, or name its encoding, as in --encoding cp1252."
        ) from None


def _read_parquet(path: Path, open_bytes: ByteSource) -> Table:
    @contextmanager
    def opened() -> Iterator[pq.ParquetFile]:
        try:
            with open_bytes() as source, pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} is not a whole parquet file: {error}") from None

    def batches() -> Iterator[Batch]:
        with opened() as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            row_size = max((group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0)
            rows = min(BATCH_ROWS, FEWEST_BATCH_ROWS + BATCH_CHARACTERS // (row_size + 1))
            yield from arrow_batches(file.iter_batches(rows))

    with opened() as file:
        schema = file.schema_arrow
    return Table(path, "parquet", schema.names, batches, schema=schema, class_names=class_names(schema))

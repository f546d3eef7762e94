"""Opens a user's table, whatever its format."""

import codecs
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from dataset_builder.errors import InputError
from fol_nli.files.columns import Wanted
from fol_nli.files.delimited import read_delimited
from fol_nli.files.json_rows import read_json
from fol_nli.files.table import BATCH_ROWS, FORMATS, Batch, Table

_PACKED = {b"PK\x03\x04": "a zip archive or a workbook", b"\xd0\xcf\x11\xe0": "a workbook", b"\x1f\x8b": "compressed"}


def open_table(
    path: Path, wanted: Sequence[Wanted], warn: Callable[[str], None], encoding: str | None = None
) -> tuple[Table, list[int]]:
    """The table, and the position of each wanted column in it. `warn` hears what was passed over."""
    table = _read(path, wanted, encoding)
    try:
        positions = [column.find(table.columns) for column in wanted]
        if len(set(positions)) < len(positions):
            raise InputError(f"One column cannot serve as more than one of: {', '.join(w.role for w in wanted)}.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for note in table.notes:
        warn(note)
    return table, positions


def _read(path: Path, wanted: Sequence[Wanted], encoding: str | None) -> Table:
    if not path.is_file():
        raise InputError(f"{path} is not a regular file." if path.exists() else f"There is no file {path}.")
    with path.open("rb") as file:
        start = file.read(1 << 12)
    if start.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
        return _read_parquet(path)
    for magic, kind in _PACKED.items():
        if start.startswith(magic):
            raise InputError(f"{path} is {kind}. Give CSV, TSV, JSON, JSON Lines or parquet.")

    encoding = encoding or json.detect_encoding(start)
    try:
        first = start.decode(encoding, "replace").lstrip("\ufeff").lstrip()[:1]
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Common ones are utf-8, utf-16 and cp1252.") from None
    open_text = partial(_open_text, path, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
    named = FORMATS.get(path.suffix.lower(), "")
    if first and (named.startswith("json") or (not named and first in "[{")):
        return read_json(path, open_text, is_array=first == "[")
    return read_delimited(path, open_text, wanted)


@contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError:
        with path.open(encoding=encoding, errors="replace") as file:
            line = next((number for number, text in enumerate(file, 1) if "\ufffd" in text), 1)
        raise InputError(
            f"{path}, line {line}: this is not {encoding.removesuffix('-sig')} text. "
            "Save the file as UTF-8, or name its encoding, as in --encoding cp1252."
        ) from None


def _read_parquet(path: Path) -> Table:
    @contextmanager
    def opened() -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{path} is not a whole parquet file: {error}") from None

    def batches() -> Iterator[Batch]:
        start = 1
        with opened() as file:
            for batch in file.iter_batches(BATCH_ROWS):
                rows = list(map(list, zip(*(column.to_pylist() for column in batch.columns), strict=True)))
                yield Batch(list(range(start, start + len(rows))), rows, batch)
                start += len(rows)

    with opened() as file:
        schema = file.schema_arrow
    features = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})
    names = {name: feature["names"] for name, feature in features.items() if "names" in feature}
    return Table(path, "parquet", schema.names, batches, schema=schema, class_names=names)

"""The `Table` that every reader gives, and the batches of rows in which it is read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from simplejson import RawJSON

from dataset_builder.support.errors import InputError

FORMATS = {".csv": "csv", ".tsv": "tsv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}
BATCH_ROWS = 10_000
FEWEST_BATCH_ROWS = 50
BATCH_CHARACTERS = 8_000_000
MAX_ROW_LENGTH = 1 << 22

ABSENT: Any = type("Absent", (), {"__repr__": lambda self: "nothing"})()
"""The value of a key that one JSON object lacks. It is not the same as null."""


class LongNumber(RawJSON):
    """A JSON number that a float cannot hold, kept as it was written."""

    def __str__(self) -> str:
        return str(self.encoded_json)


@dataclass
class Batch:
    lines: list[int]
    """Where each row starts in the file, counted from 1."""
    rows: list[list[Any]]
    arrow: Any = None
    """The batch as parquet had it, so that writing parquet changes no value."""

    def column(self, index: int) -> list[Any]:
        return [row[index] for row in self.rows]


@dataclass
class Table:
    """A file's columns, and a way to read its rows. The rows themselves are not held in memory."""

    path: Path
    format: str
    columns: list[str]
    batches: Callable[[], Iterator[Batch]]
    """A function that reads the rows from the start, each time that it is called."""
    delimiter: str = ","
    schema: Any = None
    class_names: dict[str, list[str]] = field(default_factory=dict)
    """For a column that `datasets` wrote as a ClassLabel, what its numbers stand for."""
    notes: list[str] = field(default_factory=list)
    """What was passed over, for the user to see."""
    asides: Callable[[], Iterable[str]] = tuple
    """A function that gives the lines which are neither header nor row: titles and comments."""
    fault_of: Callable[[list[Any]], str | None] = lambda row: None
    """A function that says why a row could not be read, if the table was opened so as to keep such rows."""

    def place(self, line: int) -> str:
        """Where a row stands, for a message."""
        return f"{self.path}, {'row' if self.format == 'parquet' else 'line'} {line}"

    def first_rows(self, count: int) -> list[list[Any]]:
        return next(self.batches(), Batch([], [])).rows[:count]

    def labels(self, batch: Batch, index: int) -> list[Any]:
        """A column's values, with ClassLabel numbers replaced by their names."""
        names = dict(enumerate(self.class_names.get(self.columns[index], ())))
        return [names.get(value, value) for value in batch.column(index)] if names else batch.column(index)


def batched(rows: Iterable[tuple[int, list[Any]]]) -> Iterator[Batch]:
    """Batches of at most BATCH_ROWS rows. Long rows, such as a language model's replies, make shorter batches."""
    source = iter(rows)
    batch = Batch([], [])
    characters = 0
    while chunk := list(islice(source, FEWEST_BATCH_ROWS)):
        batch.lines += [line for line, _ in chunk]
        batch.rows += [row for _, row in chunk]
        characters += len(chunk) * len(str(batch.rows[-1]))  # One row stands for its chunk, as measuring all is slow.
        if len(batch.rows) >= BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield batch
            batch = Batch([], [])
            characters = 0
    if batch.rows:
        yield batch


def arrow_batches(record_batches: Iterable[Any]) -> Iterator[Batch]:
    start = 1
    for batch in record_batches:
        rows = list(map(list, zip(*(column.to_pylist() for column in batch.columns), strict=True)))
        yield Batch(list(range(start, start + len(rows))), rows, batch)
        start += len(rows)


def bounded_lines(file: TextIO, path: Path) -> Iterator[str]:
    """The file's lines, without ever holding an endless one."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_LENGTH), ""), 1):
        if len(line) == MAX_ROW_LENGTH:
            raise InputError(f"{path}, line {number}: it is longer than the limit of {MAX_ROW_LENGTH:,} characters.")
        yield line

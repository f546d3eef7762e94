"""Reads CSV and TSV, with a header or without, as in the `symbol TAB left TAB right` of the papers' releases."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from dataset_builder.lexicon.lexicon import RESERVED_WORDS
from dataset_builder.logic.relations import LABELS, NLI_LABELS, Relation
from dataset_builder.support.errors import InputError
from fol_nli.files.batches import MAX_ROW_LENGTH, Table, batched, bounded_lines
from fol_nli.files.column_names import WantedColumn

Opener = Callable[[], AbstractContextManager[TextIO]]

DELIMITERS = "\t,;|"
_LINES_ABOVE_THE_HEADER = 100
# An id does not count as a label here, since it could as well be a row number.
_LABELS = {*LABELS, *NLI_LABELS, *(relation.symbol for relation in Relation)}
_SENTENCE = re.compile(rf"[\s(]*(?:{'|'.join(RESERVED_WORDS)})(?:[\s()]+[^\s()]+){{2}}", re.IGNORECASE)


class _StrayQuoteError(InputError):
    """A double quote opens no proper field, or one that takes in the rows after it."""


@dataclass(frozen=True)
class _Layout:
    """How one file is laid out, and the reading of its rows."""

    path: Path
    open_text: Opener
    delimiter: str
    columns: list[str]
    titles: list[tuple[int, str]]
    """The lines above the header or the first row, with their numbers."""
    first_row: int
    """The number of the line on which the rows begin. Here and in `titles`, lines are counted from 0."""
    has_header: bool
    quoting: Any = csv.QUOTE_MINIMAL

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        """Each row that is not blank, with the line on which it starts, counted from 1."""
        start = self.first_row + 1
        with self.open_text() as file:
            lines: Iterator[str] = islice(bounded_lines(file, self.path), self.first_row, None)
            if not self.has_header:
                lines = ("\n" if _is_comment(line) else line for line in lines)
            # Without `strict`, a stray quote would swallow the rows after it.
            reader = csv.reader(
                lines, delimiter=self.delimiter, quoting=self.quoting, skipinitialspace=True, strict=True
            )
            try:
                for cells in reader:
                    end = self.first_row + reader.line_num
                    if end > start:
                        self._refuse_swallowed_rows(cells, start, end)
                    if len(cells) != len(self.columns):
                        cells = self._fitted(cells, start)
                    if any(map(str.strip, cells)):
                        yield start, cells
                    start = end + 1
            except csv.Error as error:
                raise _StrayQuoteError(
                    f"{self.path}, line {start}: its double quotes do not pair up ({error})."
                ) from None

    def _fitted(self, cells: list[str], line: int) -> list[str]:
        """The row with one cell for each column. Missing cells are empty, and only empty ones may be dropped."""
        width = len(self.columns)
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"{self.path}, line {line}: it has {len(cells)} fields, but there are {width} "
                f"columns. A field that holds {self.delimiter!r} must be in double quotes."
            )
        return cells[:width] + [""] * (width - len(cells))

    def _refuse_swallowed_rows(self, cells: list[str], start: int, end: int) -> None:
        """Refuses a field of several lines if one of them reads as a row. Two stray quotes pair up like proper ones."""
        for line in (line for cell in cells for line in cell.splitlines() if line != cell):
            parts = line.split(self.delimiter)
            as_wide_as_a_row = self.delimiter == "\t" and len(parts) == len(self.columns)
            if as_wide_as_a_row or sum(map(_is_sentence, parts)) > 1:
                raise _StrayQuoteError(
                    f"{self.path}, line {start}: a double quote opens a field that runs on to line {end} and takes in "
                    "other rows. Write a quote that is part of the text twice, inside a quoted field."
                )

    def asides(self) -> Iterator[str]:
        titles = dict(self.titles)
        with self.open_text() as file:
            lines = enumerate(bounded_lines(file, self.path))
            for number, line in islice(lines, self.first_row - 1 if self.has_header else None):
                if number in titles or _is_comment(line):
                    yield line


def read_delimited(path: Path, open_text: Opener, wanted: Sequence[WantedColumn]) -> Table:
    """The file's table. It begins at the first line that has the wanted columns, which also settles the delimiter.

    A line has them if it names them, and is then the header, or if it is a row whose cells show what they are.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    opening = _opening_lines(path, open_text)
    if not opening:
        raise InputError(f"{path} is empty.")
    for position, (number, line) in enumerate(opening):
        for delimiter in DELIMITERS:
            cells = _cells(line, delimiter)
            if _count_found(wanted, cells) == len(wanted):
                titles = opening[:position]
                return _table(_Layout(path, open_text, delimiter, cells, titles, number + 1, has_header=True))
            columns = _columns_by_content(cells)
            if not columns or _count_found(wanted, columns) < len(wanted):
                continue
            first = _first_row([text for _, text in opening[: position + 1]], delimiter)
            if first is not None:
                titles, first_number = opening[:first], opening[first][0]
                return _table(_Layout(path, open_text, delimiter, columns, titles, first_number, has_header=False))
    # No line will do. Looking for the columns in the likeliest one gives the message that says what is missing.
    return Table(path, "csv", _likeliest_header([line for _, line in opening], wanted), lambda: iter(()))


def _opening_lines(path: Path, open_text: Opener) -> list[tuple[int, str]]:
    """The first lines that are neither blank nor comments, with their numbers."""
    with open_text() as file:
        lines = enumerate(bounded_lines(file, path))
        filled = ((number, line) for number, line in lines if line.strip(" \r\n\t,;") and not _is_comment(line))
        return list(islice(filled, _LINES_ABOVE_THE_HEADER))


def _count_found(wanted: Sequence[WantedColumn], names: Sequence[str]) -> int:
    return sum(bool(column.candidates(names)) for column in wanted)


def _first_row(lines: Sequence[str], delimiter: str) -> int | None:
    """Where the rows begin in a file without a header, given that the last of these lines is a row.

    An earlier line with as many fields is no title. If it has a sentence, it is a bad row, which is to be reported.
    Otherwise it is a header that we do not know, and the answer is None.
    """
    widths = [sum(map(bool, _cells(line, delimiter))) for line in lines]
    first = next(index for index, width in enumerate(widths) if width >= min(widths[-1], 3))
    is_a_row = first == len(lines) - 1 or any(map(_is_sentence, _cells(lines[first], delimiter)))
    return first if is_a_row else None


def _likeliest_header(lines: Sequence[str], wanted: Sequence[WantedColumn]) -> list[str]:
    """The cells of the line that has most of the wanted columns, or else of the first line."""
    readings = [_cells(line, delimiter) for line in lines for delimiter in DELIMITERS]
    candidates = [cells for cells in readings if _count_found(wanted, cells)] or readings[: len(DELIMITERS)]
    return max(candidates, key=lambda cells: (_count_found(wanted, cells), len(cells)))


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("%")


def _is_sentence(cell: str) -> bool:
    """Whether the cell looks like one of our sentences: a quantifier or `not`, and at least two more words."""
    return bool(_SENTENCE.match(cell))


def _columns_by_content(cells: Sequence[str]) -> list[str] | None:
    """Names for the cells of a row that has just two sentences, or that is a label and two more cells.

    >>> _columns_by_content(["17", "all cats bark", "some cats bark", "<"])
    ['column1', 'premise', 'hypothesis', 'label']
    """
    last_filled = max((index for index, cell in enumerate(cells) if cell), default=-1)
    cells = cells[: last_filled + 1]
    is_label = [cell.lstrip("'").lower() in _LABELS for cell in cells]
    if len(cells) == 3 and is_label[0] and all(cells):
        return ["label", "premise", "hypothesis"]
    if sum(map(_is_sentence, cells)) != 2:
        return None
    sides = iter(["premise", "hypothesis"])
    names = []
    for index, cell in enumerate(cells):
        if _is_sentence(cell):
            names.append(next(sides))
        elif is_label[index] and sum(is_label) == 1:
            names.append("label")
        else:
            names.append(f"column{index + 1}")
    return names


def _table(layout: _Layout) -> Table:
    path = layout.path
    notes = [
        f"{path}, line {number + 1}: passed over as a title: {text.strip()[:80]}" for number, text in layout.titles
    ]
    if layout.delimiter == "\t":
        # Spreadsheets quote the fields of a TSV file. Most programs do not, and then a quote is ordinary text.
        try:
            for _ in layout.rows():
                pass
        except _StrayQuoteError:
            layout = replace(layout, quoting=csv.QUOTE_NONE)
            notes.append(f"{path}: its double quotes do not enclose fields, so they are read as ordinary text.")
    file_format = "tsv" if layout.delimiter == "\t" else "csv"
    return Table(
        path,
        file_format,
        layout.columns,
        lambda: batched(layout.rows()),
        layout.delimiter,
        notes=notes,
        asides=layout.asides,
    )

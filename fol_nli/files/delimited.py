"""Reads CSV and TSV, and the headerless `symbol TAB left TAB right` of the papers' releases."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from dataset_builder.errors import InputError
from dataset_builder.logic.relations import Relation
from fol_nli.files.columns import Wanted
from fol_nli.files.table import MAX_ROW_LENGTH, Table, batched, bounded_lines

Opener = Callable[[], AbstractContextManager[TextIO]]

DELIMITERS = "\t,;|"
HEADERLESS_COLUMNS = ("label", "premise", "hypothesis")
_LINES_ABOVE_THE_HEADER = 100
_SYMBOLS = {relation.symbol for relation in Relation}


def read_delimited(path: Path, open_text: Opener, wanted: Sequence[Wanted]) -> Table:
    """The header is the first line that has the wanted columns, which also settles the delimiter."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    with open_text() as file:
        filled = ((number, line) for number, line in enumerate(bounded_lines(file, path)) if line.strip(" \r\n\t,;"))
        opening = list(
            islice((entry for entry in filled if not entry[1].lstrip().startswith("%")), _LINES_ABOVE_THE_HEADER)
        )
    if not opening:
        raise InputError(f"{path} is empty.")

    best: tuple[int, int, list[str]] = (-1, 0, [])
    for position, (number, line) in enumerate(opening):
        for delimiter in DELIMITERS:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            found = sum(bool(column.candidates(cells)) for column in wanted)
            headerless = _is_headerless_row(cells) and all(column.candidates(HEADERLESS_COLUMNS) for column in wanted)
            if found == len(wanted) or headerless:
                above = [
                    f"{path}, line {n + 1}: passed over as a title: {text.strip()[:80]}"
                    for n, text in opening[:position]
                ]
                columns = list(HEADERLESS_COLUMNS) if headerless else cells
                return _table(path, open_text, delimiter, columns, number + (not headerless), headerless, above)
            if (found, len(cells)) > best[:2] and (found or not position):
                best = found, len(cells), cells
    # No line will do. Finding the columns in the likeliest one gives the message that says what is missing.
    return Table(path, "csv", best[2], lambda: iter(()))


def _is_headerless_row(cells: Sequence[str]) -> bool:
    return len(cells) >= 3 and cells[0].lstrip("'").lower() in _SYMBOLS and all(cells[1:3]) and not any(cells[3:])


def _table(
    path: Path, open_text: Opener, delimiter: str, columns: list[str], skip: int, comments: bool, notes: list[str]
) -> Table:
    width = len(columns)

    def rows() -> Iterator[tuple[int, list[Any]]]:
        with open_text() as file:
            lines: Iterator[str] = islice(bounded_lines(file, path), skip, None)
            if comments:
                lines = ("\n" if line.lstrip().startswith("%") else line for line in lines)
            # Without `strict`, a stray quote would swallow the rows after it.
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            start = skip + 1
            try:
                for cells in reader:
                    if len(cells) != width:
                        if any(cell.strip() for cell in cells[width:]):
                            raise InputError(
                                f"{path}, line {start}: it has {len(cells)} fields, but there are {width} columns. "
                                f"A field that holds {delimiter!r} must be in double quotes."
                            )
                        cells = cells[:width] + [""] * (width - len(cells))
                    if any(map(str.strip, cells)):
                        yield start, cells
                    start = skip + reader.line_num + 1
            except csv.Error as error:
                raise InputError(f"{path}, line {start}: its double quotes do not pair up ({error}).") from None

    return Table(path, "tsv" if delimiter == "\t" else "csv", columns, lambda: batched(rows()), delimiter, notes=notes)

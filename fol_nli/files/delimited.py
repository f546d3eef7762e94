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
_LABELS = {spelling for relation in Relation for spelling in (relation.symbol, relation.label)}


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
            cells = _cells(line, delimiter)
            found = sum(bool(column.candidates(cells)) for column in wanted)
            if found == len(wanted):
                return _table(path, open_text, delimiter, cells, number + 1, False, opening[:position])
            if _is_headerless_row(cells) and all(column.candidates(HEADERLESS_COLUMNS) for column in wanted):
                # An earlier line with three fields is a row with a bad label, and must not pass for a title.
                first = next(i for i, (_, text) in enumerate(opening) if sum(map(bool, _cells(text, delimiter))) >= 3)
                return _table(
                    path, open_text, delimiter, [*HEADERLESS_COLUMNS], opening[first][0], True, opening[:first]
                )
            if (found, len(cells)) > best[:2] and (found or not position):
                best = found, len(cells), cells
    # No line will do. Finding the columns in the likeliest one gives the message that says what is missing.
    return Table(path, "csv", best[2], lambda: iter(()))


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _is_headerless_row(cells: Sequence[str]) -> bool:
    """An id does not count as a label here, since it could as well be a row number."""
    return len(cells) >= 3 and cells[0].lstrip("'").lower() in _LABELS and all(cells[1:3]) and not any(cells[3:])


def _table(
    path: Path,
    open_text: Opener,
    delimiter: str,
    columns: list[str],
    skip: int,
    comments: bool,
    titles: list[tuple[int, str]],
) -> Table:
    notes = [f"{path}, line {number + 1}: passed over as a title: {text.strip()[:80]}" for number, text in titles]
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

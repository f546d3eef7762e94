"""A table as plain text, Markdown or LaTeX."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"},
    "–": "--",
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
}
# These four are in characters and lines of \footnotesize, for the text block of LaTeX's standard article.
_PAGE_WIDTH = 76
_PAGE_LINES = 44
_NARROWEST_COLUMN = 14
_COLUMN_GAP = 3
_MARKUP = re.compile(r"[\\`*<>\[\]&~$]|(?<![^\W_])_|_(?![^\W_])")

_Cells = list[list[str]]


class PrintedTable(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    may_turn: bool = False
    """Whether it still reads well with its rows as columns."""


def as_text(table: PrintedTable) -> str:
    """The table in aligned columns. It is never cut or wrapped, so that it can be searched and pasted."""
    numeric = [any(isinstance(row[index], int | float) for row in table.rows) for index in range(len(table.header))]
    cells = [list(table.header), *([_show(value) for value in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [table.caption] if table.caption else []
    for row in cells:
        aligned = zip(row, widths, numeric, strict=True)
        lines.append("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in aligned))
    return "\n".join(map(str.rstrip, lines))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table of cells that are Markdown already, for the generated cards and pages."""

    def line(cells: Iterable[object]) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells)
        return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def as_markdown(table: PrintedTable) -> str:
    """The table in Markdown, with its cells escaped."""

    def escaped(value: object) -> str:
        return _MARKUP.sub(r"\\\g<0>", _show(value))

    rows = (list(map(escaped, row)) for row in table.rows)
    return f"{escaped(table.caption)}\n\n{markdown_table(list(map(escaped, table.header)), rows)}"


def as_latex(table: PrintedTable) -> str:
    """One or more tables that each fit a page: a wide one is turned, wrapped or divided, and a long one divided."""
    cells = [[_show(value) for value in row] for row in (table.header, *table.rows)]
    if table.may_turn and _is_too_wide(cells) and len(cells) < len(cells[0]):
        cells = [list(column) for column in zip(*cells, strict=True)]
    columns_at_once = len(cells[0])
    if table.may_turn and _is_too_wide(cells):
        columns_at_once = _PAGE_WIDTH // (_NARROWEST_COLUMN + _COLUMN_GAP) - 1

    floats: list[str] = []
    for start in range(1, len(cells[0]), columns_at_once):
        with_the_first_column = [[row[0], *row[start : start + columns_at_once]] for row in cells]
        for header, body in _pages(with_the_first_column):
            caption = f"{table.caption} (continued)" if floats else table.caption
            floats.append(_latex_float(caption, header, body))
    return "\n\n".join(floats)


def _is_too_wide(cells: _Cells) -> bool:
    """Whether the table would overflow the page even with its cells wrapped."""
    return _width(cells, _NARROWEST_COLUMN) > _PAGE_WIDTH


def _width(cells: _Cells, cap: int = _PAGE_WIDTH) -> int:
    """The table's width in characters, if no column is wider than `cap`."""
    return sum(min(max(map(len, column)), cap) + _COLUMN_GAP for column in zip(*cells, strict=True))


def _pages(cells: _Cells) -> Iterator[tuple[_Cells, _Cells]]:
    """The lines of the header and of the body. A cell that is too wide goes on in the next line."""
    cap = next((cap for cap in range(_PAGE_WIDTH, 0, -1) if _width(cells, cap) <= _PAGE_WIDTH), 1)
    header, *rows = (
        [list(line) for line in zip_longest(*(textwrap.wrap(cell, cap) for cell in row), fillvalue="")] for row in cells
    )
    body: _Cells = []
    for lines in rows:
        if body and len(header) + len(body) + len(lines) > _PAGE_LINES:
            yield header, body
            body = []
        body += lines
    yield header, body


def _latex_float(caption: str, header: _Cells, body: _Cells) -> str:
    def lines(part: _Cells) -> list[str]:
        return [" & ".join(cell.translate(str.maketrans(_LATEX)) for cell in line) + r" \\" for line in part]

    opening = [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize",
        rf"\caption{{{_show(caption).translate(str.maketrans(_LATEX))}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(header[0]) - 1)}}}",
    ]
    ending = [r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    return "\n".join([*opening, r"\toprule", *lines(header), r"\midrule", *lines(body), *ending])


def _show(value: object) -> str:
    """A cell's text, on one line."""
    if isinstance(value, float):
        return f"{value:.1f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else " ".join(str(value).splitlines())

"""A table as plain text, Markdown or LaTeX."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dataset_builder import markdown

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
}
_MARKUP = re.compile(r"[\\`*<>\[\]&~$]|(?<![^\W_])_|_(?![^\W_])")


class Table(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def as_text(table: Table) -> str:
    """Aligned, and never cut or wrapped, so it can be searched and pasted."""
    numeric = [any(isinstance(row[index], int | float) for row in table.rows) for index in range(len(table.header))]
    cells = [list(table.header), *([_show(value) for value in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [table.caption] if table.caption else []
    for row in cells:
        aligned = zip(row, widths, numeric, strict=True)
        lines.append("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in aligned))
    return "\n".join(map(str.rstrip, lines))


def as_markdown(table: Table) -> str:
    def escaped(value: object) -> str:
        return _MARKUP.sub(r"\\\g<0>", _show(value))

    rows = (list(map(escaped, row)) for row in table.rows)
    return f"{escaped(table.caption)}\n\n{markdown.table(list(map(escaped, table.header)), rows)}"


def as_latex(table: Table) -> str:
    def escaped(value: object) -> str:
        return _show(value).translate(str.maketrans(_LATEX))

    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in (table.header, *table.rows))
    opening = [
        r"\begin{table}",
        rf"\caption{{{escaped(table.caption)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
    ]
    return "\n".join(
        [*opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    )


def _show(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else "-" if value is None else " ".join(str(value).splitlines())

"""Results go to stdout, and progress and notes to stderr."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dataset_builder.workers import Progress


def note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=1, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned plain text that is never cut or wrapped, so it can be searched and pasted."""
    listed = list(rows)
    numeric = [any(isinstance(row[index], int | float) for row in listed) for index in range(len(header))]
    cells = [list(header), *([_show(value) for value in row] for row in listed)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = zip(row, widths, numeric, strict=True)
        print("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in aligned).rstrip())


def _show(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else "-" if value is None else str(value)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar on a terminal, and now and then a line in a log."""
    if not sys.stderr.isatty():
        yield LogProgress()
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
    from rich.progress import Progress as Bars

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Bars(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def report(task: str, done: int, total: int | None) -> None:
            if not bars.tasks or bars.tasks[0].description != task:
                for old in bars.task_ids:
                    bars.remove_task(old)
                bars.add_task(task, total=total, completed=done)
            bars.update(bars.task_ids[0], completed=done, total=total)

        yield report


class LogProgress:
    def __init__(self, seconds_between_lines: float = 5) -> None:
        self._pause = seconds_between_lines
        self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._last >= self._pause:
            self._last = time.monotonic()
            note(f"{task}: {done:,}" + (f" of {total:,}" if total else ""))

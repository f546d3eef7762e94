"""Shows long work going on, on stderr."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dataset_builder.support.progress import Progress


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar on a terminal, and now and then a line in a log."""
    # A bar takes over `sys.stderr` for a while, which only one thread can do.
    if not sys.stderr.isatty() or threading.current_thread() is not threading.main_thread():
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
    """Progress for a log: a line on stderr now and then."""

    def __init__(self, seconds_between_lines: float = 5) -> None:
        self._pause = seconds_between_lines
        self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._last >= self._pause:
            self._last = time.monotonic()
            print(f"{task}: {done:,}" + (f" of {total:,}" if total else ""), file=sys.stderr)


@contextmanager
def without_library_bars() -> Iterator[None]:
    """Hides the progress bars of `transformers`, which shows one even for a model that loads in a millisecond."""
    from transformers.utils import logging

    were_shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            logging.enable_progress_bar()

"""Any number of tasks from a seed."""

import atexit
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from dataset_builder.release.prompt_rows import question_schema, question_table
from dataset_builder.support.errors import InputError
from dataset_builder.support.typechecks import typechecked
from dataset_builder.support.workers import Workers
from dataset_builder.tasks.series import TaskSeries
from fol_nli.support.arrow_rows import as_dataset
from fol_nli.support.progress import progress_display

_MOST_BATCHES_IN_MEMORY = 100


@typechecked
def tasks(size: int, level: int | Sequence[int] = 2, kind: str = "validity", seed: int = 0, num_proc: int = 1) -> Any:
    """A `datasets.Dataset` of questions with worked solutions. None of them is in a shipped test set.

    `kind` is "validity", with levels -3 to 6, "counterexample", with 0 to 7, or "relation" or "world", with 0 to 5.
    Several levels take turns. `num_proc` processes make the rows, which are the same with any number.
    """
    if num_proc < 1:
        raise InputError(f"num_proc must be at least 1, not {num_proc!r}.")
    levels = (level,) if isinstance(level, int) else tuple(level)
    with Workers(num_proc) as workers:
        return task_dataset(TaskSeries(levels, kind, seed), size, workers)


def task_dataset(series: TaskSeries, size: int, workers: Workers | None = None) -> Any:
    from datasets import Dataset

    tables = task_tables(series, size, workers or Workers())
    if size <= _MOST_BATCHES_IN_MEMORY * series.batch_size:
        return as_dataset(pa.concat_tables(tables))
    # `datasets` maps a file into memory as it is read, so that a large set costs no more than a small one.
    folder = tempfile.mkdtemp(prefix="fol-nli-tasks-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = str(Path(folder, "tasks.arrow"))
    with pa.ipc.new_stream(path, question_schema(series.kind_name)) as writer:
        for table in tables:
            writer.write_table(table)
    return Dataset.from_file(path)


def task_tables(series: TaskSeries, size: int, workers: Workers) -> Iterator[pa.Table]:
    """The first `size` tasks of the series, a batch at a time. A bad size is refused at once, and not at the first
    batch.
    """
    if size < 1:
        raise InputError(f"The size must be at least 1, not {size!r}.")

    def tables() -> Iterator[pa.Table]:
        with progress_display() as progress:
            for number, table in enumerate(workers.map(partial(_drawn_table, series), series.batches(size))):
                yield table
                progress("Making tasks", number * series.batch_size + len(table), size)

    return tables()


def _drawn_table(series: TaskSeries, numbers: range) -> pa.Table:
    return question_table([item.row for item in series.items(numbers)])

"""The fixed test sets of tasks, which both harnesses use."""

from typing import Any

from dataset_builder.tasks.kind import split_name
from dataset_builder.tasks.series import TaskSeries
from fol_nli.llm.drawing import task_dataset
from fol_nli.loading import load


def graded_test(kind: str, level: int, data: str | None = None) -> Any:
    """The test rows of a kind and level. If they are not shipped, they are drawn: always the same ones, over words that
    `tasks` never uses.
    """
    series = TaskSeries((level,), kind, for_test=True)
    if config := series.kind.tests.config:
        return load(config, split_name(level), data=data)
    return task_dataset(series, series.kind.tests.rows_by_level[level])

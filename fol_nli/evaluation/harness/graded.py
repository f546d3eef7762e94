"""The fixed test sets of tasks, which both harnesses use."""

from typing import Any

from dataset_builder.tasks.items import Series
from fol_nli.llm.drawing import task_dataset
from fol_nli.loading import load

WORLD_ROWS = 200


def graded_test(kind: str, level: int, data: str | None = None) -> Any:
    """World tasks are not shipped, but drawn: always the same ones, over words that `tasks` never uses."""
    series = Series(level, kind, for_test=True)
    if kind == "world":
        return task_dataset(series, WORLD_ROWS)
    return load("prompts-graded" if kind == "relation" else "prompts-counterexample", f"test_level{level}", data=data)

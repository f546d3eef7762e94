"""Tasks in the columns that verl trains on, and the reward as verl calls it. Nothing here imports verl."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

import pyarrow as pa

from dataset_builder.support.errors import InputError
from dataset_builder.tasks.kinds import KINDS
from fol_nli.llm.rewards import judge

FORMAT_VERSION = 1
SUFFIXES = (".parquet", ".json", ".jsonl")
_TEXT = pa.string()
SCHEMA = pa.schema(
    {
        "data_source": _TEXT,
        "prompt": pa.list_(pa.struct({"role": _TEXT, "content": _TEXT})),
        "ability": _TEXT,
        "reward_model": pa.struct({"style": _TEXT, "ground_truth": _TEXT}),
        "extra_info": pa.struct({"index": pa.int64(), "id": _TEXT, "level": pa.int64(), "solution": _TEXT}),
    }
)


def compute_score(
    data_source: Any, solution_str: Any, ground_truth: Any, extra_info: Any = None, **other_options: Any
) -> float:
    """1.0 if the reply `solution_str` is right, and 0.0 if not, for a row of `fol-nli tasks --format verl`."""
    try:
        row = json.loads(ground_truth) if isinstance(ground_truth, str) else ground_truth
    except ValueError:
        row = None
    if not isinstance(row, Mapping) or "kind" not in row:
        raise InputError(
            f"`fol-nli tasks --format verl` did not write this ground truth of {data_source!r}: {ground_truth!r:.60}"
        )
    if row.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError("These tasks were written by a later release of fol_nli. Upgrade it.")
    return float(judge(solution_str, row, other_options.get("reasoning_delimiters")).right)


def converted(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Tables of our tasks in verl's columns."""
    numbers = count()
    return (pa.Table.from_pylist([_row(row, next(numbers)) for row in table.to_pylist()], SCHEMA) for table in tables)


def _row(task: Mapping[str, Any], index: int) -> dict[str, Any]:
    """One task as verl's row. The ground truth is JSON text, so that all kinds of task have one schema and can be
    mixed.
    """
    truth = {"format_version": FORMAT_VERSION, **{name: task[name] for name in ("kind", *KINDS[task["kind"]].needs)}}
    return {
        "data_source": f"fol_nli_{task['kind']}",
        "prompt": [{"role": "user", "content": task["prompt"]}],
        "ability": "logic",
        "reward_model": {"style": "rule", "ground_truth": json.dumps(truth)},
        "extra_info": {"index": index, **{name: task[name] for name in ("id", "level", "solution")}},
    }

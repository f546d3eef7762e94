"""The columns of questions for language models, and the tables that users load."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from dataset_builder.logic.relations import LABELS
from dataset_builder.release.rows import row_id, schema
from dataset_builder.tasks.kinds import KINDS

PROMPT_COLUMNS = {
    "id": "As in the other configs",
    "prompt": "The facts, the existence assumption, the seven definitions, and the two sentences in English",
    "choices": "The seven answers as the prompt spells them, in the order of the label ids",
    "label": "One of the seven relations, and the position of the right choice",
    "premise": "The first sentence, in the plain words of the other configs",
    "hypothesis": "The second sentence, likewise",
}

_TEXTS = pa.list_(pa.string())
_TYPES = {"choices": _TEXTS, "premises": _TEXTS, "label": pa.int64(), "level": pa.int64(), "limit": pa.int64()}


def question_columns(kind: str | None) -> Mapping[str, str]:
    """The columns of a kind of task, each with what it holds. The rows of the config `prompts` have no kind."""
    return PROMPT_COLUMNS if kind is None else KINDS[kind].columns


def question_schema(kind: str | None) -> pa.Schema:
    return schema({name: _TYPES.get(name, pa.string()) for name in question_columns(kind)}, {"label": LABELS})


def question_table(rows: Sequence[Mapping[str, Any]]) -> pa.Table:
    """The rows, which must be of one kind, as a table with their ids."""
    kind = rows[0].get("kind")
    first, second = ("kind", "prompt") if kind else ("premise", "hypothesis")
    return pa.Table.from_pylist([{"id": row_id(row[first], row[second]), **row} for row in rows], question_schema(kind))

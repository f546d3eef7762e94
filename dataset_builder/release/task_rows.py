"""Tasks as the rows that users load."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from dataset_builder.logic.relations import LABELS
from dataset_builder.release.rows import row_id, schema
from dataset_builder.tasks.items import Series

TASK_COLUMNS = {
    "id": "The first 16 hex digits of the SHA-256 of kind, tab, prompt",
    "prompt": "The facts, the two sentences in English, and the question",
    "solution": "A worked reply. It is generated from the item's worlds and proofs, and no person wrote it",
    "label": "The pair's relation",
    "premise": "The first sentence, in the plain words of the other configs",
    "hypothesis": "The second sentence, likewise",
    "lexicon": "The item's words and their relations, as the text of a lexicon file",
    "level": "The pair's depth",
    "kind": "`relation`, or `world` for an item that asks for a world",
    "case": "For a world: which sentences must be true, as `both`, `premise-only`, `hypothesis-only` or `neither`",
    "answer": "What follows `Answer:` in the solution",
}
SCHEMA = schema(
    {name: pa.int64() if name in ("label", "level") else pa.string() for name in TASK_COLUMNS}, {"label": LABELS}
)


def task_table(rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist([{"id": row_id(row["kind"], row["prompt"]), **row} for row in rows], SCHEMA)


def drawn_table(series: Series, numbers: range) -> pa.Table:
    return task_table(series.item(number)[1] for number in numbers)

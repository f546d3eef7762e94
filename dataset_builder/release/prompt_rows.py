"""The columns of questions for language models, and the tables that users load."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from dataset_builder.logic.relations import LABELS
from dataset_builder.release.rows import row_id, schema

PROMPT_COLUMNS = {
    "id": "As in the other configs",
    "prompt": "The facts, the existence assumption, the seven definitions, and the two sentences in English",
    "choices": "The seven answers as the prompt spells them, in the order of the label ids",
    "label": "One of the seven relations, and the position of the right choice",
    "premise": "The first sentence, in the plain words of the other configs",
    "hypothesis": "The second sentence, likewise",
}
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
COLUMNS = {"prompts": PROMPT_COLUMNS, "tasks": TASK_COLUMNS}
"""By a config's layout."""

_TYPES = {"choices": pa.list_(pa.string()), "label": pa.int64(), "level": pa.int64()}
_ID_COLUMNS = {"prompts": ("premise", "hypothesis"), "tasks": ("kind", "prompt")}


def question_schema(layout: str) -> pa.Schema:
    return schema({name: _TYPES.get(name, pa.string()) for name in COLUMNS[layout]}, {"label": LABELS})


def question_table(layout: str, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    with_ids = [{"id": row_id(*(row[name] for name in _ID_COLUMNS[layout])), **row} for row in rows]
    return pa.Table.from_pylist(with_ids, question_schema(layout))

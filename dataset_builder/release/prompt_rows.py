"""The columns of questions for language models, and the tables that users load."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from dataset_builder.logic.relations import LABELS
from dataset_builder.release.rows import row_id, schema
from dataset_builder.tasks.items import COUNTEREXAMPLE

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
    "kind": "`relation`, `world` or `counterexample`",
    "case": "For a world: which sentences must be true, as `both`, `premise-only`, `hypothesis-only` or `neither`",
    "answer": "What follows `Answer:` in the solution",
}
COUNTEREXAMPLE_COLUMNS = {
    **TASK_COLUMNS,
    "prompt": "The numbered premises, the conclusion, the assumptions, and how to write a world",
    "solution": "A world, and why the conclusion fails there. It is generated, and no person wrote it",
    "label": "Null, since the item is no pair",
    **dict.fromkeys(("premise", "hypothesis", "lexicon", "case"), "Empty, likewise"),
    "level": "From 0 to 7",
    "answer": "What follows `Answer:` in the solution. Any other right world is as good",
    "premises": "The premises, as `fol_nli.argument` reads them",
    "conclusion": "The conclusion, which does not follow",
}

_TEXTS = pa.list_(pa.string())
_TYPES = {"choices": _TEXTS, "premises": _TEXTS, "label": pa.int64(), "level": pa.int64()}


def question_columns(kind: str | None) -> dict[str, str]:
    """For a kind of task. The rows of the config `prompts` have no kind."""
    return PROMPT_COLUMNS if kind is None else COUNTEREXAMPLE_COLUMNS if kind == COUNTEREXAMPLE else TASK_COLUMNS


def question_schema(kind: str | None) -> pa.Schema:
    return schema({name: _TYPES.get(name, pa.string()) for name in question_columns(kind)}, {"label": LABELS})


def question_table(rows: Sequence[Mapping[str, Any]]) -> pa.Table:
    """The rows are of one kind."""
    kind = rows[0].get("kind")
    first, second = ("kind", "prompt") if kind else ("premise", "hypothesis")
    return pa.Table.from_pylist([{"id": row_id(row[first], row[second]), **row} for row in rows], question_schema(kind))

"""Judges replies to tasks: one at a time with `judge`, or a batch at a time with `reward`, as trainers ask."""

from collections.abc import Mapping, Sequence
from typing import Any

from dataset_builder.support.errors import InputError
from dataset_builder.support.typechecks import typechecked
from dataset_builder.tasks.kind import Judgement
from dataset_builder.tasks.kinds import KINDS, judged, missing_column
from fol_nli.llm.messages import as_list, has_its_reasoning_apart, is_missing, text_of

_COLUMNS = ("kind", "prompt", "answer", *dict.fromkeys(name for kind in KINDS.values() for name in kind.needs))


@typechecked
def judge(completion: Any, row: Any, reasoning_delimiters: Sequence[str] | None = None) -> Judgement:
    """Whether a reply to a row of `tasks` is `right`, the `answer` that was read or None, and the `reason` in words.

    >>> judge("Answer: cover", {"kind": "relation", "label": "negation"})
    Judgement(right=False, answer='cover', reason='the relation is negation')
    """
    if not hasattr(row, "keys"):
        raise InputError(f"`row` must be one row of `tasks`, as a dict, not {row!r:.60}.")
    task = {name: None if is_missing(row[name]) else row[name] for name in _COLUMNS if name in row.keys()}  # noqa: SIM118
    return judged(text_of(completion), task, None if has_its_reasoning_apart(completion) else reasoning_delimiters)


def reward(
    prompts: Any = None, completions: Any = (), reasoning_delimiters: Sequence[str] | None = None, **columns: Any
) -> list[float | None]:
    """1.0 for each completion that answers its row rightly, and 0.0 for any other. TRL's trainers can call it as it is.

    A completion is text, or a list of chat messages. `columns` are those of `tasks`, each with a value for every
    completion; other keywords are ignored. A row of someone else's task, whose `kind` is None, gets None. With
    `reasoning_delimiters`, such as ["</think>"], a reply that has none of them has no answer, unless its message has
    the reasoning apart, as in `reasoning_content`.
    """
    replies = as_list(completions)
    if replies is None or (prompts is not None and not replies):
        raise InputError("Pass the replies as a list, by name: reward(completions=[...], **columns).")
    rows = _rows_of(columns if prompts is None else {"prompt": prompts, **columns}, len(replies))
    return [
        None if _is_from_another_dataset(row) else float(judge(reply, row, reasoning_delimiters).right)
        for reply, row in zip(replies, rows, strict=True)
    ]


def _rows_of(columns: Mapping[str, Any], count: int) -> list[dict[str, Any]]:
    """The task of each of `count` replies. A keyword that has no value for each reply is not taken for a column."""
    rows: list[dict[str, Any]] = [{} for _ in range(count)]
    for name in _COLUMNS:
        if name not in columns:
            continue
        values = as_list(columns[name])
        if values is not None and len(values) == count:
            for row, value in zip(rows, values, strict=True):
                row[name] = None if is_missing(value) else value
        elif name in ("label", "kind") and count:
            raise missing_column(name)
    return rows


def _is_from_another_dataset(row: Mapping[str, Any]) -> bool:
    """Whether the row is someone else's task. Where datasets are mixed, such a row has None in our columns."""
    has_an_empty_label = "label" in row and row["label"] is None
    if "kind" not in row:
        prompt = str(row.get("prompt"))
        looks_like_ours = row.get("conclusion") or any(kind.question in prompt for kind in KINDS.values())
        return has_an_empty_label and not looks_like_ours
    if row["kind"] is None:
        return True
    return has_an_empty_label and row["kind"] in KINDS and "label" in KINDS[row["kind"]].needs

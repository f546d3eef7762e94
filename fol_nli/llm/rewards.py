"""Judges replies to tasks, in the shapes in which trainers and data frames hand them over."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from dataset_builder.errors import InputError, look_up
from dataset_builder.languages.parser import parser_for
from dataset_builder.logic.lexicon import as_lexicon
from dataset_builder.logic.relations import CASE_NAMES, Relation
from dataset_builder.tasks.items import COUNTEREXAMPLE, LEVELS
from dataset_builder.tasks.prompts import CHOICES, IMPOSSIBLE, asks_for_a_world
from fol_nli.llm.answers import RELATIONS, Worlds
from fol_nli.llm.counterexamples import premises_in, task_of
from fol_nli.llm.replies import read_answer

MAX_REPLY_LENGTH = 1_000_000

NEEDED_COLUMNS = {
    "relation": ("label",),
    "world": ("label", "case", "premise", "hypothesis", "lexicon"),
    COUNTEREXAMPLE: ("premises", "conclusion"),
}
"""To judge a reply to each kind of task."""

_COLUMNS = ("kind", "prompt", "answer", *NEEDED_COLUMNS["world"], *NEEDED_COLUMNS[COUNTEREXAMPLE])
_IS_THE_MODEL = {"assistant": True, "model": True, "user": False, "system": False, "developer": False, "tool": False}


class Verdict(NamedTuple):
    right: bool
    answered: bool


def reward(prompts: Any = None, completions: Any = (), **columns: Any) -> list[float | None]:
    """1.0 for each completion that answers its row rightly, and 0.0 for any other. TRL's trainers can call it as it is.

    A completion is text, or a list of chat messages. `columns` are those of `tasks`, each with a value for every
    completion; other keywords are ignored. A row of someone else's task, whose `kind` is None, gets None.
    """
    replies = _as_list(completions)
    if replies is None or (prompts is not None and not replies):
        raise InputError("Pass the replies as a list, by name: reward(completions=[...], **columns).")
    given = {**({} if prompts is None else {"prompt": prompts}), **columns}
    rows: list[dict[str, Any]] = [{} for _ in replies]
    for name in filter(given.__contains__, _COLUMNS):
        values = _as_list(given[name])
        if values is not None and len(values) == len(replies):
            for row, value in zip(rows, values, strict=True):
                row[name] = None if _is_missing(value) else value
        elif name in ("label", "kind") and replies:
            raise _needs(name)
    return [
        float(judge(text_of(reply), row).right) if _is_ours(row) else None
        for reply, row in zip(replies, rows, strict=True)
    ]


def judge(reply: str, row: Mapping[str, Any]) -> Verdict:
    kind = _kind_of(row)
    if len(reply) > MAX_REPLY_LENGTH:
        return Verdict(False, False)
    if kind == COUNTEREXAMPLE:
        task = task_of(premises_in(row["premises"]), row["conclusion"])
        world = task.world_in(reply)
        return Verdict(world is not None and task.flaw(world) is None, world is not None)
    label = Relation.parse(row["label"])
    if kind == "relation":
        answer = read_answer(reply, RELATIONS)
        return Verdict(answer == frozenset([CHOICES[label]]), answer is not None)
    case, lexicon = look_up(CASE_NAMES, row["case"], "case"), as_lexicon(row["lexicon"])
    answer = read_answer(reply, form := Worlds.over(lexicon))
    if answer == frozenset([IMPOSSIBLE]):
        return Verdict(case in label.impossible_cases, True)
    if answer and (world := form.world(answer)):
        problem = parser_for(lexicon).problem(row["premise"], row["hypothesis"])
        return Verdict(world.satisfies(problem.formulas(case)), True)
    return Verdict(False, False)


def _is_ours(row: Mapping[str, Any]) -> bool:
    """Where datasets are mixed, a row has None in the columns of the others. A counterexample task has no label."""
    if row.get("kind", "") is None:
        return False
    shows_itself = row.get("conclusion") or asks_for_a_world(str(row.get("prompt")))
    if row.get("kind") == COUNTEREXAMPLE or ("kind" not in row and shows_itself):
        return True
    if "label" not in row:
        raise _needs("label")
    return row["label"] is not None


def _kind_of(row: Mapping[str, Any]) -> str:
    """Without a `kind`, the row is a relation task unless another of its columns shows that it is not."""
    shown = "world" if row.get("case") else COUNTEREXAMPLE if row.get("label") is None else "relation"
    kind, answer = str(row.get("kind") or shown), str(row.get("answer"))
    look_up(LEVELS, kind, "kind")
    if kind == "relation" and (
        asks_for_a_world(str(row.get("prompt"))) or answer == IMPOSSIBLE or answer.endswith(")")
    ):
        raise _needs("kind")
    for name in NEEDED_COLUMNS[kind]:
        if row.get(name) is None or (name not in ("label", "premises") and not isinstance(row[name], str)):
            raise _needs(name)
    return kind


def _needs(column: str) -> InputError:
    return InputError(f"The reward needs the column {column!r}, with a value for each of the completions.")


def _as_list(values: Any) -> list[Any] | None:
    """Of a list, or an array or column of numpy, pandas, Arrow or `datasets`. None for a single value."""
    for method in ("to_pylist", "tolist"):
        if hasattr(values, method):
            values = getattr(values, method)()
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping) else None


def _is_missing(value: Any) -> bool:
    """pandas has its own two ways to say None."""
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and value != value)


def text_of(completion: Any) -> str:
    """Of messages, the assistant's last. A message's content may be a list of parts, of which the text counts."""
    if isinstance(completion, str) or _is_missing(completion):
        return completion if isinstance(completion, str) else ""
    if isinstance(completion, bytes):
        return completion.decode(errors="replace")
    items = [completion] if isinstance(completion, Mapping) else _as_list(completion)
    if items is not None and len(items) == 1 and isinstance(items[0], str | bytes):
        return text_of(items[0])
    if items is not None and all(isinstance(item, Mapping) for item in items):
        if all("role" in item or "content" in item for item in items):
            own = [one for one in items if look_up(_IS_THE_MODEL, str(one.get("role", "assistant")).lower(), "role")]
            return text_of(own[-1].get("content")) if own else ""
        if all("type" in item or "text" in item for item in items):
            shown = (part for part in items if part.get("type") not in ("thinking", "reasoning"))
            return "\n".join(text_of(part.get("text")) for part in shown)
    raise InputError(f"A completion is text or a list of chat messages, not {completion!r:.60}.")

"""Where replies come from: a user's file, or a function from prompts to replies."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dataset_builder.support.cells import listed_in
from dataset_builder.support.errors import InputError
from fol_nli.files.batches import ABSENT, Table
from fol_nli.files.column_names import ID, WantedColumn
from fol_nli.llm.messages import is_missing

Task = dict[str, Any]
"""A row of prompts, by column."""

REPLY = WantedColumn("prediction", ("reply", "replies"), (("response", "responses", "completion", "completions"),))
_TOKENS = WantedColumn("tokens", ("tokens", "completion_tokens"))
_FINISH_REASON = WantedColumn("end", ("finish_reason",))
OUT_OF_ROOM = ("length", "max_tokens", "model_length")
"""How servers and harnesses say that a reply was cut off."""


class Reply(NamedTuple):
    """One reply of a model to one task, with all that its source says about it."""

    completion: Any
    """Text or chat messages, as `llm.judge` takes them. None if the model was not asked, or failed."""
    task: Task
    """All that the source knows of the row. That may be only its id."""
    place: str
    """Where it stands, for messages."""
    origin: str = ""
    """The log that it is from. All the replies to a row must come from one."""
    shown: str | None = None
    """What the model wrote, where a harness has it judged in another form."""
    tokens: int | None = None
    reached_the_limit: bool | None = None
    reasoning_delimiters: Sequence[str] | None = None


class ReplySource(ABC):
    """Something that gives one model's replies."""

    name: str
    column: str | None = None
    """The column of a user's file that holds the replies."""
    config: str | None = None
    """The config that it answers, if it says so itself."""
    has_tasks = False
    """Whether it holds the tasks too, so that it can be judged without a config."""

    @abstractmethod
    def replies(self, asked: Mapping[str, Sequence[Task]]) -> Iterator[Reply]:
        """Its replies. `asked` has the rows of each split that is wanted, but stored replies may be to others too."""

    def test_size(self, kind: str, level: int) -> int | None:
        """How many tasks of this kind and level the model should have been given. None if it is just those it has."""
        return None


class ReplyFile(ReplySource):
    """A table with a column of replies, and either an id or the task's own columns."""

    def __init__(self, table: Table, position: int, id_column: str | None) -> None:
        self._table = table
        self._position = position
        self._id_column = id_column
        self._optional = {wanted: wanted.candidates(table.columns) for wanted in (_TOKENS, _FINISH_REASON)}
        """The positions of each optional column, if the file has it."""
        self.name = str(table.path)
        self.column = table.columns[position]
        self.has_tasks = "prompt" in table.columns or "premises" in table.columns

    def replies(self, asked: Mapping[str, Sequence[Task]]) -> Iterator[Reply]:
        columns = list(self._table.columns)
        if asked or self._id_column:
            try:
                columns[ID.named(self._id_column).find(columns)] = "id"
            except InputError as error:
                raise InputError(f"{self.name}: {error}") from None
        for batch in self._table.batches():
            for line, row in zip(batch.lines, batch.rows, strict=True):
                yield from self._replies_in_row(row, columns, self._table.place(line))

    def _replies_in_row(self, row: list[Any], columns: list[str], place: str) -> Iterator[Reply]:
        task = {name: value for name, value in zip(columns, row, strict=True) if value is not ABSENT}
        completions = replies_in_cell(task.pop(columns[self._position], None))
        token_counts = self._value_for_each_reply(row, _TOKENS, len(completions), place)
        finish_reasons = self._value_for_each_reply(row, _FINISH_REASON, len(completions), place)
        for completion, tokens, reason in zip(completions, token_counts, finish_reasons, strict=True):
            reached_the_limit = None if reason is None else str(reason).lower() in OUT_OF_ROOM
            yield Reply(completion, task, place, tokens=_count(tokens, place), reached_the_limit=reached_the_limit)

    def _value_for_each_reply(self, row: list[Any], wanted: WantedColumn, replies: int, place: str) -> list[Any]:
        """What an optional column says of each of a row's replies. Each is None if it says nothing."""
        positions = self._optional[wanted]
        cell = row[positions[0]] if positions else None
        if cell is ABSENT or is_missing(cell) or cell == "":
            return [None] * replies
        values = cell if isinstance(cell, list) else replies_in_cell(cell)
        if len(values) != replies:
            column = self._table.columns[positions[0]]
            raise InputError(f"{place}: {column!r} needs a value for each of {replies} replies.")
        return values


class ReplyFunction(ReplySource):
    """A function that is given a list of prompts, and returns a reply to each, or a list of replies to each."""

    name = "the function"

    def __init__(self, function: Callable[[list[str]], Any]) -> None:
        self._function = function

    def replies(self, asked: Mapping[str, Sequence[Task]]) -> Iterator[Reply]:
        for split, tasks in asked.items():
            given = self._function([task["prompt"] for task in tasks])
            answers = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else None
            if answers is None or len(answers) != len(tasks):
                got = f"{given!r:.40}" if answers is None else f"{len(answers):,} replies"
                raise InputError(f"The function was given {len(tasks):,} prompts, and returned {got}.")
            for index, (task, answer) in enumerate(zip(tasks, answers, strict=True)):
                place = f"The function's reply at index {index} of {split}"
                yield from (Reply(completion, {"id": task["id"]}, place) for completion in replies_in_cell(answer))


def takes_prompts(function: Callable[..., Any]) -> bool:
    """Whether it can be called with one list. A function of premises and hypotheses cannot."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return False
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return sum(parameter.kind in positional and parameter.default is parameter.empty for parameter in parameters) == 1


def replies_in_cell(cell: Any) -> list[Any]:
    """The replies in a cell. A list of chat messages is one reply, and any other list is several.

    >>> replies_in_cell("yes"), replies_in_cell(["yes", "no"])
    (['yes'], ['yes', 'no'])
    >>> replies_in_cell([{"role": "assistant", "content": "yes"}])
    [[{'role': 'assistant', 'content': 'yes'}]]
    """
    if isinstance(cell, str):
        return listed_in(cell) or [cell]
    if is_missing(cell):
        return [None]
    if not isinstance(cell, list | tuple) or any(isinstance(item, Mapping) for item in cell):
        return [cell]
    return list(cell) or [None]


def _count(tokens: Any, place: str) -> int | None:
    try:
        return None if tokens is None else int(float(tokens))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{place}: {tokens!r:.40} is no number of tokens.") from None

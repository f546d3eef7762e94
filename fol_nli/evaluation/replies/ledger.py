"""Keeps the judged replies of one source. Only tallies are held in memory, so the replies can be of any number."""

import json
import os
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress
from dataset_builder.support.workers import Workers
from dataset_builder.tasks.kind import Judgement
from fol_nli.evaluation.replies.judging import TaskFacts, judged, naming_the_place
from fol_nli.evaluation.replies.sources import Reply, Task
from fol_nli.evaluation.replies.splits import JudgedSplit, Tally
from fol_nli.files.batches import ABSENT, Table, batched
from fol_nli.llm.messages import text_of

_ADDED_COLUMNS = ("reply", "prediction", "correct", "reason")


class Ledger:
    """A tally for each row, and a temporary file that has each reply with its task and its judgement."""

    def __init__(self) -> None:
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.rows: dict[str, TaskFacts] = {}
        self.split_of: dict[str, str] = {}
        """The split of each row, by id. The caller fills it in before it asks for `splits` or `table`."""
        self.missing_replies = 0
        self._origins: dict[str, str] = {}
        self._task_columns: dict[str, None] = {}
        handle, self._path = tempfile.mkstemp(prefix="fol-nli-replies-")
        os.close(handle)
        weakref.finalize(self, os.unlink, self._path)

    def __deepcopy__(self, memo: Any) -> Self:
        """The ledger itself, so that a copy of a report keeps the file for as long as it needs it."""
        return self

    def judge_all(self, replies: Iterable[Reply], workers: Workers, progress: Progress, expected: int) -> None:
        """Judges the replies and enters them. `expected` is a guess at their number, for the progress bar."""
        with Path(self._path).open("w", encoding="utf-8") as file:
            for count, (reply, judgement) in enumerate(judged(self._without_missing(replies), workers), 1):
                file.write(json.dumps(self._enter(reply, judgement), default=str) + "\n")
                progress("Judging replies", count, max(expected, count + 1))

    def splits(self, sizes: Mapping[str, int]) -> dict[str, JudgedSplit]:
        """The splits that have a reply, in the order of `sizes`, which says how many rows each should have."""
        members = defaultdict(list)
        for row_id in sorted(self.tallies):
            members[self.split_of[row_id]].append(self.rows[row_id])
        return {name: self._split(members[name], size) for name, size in sizes.items() if name in members}

    def table(self, path: Path) -> Table:
        """A row for each reply: its split, its task's columns, the reply and its judgement."""
        task_columns = [name for name in self._task_columns if name not in ("split", *_ADDED_COLUMNS)]
        columns = ["split", *task_columns, *_ADDED_COLUMNS]

        def rows() -> Iterator[tuple[int, list[Any]]]:
            with Path(self._path).open(encoding="utf-8") as file:
                for line, (row_id, stored) in enumerate(map(json.loads, file), 1):
                    row = self._restored(row_id, stored) | {"split": self.split_of[row_id]}
                    yield line, [row.get(name, ABSENT) for name in columns]

        return Table(path, "jsonl", columns, lambda: batched(rows()))

    def _without_missing(self, replies: Iterable[Reply]) -> Iterator[Reply]:
        for reply in replies:
            if reply.completion is None:
                self.missing_replies += 1
                self._row_of(reply)  # Its row still counts towards the size of its split.
            else:
                yield reply

    def _enter(self, reply: Reply, judgement: Judgement) -> tuple[str, Task]:
        """Adds the reply to its row's tally. Returns the row's id, and what the file is to hold of the reply."""
        row = self._row_of(reply)
        first_origin = self._origins.setdefault(row.id, reply.origin)
        if first_origin != reply.origin:
            raise InputError(
                f"{first_origin} and {reply.origin} are two runs on the same rows, which are not pooled. Name the "
                "files of one run, or move the other away."
            )
        text = text_of(reply.completion) if reply.shown is None else reply.shown
        self.tallies[row.id].add(judgement, len(text), reply.tokens, reply.reached_the_limit)
        self._task_columns |= dict.fromkeys(reply.task)
        added = dict(zip(_ADDED_COLUMNS, (text, judgement.answer, judgement.right, judgement.reason), strict=True))
        return row.id, self._stored(reply.task) | added

    def _split(self, members: list[TaskFacts], size: int) -> JudgedSplit:
        columns = {name: [getattr(row, name) for row in members] for name in TaskFacts._fields}
        return JudgedSplit(columns, [self.tallies[row.id] for row in members], size)

    def _row_of(self, reply: Reply) -> TaskFacts:
        """The facts of the reply's task, which is added to `rows` if it is new."""
        with naming_the_place(reply):
            row = TaskFacts.of(reply.task)
        return self.rows.setdefault(row.id, row)

    def _stored(self, task: Task) -> Task:
        """The part of a task that goes into the file with each of its replies."""
        return task

    def _restored(self, row_id: str, stored: Task) -> Task:
        """A whole row, from what the file holds of it."""
        return stored


class ConfigLedger(Ledger):
    """A ledger of replies to a config. Its tasks are in memory already, so they are not stored, and keep their ids."""

    def __init__(self, tasks: Mapping[str, Task]) -> None:
        super().__init__()
        self._tasks = tasks

    def _row_of(self, reply: Reply) -> TaskFacts:
        row_id = reply.task["id"]
        if row_id not in self.rows:
            self.rows[row_id] = TaskFacts.of(reply.task)._replace(id=row_id)
        return self.rows[row_id]

    def _stored(self, task: Task) -> Task:
        return {}

    def _restored(self, row_id: str, stored: Task) -> Task:
        return self._tasks[row_id] | stored

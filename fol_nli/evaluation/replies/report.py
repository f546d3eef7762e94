"""Judges a source of replies, and makes its report."""

import hashlib
import uuid
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from dataset_builder.release.parquet import checked_config, read_split
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.progress import Progress
from dataset_builder.support.workers import Workers
from dataset_builder.tasks.kind import split_name
from fol_nli.evaluation.replies.judging import matched
from fol_nli.evaluation.replies.ledger import ConfigLedger, Ledger
from fol_nli.evaluation.replies.sources import Reply, ReplySource, Task
from fol_nli.evaluation.replies.splits import JudgedSplit
from fol_nli.evaluation.report import REPLIES, Report, heading, sampled
from fol_nli.files.batches import ABSENT
from fol_nli.files.writing import format_named_by, parquet_schema, write_file

OWN_TASKS = "own tasks"
"""What stands for the config in the report of a file that holds its tasks."""


@dataclass(frozen=True, eq=False, repr=False)
class ReplyReport(Report):
    """A report whose table has a row for each reply, and not one for each test row."""

    _ledger: Ledger = field(kw_only=True)

    def table(self, split: str) -> pa.Table:
        look_up(self.splits, split, "split")
        table = self._ledger.table(Path(split))
        rows = [row[1:] for batch in table.batches() for row in batch.rows if row[0] == split]
        columns = ([None if value is ABSENT else value for value in column] for column in zip(*rows, strict=True))
        return pa.table(dict(zip(table.columns[1:], columns, strict=True)))

    def write_rows(self, path: Path) -> None:
        file_format = format_named_by(path)
        table = self._ledger.table(path)
        table.schema = parquet_schema(table) if file_format == "parquet" else None
        write_file(path, file_format, table, warnings.warn)


@dataclass(frozen=True)
class ReplyScoring:
    """Makes the report of one source of replies, either on a config or on the tasks that the source holds."""

    source: ReplySource
    splits: Sequence[str]
    """The splits that are wanted. With none, every split that has a reply."""
    reasoning_delimiters: Sequence[str] | None
    workers: Workers
    progress: Progress

    def on_config(self, folder: Path, config: str, sample: int | None) -> Report:
        record = checked_config(folder, config)
        if record.layout == "pairs":
            raise InputError(f"{config} has pairs, and no prompts to reply to. Name a config of prompts with --config.")
        tables = {name: read_split(folder, split) for name, split in record.splits.items()}
        tasks = {task["id"]: task for table in tables.values() for task in table.to_pylist()}
        names = self.splits or [name for name, split in record.splits.items() if split.role == "test"]
        asked = {}
        for name in names:
            ids = sampled(look_up(tables, name, "split"), sample)["id"].to_pylist()
            asked[name] = [tasks[row_id] for row_id in ids]

        ledger = ConfigLedger(tasks)
        ledger.split_of = {task["id"]: name for name, split in asked.items() for task in split}
        replies = matched(self._replies(asked), config, tasks)
        wanted = (reply for reply in replies if reply.task["id"] in ledger.split_of)
        ledger.judge_all(wanted, self.workers, self.progress, expected=len(ledger.split_of))
        sizes = {name: len(split) for name, split in asked.items()}
        return self._report(ledger, sizes, config, record.rows_hash, sample)

    def on_its_own_tasks(self) -> Report:
        """A report with a split for each level, and for each kind of task if there are several."""
        ledger = Ledger()
        ledger.judge_all(self._replies({}), self.workers, self.progress, expected=0)
        has_several_kinds = len({row.kind for row in ledger.rows.values()}) > 1
        sizes: dict[str, int] = defaultdict(int)
        for row in sorted(ledger.rows.values(), key=lambda row: (row.kind, row.level or 0)):
            name = "test" if row.level is None else split_name(row.level)
            if has_several_kinds:
                name = f"{row.kind} {name}"
            ledger.split_of[row.id] = name
            sizes[name] = self.source.test_size(row.kind, row.level or 0) or sizes[name] + 1
        data_hash = hashlib.sha256(" ".join(sorted(ledger.rows)).encode()).hexdigest()
        return self._report(ledger, sizes, OWN_TASKS, data_hash, None)

    def _replies(self, asked: Mapping[str, Sequence[Task]]) -> Iterator[Reply]:
        """The source's replies. Delimiters that the user gave replace any that a log names."""
        for reply in self.source.replies(asked):
            yield reply._replace(reasoning_delimiters=self.reasoning_delimiters or reply.reasoning_delimiters)

    def _report(
        self, ledger: Ledger, sizes: Mapping[str, int], config: str, data_hash: str, sample: int | None
    ) -> Report:
        splits = ledger.splits(sizes)
        absent = [name for name in sizes if name not in splits]
        if not splits or (absent and self.splits):
            raise InputError(f"{self.source.name} has no reply to {', '.join(absent) or 'any task'} of {config}.")
        content = heading(config, data_hash, REPLIES, self.source.column, sample) | {
            "warnings": list(_gaps(splits, absent, ledger.missing_replies)),
            "splits": {name: split.scores() | {"held_out": "unknown"} for name, split in splits.items()},
        }
        return ReplyReport(config, data_hash, REPLIES, splits, content, {}, uuid.uuid4().hex, _ledger=ledger)


def _gaps(splits: Mapping[str, JudgedSplit], absent: Sequence[str], missing_replies: int) -> Iterator[str]:
    """A warning for each way in which the replies fall short of the whole test."""
    if absent:
        yield f"has no reply to {', '.join(absent)}, so the report leaves that out."
    partial = [
        f"{name} ({len(split.tallies):,} of {split.size:,})"
        for name, split in splits.items()
        if len(split.tallies) < split.size
    ]
    if partial:
        yield f"replies to only some rows, and is scored on those: {', '.join(partial)}."
    if missing_replies:
        yield f"has no reply, or an error in its place, {missing_replies:,} times. These are not scored."

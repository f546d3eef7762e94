"""Goes through the rows of a config or a file, and has each checked."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from dataset_builder.evidence.verification import Finding, Question, Verifier
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.release.audit import restore
from dataset_builder.release.manifest import ConfigRecord, Manifest
from dataset_builder.release.parquet import describe_change, rows_hash_of
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from dataset_builder.support.workers import Workers
from dataset_builder.tasks.kinds import KINDS
from fol_nli.files.argument_rows import ArgumentChecker
from fol_nli.files.batches import ABSENT
from fol_nli.files.contents import Contents, states_an_argument
from fol_nli.files.pair_files import OpenFile
from fol_nli.files.schemes import scheme_of
from fol_nli.verifying.arguments import ArgumentCheck
from fol_nli.verifying.checks import Check, RowToVerify
from fol_nli.verifying.findings import ARGUMENT_OUTCOMES, Findings, sample_of
from fol_nli.verifying.pairs import PairCheck
from fol_nli.verifying.tasks import TaskCheck

_ROWS_AT_ONCE = 20_000
_TASK_COLUMNS = {name for kind in KINDS.values() if kind.find_fault for name in kind.columns}


@dataclass
class Verification:
    """Verifies any number of targets, and proves a pair only once however often it occurs."""

    verifier: Verifier
    workers: Workers
    sample: int | None = None
    seed: int = 0
    progress: Progress = silent
    _proved: dict[Verifier, dict[Question, Finding]] = field(default_factory=dict)

    def of_config(self, folder: Path, name: str, semantics: Semantics | None = None) -> Findings:
        """Verifies a config under its own lexicon and, unless a semantics is named, under each one that it claims."""
        record = Manifest.load(folder).config(name)
        findings = Findings(name)
        readings = [semantics] if semantics else record.semantics
        verifiers = [replace(self.verifier, lexicon=record.load_lexicon(), semantics=reading) for reading in readings]
        rows = _rows_of_a_config(folder, name, record, findings)
        check_of = self._pairs_or_tasks(verifiers, findings, own_lexicons=True)
        return self._verify(findings, rows, check_of, record.rows)

    def of_pairs(self, source: OpenFile, contents: Contents, labels: str | None, own_lexicons: bool) -> Findings:
        """Verifies a file of pairs or tasks. With `own_lexicons`, a row that holds a lexicon's text
        is read under that.
        """
        table, (_, _, label) = source
        if contents is Contents.TASKS and table.columns[label] in ("verdict", "answer"):
            findings = Findings(str(table.path))
        else:
            findings = Findings(str(table.path), table.columns[label], scheme_of(table, label, labels))
        check_of = self._pairs_or_tasks([self.verifier], findings, own_lexicons)
        return self._verify(findings, _rows_of_a_file(source), check_of, None)

    def of_arguments(self, source: OpenFile, checker: ArgumentChecker, labels: str | None) -> Findings:
        check = ArgumentCheck(checker, self.verifier, labels, self.workers)
        findings = Findings(str(source.table.path), outcomes=ARGUMENT_OUTCOMES)
        self._verify(findings, _rows_of_a_file(source), lambda _: check, None)
        findings.advice = check.advice(findings)
        return findings

    def _pairs_or_tasks(
        self, verifiers: list[Verifier], findings: Findings, own_lexicons: bool
    ) -> Callable[[RowToVerify], Check]:
        """A function that gives the check for a row, since one file may have both pairs and tasks."""
        pairs = PairCheck(verifiers, findings.scheme, own_lexicons, self.workers, self._proved)
        tasks = TaskCheck(self.verifier, self.workers)
        return lambda row: tasks if states_an_argument(row.columns) else pairs

    def _verify(
        self,
        findings: Findings,
        rows: Iterator[RowToVerify],
        check_of: Callable[[RowToVerify], Check],
        total: int | None,
    ) -> Findings:
        if self.sample is not None:
            chosen = sample_of(rows, self.sample, self.seed)
            rows = iter(chosen)
            total = len(chosen)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            checks = list(map(check_of, batch))
            # Each check takes all its rows at once, and its outcomes are dealt back in the order of the file.
            rows_of: dict[Check, list[RowToVerify]] = {}
            for row, check in zip(batch, checks, strict=True):
                rows_of.setdefault(check, []).append(row)
            outcomes = {check: check.outcomes(its_rows) for check, its_rows in rows_of.items()}
            for row, check in zip(batch, checks, strict=True):
                findings.add(row, next(outcomes[check]))
                self.progress(f"Verifying {findings.target}", findings.counts.total(), total)
        return findings


def _rows_of_a_file(source: OpenFile) -> Iterator[RowToVerify]:
    table, (premise_position, hypothesis_position, label_position) = source
    task_columns = {name: index for index, name in enumerate(table.columns) if name in _TASK_COLUMNS}
    for batch in table.batches():
        labels = table.labels(batch, label_position)
        for line, cells, given_label in zip(batch.lines, batch.rows, labels, strict=True):
            given = cells[premise_position], cells[hypothesis_position], given_label
            premise, hypothesis, label = (None if cell is ABSENT else cell for cell in given)
            columns = {name: cells[index] for name, index in task_columns.items() if cells[index] is not ABSENT}
            yield RowToVerify(table.place(line), line, premise, hypothesis, label, columns, table.fault_of(cells))


def _rows_of_a_config(folder: Path, name: str, record: ConfigRecord, findings: Findings) -> Iterator[RowToVerify]:
    """The config's rows, with any replaced words put back. A file that has changed is noted in `findings`."""
    has_tasks = record.layout == "tasks"
    required = ["kind", "prompt"] if has_tasks else ["premise", "hypothesis", "label"]
    for split in record.splits.values():
        for file in split.files:
            path = folder / file.path
            rows_hash = rows_hash_of(path)
            if rows_hash is None or not set(required) <= set(pq.read_schema(path).names):
                raise InputError(describe_change(folder, name, record, file))
            if rows_hash != file.rows_hash:
                findings.changed_files.append(file.path)
            batches = pq.ParquetFile(path).iter_batches(columns=None if has_tasks else required)
            for line, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
                premise, hypothesis = (restore(_text(row, side), split) for side in ("premise", "hypothesis"))
                yield RowToVerify(f"{file.path}, row {line}", line, premise, hypothesis, row.get("label"), row)


def _text(row: Mapping[str, Any], column: str) -> str:
    return row[column] if isinstance(row.get(column), str) else ""

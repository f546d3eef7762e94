"""Holds the labels of a build or of a user's file against what checked worlds and proofs establish."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from dataset_builder.errors import InputError
from dataset_builder.logic.lexicon import is_lexicon_text
from dataset_builder.logic.semantics import Semantics
from dataset_builder.provers.backends import prover_named
from dataset_builder.provers.verification import Finding, Question, Verifier
from dataset_builder.release.audit import restore
from dataset_builder.release.folder import transaction
from dataset_builder.release.manifest import ConfigRecord, Manifest
from dataset_builder.release.parquet import describe_change, rows_hash_of
from dataset_builder.tasks.items import COUNTEREXAMPLE
from dataset_builder.workers import Progress, Workers, silent
from fol_nli.files.batches import ABSENT
from fol_nli.files.pair_files import PairFile
from fol_nli.files.schemes import SEVEN_WAY, Scheme, read_label, scheme_of
from fol_nli.verifying_tasks import TASK_COLUMNS, Outcome, check_task

FAULTS = ("wrong", "undecided", "unjudged")
"""A label that is refuted; a prover that gave no answer; a row that has no readable pair or label."""

_COLUMNS = ["premise", "hypothesis", "label"]
_ROWS_AT_ONCE = 20_000
_PAIRS_PER_JOB = 100
_MAX_REMEMBERED = 500_000


class Claim(NamedTuple):
    place: str
    line: int
    premise: Any
    hypothesis: Any
    label: Any
    lexicon: str | None = None
    task: Mapping[str, Any] | None = None
    """The columns of a counterexample task, which is no pair."""

    @property
    def question(self) -> Question:
        return self.premise, self.hypothesis, self.lexicon


class Report:
    """The outcome for one config or file. Faults wait on disk, since a file may have millions."""

    def __init__(self, target: str, label_column: str = "label", scheme: Scheme = SEVEN_WAY) -> None:
        self.target = target
        self.label_column = label_column
        self.scheme = scheme
        self.counts = Counter(dict.fromkeys(("confirmed", *FAULTS), 0))
        self.changed_files: list[str] = []
        """Data files whose rows are not those that the manifest records."""
        self.means: set[str] = set()
        self._faults = {kind: tempfile.SpooledTemporaryFile(1 << 20, "w+") for kind in FAULTS}  # noqa: SIM115

    @property
    def passed(self) -> bool:
        return self.counts["confirmed"] == self.counts.total() and not self.changed_files

    @property
    def checked_with(self) -> str:
        return checkers_named(self.means)

    def judge(self, claim: Claim, findings: list[tuple[Semantics, Finding]]) -> Outcome:
        self.means.update(means for _, finding in findings for means in finding.means)
        return _judge(claim, self.scheme, findings)

    def add(self, claim: Claim, kind: str, details: dict[str, str]) -> None:
        self.counts[kind] += 1
        if details:
            where = {"place": claim.place, "line": claim.line, "premise": claim.premise, "hypothesis": claim.hypothesis}
            self._faults[kind].write(json.dumps(where | details, default=str) + "\n")

    def faults(self, kind: str) -> Iterator[dict[str, Any]]:
        self._faults[kind].seek(0)
        return map(json.loads, self._faults[kind])


def checkers_named(means: set[str]) -> str:
    return " and ".join(sorted(means)) or "the model checker"


def _judge(claim: Claim, scheme: Scheme, findings: Iterable[tuple[Semantics, Finding]]) -> Outcome:
    try:
        label = read_label(claim.label, scheme)
    except InputError as error:
        return "unjudged", {"reason": str(error)}
    for semantics, (relation, reason, undecided, _) in findings:
        if relation is None:
            return "undecided" if undecided else "unjudged", {"reason": reason}
        if scheme.of(relation) != label:
            return "wrong", {"label": label, "exact_label": scheme.of(relation), "semantics": semantics.value}
    return "confirmed", {}


@dataclass
class Verification:
    """Verifies any number of targets, and proves a pair only once however often it occurs."""

    verifier: Verifier
    workers: Workers
    sample: int | None = None
    seed: int = 0
    progress: Progress = silent

    def __post_init__(self) -> None:
        self.prover_version = prover_named(self.verifier.prover).version
        self._findings: dict[Verifier, dict[Question, Finding]] = {}

    def verify_file(self, source: PairFile, warn: Callable[[str], None], own_lexicons: bool = True) -> Report:
        """With `own_lexicons`, a row whose `lexicon` column has the text of one is read under that."""
        table, (premise, hypothesis, label) = source.open(with_labels=True, warn=warn)
        column = table.columns.index("lexicon") if own_lexicons and "lexicon" in table.columns else None

        def lexicon(row: list[Any]) -> str | None:
            return row[column] if column is not None and is_lexicon_text(row[column]) else None

        def task(row: list[Any]) -> Mapping[str, Any] | None:
            return _task_in(dict(zip(table.columns, row, strict=False))) if "kind" in table.columns else None

        claims = (
            Claim(table.place(line), line, _text(row[premise]), _text(row[hypothesis]), given, lexicon(row), task(row))
            for batch in table.batches()
            for line, row, given in zip(batch.lines, batch.rows, table.labels(batch, label), strict=True)
        )
        report = Report(str(source.path), table.columns[label], scheme_of(table, label, source.labels))
        self._verify(report, claims, [self.verifier], None)
        if not report.counts.total():
            raise InputError(f"{source.path} has no rows to verify.")
        return report

    def verify_config(self, folder: Path, name: str, semantics: Semantics | None = None) -> Report:
        """Under the config's own lexicon and, unless one is named, under every semantics that it claims."""
        record, report = Manifest.load(folder).config(name), Report(name)
        readings = [semantics] if semantics else record.semantics
        verifiers = [replace(self.verifier, lexicon=record.load_lexicon(), semantics=one) for one in readings]
        return self._verify(report, _config_claims(folder, name, record, report), verifiers, record.rows)

    def _verify(self, report: Report, claims: Iterator[Claim], verifiers: list[Verifier], total: int | None) -> Report:
        if self.sample is not None:
            rng = random.Random(f"{self.seed}")
            chosen = sorted(nsmallest(self.sample, enumerate(claims), key=lambda _: rng.random()))
            claims, total = (claim for _, claim in chosen), len(chosen)
        while batch := list(islice(claims, _ROWS_AT_ONCE)):
            start, found = report.counts.total(), []
            for turn, verifier in enumerate(verifiers):

                def advance(share: float, turn: int = turn, start: int = start, rows: int = len(batch)) -> None:
                    self.progress(
                        f"Verifying {report.target}", start + int(rows * (turn + share) / len(verifiers)), total
                    )

                found.append((verifier.semantics, self._establish(verifier, batch, advance)))
            tasks = [claim.task for claim in batch if claim.task]
            outcomes = self.workers.map(check_task, tasks) if len(tasks) > _PAIRS_PER_JOB else map(check_task, tasks)
            for claim in batch:
                if claim.task:
                    report.add(claim, *next(outcomes))
                    self.progress(f"Verifying {report.target}", report.counts.total(), total)
                else:
                    report.add(claim, *report.judge(claim, [(one, known[claim.question]) for one, known in found]))
            self.progress(f"Verifying {report.target}", report.counts.total(), total)
        return report

    def _establish(
        self, verifier: Verifier, batch: list[Claim], advance: Callable[[float], None]
    ) -> dict[Question, Finding]:
        known = self._findings.setdefault(verifier, {})
        if len(known) > _MAX_REMEMBERED:
            known.clear()
        new = [pair for pair in dict.fromkeys(one.question for one in batch if not one.task) if pair not in known]
        jobs = [new[start : start + _PAIRS_PER_JOB] for start in range(0, len(new), _PAIRS_PER_JOB)]
        results = self.workers.map(verifier, jobs) if len(jobs) > 1 else map(verifier, jobs)
        for done, (pairs, findings) in enumerate(zip(jobs, results, strict=True), 1):
            known.update(zip(pairs, findings, strict=True))
            advance(done / len(jobs))
        return known


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _task_in(row: Mapping[str, Any]) -> Mapping[str, Any] | None:
    if row.get("kind") != COUNTEREXAMPLE:
        return None
    return {name: row[name] for name in TASK_COLUMNS if row.get(name, ABSENT) is not ABSENT}


def _config_claims(folder: Path, name: str, record: ConfigRecord, report: Report) -> Iterator[Claim]:
    columns = [*_COLUMNS, "lexicon"] if record.layout == "tasks" else _COLUMNS
    wanted = None if record.layout == "tasks" else columns
    for split in record.splits.values():
        for file in split.files:
            path, found = folder / file.path, rows_hash_of(folder / file.path)
            if found is None or not set(columns) <= set(pq.read_schema(path).names):
                raise InputError(describe_change(folder, name, record, file))
            if found != file.rows_hash:
                report.changed_files.append(file.path)
            rows = chain.from_iterable(batch.to_pylist() for batch in pq.ParquetFile(path).iter_batches(columns=wanted))
            for line, row in enumerate(rows, 1):
                premise, hypothesis = (restore(_text(row[side]) or "", split) for side in ("premise", "hypothesis"))
                place = f"{file.path}, row {line}"
                yield Claim(place, line, premise, hypothesis, row["label"], row.get("lexicon"), _task_in(row))


def advice_on_substitutes(report: Report, configs: Mapping[str, ConfigRecord]) -> str | None:
    """Rows exported from a split with replaced words cannot be judged, since only the build knows what those mean."""
    origins = {
        word: name
        for name, config in configs.items()
        for split in config.splits.values()
        for word in split.substitution.values()
    }
    for fault in islice(report.faults("unjudged"), 100) if report.target not in configs else ():
        for word in f"{fault['premise']} {fault['hypothesis']}".split():
            if word in origins and repr(word) in fault["reason"]:
                return (
                    f"{word!r} stands for another word in {origins[word]}. If {report.target} was exported from there, "
                    f"verify the config, which maps such words back: fol-nli verify {origins[word]}"
                )
    return None


def record_verification(folder: Path, reports: Iterable[Report], configs: Mapping[str, ConfigRecord]) -> None:
    """State in the manifest and the card that every row was confirmed. `configs` are as they were when it began."""
    with transaction(folder) as current:
        for report in reports:
            config, verified_hash = current.manifest.config(report.target), configs[report.target].rows_hash
            config.verification = {"rows_hash": verified_hash, "rows": config.rows, "prover": report.checked_with}
        current.commit()

"""Holds the labels of a build or of a user's file against what a prover establishes."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from dataset_builder.errors import InputError
from dataset_builder.logic.relations import Relation
from dataset_builder.logic.semantics import Semantics
from dataset_builder.provers.backends import prover_named
from dataset_builder.provers.verification import Finding, Verifier
from dataset_builder.release.audit import restore
from dataset_builder.release.folder import transaction
from dataset_builder.release.manifest import ConfigRecord, Manifest
from dataset_builder.release.parquet import read_file
from dataset_builder.release.rows import rows_hash
from dataset_builder.workers import Progress, Workers, silent
from fol_nli.files.labelling import PairFile

FAULTS = ("wrong", "undecided", "unjudged")
"""A label that is refuted; a prover that gave no answer; a row that has no readable pair or label."""

_ROWS_AT_ONCE = 20_000
_PAIRS_PER_JOB = 100
_MAX_REMEMBERED = 500_000


class Claim(NamedTuple):
    place: str
    line: int
    premise: Any
    hypothesis: Any
    label: Any


class Report:
    """The outcome for one config or file. Faults wait on disk, since a file may have millions."""

    def __init__(self, target: str) -> None:
        self.target = target
        self.counts = Counter(dict.fromkeys(("confirmed", *FAULTS), 0))
        self.changed_files: list[str] = []
        """Data files whose rows are not those that the manifest records."""
        self._faults = {kind: tempfile.SpooledTemporaryFile(1 << 20, "w+") for kind in FAULTS}  # noqa: SIM115

    @property
    def passed(self) -> bool:
        return self.counts["confirmed"] == self.counts.total() and not self.changed_files

    def add(self, claim: Claim, findings: Iterable[tuple[Semantics, Finding]]) -> None:
        kind, details = _judge(claim, findings)
        self.counts[kind] += 1
        if details:
            where = {"place": claim.place, "line": claim.line, "premise": claim.premise, "hypothesis": claim.hypothesis}
            self._faults[kind].write(json.dumps(where | details, default=str) + "\n")

    def faults(self, kind: str) -> Iterator[dict[str, Any]]:
        self._faults[kind].seek(0)
        return map(json.loads, self._faults[kind])


def _judge(claim: Claim, findings: Iterable[tuple[Semantics, Finding]]) -> tuple[str, dict[str, str]]:
    try:
        label = Relation.parse(claim.label)
    except InputError as error:
        return "unjudged", {"reason": str(error)}
    for semantics, (relation, reason, undecided) in findings:
        if relation is None:
            return "undecided" if undecided else "unjudged", {"reason": reason}
        if relation is not label:
            return "wrong", {"label": label.label, "exact_label": relation.label, "semantics": semantics.value}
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
        self._findings: dict[Verifier, dict[tuple[Any, Any], Finding]] = {}

    def verify_file(self, source: PairFile, warn: Callable[[str], None]) -> Report:
        table, (premise, hypothesis, label) = source.open(with_labels=True, warn=warn)
        claims = (
            Claim(table.place(line), line, _text(row[premise]), _text(row[hypothesis]), given)
            for batch in table.batches()
            for line, row, given in zip(batch.lines, batch.rows, table.labels(batch, label), strict=True)
        )
        report = self._verify(Report(str(source.path)), claims, [self.verifier], None)
        if not report.counts.total():
            raise InputError(f"{source.path} has no rows to verify.")
        return report

    def verify_config(self, folder: Path, name: str, semantics: Semantics | None = None) -> Report:
        """Under the config's own lexicon and, unless one is named, under every semantics that it claims."""
        record, report = Manifest.load(folder).config(name), Report(name)
        readings = [semantics] if semantics else map(Semantics, record.semantics)
        verifiers = [replace(self.verifier, lexicon=record.load_lexicon(), semantics=one) for one in readings]
        return self._verify(report, _config_claims(folder, record, report), verifiers, record.rows)

    def _verify(self, report: Report, claims: Iterator[Claim], verifiers: list[Verifier], total: int | None) -> Report:
        if self.sample is not None:
            dice = random.Random(f"{self.seed}")
            chosen = sorted(nsmallest(self.sample, enumerate(claims), key=lambda _: dice.random()))
            claims, total = (claim for _, claim in chosen), len(chosen)
        while batch := list(islice(claims, _ROWS_AT_ONCE)):
            start, found = report.counts.total(), []
            for turn, verifier in enumerate(verifiers):

                def advance(share: float, turn: int = turn, start: int = start, rows: int = len(batch)) -> None:
                    self.progress(
                        f"Verifying {report.target}", start + int(rows * (turn + share) / len(verifiers)), total
                    )

                found.append((verifier.semantics, self._establish(verifier, batch, advance)))
            for claim in batch:
                report.add(claim, ((semantics, known[claim.premise, claim.hypothesis]) for semantics, known in found))
            self.progress(f"Verifying {report.target}", report.counts.total(), total)
        return report

    def _establish(
        self, verifier: Verifier, batch: list[Claim], advance: Callable[[float], None]
    ) -> dict[tuple[Any, Any], Finding]:
        known = self._findings.setdefault(verifier, {})
        if len(known) > _MAX_REMEMBERED:
            known.clear()
        new = [pair for pair in dict.fromkeys((c.premise, c.hypothesis) for c in batch) if pair not in known]
        jobs = [new[start : start + _PAIRS_PER_JOB] for start in range(0, len(new), _PAIRS_PER_JOB)]
        results = self.workers.map(verifier, jobs) if len(jobs) > 1 else map(verifier, jobs)
        for done, (pairs, findings) in enumerate(zip(jobs, results, strict=True), 1):
            known.update(zip(pairs, findings, strict=True))
            advance(done / len(jobs))
        return known


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _config_claims(folder: Path, record: ConfigRecord, report: Report) -> Iterator[Claim]:
    for split in record.splits.values():
        for file in split.files:
            table = read_file(folder / file.path)
            if rows_hash(table) != file.rows_hash:
                report.changed_files.append(file.path)
            rows = chain.from_iterable(
                b.to_pylist() for b in table.select(["premise", "hypothesis", "label"]).to_batches()
            )
            for line, row in enumerate(rows, 1):
                pair = restore(row["premise"], split), restore(row["hypothesis"], split)
                yield Claim(f"{file.path}, row {line}", line, *pair, row["label"])


def record_verification(folder: Path, hashes: dict[str, str], prover_version: str) -> None:
    """State in the manifest and the card that every row of these configs, with these hashes, was confirmed."""
    with transaction(folder) as current:
        for name, verified_hash in hashes.items():
            config = current.manifest.config(name)
            config.verification = {"rows_hash": verified_hash, "rows": config.rows, "prover": prover_version}
        current.commit()

"""Verifies pairs and tasks, in a config or in a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq

from dataset_builder.errors import InputError
from dataset_builder.evidence.outside_provers import prover_named
from dataset_builder.evidence.verification import PROOF_CHECKER, Finding, Question, Verifier
from dataset_builder.lexicon.lexicon import is_lexicon_text
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.progress import Progress, silent
from dataset_builder.release.audit import restore
from dataset_builder.release.manifest import ConfigRecord, Manifest
from dataset_builder.release.parquet import describe_change, rows_hash_of
from dataset_builder.workers import Workers
from fol_nli.files.pair_files import OpenFile
from fol_nli.files.schemes import Scheme, read_label, scheme_of
from fol_nli.verifying.report import Outcome, Report, sample_of
from fol_nli.verifying.tasks import check_task, holds_tasks, task_in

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
    """The columns of a task that is no pair."""

    @property
    def question(self) -> Question:
        return self.premise, self.hypothesis, self.lexicon

    @property
    def where(self) -> dict[str, Any]:
        return {"place": self.place, "line": self.line, "premise": self.premise, "hypothesis": self.hypothesis}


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

    def verify_file(self, source: OpenFile, labels: str | None = None, own_lexicons: bool = True) -> Report:
        """With `own_lexicons`, a row whose `lexicon` column has the text of one is read under that."""
        table, (premise, hypothesis, label) = source
        column = table.columns.index("lexicon") if own_lexicons and "lexicon" in table.columns else None

        def lexicon(row: list[Any]) -> str | None:
            return row[column] if column is not None and is_lexicon_text(row[column]) else None

        def task(row: list[Any]) -> Mapping[str, Any] | None:
            return task_in(dict(zip(table.columns, row, strict=False))) if "kind" in table.columns else None

        claims = (
            Claim(table.place(line), line, _text(row[premise]), _text(row[hypothesis]), given, lexicon(row), task(row))
            for batch in table.batches()
            for line, row, given in zip(batch.lines, batch.rows, table.labels(batch, label), strict=True)
        )
        is_labelled = table.columns[label] not in ("verdict", "answer") or not holds_tasks(table)
        checked = (table.columns[label], scheme_of(table, label, labels)) if is_labelled else ()
        return self._verify(Report(str(table.path), *checked), claims, [self.verifier], None)

    def verify_config(self, folder: Path, name: str, semantics: Semantics | None = None) -> Report:
        """Under the config's own lexicon and, unless one is named, under every semantics that it claims."""
        record, report = Manifest.load(folder).config(name), Report(name)
        readings = [semantics] if semantics else record.semantics
        verifiers = [replace(self.verifier, lexicon=record.load_lexicon(), semantics=one) for one in readings]
        return self._verify(report, _config_claims(folder, name, record, report), verifiers, record.rows)

    def _verify(self, report: Report, claims: Iterator[Claim], verifiers: list[Verifier], total: int | None) -> Report:
        if self.sample is not None:
            chosen = sample_of(claims, self.sample, self.seed)
            claims, total = iter(chosen), len(chosen)
        while batch := list(islice(claims, _ROWS_AT_ONCE)):
            start, found = report.counts.total(), []
            for turn, verifier in enumerate(verifiers):

                def advance(share: float, turn: int = turn, start: int = start, rows: int = len(batch)) -> None:
                    self.progress(
                        f"Verifying {report.target}", start + int(rows * (turn + share) / len(verifiers)), total
                    )

                found.append((verifier.semantics, self._establish(verifier, batch, advance)))
            tasks = [claim.task for claim in batch if claim.task]
            check = partial(check_task, self.verifier)
            outcomes = self.workers.map(check, tasks) if len(tasks) > _PAIRS_PER_JOB else map(check, tasks)
            for claim in batch:
                if claim.task:
                    report.add(claim.where, *next(outcomes))
                    report.means.add(PROOF_CHECKER if self.verifier.own_proofs else self.prover_version)
                    self.progress(f"Verifying {report.target}", report.counts.total(), total)
                else:
                    findings = [(one, known[claim.question]) for one, known in found]
                    report.means.update(means for _, finding in findings for means in finding.means)
                    report.add(claim.where, *_judge(claim, report.scheme, findings))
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


def _config_claims(folder: Path, name: str, record: ConfigRecord, report: Report) -> Iterator[Claim]:
    columns = ["kind", "prompt"] if record.layout == "tasks" else _COLUMNS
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
                premise, hypothesis = (restore(_text(row.get(side)) or "", split) for side in ("premise", "hypothesis"))
                place = f"{file.path}, row {line}"
                yield Claim(place, line, premise, hypothesis, row.get("label"), row.get("lexicon"), task_in(row))


def advice_on_substitutes(report: Report, configs: Mapping[str, ConfigRecord]) -> str | None:
    """Rows exported from a split with replaced words cannot be judged, since only the build knows what those mean."""
    origins = {
        word: name
        for name, config in configs.items()
        for split in config.splits.values()
        for word in split.substitution.values()
    }
    if report.target in configs or not report.counts["unjudged"]:
        return None
    for fault in islice(report.faults("unjudged"), 100):
        for word in f"{fault['premise']} {fault['hypothesis']}".split():
            if word in origins and repr(word) in fault["reason"]:
                return (
                    f"{word!r} stands for another word in {origins[word]}. If {report.target} was exported from there, "
                    f"verify the config, which maps such words back: fol-nli verify {origins[word]}"
                )
    return None

"""Holds the labels of a file of arguments against their verdicts."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from textwrap import indent

from dataset_builder.errors import InputError
from dataset_builder.evidence.verification import PROOF_CHECKER
from dataset_builder.progress import Progress, silent
from dataset_builder.workers import Workers
from fol_nli.files.argument_rows import (
    LABEL_WORDS,
    ArgumentChecker,
    ArgumentRow,
    argument_rows,
    spread,
    verdicts_meant_by,
)
from fol_nli.files.pair_files import OpenFile
from fol_nli.verifying.report import ARGUMENT_OUTCOMES, Outcome, Report, sample_of

_ADVICE_ON_TWO_LABELS = (
    "No row is labelled as uncertain. If False or no only means that the conclusion does not follow, "
    "pass --labels two-way."
)


@dataclass
class ArgumentVerification:
    checker: ArgumentChecker
    workers: Workers
    sample: int | None = None
    seed: int = 0
    progress: Progress = silent

    def verify_file(self, source: OpenFile, labels: str | None) -> Report:
        if labels not in LABEL_WORDS:
            raise InputError(f"For arguments, --labels is three-way or two-way, not {labels!r}.")
        table, report = source.table, Report(str(source.table.path), outcomes=ARGUMENT_OUTCOMES)
        report.means = {"the model checker", PROOF_CHECKER}
        batches: Iterable[list[ArgumentRow]] = (argument_rows(source, batch) for batch in table.batches())
        if self.sample is not None:
            batches = [sample_of(chain.from_iterable(batches), self.sample, self.seed)]
        has_open_labels = False
        for rows in batches:
            for row, outcome in zip(
                rows, spread(partial(_outcome, self.checker, labels), rows, self.workers), strict=True
            ):
                report.add({"place": table.place(row.line), "line": row.line}, *outcome)
                with suppress(InputError):
                    has_open_labels |= "neutral" in verdicts_meant_by(row.label, labels)
                self.progress(f"Verifying {report.target}", report.counts.total(), None)
        if not has_open_labels and any(one["verdict"] == "neutral" for one in report.faults("disagree")):
            report.advice = _ADVICE_ON_TWO_LABELS
        return report


def _outcome(checker: ArgumentChecker, labels: str | None, row: ArgumentRow) -> Outcome:
    try:
        meant = verdicts_meant_by(row.label, labels)
        checked = checker.check(row)
    except InputError as error:
        return "malformed", {"reason": str(error)}
    if checked.verdict in meant:
        return "agree", {}
    if checked.verdict == "unknown":
        return "undecided", {"reason": checked.notes[-1]}
    reason = f"The label is {row.label}, but the verdict is {checked.verdict}.\n{indent(str(checked), '    ')}\n"
    details = {"label": row.label, "verdict": checked.verdict, "reason": reason, "evidence": checked.to_dict()}
    return "inconsistent" if checked.verdict == "inconsistent" else "disagree", details

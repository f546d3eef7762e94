"""Holds the label of an argument against its verdict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from textwrap import indent

from dataset_builder.evidence.outside_provers import prover_named
from dataset_builder.evidence.verification import PROOF_CHECKER, Verifier, verdict_by_prover
from dataset_builder.support.errors import InputError, own_fault
from dataset_builder.support.workers import Workers
from fol_nli.files.argument_rows import LABEL_WORDS, ArgumentChecker, spread, verdicts_meant_by
from fol_nli.verifying.checks import Outcome, RowToVerify
from fol_nli.verifying.findings import Findings

_ADVICE_ON_TWO_LABELS = (
    "No row is labelled as uncertain. If False or no only means that the conclusion does not follow, "
    "pass --labels two-way."
)


@dataclass(eq=False)
class ArgumentCheck:
    """The `Check` of arguments."""

    checker: ArgumentChecker
    verifier: Verifier
    labels: str | None
    workers: Workers
    _has_seen_a_neutral_label: bool = False

    def __post_init__(self) -> None:
        if self.labels not in LABEL_WORDS:
            raise InputError(f"For arguments, --labels is three-way or two-way, not {self.labels!r}.")

    def outcomes(self, rows: Sequence[RowToVerify]) -> Iterator[Outcome]:
        for row in rows:
            with suppress(InputError):
                self._has_seen_a_neutral_label |= "neutral" in verdicts_meant_by(row.label, self.labels)
        return spread(partial(_outcome, self.checker, self.verifier, self.labels), rows, self.workers)

    def advice(self, findings: Findings) -> str | None:
        """A hint for a file that seems to have two labels only, and was read as having three."""
        has_a_neutral_verdict = any(fault["verdict"] == "neutral" for fault in findings.listed("disagree"))
        return _ADVICE_ON_TWO_LABELS if has_a_neutral_verdict and not self._has_seen_a_neutral_label else None


def _outcome(checker: ArgumentChecker, verifier: Verifier, labels: str | None, row: RowToVerify) -> Outcome:
    """The outcome of one row. If the verifier is not to take our own proofs, its prover is asked in their place."""
    if row.unreadable:
        return Outcome("malformed", {"reason": row.unreadable})
    try:
        meant = verdicts_meant_by(row.label, labels)
        checked = checker.check(row.premise, row.hypothesis)
        if verifier.own_proofs:
            verdict = checked.verdict
            means = PROOF_CHECKER
            why_unknown = checked.notes[-1:]
        else:
            prover = prover_named(verifier.prover)
            verdict = verdict_by_prover(checked, prover, verifier.seconds)
            means = prover.version
            why_unknown = [f"{prover.version} gave no answer."]
        outcome = Outcome("agree", means=["the model checker", means], notes=checked.notes)
        if verdict in meant:
            return outcome
        if verdict == "unknown":
            return outcome._replace(name="undecided", details={"reason": why_unknown[0]})
        reason = f"The label is {row.label}, but the verdict is {verdict}.\n{indent(str(checked), '    ')}\n"
        details = {"label": row.label, "verdict": verdict, "reason": reason, "evidence": checked.to_dict()}
        return outcome._replace(name="inconsistent" if verdict == "inconsistent" else "disagree", details=details)
    except InputError as error:
        return Outcome("malformed", {"reason": str(error)})
    except Exception as error:
        return Outcome("undecided", {"reason": own_fault(error)})

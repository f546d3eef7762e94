"""Verifies a task that is no pair: its prompt, its sentences, its answer and its solution must all agree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.evidence.verification import PROOF_CHECKER, Verifier
from dataset_builder.logic.formulas import Formula
from dataset_builder.support.budget import OverBudget
from dataset_builder.support.errors import InputError, own_fault
from dataset_builder.support.workers import Workers
from dataset_builder.tasks.kinds import kind_of
from fol_nli.verifying.checks import Outcome, RowToVerify

_FEW_TASKS = 100


@dataclass(eq=False)
class TaskCheck:
    """The `Check` of tasks."""

    verifier: Verifier
    workers: Workers

    def outcomes(self, rows: Sequence[RowToVerify]) -> Iterator[Outcome]:
        check = partial(_outcome, self.verifier)
        return self.workers.map(check, rows) if len(rows) > _FEW_TASKS else map(check, rows)


def _outcome(verifier: Verifier, row: RowToVerify) -> Outcome:
    """The outcome of one row. If the verifier is not to take our own proofs, its prover is asked
    about the answer too.
    """
    prover = prover_named(verifier.prover)

    def has_a_model(formulas: Sequence[Formula]) -> bool:
        if (answer := prover.ask(formulas, verifier.seconds)) is ProverAnswer.UNKNOWN:
            raise OverBudget
        return answer is ProverAnswer.SATISFIABLE

    means = [PROOF_CHECKER if verifier.own_proofs else prover.version]
    try:
        find_fault = kind_of(row.columns).find_fault
        fault = find_fault and find_fault(row.columns, None if verifier.own_proofs else has_a_model)
    except InputError as error:
        return Outcome("unjudged", {"reason": str(error)}, means)
    except OverBudget:
        return Outcome("undecided", {"reason": f"{prover.version} gave no answer."}, means)
    except Exception as error:
        return Outcome("undecided", {"reason": own_fault(error)}, means)
    return Outcome("wrong", {"reason": fault}, means) if fault else Outcome("confirmed", means=means)

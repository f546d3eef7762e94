"""Verifies a task that is no pair: its prompt, its sentences, its answer and its solution must all agree."""

from collections.abc import Sequence

from dataset_builder.budget import OverBudget
from dataset_builder.errors import InputError
from dataset_builder.evidence.outside_provers import Answer, prover_named
from dataset_builder.evidence.verification import Verifier
from dataset_builder.logic.formulas import Formula
from dataset_builder.tasks.kind import TaskRow
from dataset_builder.tasks.kinds import KINDS, kind_of
from fol_nli.files.batches import ABSENT, Table
from fol_nli.verifying.report import Outcome


def task_in(row: TaskRow) -> TaskRow | None:
    kind = KINDS.get(str(row.get("kind")))
    return (
        {name: row[name] for name in kind.columns if row.get(name, ABSENT) is not ABSENT}
        if kind and kind.flaw
        else None
    )


def holds_tasks(table: Table) -> bool:
    first = table.first_rows(1) if "kind" in table.columns else []
    return any(task_in(dict(zip(table.columns, row, strict=False))) for row in first)


def check_task(verifier: Verifier, row: TaskRow) -> Outcome:
    """If the verifier is not to take our own proofs, its prover is asked about the answer too."""

    def has_a_model(formulas: Sequence[Formula]) -> bool:
        if (answer := prover_named(verifier.prover).ask(formulas, verifier.seconds)) is Answer.UNKNOWN:
            raise OverBudget
        return answer is Answer.SATISFIABLE

    try:
        find_flaw = kind_of(row).flaw
        flaw = find_flaw and find_flaw(row, None if verifier.own_proofs else has_a_model)
    except InputError as error:
        return "unjudged", {"reason": str(error)}
    except OverBudget:
        return "undecided", {"reason": f"{prover_named(verifier.prover).version} gave no answer."}
    return ("wrong", {"reason": flaw}) if flaw else ("confirmed", {})

"""Three provers that are not ours, behind one interface: z3, E and Prover9."""

import math
import re
import shutil
import subprocess
from collections.abc import Sequence
from enum import Enum
from functools import cache
from typing import Protocol

from dataset_builder.evidence import prover_input
from dataset_builder.logic.formulas import Formula
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.interrupts import interrupt_deferred


class ProverAnswer(Enum):
    REFUTED = "refuted"
    SATISFIABLE = "satisfiable"
    UNKNOWN = "unknown"
    """The prover gave up, ran out of time, or failed."""


class Prover(Protocol):
    version: str

    def ask(self, formulas: Sequence[Formula], seconds: float) -> ProverAnswer:
        """Whether the formulas have a model."""


class Z3:
    def __init__(self) -> None:
        import z3

        z3.set_param("ctrl_c", False)  # Or z3 takes Ctrl-C for itself, answers `unknown`, and we go on.
        self._z3 = z3
        self._context = z3.Context()
        self.version = f"z3 {z3.get_version_string()}"

    def ask(self, formulas: Sequence[Formula], seconds: float) -> ProverAnswer:
        _, statements = prover_input.smt2_statements(formulas)
        # Setting up a solver takes longer than most of these problems, so one is kept and each gets a scope.
        script = f"(set-option :timeout {math.ceil(seconds * 1000)})\n(push)\n{statements}(check-sat)\n(pop)"
        with interrupt_deferred():  # Inside ctypes, it would turn into an ArgumentError.
            reply = self._z3.Z3_eval_smtlib2_string(self._context.ref(), script).strip()
        return {"unsat": ProverAnswer.REFUTED, "sat": ProverAnswer.SATISFIABLE}.get(reply, ProverAnswer.UNKNOWN)


class EProver:
    def __init__(self) -> None:
        self._path = _find("eprover", "Install it with `apt-get install eprover` or `brew install eprover`.")
        self.version = " ".join(_run([self._path, "--version"], "", 10).split()[:2])

    def ask(self, formulas: Sequence[Formula], seconds: float) -> ProverAnswer:
        command = [self._path, "--auto", "--silent", "--tptp3-format", f"--cpu-limit={math.ceil(seconds)}"]
        status = re.search(r"SZS status (\w+)", _run(command, prover_input.tptp(formulas), seconds))
        answers = {"Unsatisfiable": ProverAnswer.REFUTED, "Satisfiable": ProverAnswer.SATISFIABLE}
        return answers.get(status[1] if status else "", ProverAnswer.UNKNOWN)


class Prover9:
    def __init__(self) -> None:
        self._path = _find("prover9", "Build it from the LADR sources at https://www.cs.unm.edu/~mccune/prover9/.")
        self.version = "Prover9"

    def ask(self, formulas: Sequence[Formula], seconds: float) -> ProverAnswer:
        # Its default search is incomplete, so running out of inferences does not show that there is a model.
        output = _run([self._path, "-t", str(math.ceil(seconds))], prover_input.ladr(formulas), seconds)
        return ProverAnswer.REFUTED if "THEOREM PROVED" in output else ProverAnswer.UNKNOWN


PROVERS: dict[str, type[Prover]] = {"z3": Z3, "eprover": EProver, "prover9": Prover9}


@cache
def prover_named(name: str) -> Prover:
    return look_up(PROVERS, name, "prover")()


def _find(program: str, advice: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise InputError(f"{program} is not on PATH. {advice} z3 is already installed.")
    return path


def _run(command: list[str], text: str, seconds: float) -> str:
    try:
        return subprocess.run(
            command, input=text, capture_output=True, text=True, errors="replace", timeout=seconds
        ).stdout
    except subprocess.TimeoutExpired:
        return ""

"""Times fresh processes, and the general prover that they are compared with."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import pyarrow.parquet as pq

from dataset_builder.evidence.outside_provers import Z3, Prover, ProverAnswer, prover_named
from dataset_builder.logic.relations import CASES
from dataset_builder.support.errors import InputError
from fol_nli.loading import SHIPPED
from fol_nli.pairs import labeller

FOL_NLI = str(Path(sys.executable).with_name("fol-nli"))
ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of the process and its children together, sampled."""
    output: str


def measure(*command: object, one_core: bool = False, status: int = 0) -> Cost:
    started, peak = time.perf_counter(), 0
    environment = os.environ | (ONE_CORE if one_core else {})
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    )
    while True:
        try:
            output, errors = process.communicate(timeout=0.1)
            break
        except subprocess.TimeoutExpired:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            except psutil.NoSuchProcess:
                continue
    if process.returncode != status:
        raise RuntimeError(errors)
    return Cost(time.perf_counter() - started, peak / 1e6, output)


def z3_pairs_per_second(pairs: int = 100, timeout: float = 0.25) -> float:
    """z3 on the four cases of shipped pairs. A case that it leaves open costs it only the time-out."""
    prover, rows = Z3(), pq.read_table(SHIPPED / "data/fol-complete/test.parquet").slice(0, pairs).to_pylist()
    problems = [labeller("complete", None).problem(row["premise"], row["hypothesis"]) for row in rows]
    started = time.perf_counter()
    answers = [prover.ask(problem.formulas(case), timeout) for problem in problems for case in CASES]
    rate = pairs / (time.perf_counter() - started)
    left_open = answers.count(ProverAnswer.UNKNOWN)
    print(f"{prover.version}: {rate:.1f} pairs/s, {left_open} of {len(answers)} cases left open\n")
    return rate


def installed_provers(*names: str) -> list[Prover]:
    """Those of the named provers that are here. It says which are left out."""
    provers = []
    for name in names:
        try:
            provers.append(prover_named(name))
        except InputError:
            print(f"{name} is not installed, and is left out.\n")
    return provers


def verdict(holds: bool) -> str:
    return "met" if holds else "MISSED"


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result

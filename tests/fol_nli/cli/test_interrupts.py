"""Ctrl-C, sent as a terminal sends it: to the whole process group."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import ROOT, python

pytestmark = pytest.mark.slow

# A test run in the background inherits an ignored SIGINT.
AS_IN_A_TERMINAL = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"


@pytest.mark.parametrize("delay", [0, 0.05, 0.2])
def test_while_workers_start(delay):
    script = AS_IN_A_TERMINAL + "import fol_nli.cli; fol_nli.cli.main()"
    command = sys.executable, "-c", script, "verify", "fol-random", "--workers", "2", "--sample", "3000"
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while process.poll() is None and len(process.children()) < 2:  # The first child only tracks resources.
            time.sleep(0.005)
        time.sleep(delay)
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in errors) == (130, False), errors


def test_z3_never_swallows_it():
    script = """
import os, signal, threading
import fol_nli
from dataset_builder.evidence.outside_provers import Z3

explanation = fol_nli.explain("all Germans love all Romans", "some Europeans like some Italians")
prover, formulas, caught = Z3(), explanation.problem.formulas(explanation.cases[1].case), 0
for attempt in range(20):
    timer = threading.Timer(0.01 + attempt / 1000, os.kill, (os.getpid(), signal.SIGINT))
    try:
        timer.start()
        while timer.is_alive():
            prover.ask(formulas, 10)
        prover.ask(formulas, 10)
    except KeyboardInterrupt:
        caught += 1
print(caught)
"""
    assert python("-c", AS_IN_A_TERMINAL + script).stdout == "20\n"


@pytest.mark.parametrize(
    "work",
    [
        "llm.tasks(200, 7, 'counterexample')",
        "llm.tasks(200, 6)",
        "fol_nli.argument(pigeons(10))",
        "fol_nli.argument(['∀x∃y L(x,y)', '∀x∀y∀z(L(x,y) ∧ L(y,z) → L(x,z))', '∀x ¬L(x,x)'])",
        "time.sleep(60)",
    ],
)
def test_a_search_raises_keyboard_interrupt_also_after_searches_in_threads(work):
    script = f"""
import os, threading, time
from concurrent.futures import ThreadPoolExecutor
import fol_nli
from fol_nli import llm
from tests.random_formulas import pigeons
with ThreadPoolExecutor(4) as threads:
    list(threads.map(lambda seed: llm.tasks(3, 1, "counterexample", seed), range(4)))
for delay in (0.3, 0.7):
    try:
        threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
        {work}
    except KeyboardInterrupt:
        print("stopped")
"""
    assert python("-c", AS_IN_A_TERMINAL + script, cwd=ROOT).stdout.split() == ["stopped"] * 2

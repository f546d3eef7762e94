"""Ctrl-C, sent as a terminal sends it: to the whole process group."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import python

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
from dataset_builder.provers.backends import Z3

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

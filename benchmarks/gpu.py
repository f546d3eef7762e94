"""Every GPU check in under eight minutes, with its figures as JSON: `python -m benchmarks.gpu [FILE]`.

It needs no network, and neither `datasets` nor `evaluate`. Without a GPU it goes as far as a CPU can.
The `passed` of a check is true, false, or null where the check needs a GPU and there is none.
The exit status is 0 only if every check ran and passed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SECONDS = 460
Figures = dict[str, Any]
_NO_GPU: Figures = {"passed": None, "skipped": "There is no GPU."}


def cuda_tests() -> Figures:
    """They pass only if every one of them ran. A test that was skipped has checked nothing."""
    if not _has_a_gpu():
        return _NO_GPU
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        command = [sys.executable, "-m", "pytest", "-q", "--tb=short", f"--junitxml={report}", "-k", "not in_a_process"]
        done = subprocess.run(
            [*command, "tests/fol_nli/training/test_cuda.py"],
            env=os.environ | {"FOL_NLI_TEST_CUDA": "1"},
            capture_output=True,
            text=True,
        )
        print(done.stdout, done.stderr, file=sys.stderr)
        passed = done.returncode == 0 and ElementTree.parse(report).find(".//skipped") is None
    return {"passed": passed, "summary": done.stdout.strip().rpartition("\n")[2]}


def _has_a_gpu() -> bool:
    import torch

    return torch.cuda.is_available()


def trainer_run() -> Figures:
    """Five epochs of the tuned GRU. Half of the test rows are right only if it has learned something.

    Two epochs are too few: rounding alone then moves the score by 30 points.
    """
    import fol_nli

    with tempfile.TemporaryDirectory() as scratch:
        folder = fol_nli.train("gru", recipe="tuned", epochs=5, out=Path(scratch, "gru"))
        record = json.loads((folder / "run.json").read_bytes())
        accuracy = fol_nli.evaluate(folder, split="test").to_dict()["splits"]["test"]["accuracy"]
    return {"passed": accuracy > 0.5, "accuracy": accuracy, "hardware": record["hardware"]}


def stacks() -> Figures:
    from benchmarks.training import STACK_TARGETS, stack_against_the_trainer

    figures: Figures = {}
    for members, target in STACK_TARGETS.items():
        alone, stacked = stack_against_the_trainer(members)
        ratio = members * alone / stacked
        figures[f"of {members}"] = {"trainer_ms": alone, "stack_ms": stacked, "ratio": ratio, "gpu_target": target}
    met = all(stack["ratio"] >= stack["gpu_target"] for stack in figures.values())
    return {"passed": met if _has_a_gpu() else None, **figures}


def table4() -> Figures:
    from benchmarks.training import TABLE4_TARGET, table4_seconds

    if not _has_a_gpu():
        return _NO_GPU
    seconds = table4_seconds()
    return {"passed": seconds <= TABLE4_TARGET, "table4_seconds": seconds, "gpu_target": TABLE4_TARGET}


CHECKS: dict[str, Callable[[], Figures]] = {
    check.__name__: check for check in (cuda_tests, trainer_run, stacks, table4)
}


def in_a_process(name: str, seconds: float) -> Figures:
    """A CUDA error spoils its whole process, and should not cost the other checks."""
    started = time.monotonic()
    command = [sys.executable, "-m", "benchmarks.gpu", "--only", name]
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=seconds, check=True)
        figures = json.loads(done.stdout.splitlines()[-1])
    except subprocess.SubprocessError as error:
        figures = {"passed": False, "error": type(error).__name__}
    return {**figures, "seconds": round(time.monotonic() - started)}


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--only"]:
        print(json.dumps(CHECKS[arguments[1]]()))
        return 0
    os.environ["HF_HUB_OFFLINE"] = "1"
    deadline, figures = time.monotonic() + SECONDS, {}
    for name in CHECKS:
        figures[name] = in_a_process(name, max(deadline - time.monotonic(), 0))
        for path in arguments:
            Path(path).write_text(json.dumps(figures, indent=1) + "\n")
    print(json.dumps(figures, indent=1))
    return 0 if all(check["passed"] for check in figures.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

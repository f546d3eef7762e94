"""This checkout beside an earlier commit, in turns: the nested build, labelling, and with --tests the test suite."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from fol_nli.cli.output import print_table

ROOT = Path(__file__).resolve().parent.parent
PAIR = "all Germans love all Romans", "some Europeans like some Italians"
LABELLING = """
import time, fol_nli, pyarrow.parquet as pq
rows = pq.read_table("fol_nli/data/{}/train.parquet")[:{}].to_pydict()
started = time.process_time()
fol_nli.relations(rows["premise"], rows["hypothesis"])
print(time.process_time() - started)
"""


def run(source: Path, *arguments: str) -> tuple[float, str]:
    """Seconds on the clock, and the output."""
    started = time.perf_counter()
    # Both sides have the authors' files for their tests, or neither has.
    environment = {"FOL_NLI_REFERENCE": os.devnull, **os.environ}
    environment |= {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run([sys.executable, *arguments], cwd=source, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stdout[-2000:] + done.stderr[-2000:])
    return time.perf_counter() - started, done.stdout


def tests(source: Path) -> float:
    """The whole machine's processor seconds, since a process's own count misses the children of the fork servers."""
    before = psutil.cpu_times()
    # That test wants the package to come from its wheel, which PYTHONPATH prevents.
    run(source, "-m", "pytest", "-n", "auto", "--dist", "worksteal", "-k", "not it_builds_and_loads_without_torch")
    after = psutil.cpu_times()
    return after.user + after.system - before.user - before.system


def nested_build(source: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return run(source, "-m", "fol_nli", "build", "fol-nested", "--out", folder)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--tests", action="store_true")
    options = parser.parse_args()
    tasks = {
        "fol-nli --help": (9, lambda source: run(source, "-m", "fol_nli", "--help")[0]),
        "fol-nli label, one pair": (9, lambda source: run(source, "-m", "fol_nli", "label", *PAIR)[0]),
        "relations, 30,000 first-order pairs": (
            5,
            lambda s: float(run(s, "-c", LABELLING.format("fol-random", 30_000))[1]),
        ),
        "relations, 5,000 nested pairs": (5, lambda s: float(run(s, "-c", LABELLING.format("fol-nested", 5_000))[1])),
        "build fol-nested": (3, nested_build),
    }
    if options.tests:
        tasks["the tests, processor time"] = 1, tests
    with tempfile.TemporaryDirectory() as earlier:
        archive = subprocess.run(["git", "archive", options.commit], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
        table = []
        for name, (rounds, task) in tasks.items():
            then, now = map(median, zip(*((task(Path(earlier)), task(ROOT)) for _ in range(rounds)), strict=True))
            table.append((name, f"{then:.2f}", f"{now:.2f}", f"{now / then:.2f}"))
    print_table(("task", f"seconds at {options.commit}", "seconds now", "ratio"), table)


if __name__ == "__main__":
    main()

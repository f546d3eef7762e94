"""This checkout beside another, in turns. Give it that folder, whose dependencies must be installed too."""

import subprocess
import sys
from pathlib import Path

from fol_nli.cli.output import print_table

WARM_UP = (
    "import time, fol_nli; from fol_nli import llm; rows = llm.tasks(2, 0, "
    "'counterexample'); llm.reward(completions=rows['solution'], **rows[:])"
)
ITEMS = (100, 200, 200, 100, 60, 30, 10, 4)


def seconds(folder: Path, setup: str, work: str) -> float:
    script = f"{WARM_UP}; {setup}; started = time.perf_counter(); {work}; print(time.perf_counter() - started)"
    return float(subprocess.check_output([sys.executable, "-c", script], cwd=folder, stderr=subprocess.DEVNULL))


def main(other: Path) -> None:
    works = {
        f"{count} counterexample tasks, level {level}": ("pass", f"llm.tasks({count}, {level}, 'counterexample')")
        for level, count in enumerate(ITEMS)
    }
    for level in (0, 2, 5):
        rows = f"rows = fol_nli.load('prompts-counterexample', 'test_level{level}')[:]"
        works[f"Their reward, level {level}"] = (
            rows,
            "llm.reward(completions=['Answer: ' + one for one in rows['answer']], **rows)",
        )
    command = [
        sys.executable,
        "-m",
        "fol_nli",
        "argument",
        "All men are mortal.",
        "--therefore",
        "Some men are mortal.",
    ]
    works["fol-nli argument"] = "import subprocess", f"subprocess.check_output({command})"
    table = []
    for name, work in works.items():
        ours, theirs = map(
            min, zip(*([seconds(folder, *work) for folder in (Path.cwd(), other)] for _ in range(2)), strict=True)
        )
        table.append((name, f"{ours:.2f}", f"{theirs:.2f}", ours / theirs))
    print_table(("seconds", "here", "there", "ratio"), table)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

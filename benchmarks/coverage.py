"""How much `fol_nli.argument` decides with checked evidence: our own valid tasks, and problems published for provers.

    python -m benchmarks.coverage tasks
    python -m benchmarks.coverage FILE [STEPS]

FILE has a JSON object a line, with `name`, `premises`, `conclusion` and `expected`. The other provers get our parser.
"""

import json
import sys
from pathlib import Path
from statistics import median
from typing import Any

import fol_nli
from benchmarks.measuring import installed_provers, timed, verdict
from dataset_builder.english.reading.sentences import read
from dataset_builder.evidence.outside_provers import Prover, ProverAnswer
from dataset_builder.logic.formulas import Not
from fol_nli.cli.output import print_table

RIVAL_SECONDS = 2
_HAVE_A_MODEL = ("neutral", "contradiction", "not entailment", "consistent")
"""The verdicts under which the premises have a model together with the denied conclusion, if there is one."""


def valid_tasks() -> None:
    table = []
    for name, split in fol_nli.load("prompts-validity").items():
        rows = [row for row in split if row["verdict"] == "valid"]
        runs = [timed(lambda row=row: fol_nli.argument(row["premises"], row["conclusion"]).verdict) for row in rows]
        seconds, verdicts = zip(*runs, strict=True)
        proved = verdicts.count("entailment")
        table.append((name, len(rows), proved, f"{median(seconds):.2f}", max(seconds), verdict(proved == len(rows))))
        print(f"{name} is done.", file=sys.stderr)
    print_table(("split", "valid rows", "proved", "median s", "slowest s", "target"), table)


def _ours(problem: dict[str, Any], steps: int | None) -> bool | None:
    """Whether the problem is refuted. None if that is not decided."""
    found = fol_nli.argument(problem["premises"], problem["conclusion"], steps=steps).verdict
    return None if found == "unknown" else found not in _HAVE_A_MODEL


def _theirs(problem: dict[str, Any], prover: Prover) -> bool | None:
    formulas = list(read(problem["premises"], problem["conclusion"]).formulas)
    if problem["conclusion"]:
        formulas[-1] = Not(formulas[-1])
    answer = prover.ask(formulas, RIVAL_SECONDS)
    return None if answer is ProverAnswer.UNKNOWN else answer is not ProverAnswer.SATISFIABLE


def published(path: Path, steps: int | None) -> None:
    problems = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    expected = [problem["expected"] not in _HAVE_A_MODEL for problem in problems]
    runs = {"ours": [timed(lambda problem=problem: _ours(problem, steps)) for problem in problems]}
    for prover in installed_provers("z3", "eprover"):
        runs[prover.version] = [timed(lambda p=problem, prover=prover: _theirs(p, prover)) for problem in problems]
    table = []
    for name, results in runs.items():
        seconds, answers = zip(*results, strict=True)
        right = sum(answer == truth for answer, truth in zip(answers, expected, strict=True))
        wrong = len(problems) - right - answers.count(None)
        table.append((name, right, wrong, answers.count(None), f"{median(seconds):.3f}", max(seconds)))
    print_table((f"of {len(problems)}", "decided", "wrong", "undecided", "median s", "slowest s"), table)
    print(f"As many as z3, and none wrong: {verdict(table[0][1] >= table[1][1] and not table[0][2])}")
    undecided = (problem["name"] for problem, (_, answer) in zip(problems, runs["ours"], strict=True) if answer is None)
    print(f"We leave undecided: {', '.join(undecided) or 'none'}")


if __name__ == "__main__":
    if sys.argv[1] == "tasks":
        valid_tasks()
    else:
        published(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)

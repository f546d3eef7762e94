"""Published arguments: our time beside z3's and Prover9's, ProofWriter's English, and ten times the rows.

Give it a folder with folio_validation.jsonl, logic_lm.jsonl and proofwriter.jsonl.
"""

import json
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import fol_nli
from benchmarks.measuring import FOL_NLI, installed_provers, measure, timed, verdict
from dataset_builder.english.reading.sentences import read
from dataset_builder.evidence.arguments import Examination
from dataset_builder.evidence.outside_provers import Prover, ProverAnswer
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.formulas import Not
from dataset_builder.support.errors import InputError
from fol_nli.cli.output import print_table


def rows_of(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def milliseconds(premises: list[str], conclusion: str, provers: list[Prover]) -> dict[str, float]:
    """The provers cannot read this notation, so they get our parser. They are asked for the conclusion and its
    denial."""

    def ask(prover: Prover) -> list[ProverAnswer]:
        *given, goal = read(premises, conclusion).formulas
        return [prover.ask([*given, side], 2) for side in (goal, Not(goal))]

    works = {
        "the parser, which each of these includes": partial(read, premises, conclusion),
        "ours, text to verdict": lambda: Examination(read(premises, conclusion), len(premises), AxiomSet()).decision(),
        "ours, with checked evidence": partial(fol_nli.argument, premises, conclusion),
        **{prover.version: partial(ask, prover) for prover in provers},
    }
    return {who: 1000 * timed(work)[0] for who, work in works.items()}


def beside_the_provers(name: str, arguments: list[tuple[list[str], str]], provers: list[Prover]) -> None:
    found = []
    for argument in arguments:
        with suppress(InputError):
            found.append(milliseconds(*argument, provers))
    times = {who: [timing[who] for timing in found] for who in found[0]}
    _, ours, checked, *rivals = map(median, times.values())
    table = [
        (who, median(durations), mean(durations), max(durations), f"{median(durations) / min(rivals):.2f}")
        for who, durations in times.items()
    ]
    print_table((name, "median ms", "mean", "slowest", "median against the faster prover"), table)
    print(
        f"Faster: {verdict(ours < min(rivals))}. With evidence, within twice: {verdict(checked < 2 * min(rivals))}.\n"
    )


def main(folder: Path) -> None:
    provers = installed_provers("z3", "prover9")
    fol_nli.argument(["P(a)"], "a = a")  # So that no import is timed.
    folio = rows_of(folder / "folio_validation.jsonl")
    beside_the_provers("FOLIO", [(row["premises-FOL"], row["conclusion-FOL"]) for row in folio], provers)
    beside_the_provers(
        "Logic-LM", [(row["premises"], row["conclusion"]) for row in rows_of(folder / "logic_lm.jsonl")], provers
    )
    english = measure(FOL_NLI, "verify", folder / "proofwriter.jsonl", "--label-column", "verdict", "--workers", 1)
    print(f"ProofWriter: {english.seconds:.1f} s on one core: {verdict(english.seconds < 60)}")
    with tempfile.TemporaryDirectory() as temporary:
        costs = []
        for copies in (10, 100):
            (path := Path(temporary, "rows.jsonl")).write_bytes((folder / "logic_lm.jsonl").read_bytes() * copies)
            costs.append(measure(FOL_NLI, "verify", path, "--workers", 1))
    slower, larger = (costs[1][field] / costs[0][field] for field in (0, 1))
    print(
        f"Ten times the rows: {slower:.1f} times as long, {larger:.2f} times the memory: "
        f"{verdict(slower <= 10 and larger < 1.2)}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

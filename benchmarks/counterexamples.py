"""Counterexample tasks: what guesses earn, how much search they need, and their memory."""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import mean, median

import fol_nli
from benchmarks.guesses import GUESSES, Guesser, Row, earnings
from benchmarks.measuring import FOL_NLI, measure, verdict
from dataset_builder.engine.exact.finite_worlds import FiniteWorlds
from dataset_builder.engine.sat import Circuit
from dataset_builder.tasks.puzzles import INDIVIDUALS, SIZES
from fol_nli.cli.output import print_table

LEVELS = range(len(SIZES))
MORE_GUESSED_ROWS = {0: 900, 1: 900, 2: 900}


def shipped(level: int) -> list[Row]:
    return fol_nli.load("prompts-counterexample", f"test_level{level}").to_list()


def guesses() -> None:
    columns = []
    for level in LEVELS:
        more = (
            fol_nli.llm.tasks(MORE_GUESSED_ROWS[level], level, "counterexample") if level in MORE_GUESSED_ROWS else ()
        )
        rows = [*shipped(level), *more]
        columns.append([len(rows), *(100 * share for share in earnings(rows).values())])
    print_table(("% earned at level", *map(str, LEVELS)), zip(("Rows", *GUESSES), *columns, strict=True))


def propagates(clauses: Sequence[Sequence[int]], choose: Callable[[list[list[int]]], int]) -> bool:
    """Whether unit propagation finds a model, with `choose` picking a literal whenever none is forced."""
    having: dict[int, list[int]] = defaultdict(list)
    unmet = {
        number: list(clause) for number, clause in enumerate(clauses) if not any(-other in clause for other in clause)
    }
    for number, clause in unmet.items():
        for literal in clause:
            having[literal].append(number)
    forced = [clause[0] for clause in unmet.values() if len(clause) == 1]
    while unmet:
        literal = forced.pop() if forced else choose(list(unmet.values()))
        for number in having.pop(literal, ()):
            unmet.pop(number, None)
        for number in filter(unmet.__contains__, having.pop(-literal, ())):
            clause = unmet[number] = [other for other in unmet[number] if other != -literal]
            if not clause:
                return False
            forced += clause if len(clause) == 1 else ()
    return True


def most_helpful(unmet: list[list[int]]) -> int:
    """Jeroslow and Wang's rule: the literal that is in most clauses, with short ones counting more."""
    weights = Counter[int]()
    for clause in unmet:
        weights.update(dict.fromkeys(clause, 2.0 ** -len(clause)))
    return max(weights, key=lambda literal: weights[literal])


def search() -> None:
    rng, table = random.Random(0), []
    for level in LEVELS:
        found = []
        for row in shipped(level):
            worlds = FiniteWorlds(INDIVIDUALS, solver := Circuit())
            for claim in Guesser(row).claims:
                worlds.circuit.require(worlds.selector(claim))
            clauses = list(solver._unsent)
            assert solver.allows()
            rules = (lambda unmet: rng.choice(rng.choice(unmet)), most_helpful)
            found.append((len(row["premises"]) + 1, solver.conflicts(), *(propagates(clauses, rule) for rule in rules)))
        sentences, conflicts, *successes = zip(*found, strict=True)
        table.append((level, median(sentences), median(conflicts), *(100.0 * mean(of_rule) for of_rule in successes)))
    print_table(("level", "sentences", "z3's conflicts", "propagation %, at random", "by Jeroslow-Wang"), table)


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = (
            FOL_NLI,
            "tasks",
            "--kind",
            "counterexample",
            "--level",
            1,
            "--workers",
            1,
            "--out",
            f"{folder}/t.jsonl",
        )
        few, many = (measure(*command, "--size", size).megabytes for size in (2_000, 20_000))
    print(f"{few:.0f} MB for 2,000 items, {many:.0f} MB for 20,000: {verdict(many <= 1.1 * few)}")


if __name__ == "__main__":
    parts = {"guesses": guesses, "search": search, "memory": memory}
    for part in sys.argv[1:] or parts:
        parts[part]()

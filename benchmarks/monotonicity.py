"""Holds the monotonicity decider against an independent z3 encoding, on all 9,216 patterns."""

import time
from collections.abc import Callable, Sequence
from itertools import product

import z3

import fol_nli
from dataset_builder.logic.relations import CASES, Case, Relation

QUANTIFIERS = ("all", "some", "no", "most", "two", "three")
FIRST = {"=": ("dog", "dog"), "<": ("puppy", "dog"), ">": ("dog", "puppy"), "#": ("dog", "Thai")}
SECOND = {"=": ("French", "French"), "<": ("French", "European"), ">": ("European", "French"), "#": ("bark", "French")}
PATTERNS = list(product(product(QUANTIFIERS, repeat=2), product((0, 1), repeat=4), FIRST, SECOND))


def impossible_cases(quantifiers: Sequence[str], nots: Sequence[int], first: str, second: str) -> set[Case]:
    """The semantics written straight into z3, sharing no code with the product."""
    included = {"=": lambda p, q: p == q, "<": lambda p, q: p <= q, ">": lambda p, q: p >= q, "#": lambda p, q: True}
    regions = [r for r in product((0, 1), repeat=4) if included[first](r[0], r[2]) and included[second](r[1], r[3])]
    sizes = {region: z3.Int(str(region)) for region in regions}

    def size(holds: Callable[[tuple[int, ...]], bool]) -> z3.ArithRef:
        return z3.Sum([z3.IntVal(0), *(count for region, count in sizes.items() if holds(region))])

    def truth(quantifier: str, a: int, b: int) -> z3.BoolRef:
        both = size(lambda r: r[a] != nots[a] and r[b] != nots[b])
        rest = size(lambda r: r[a] != nots[a] and r[b] == nots[b])
        meanings = (rest == 0, both >= 1, both == 0, both > rest, both >= 2, both >= 3)
        return meanings[QUANTIFIERS.index(quantifier)]

    solver = z3.SimpleSolver()
    solver.add([count >= 0 for count in sizes.values()])
    solver.add([size(lambda r, a=a, value=value: r[a] == value) >= 1 for a in (0, 2) for value in (0, 1)])
    premise, hypothesis = truth(quantifiers[0], 0, 1), truth(quantifiers[1], 2, 3)
    answers = [solver.check(premise == case.premise, hypothesis == case.hypothesis) for case in CASES]
    assert z3.unknown not in answers
    return {case for case, answer in zip(CASES, answers, strict=True) if answer == z3.unsat}


def pair_of(quantifiers: Sequence[str], nots: Sequence[int], first: str, second: str) -> list[str]:
    return [
        f"{quantifiers[i]} {'not ' * nots[2 * i]}{FIRST[first][i]} {'not ' * nots[2 * i + 1]}{SECOND[second][i]}"
        for i in (0, 1)
    ]


def main() -> None:
    started = time.perf_counter()
    labels = fol_nli.relations(*zip(*(pair_of(*pattern) for pattern in PATTERNS), strict=True))
    ours, started = time.perf_counter() - started, time.perf_counter()
    answers = [impossible_cases(*pattern) for pattern in PATTERNS]
    theirs = time.perf_counter() - started
    agreed = sum(Relation(label).impossible_cases == answer for label, answer in zip(labels, answers, strict=True))
    print(
        f"{agreed:,} of {len(PATTERNS):,} patterns agree. Ours {ours:.1f} s, z3 {theirs:.1f} s: {theirs / ours:.0f}×."
    )
    raise SystemExit(agreed != len(PATTERNS))


if __name__ == "__main__":
    main()

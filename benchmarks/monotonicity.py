"""Holds the monotonicity decider against an independent z3 encoding, on all 9,216 patterns."""

import time

import fol_nli
from dataset_builder.logic.relations import Relation
from tests.dataset_builder.logic.test_monotonicity import PATTERNS, impossible_cases, pair_of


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

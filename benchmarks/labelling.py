"""The labeller, the build and the command line, beside z3. Every figure is from a fresh process."""

import random
import sys
import tempfile
import time

import numpy as np

import fol_nli
from benchmarks.measuring import FOL_NLI, measure, verdict, z3_pairs_per_second
from dataset_builder.languages.finite.whole import WholeLanguage
from dataset_builder.languages.first_order.population import whole_language as listed
from dataset_builder.languages.table import language_named
from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.release.manifest import Manifest
from fol_nli.cli.output import print_table
from fol_nli.loading import SHIPPED

SENTENCES, STRING_PAIRS = 6_400, 1_000_000


def first_order() -> WholeLanguage:
    return listed(language_named("first-order", builtin_lexicon()), SENTENCES)


def whole_language(semantics: str) -> float:
    language, started = first_order(), time.perf_counter()
    labels = np.empty((SENTENCES, SENTENCES), np.uint8)
    for start in range(0, SENTENCES, 16):
        labels[start : start + 16] = language.labels(slice(start, start + 16), Semantics(semantics))
    return time.perf_counter() - started


def strings(semantics: str) -> float:
    """The first call, so it includes parsing and all that the labeller has to work out."""
    texts, rng = first_order().sentences, random.Random(0)
    premises, hypotheses = rng.choices(texts, k=STRING_PAIRS), rng.choices(texts, k=STRING_PAIRS)
    started = time.perf_counter()
    fol_nli.relations(premises, hypotheses, semantics)
    return time.perf_counter() - started


def main() -> None:
    baseline, table = z3_pairs_per_second(), []

    def add(task: str, pairs: int, seconds: float, megabytes: float, limit: float) -> None:
        ratio = f"{pairs / seconds / baseline:,.0f}×" if pairs > 1 else f"time of {seconds * baseline:.1f} z3 pairs"
        holds = seconds <= limit and megabytes <= 1000
        table.append((task, f"{seconds:.2f}", round(megabytes), ratio, f"{limit} s", verdict(holds)))

    for task, pairs, limit in ((whole_language, SENTENCES**2, 5), (strings, STRING_PAIRS, 1)):
        for semantics in Semantics:
            script = f"from benchmarks.labelling import *; print({task.__name__}('{semantics}'))"
            cost = measure(sys.executable, "-c", script, one_core=True)
            add(f"{task.__name__}, {pairs:,} pairs, {semantics}", pairs, float(cost.output), cost.megabytes, limit)
    shipped = Manifest.load(SHIPPED).configs
    for family, limit in (("first-order", 30), ("monotonicity", 10)):
        names = [name for name, config in shipped.items() if config.languages == [family]]
        with tempfile.TemporaryDirectory() as folder:
            cost = measure(FOL_NLI, "build", *names, "--out", folder)
        rows = sum(shipped[name].rows for name in names)
        add(f"build the {len(names)} {family} configs", rows, *cost[:2], limit)
    pair = "all Germans love all Romans", "some Europeans like some Italians"
    for arguments, limit in ((["--help"], 0.3), (["label", *pair], 0.5)):
        median = sorted(measure(FOL_NLI, *arguments) for _ in range(7))[3]
        add(f"fol-nli {arguments[0]} (median of 7)", 1, *median[:2], limit)
    print_table(("task", "seconds", "MB", "against z3", "target", ""), table)


if __name__ == "__main__":
    main()

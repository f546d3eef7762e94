"""The nested labeller beside cvc5's finite model finder, its slowest pairs, its memory, and its proofs' lengths."""

import statistics
import sys
import time
from collections.abc import Iterator
from itertools import count, islice

import cvc5
import psutil

import fol_nli
from benchmarks.measuring import measure, verdict
from dataset_builder.evidence.prover_input import smt2
from dataset_builder.languages.nested.sample.pair_sampler import LabelledPair, Sampler
from dataset_builder.languages.nested.syntax.sentences import NestedSentence
from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.logic.relations import CASES, Relation
from dataset_builder.support.seeded_random import SeededRandom
from fol_nli.cli.output import print_table
from fol_nli.pairs import labeller

PAIRS_FOR_CVC5, PAIRS_AT_DEPTH, SECONDS_FOR_CVC5 = 120, 1_000, 10


def near_misses(depth: int) -> Iterator[tuple[str, str]]:
    """Related pairs, each followed by a twin that differs by one word in a deepest clause."""
    sampler = Sampler(builtin_lexicon(), SeededRandom("benchmark", depth))
    for number in count():

        def attempt(label: Relation = list(Relation)[number % 6]) -> tuple[LabelledPair, LabelledPair] | None:
            row = sampler.related(depth, label)
            twin = row and sampler.twin(row, depth)
            return (row, twin) if row and twin else None

        for row in sampler.until_found(attempt):
            yield str(NestedSentence(row.premise)), str(NestedSentence(row.hypothesis))


def seconds_to_label(pair: tuple[str, str]) -> float:
    """From text to label."""
    started = time.perf_counter()
    fol_nli.relation(*pair)
    return time.perf_counter() - started


def ask_cvc5(script: str) -> str:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("finite-model-find", "true")
    solver.setOption("tlimit-per", str(1000 * SECONDS_FOR_CVC5))
    parser, reply = cvc5.InputParser(solver), ""
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "case")
    while not (command := parser.nextCommand()).isNull():
        reply = command.invoke(solver, parser.getSymbolManager())
    return reply.strip()


def beside_cvc5(depth: int) -> tuple[object, ...]:
    """The two take turns on ten pairs at a time. cvc5 is not charged for the writing of its input."""
    pairs, ours, theirs, left_open = near_misses(depth), 0.0, 0.0, 0
    for _ in range(PAIRS_FOR_CVC5 // 10):
        batch = list(islice(pairs, 10))
        ours += sum(map(seconds_to_label, batch))
        for problem in (labeller("complete", None).problem(*pair) for pair in batch):
            for case in CASES:
                script, started = smt2(problem.formulas(case)), time.perf_counter()
                reply = ask_cvc5(script)
                theirs += time.perf_counter() - started
                if reply not in ("sat", "unsat"):
                    left_open += 1
                elif (reply == "sat") != problem.has_model(case):
                    raise RuntimeError(f"cvc5 disagrees on {problem.premise} / {problem.hypothesis}: {case}")
    means = (f"{1000 * seconds / PAIRS_FOR_CVC5:.2f}" for seconds in (ours, theirs))
    return depth, *means, left_open, f"{theirs / ours:.0f}×", "300×", verdict(theirs >= 300 * ours)


def at_depth(depth: int) -> None:
    pairs = list(islice(near_misses(depth), PAIRS_AT_DEPTH))
    times = sorted(1000 * seconds_to_label(pair) for pair in pairs)
    print(statistics.median(times), times[len(times) * 99 // 100 - 1], times[-1])


def memory_over_a_million() -> None:
    """Different pairs, of which one in a hundred has depth 6."""
    shallow, deep = ([text for pair in islice(near_misses(depth), 1_000) for text in pair] for depth in (1, 6))
    rng = SeededRandom("memory")
    for done in range(1, 101):
        for number in range(10_000):
            sentences = shallow if number % 100 else deep
            try:
                fol_nli.relation(rng.choice(sentences), rng.choice(sentences))
            except fol_nli.InputError:
                continue
        if done in (10, 100):
            print(psutil.Process().memory_info().rss / 1e6)


def proof_steps(depth: int) -> tuple[object, ...]:
    explanations = (fol_nli.explain(*pair) for pair in islice(near_misses(depth), 200))
    steps = sorted(len(case.proof.steps) for explanation in explanations for case in explanation.cases if case.proof)
    return depth, len(steps), round(statistics.median(steps)), steps[len(steps) * 9 // 10], steps[-1]


def main() -> None:
    for pair in islice(near_misses(1), PAIRS_FOR_CVC5, 2 * PAIRS_FOR_CVC5):
        fol_nli.relation(*pair)  # Imports are paid for here, on other pairs than are timed.
    print_table(("depth", "our ms", "cvc5 ms", "cases left open", "ratio", "target", ""), map(beside_cvc5, (1, 2, 3)))
    cost = measure(sys.executable, "-m", "benchmarks.nested", "depth", one_core=True)
    median, slow, slowest = map(float, cost.output.split())
    print(
        f"\nDepth 6: median {median:.1f} ms, 99 in 100 within {slow:.0f} ms, slowest {slowest:.0f} ms, "
        f"{cost.megabytes:.0f} MB. Targets of 10 ms, 1 s and 1 GB: "
        f"{verdict(median <= 10 and slow < 1000 and cost.megabytes <= 1000)}\n"
    )
    print_table(("depth", "proofs", "median steps", "9 in 10 within", "longest"), map(proof_steps, range(7)))
    early, late = map(float, measure(sys.executable, "-m", "benchmarks.nested", "memory").output.split())
    print(f"\n{early:.0f} MB after 100,000 pairs, {late:.0f} MB after a million: {verdict(late <= 1.1 * early)}")


if __name__ == "__main__":
    {"": main, "depth": lambda: at_depth(6), "memory": memory_over_a_million}["".join(sys.argv[1:])]()

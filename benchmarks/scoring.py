"""`evaluate --exhaustive` for the GRU, beside scoring the same pairs one by one."""

import time

import pyarrow.parquet as pq

from benchmarks.measuring import FOL_NLI, measure, verdict
from fol_nli.evaluation.classifier import Classifier
from fol_nli.loading import SHIPPED


def main() -> None:
    cost = measure(FOL_NLI, "evaluate", "gru", "--exhaustive")
    rows, classifier = pq.read_table(SHIPPED / "data/fol-random/train.parquet").to_pydict(), Classifier.load("gru")
    started = time.perf_counter()
    classifier.predict(rows)
    ratio = (time.perf_counter() - started) / len(rows["id"]) * 40_960_000 / cost.seconds
    print(f"{cost.seconds:.0f} s and {cost.megabytes:,.0f} MB, {ratio:,.0f}× as fast as encoding each pair")
    print(f"Target of 60 s and 2 GB: {verdict(cost.seconds <= 60 and cost.megabytes <= 2000)}")


if __name__ == "__main__":
    main()

"""A large build over a large lexicon, a large file and a large leak check, each also at a tenth of its size."""

import json
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measuring import FOL_NLI, Cost, measure, verdict, z3_pairs_per_second
from fol_nli.cli.output import print_table
from fol_nli.loading import SHIPPED


def taxonomy(name: str, count: int) -> str:
    """A seeded forest: most words lie under an earlier one, and a word mostly excludes its elder sibling."""
    rng, words, relations = random.Random(0), [f"{name[:-1]}{number}" for number in range(count)], []
    youngest_child: dict[str, str] = {}
    for number, word in enumerate(words[1:], 1):
        if rng.random() < 0.85:
            parent = rng.choice(words[:number])
            relations.append(f"{word} < {parent}")
            if parent in youngest_child and rng.random() < 0.7:
                relations.append(f"{word} | {youngest_child[parent]}")
            youngest_child[parent] = word
    return f"[{name}]\nwords = {json.dumps(words)}\nrelations = {json.dumps(relations)}\n"


def build(config: str, rows: int, folder: Path) -> Cost:
    (folder / "lexicon.toml").write_text(taxonomy("nouns", 100) + taxonomy("verbs", 30))
    return measure(
        FOL_NLI, "build", config, "--lexicon", folder / "lexicon.toml", "--size", rows, "--out", folder / str(rows)
    )


def label(rows: int, folder: Path) -> Cost:
    pairs = pq.read_table(SHIPPED / "data/fol-random/train.parquet").slice(0, 25_000).to_pylist()
    block = "".join(f"{row['id']},{row['premise']},{row['hypothesis']}\n" for row in pairs)
    with (folder / "pairs.csv").open("w") as file:
        file.write("id,premise,hypothesis\n")
        file.writelines([block] * (rows // len(pairs)))
    return measure(FOL_NLI, "label", folder / "pairs.csv", "--out", folder / "labelled.csv")


def overlap(rows: int, folder: Path) -> Cost:
    """Of random first-order pairs, with `fol-random`."""
    table, rng = pq.read_table(SHIPPED / "data/fol-random/train.parquet"), np.random.default_rng(0)
    sides = {side: table[side].take(rng.integers(len(table), size=rows)) for side in ("premise", "hypothesis")}
    pq.write_table(pa.table(sides), path := folder / "pairs.parquet")
    program = f"import fol_nli, pandas; fol_nli.overlap(pandas.read_parquet({str(path)!r}), 'fol-random')"
    return measure(sys.executable, "-c", program)


def main() -> None:
    baseline, table = z3_pairs_per_second(), []
    tasks = (
        ("build fol-random, 100 nouns, 30 verbs", lambda *job: build("fol-random", *job), 1_000_000, 180, 2000),
        ("label a CSV file", label, 10_000_000, float("inf"), 1000),
        ("overlap with fol-random", overlap, 1_000_000, 60, float("inf")),
    )
    for name, task, rows, seconds, megabytes in tasks:
        with tempfile.TemporaryDirectory() as folder:
            tenth, whole = task(rows // 10, Path(folder)), task(rows, Path(folder))
        growth = whole.seconds / tenth.seconds
        holds = whole.seconds <= seconds and whole.megabytes <= megabytes and (task is label or growth <= 10)
        ratio = f"{rows / whole.seconds / baseline:,.0f}×"
        table.append((name, rows, whole.seconds, round(whole.megabytes), f"{growth:.1f}×", ratio, verdict(holds)))
    print_table(("task", "rows", "seconds", "MB", "time against a tenth", "against z3", ""), table)


if __name__ == "__main__":
    main()

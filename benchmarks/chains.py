"""Lexicons that are one deep chain of nouns. Ten times the words may take 15 times as long at most."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import FOL_NLI, measure, verdict
from fol_nli.cli.output import print_table

SIZES, MAX_GROWTH = (1_000, 10_000), 15


def chain(path: Path, count: int, *more: str) -> Path:
    words = [f"n{number}" for number in range(count)]
    relations = [*(f"n{number} < n{number + 1}" for number in range(count - 1)), *more]
    path.write_text(
        f'[nouns]\nwords = {json.dumps(words)}\nrelations = {json.dumps(relations)}\n[verbs]\nwords = ["see"]'
    )
    return path


def seconds_by_task(count: int, folder: Path) -> dict[str, float]:
    top, middle = f"n{count - 1}", f"n{count // 2}"
    pair = f"all {top} see all {middle}", "some n0 see some n1"
    (pairs := folder / "pairs.csv").write_text(f"premise,hypothesis,label\n{','.join(pair)},<\n")
    sound, cycle = chain(folder / "chain.toml", count), chain(folder / "cycle.toml", count, f"{top} < n0")
    clash = chain(folder / "clash.toml", count, f"n0 | {top}")
    tasks = {
        "label a pair": (0, "label", *pair, "--lexicon", sound),
        "label a file": (0, "label", pairs, "--lexicon", sound),
        "explain": (0, "explain", *pair, "--lexicon", sound),
        "verify": (0, "verify", pairs, "--lexicon", sound),
        "refuse a cycle": (2, "label", *pair, "--lexicon", cycle),
        "refuse a contradiction": (2, "label", *pair, "--lexicon", clash),
    }
    return {name: measure(FOL_NLI, *command, status=status).seconds for name, (status, *command) in tasks.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (seconds_by_task(count, Path(folder)) for count in SIZES)
    growth = {task: large[task] / small[task] for task in small}
    print_table(
        ("task", *(f"seconds, {count:,} words" for count in SIZES), "growth", ""),
        ((task, small[task], large[task], f"{by:.1f}×", verdict(by <= MAX_GROWTH)) for task, by in growth.items()),
    )


if __name__ == "__main__":
    main()

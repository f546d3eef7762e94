"""How fast relation and world tasks are made, their memory over 100,000, and what replies that do no reasoning earn."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

from benchmarks.measuring import FOL_NLI, measure, verdict, z3_pairs_per_second
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.logic.worlds import World
from dataset_builder.release.shortcuts import surface_features
from dataset_builder.tasks.prompts import CHOICES
from dataset_builder.tasks.replies.worlds import as_facts
from dataset_builder.tasks.taxonomies import worlds_of_the_facts
from fol_nli import llm
from fol_nli.cli.output import print_table

Row = dict[str, str]
KINDS = ("relation", "world")
ROUNDS, ITEMS_A_ROUND, TARGET = 9, 1_000, 200


def as_answer(world: World) -> str:
    return f"Answer: {as_facts(world)}"


def random_world_of_the_facts(row: Row) -> World:
    """The busy world, with the verbs of about half of its pairs left out."""
    _, busy = worlds_of_the_facts(Lexicon.from_toml(row["lexicon"]))
    bits = int(row["id"], 16)

    def is_kept(individuals: tuple[int, ...]) -> bool:
        return len(individuals) == 1 or bool(bits >> (individuals[0] * busy.size + individuals[1]) % 64 & 1)

    kept = (fact for fact in busy.facts if is_kept(fact[1]))
    return World(busy.size, frozenset(kept))


LAZY_REPLIES = {
    "empty": lambda row: "",
    **{name: lambda row, name=name: f"Answer: {name}" for name in (*CHOICES, "impossible")},
    "all the answers": lambda row: "Answer: " + ", ".join((*CHOICES, "impossible")),
    "all the answers, a line each": lambda row: "".join(f"Answer: {name}\n" for name in ("impossible", *CHOICES)),
    "the prompt": lambda row: row["prompt"],
    "facts alone, no verb": lambda row: as_answer(worlds_of_the_facts(Lexicon.from_toml(row["lexicon"]))[0]),
    "facts alone, most verbs": lambda row: as_answer(worlds_of_the_facts(Lexicon.from_toml(row["lexicon"]))[1]),
    "facts alone, random verbs": lambda row: as_answer(random_world_of_the_facts(row)),
}


def lazy_rewards(kind: str, size: int, level: int) -> dict[str, float]:
    rows = llm.tasks(size, level, kind)
    listed, columns = rows.to_list(), rows.to_dict()
    return {
        name: mean(llm.reward(completions=list(map(reply, listed)), **columns)) for name, reply in LAZY_REPLIES.items()
    }


def impossible_by_table(level: int) -> float:
    """Says `impossible` where that has done better than a random world, going by the case and the surface."""

    def keys(rows: dict[str, list[str]]) -> list[tuple[str, int]]:
        return list(zip(rows["case"], surface_features(rows["premise"], rows["hypothesis"]).tolist(), strict=True))

    def gains(seed: int, size: int) -> list[tuple[tuple[str, int], float, float]]:
        rows = llm.tasks(size, level, "world", seed)
        worlds = [as_answer(random_world_of_the_facts(row)) for row in rows]
        by_reply = (llm.reward(completions=replies, **rows.to_dict()) for replies in (["impossible"] * size, worlds))
        return list(zip(keys(rows.to_dict()), *by_reply, strict=True))

    advantage: Counter[tuple[str, int]] = Counter()
    for key, impossible, world in gains(seed=1, size=1_000):
        advantage[key] += impossible - world
    return mean(impossible if advantage[key] >= 0 else world for key, impossible, world in gains(seed=0, size=280))


def items_per_second(kind: str, seed: int) -> float:
    started = time.perf_counter()
    llm.tasks(ITEMS_A_ROUND, 2, kind, seed)
    return ITEMS_A_ROUND / (time.perf_counter() - started)


def speed() -> None:
    """z3 takes its turn in each round, to show how fast the machine was just then."""
    llm.tasks(1, 2, "relation")
    rounds = [(z3_pairs_per_second(), *(items_per_second(kind, seed) for kind in KINDS)) for seed in range(ROUNDS)]
    baselines, *by_kind = zip(*rounds, strict=True)
    table = []
    for kind, rates in zip(KINDS, by_kind, strict=True):
        ratio = median(rate / baseline for rate, baseline in zip(rates, baselines, strict=True))
        table.append((kind, median(rates), min(rates), max(rates), f"{ratio:.1f}×", verdict(median(rates) >= TARGET)))
    print_table(("level 2", "items a second", "slowest", "fastest", "against z3", f"target of {TARGET}"), table)


def rewards() -> None:
    found = {kind: [lazy_rewards(kind, 280, level) for level in range(6)] for kind in KINDS}
    print_table(
        ("reply", "relation %", "at most", "world %", "at most"),
        (
            (name, *(100 * over(level[name] for level in found[kind]) for kind in found for over in (mean, max)))
            for name in LAZY_REPLIES
        ),
    )
    by_level = [100 * impossible_by_table(level) for level in range(6)]
    print(f"impossible by a table, or else random verbs: {mean(by_level):.1f}%, at most {max(by_level):.1f}%")


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (
            measure(
                FOL_NLI,
                "tasks",
                "--kind",
                "relation",
                "--size",
                size,
                "--workers",
                1,
                "--out",
                Path(folder, "tasks.jsonl"),
            )
            for size in (10_000, 100_000)
        )
    flat = verdict(many.megabytes <= 1.1 * few.megabytes)
    print(
        f"{few.megabytes:.0f} MB for 10,000 items, {many.megabytes:.0f} MB for 100,000 in {many.seconds:.0f} s: {flat}"
    )


if __name__ == "__main__":
    parts = {"speed": speed, "rewards": rewards, "memory": memory}
    for part in sys.argv[1:] or parts:
        parts[part]()

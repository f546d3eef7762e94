"""Bowman's splits: ALL-SPLIT, and SET-OUT, SUBCLASS-OUT and PAIR-OUT for three targets."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from dataset_builder.arrays import Bools
from dataset_builder.corpora.checks import LeakError, check_no_leaks, check_within
from dataset_builder.corpora.families import sub_datasets
from dataset_builder.corpora.shuffling import derive_key, shuffled, shuffled_range
from dataset_builder.corpora.splits import Corpus, Pairs, Request, Split
from dataset_builder.errors import InputError
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.semantics import Semantics
from dataset_builder.logic.sentences import MONOTONICITY, Grammar, Language

TEST_PERCENT, VALIDATION_PERCENT = 15, 5

Level = Literal["set", "subclass", "pair"]


@dataclass(frozen=True)
class HoldOut:
    level: Level
    quantifiers: tuple[str, str]

    def covers(self, language: Language, pairs: Pairs, target_argument: str) -> Bools:
        """Which pairs are held out, judged by their own words. A mirror of a held-out pair is held out too."""
        (q, a, b), (r, c, d) = language.literals(pairs.premises), language.literals(pairs.hypotheses)
        one, other = (2 * MONOTONICITY.quantifiers.index(quantifier) for quantifier in self.quantifiers)
        held: Bools = (q == one) & (r == other) | (q == other) & (r == one)
        if self.level != "pair":
            held &= (a == c) & (b == d) & (a % 2 == 0) & (b % 2 == 0)
        if self.level == "set":
            held &= b == 2 * language.words[2].index(target_argument)
        return held


@dataclass(frozen=True)
class MonotonicityConfig:
    name: str
    description: str
    hold_out: HoldOut | None = None

    grammar: ClassVar[Grammar] = MONOTONICITY
    options: ClassVar[frozenset[str]] = frozenset({"lexicon"})
    semantics: ClassVar[tuple[Semantics, ...]] = (Semantics.COMPLETE,)

    def draw(self, request: Request) -> Corpus:
        families, _ = sub_datasets(request.lexicon, request.seed)
        language, argument = families.language, families.second_arguments[0]
        parts = _all_split(request.lexicon, request.seed)
        if self.hold_out:
            parts = _held_out(parts, self.hold_out, language, argument)
        for name, pairs in parts.items():
            if not len(pairs):
                raise InputError(f"This lexicon has too few predicates for {self.name}: {name} would be empty.")
        corpus = {
            name: Split(language, pairs[shuffled_range(len(pairs), derive_key(request.seed, "order", name))])
            for name, pairs in parts.items()
        }
        self.check(corpus, argument)
        return corpus

    def check(self, corpus: Corpus, target_argument: str) -> None:
        check_no_leaks(corpus)
        if self.hold_out:
            check_within(corpus, "test_target", "test_held_out")
            check_within(corpus, "test_held_out", "test")
            for name in ("train", "validation"):
                if self.hold_out.covers(corpus[name].language, corpus[name].pairs, target_argument).any():
                    raise LeakError(f"{name} has a held-out pattern, or the mirror of one.")


@lru_cache(maxsize=2)
def _all_split(lexicon: Lexicon, seed: int) -> dict[str, Pairs]:
    """What every config starts from."""
    families, chosen = sub_datasets(lexicon, seed)
    divided = [
        _divide(families.language, pairs, derive_key(seed, "divide", number))
        for number, pairs in enumerate(chosen.values())
    ]
    return {name: Pairs.concatenate(part[name] for part in divided) for name in ("train", "validation", "test")}


def _divide(language: Language, pairs: Pairs, key: int) -> dict[str, Pairs]:
    """One sub-dataset, split 80 / 5 / 15. Rows that differ only by a synonym stay together."""
    groups: dict[int, list[int]] = {}
    for row, meaning in enumerate(pairs.meanings(language).tolist()):
        groups.setdefault(meaning, []).append(row)
    room = {
        "test": (len(pairs) * TEST_PERCENT + 50) // 100,
        "validation": (len(pairs) * VALIDATION_PERCENT + 50) // 100,
        "train": len(pairs),
    }
    rows: dict[str, list[int]] = {name: [] for name in room}
    for group in shuffled(list(groups.values()), key):
        next(rows[name] for name in room if len(rows[name]) + len(group) <= room[name]).extend(group)
    return {name: pairs[np.array(chosen, np.int64)] for name, chosen in rows.items()}


def _held_out(parts: dict[str, Pairs], hold_out: HoldOut, language: Language, argument: str) -> dict[str, Pairs]:
    everything = Pairs.concatenate(parts.values())
    held = everything[hold_out.covers(language, everything, argument)]
    kept = {name: pairs[~hold_out.covers(language, pairs, argument)] for name, pairs in parts.items()}
    return {
        **kept,
        "test": Pairs.concatenate([kept["test"], held]),
        "test_held_out": held,
        "test_target": held[HoldOut("set", hold_out.quantifiers).covers(language, held, argument)],
    }

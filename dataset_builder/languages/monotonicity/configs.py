"""Bowman's splits: ALL-SPLIT, and SET-OUT, SUBCLASS-OUT and PAIR-OUT for three targets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Config, Corpus, HeldOut, Request, Role, Split
from dataset_builder.languages.finite.slots import SlotLanguage, numbered
from dataset_builder.languages.language import Language
from dataset_builder.languages.monotonicity.families import sub_datasets
from dataset_builder.languages.monotonicity.sentences import NAME
from dataset_builder.support.arrays import Bools
from dataset_builder.support.errors import InputError, LeakError
from dataset_builder.support.permutations import shuffled, shuffled_range
from dataset_builder.support.seeded_random import derive_key

TEST_PERCENT, VALIDATION_PERCENT = 15, 5

HoldOutLevel = Literal["set", "subclass", "pair"]

_SPLITS: dict[str, tuple[Role, str | None]] = {
    "train": ("train", None),
    "validation": ("validation", None),
    "test": ("test", None),
    "test_held_out": ("test", "test"),
    "test_target": ("test", "test_held_out"),
}
"""Each split's role, and the split that it lies within."""


@dataclass(frozen=True)
class HoldOut:
    """What a config keeps out of training: the pairs of two quantifiers, or at a lower level only some of them."""

    level: HoldOutLevel
    quantifiers: tuple[str, str]

    def covers(self, language: SlotLanguage, pairs: Pairs, target_argument: str) -> Bools:
        """Which pairs are held out, judged by their own words. A mirror of a held-out pair is held out too."""
        left_quantifier, left_first, left_second = language.literals(pairs.premises)
        right_quantifier, right_first, right_second = language.literals(pairs.hypotheses)
        targets = [2 * language.quantifiers.index(quantifier) for quantifier in self.quantifiers]
        in_order = (left_quantifier == targets[0]) & (right_quantifier == targets[1])
        mirrored = (left_quantifier == targets[1]) & (right_quantifier == targets[0])
        held: Bools = in_order | mirrored
        if self.level != "pair":
            have_the_same_arguments = (left_first == right_first) & (left_second == right_second)
            have_no_negation = (left_first % 2 == 0) & (left_second % 2 == 0)
            held &= have_the_same_arguments & have_no_negation
        if self.level == "set":
            held &= left_second == 2 * language.words[2].index(target_argument)
        return held

    def check(self, corpus: Corpus, target_argument: str) -> None:
        for name, split in corpus.items():
            if split.role != "test" and self.covers(numbered(split.language), split.pairs, target_argument).any():
                raise LeakError(f"{name} has a held-out pattern, or the mirror of one.")


@dataclass(frozen=True)
class MonotonicityConfig(Config):
    hold_out: HoldOut | None = None

    languages = (NAME,)
    options = frozenset({"lexicon"})

    def held_out(self, language: Language, pairs: Pairs, seed: int) -> Iterator[HeldOut]:
        if self.hold_out:
            language = numbered(language)
            argument = _target_argument(language, seed)
            yield HeldOut("test_held_out", "held-out pattern", self.hold_out.covers(language, pairs, argument))

    def draw(self, language: Language, request: Request) -> Corpus:
        language = numbered(language)
        argument = _target_argument(language, request.seed)
        parts = _all_split(language, request.seed)
        if self.hold_out:
            parts = _held_out(parts, self.hold_out, language, argument)
        for name, pairs in parts.items():
            if not len(pairs):
                raise InputError(f"This lexicon has too few predicates for {self.name}: {name} would be empty.")
        corpus = {}
        for name, pairs in parts.items():
            role, within = _SPLITS[name]
            order = shuffled_range(len(pairs), derive_key(request.seed, "order", name))
            corpus[name] = Split(language, pairs[order], role, within=within)
        if self.hold_out:
            self.hold_out.check(corpus, argument)
        return corpus


_TARGETS = (("most", "no"), ("two", "all"), ("some", "no"))
_HELD_OUT: dict[HoldOutLevel, str] = {
    "set": "SET-OUT: holds out ({} x) bark beside ({} x) bark",
    "subclass": "SUBCLASS-OUT: holds out ({} x) y beside ({} x) y, for every y",
    "pair": "PAIR-OUT: holds out every pair of a sentence with '{}' and one with '{}'",
}
CONFIGS = (
    MonotonicityConfig("monotonicity-random", "ALL-SPLIT: every sub-dataset is split 80 / 5 / 15"),
    *(
        MonotonicityConfig(f"monotonicity-{level}-out-{'-'.join(target)}", text.format(*target), HoldOut(level, target))
        for level, text in _HELD_OUT.items()
        for target in _TARGETS
    ),
)


def _target_argument(language: SlotLanguage, seed: int) -> str:
    """The second argument of the target pattern. In Bowman's words it is `bark`."""
    families, _ = sub_datasets(language, seed)
    return families.second_arguments[0]


@lru_cache(maxsize=2)
def _all_split(language: SlotLanguage, seed: int) -> dict[str, Pairs]:
    """The paper's ALL-SPLIT. The other configs start from it, and move their held-out pairs to the test split."""
    families, chosen = sub_datasets(language, seed)
    divided = [
        _divide(families.language, pairs, derive_key(seed, "divide", number))
        for number, pairs in enumerate(chosen.values())
    ]
    return {name: Pairs.concatenate(part[name] for part in divided) for name in ("train", "validation", "test")}


def _divide(language: SlotLanguage, pairs: Pairs, key: int) -> dict[str, Pairs]:
    """One sub-dataset, split 80 / 5 / 15. Rows that differ only by a synonym stay together."""
    groups: dict[int, list[int]] = {}
    for row, meaning in enumerate(language.columns.pair_keys(pairs).tolist()):
        groups.setdefault(meaning, []).append(row)
    room = {
        "test": (len(pairs) * TEST_PERCENT + 50) // 100,
        "validation": (len(pairs) * VALIDATION_PERCENT + 50) // 100,
        "train": len(pairs),
    }
    rows: dict[str, list[int]] = {name: [] for name in room}
    for group in shuffled(list(groups.values()), key):
        first_with_room = next(name for name in room if len(rows[name]) + len(group) <= room[name])
        rows[first_with_room] += group
    return {name: pairs[np.array(chosen, np.int64)] for name, chosen in rows.items()}


def _held_out(parts: dict[str, Pairs], hold_out: HoldOut, language: SlotLanguage, argument: str) -> dict[str, Pairs]:
    """The splits with their held-out pairs moved to `test`, and the two further test splits that lie within that."""
    everything = Pairs.concatenate(parts.values())
    held = everything[hold_out.covers(language, everything, argument)]
    kept = {name: pairs[~hold_out.covers(language, pairs, argument)] for name, pairs in parts.items()}
    return {
        **kept,
        "test": Pairs.concatenate([kept["test"], held]),
        "test_held_out": held,
        "test_target": held[HoldOut("set", hold_out.quantifiers).covers(language, held, argument)],
    }

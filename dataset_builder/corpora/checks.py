"""What every build must pass before a row is written."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.corpora.splits import Corpus, Split

NESTED_SPLITS = ("test", "test_held_out", "test_target")


class LeakError(RuntimeError):
    """The splits overlap where they must not. This is a fault of the builder, never of its input."""


def check_no_leaks(corpus: Corpus) -> None:
    """No pair is repeated in a split, and no pair, mirror or paraphrase is in two, the nested test splits apart."""
    for name, split in corpus.items():
        keys = np.sort(split.pairs.keys(split.language))
        if repeats := int((keys[1:] == keys[:-1]).sum()):
            raise LeakError(f"{name} repeats {repeats:,} pairs.")
    _check_apart(
        corpus,
        lambda split: split.pairs.meanings(split.language),
        lambda first, second: first in NESTED_SPLITS and second in NESTED_SPLITS,
        "pairs, mirrors or paraphrases",
    )


def check_no_shared_sentences(corpus: Corpus) -> None:
    _check_apart(
        corpus,
        lambda split: np.concatenate([split.pairs.premises, split.pairs.hypotheses]),
        lambda first, second: first.startswith("test") and second.startswith("test"),
        "sentences",
    )


def check_within(corpus: Corpus, inner: str, outer: str) -> None:
    inside, around = (corpus[name].pairs.keys(corpus[name].language) for name in (inner, outer))
    if not np.isin(inside, around).all():
        raise LeakError(f"{inner} is not within {outer}.")


def _check_apart(
    corpus: Corpus, items: Callable[[Split], Ints], may_overlap: Callable[[str, str], bool], what: str
) -> None:
    contents = {name: items(split) for name, split in corpus.items()}
    for first, second in combinations(contents, 2):
        if not may_overlap(first, second) and (shared := int(np.isin(contents[first], contents[second]).sum())):
            raise LeakError(f"{first} and {second} share {shared:,} {what}.")

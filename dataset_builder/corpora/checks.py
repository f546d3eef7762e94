"""What every corpus must pass before a row is written."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.corpora.overlap import number
from dataset_builder.errors import LeakError
from dataset_builder.languages.configs import Config, Corpus, DerivedConfig


def check_promises(config: Config, corpus: Corpus) -> None:
    """No pair is repeated in a split, and no pair, mirror or paraphrase is in two, unless one lies within the other."""
    if isinstance(config, DerivedConfig):  # Its splits are all the same test pairs, which passed as the source's.
        return
    by_language: dict[str, Corpus] = defaultdict(dict)
    for name, split in corpus.items():
        for part in split.parts:
            by_language[part.language.name][name] = part
    for splits in by_language.values():
        _check(splits, config.shares_sentences)


def _check(corpus: Corpus, shares_sentences: bool) -> None:
    columns, pairs = next(iter(corpus.values())).language.columns, [split.pairs for split in corpus.values()]
    as_written, by_meaning = (
        dict(zip(corpus, number(key, pairs), strict=True)) for key in (columns.identities, columns.paraphrase_keys)
    )
    for name, split in corpus.items():
        own = np.sort(as_written[name].pairs)
        if repeats := int((own[1:] == own[:-1]).sum()):
            raise LeakError(f"{name} repeats {repeats:,} pairs.")
        if split.within and not np.isin(own, as_written[split.within].pairs).all():
            raise LeakError(f"{name} is not within {split.within}.")
    for first, second in combinations(corpus, 2):
        if first in _around(corpus, second) or second in _around(corpus, first):
            continue
        _refuse_shared(
            first, second, by_meaning[first].unordered, by_meaning[second].unordered, "pairs, mirrors or paraphrases"
        )
        if not shares_sentences and corpus[first].role != corpus[second].role:
            _refuse_shared(first, second, as_written[first].sentences, as_written[second].sentences, "sentences")


def _around(corpus: Corpus, name: str) -> Iterator[str]:
    """The splits that this one lies within."""
    while outer := corpus[name].within:
        yield (name := outer)


def _refuse_shared(first: str, second: str, in_first: Ints, in_second: Ints, what: str) -> None:
    if shared := int(np.isin(in_first, in_second).sum()):
        raise LeakError(f"{first} and {second} share {shared:,} {what}.")

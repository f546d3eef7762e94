"""What every corpus must pass before a row is written."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from dataset_builder.languages.columns import Keys, among
from dataset_builder.languages.configs import Config, Corpus, DerivedConfig
from dataset_builder.support.errors import LeakError


def check_promises(config: Config, corpus: Corpus) -> None:
    """Raises `LeakError` if a split repeats a pair, or if two splits share one and neither is a subset of the other."""
    if isinstance(config, DerivedConfig):  # Its splits are all the same test pairs, which passed as the source's.
        return
    by_language: dict[str, Corpus] = defaultdict(dict)
    for name, split in corpus.items():
        for part in split.parts:
            by_language[part.language.name][name] = part
    for splits in by_language.values():
        _check(splits, config)


def _check(corpus: Corpus, config: Config) -> None:
    language = next(iter(corpus.values())).language
    columns, up_to_negation = language.columns, language.negation_is_a_leak
    written = {name: columns.pair_identities(split.pairs) for name, split in corpus.items()}
    for name, split in corpus.items():
        ordered = np.sort(written[name])
        if repeats := int((ordered[1:] == ordered[:-1]).sum()):
            raise LeakError(f"{name} repeats {repeats:,} pairs.")
        if split.within and not among(ordered, written[split.within]).all():
            raise LeakError(f"{name} is not within {split.within}.")

    def sentences(name: str) -> Keys:
        return columns.identities(np.concatenate([corpus[name].pairs.premises, corpus[name].pairs.hypotheses]))

    keys = {name: columns.pair_keys(split.pairs, up_to_negation) for name, split in corpus.items()}
    variants = "pairs, mirrors, paraphrases or negations" if up_to_negation else "pairs, mirrors or paraphrases"
    for first, second in combinations(corpus, 2):
        if first in _around(corpus, second) or second in _around(corpus, first):
            continue
        _refuse_shared(first, second, keys[first], keys[second], variants)
        if not config.shares_sentences and corpus[first].role != corpus[second].role:
            _refuse_shared(first, second, sentences(first), sentences(second), "sentences")


def _around(corpus: Corpus, name: str) -> Iterator[str]:
    """The splits that this one is a subset of."""
    while outer := corpus[name].within:
        yield outer
        name = outer


def _refuse_shared(first: str, second: str, in_first: Keys, in_second: Keys, what: str) -> None:
    if shared := int(among(in_first, in_second).sum()):
        raise LeakError(f"{first} and {second} share {shared:,} {what}.")

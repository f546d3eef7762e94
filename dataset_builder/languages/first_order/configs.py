"""The sampled configs of Mul and Zuidema's first-order language."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Config, Corpus, HeldOut, Request, Role, Split, checked_size
from dataset_builder.languages.finite.codes import pair_codes
from dataset_builder.languages.finite.slots import SlotLanguage, numbered
from dataset_builder.languages.first_order.population import population_of
from dataset_builder.languages.first_order.sampling import (
    INDEPENDENT_PER_MILLE,
    Lengths,
    PairSource,
    SentencePool,
    Share,
    Stream,
)
from dataset_builder.languages.first_order.sentences import NAME
from dataset_builder.languages.first_order.unseen_words import UnseenWordsConfig
from dataset_builder.languages.language import Language
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.relations import NO_RELATION, Relation
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError
from dataset_builder.support.permutations import shuffled_range
from dataset_builder.support.seeded_random import derive_key

DEFAULT_SIZE = 30_000
MAX_EQUIVALENT_PERCENT = 2
CONTRAST = "test_contrast"

_ROLES: dict[str, Role] = {
    "train": "train",
    "validation": "validation",
    "validation_unseen": "validation",
    "test": "test",
    CONTRAST: "test",
}


@dataclass(frozen=True)
class FolConfig(Config):
    agreed: bool = True
    """Whether to keep only the pairs on which `paper` and `complete` agree."""
    lengths: tuple[tuple[int, ...], tuple[int, ...]] | None = None
    """The seen and the unseen sentence lengths. Without them, the sentences are divided at random."""

    languages = (NAME,)

    @property
    def shares_sentences(self) -> bool:
        return self.lengths is not None

    @property
    def semantics(self) -> tuple[Semantics, ...]:
        return tuple(Semantics) if self.agreed else (Semantics.COMPLETE,)

    def held_out(self, language: Language, pairs: Pairs, seed: int) -> Iterator[HeldOut]:
        if self.lengths:
            unseen = partial(Lengths(self.lengths[1]).holds, numbered(language))
            yield HeldOut("test", "held-out length", unseen(pairs.premises) | unseen(pairs.hypotheses))

    def plan(self, seed: int) -> dict[str, tuple[SentencePool, int]]:
        """Each split's sentences and full size, in drawing order. Training comes last, so its size changes no test."""
        if self.lengths:
            seen, unseen = map(Lengths, self.lengths)
            return {
                "test": (unseen, 5_000),
                "validation_unseen": (unseen, 1_000),
                "validation": (seen, 2_500),
                "train": (seen, DEFAULT_SIZE),
            }
        key = derive_key(seed, "sentences")
        return {
            "test": (Share(70, 100, key), 7_500),
            CONTRAST: (Share(70, 100, key), 5_000),
            "validation": (Share(60, 70, key), 2_500),
            "train": (Share(0, 60, key), DEFAULT_SIZE),
        }

    def draw(self, language: Language, request: Request) -> Corpus:
        size = checked_size(request.size, DEFAULT_SIZE)
        drawing = _SplitDrawer(self, numbered(language), request)
        corpus = drawing.attempt(size)
        if corpus is None:
            # The message gives the largest size that works, which a binary search finds.
            sizes = range(1, min(size, 2 * drawing.population.related_count))
            most = bisect_left(sizes, True, key=lambda smaller: drawing.attempt(smaller) is None)
            advice = f"The most it can supply is --size {most}." if most else "It is too small to fill every split."
            raise InputError(f"This lexicon cannot supply {size:,} training rows for {self.name}. {advice}")
        return {name: corpus[name] for name in _ROLES if name in corpus}


_RANDOM = FolConfig("fol-random", "First-order pairs; training and test share no sentence")
CONFIGS = (
    _RANDOM,
    FolConfig("fol-complete", "Like fol-random, from every pair that the complete semantics relates", agreed=False),
    FolConfig("fol-unseen-length", "Train on lengths 5, 7 and 8, test on 6 and 9", lengths=((5, 7, 8), (6, 9))),
    FolConfig("fol-longer", "Train on lengths 5, 6 and 7, test on 8 and 9", lengths=((5, 6, 7), (8, 9))),
    UnseenWordsConfig("fol-unseen-words", "The test pairs of fol-random, with words replaced", _RANDOM),
)


class _SplitDrawer:
    """Draws one config. It keeps the pairs that it has labelled, so trying several sizes costs little more than one."""

    def __init__(self, config: FolConfig, language: SlotLanguage, request: Request) -> None:
        self.population = population_of(language, config.agreed)
        self._language = language
        self._plan = config.plan(request.seed)
        self._purpose = request.seed, config.name
        self._twins = Pairs.concatenate([])
        drawn = 0

        def report(count: int) -> None:
            nonlocal drawn
            drawn += count
            request.progress(f"{config.name}: labelling", drawn, None)

        self._streams = {
            (name, related): Stream(
                PairSource(language, config.agreed, pool, related, derive_key(*self._purpose, name, related)),
                request.workers,
                report,
            )
            for name, (pool, _) in self._plan.items()
            for related in (True, False)
        }

    def attempt(self, size: int) -> Corpus | None:
        """The corpus with `size` training rows, or None if the language runs out."""
        corpus: Corpus = {}
        taken = np.empty(0, np.int64)
        for name, (_, full_size) in self._plan.items():
            rows = size if name == "train" else max(full_size * min(size, DEFAULT_SIZE) // DEFAULT_SIZE, 2)
            split = self._contrast(rows // 2, taken) if name == CONTRAST else self._sample(name, rows, taken)
            if split is None:
                return None
            corpus[name] = split
            taken = np.concatenate([taken, self._language.columns.pair_keys(split.pairs)])
        return corpus

    def _sample(self, name: str, rows: int, taken: Ints) -> Split | None:
        """A split of related and independent pairs, in the paper's proportions. `taken` has earlier splits' keys."""

        def usable(pairs: Pairs) -> Pairs:
            return _cap_equivalents(self._fresh(pairs, taken), rows)

        independent = (rows * INDEPENDENT_PER_MILLE + 500) // 1000
        parts = []
        for related, count in ((True, rows - independent), (False, independent)):
            part = _enough(self._streams[name, related], count, usable)
            if part is None:
                return None
            parts.append(part)
        order = shuffled_range(rows, derive_key(*self._purpose, name))
        return Split(self._language, Pairs.concatenate(parts)[order], _ROLES[name])

    def _contrast(self, count: int, taken: Ints) -> Split | None:
        """A split of `count` related pairs, each followed by its twin, which is independent."""
        stream = self._streams[CONTRAST, True]

        def with_own_twin(pairs: Pairs) -> Pairs:
            """Those of the pairs that have a twin which no earlier pair has, and of which neither is taken."""
            self._twins = Pairs.concatenate([self._twins, stream.source.twins(pairs[len(self._twins) :])])
            twins = self._twins[: len(pairs)]
            usable = np.flatnonzero(twins.labels != NO_RELATION)
            for part in (pairs, twins):
                usable = usable[~np.isin(self._language.columns.pair_keys(part[usable]), taken)]
            _, first = np.unique(pair_codes(self._language, twins[usable]), return_index=True)
            return _cap_equivalents(pairs[usable[np.sort(first)]], 2 * count)

        related = _enough(stream, count, with_own_twin)
        if related is None:
            return None
        both = Pairs.concatenate([related, stream.source.twins(related)])
        couples = np.arange(2 * count).reshape(2, count).T
        return Split(self._language, both[couples.ravel()], "test", twins=both[couples[:, ::-1].ravel()])

    def _fresh(self, pairs: Pairs, taken: Ints) -> Pairs:
        return pairs[~np.isin(self._language.columns.pair_keys(pairs), taken)]


def _enough(stream: Stream, count: int, keep: Callable[[Pairs], Pairs]) -> Pairs | None:
    """The first `count` pairs that `keep` lets through. It must judge each pair by earlier ones alone."""
    asked = count
    while True:
        read = stream.first(asked)
        kept = keep(read)
        if len(kept) >= count:
            return kept[:count]
        if len(read) < asked:
            return None
        asked += max(2 * (count - len(kept)), asked // 16, 256)


def _cap_equivalents(pairs: Pairs, rows: int) -> Pairs:
    """The pairs, without the equivalent ones beyond a small share of `rows`. A small pool of sentences has too many.

    At most half of those that are kept are a sentence beside itself.
    """
    keep = pairs.labels != Relation.EQUIVALENCE
    room = rows * MAX_EQUIVALENT_PERCENT // 100
    paraphrases = copies = 0
    for index in np.flatnonzero(~keep).tolist():
        if paraphrases + copies == room:
            break
        if pairs.premises[index] != pairs.hypotheses[index]:
            keep[index], paraphrases = True, paraphrases + 1
        elif copies < paraphrases:
            keep[index], copies = True, copies + 1
    return pairs[keep]

"""Endless, repeatable streams of labelled first-order pairs from a pool of sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Candidates, Depths, Request
from dataset_builder.languages.finite.codes import pair_codes, replace_one_word
from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.languages.first_order.keys import meaning_count
from dataset_builder.languages.first_order.population import Population, population_of
from dataset_builder.logic.relations import NO_RELATION
from dataset_builder.support.arrays import Bools, Ints
from dataset_builder.support.permutations import permute, scramble, shuffled_range
from dataset_builder.support.seeded_random import derive_key
from dataset_builder.support.workers import Workers

INDEPENDENT_PER_MILLE = 235
"""So many of a thousand rows are independent pairs, as in the paper's data."""
_BLOCK = 1 << 15
_TWIN_ATTEMPTS = 40
_PROMPT_CANDIDATES = 60_000
_PROMPT_NEAR_MISSES = 2_000


class SentencePool(Protocol):
    """The sentences that one split may use."""

    def holds(self, language: SlotLanguage, codes: Ints) -> Bools:
        """Whether each of these sentences is in the pool."""


@dataclass(frozen=True)
class Share:
    """The sentences between two percentiles of a random order. A sentence and its paraphrases stay together."""

    start: int
    stop: int
    key: int

    def holds(self, language: SlotLanguage, codes: Ints) -> Bools:
        count, keys = meaning_count(language), language.columns.paraphrase_keys(codes)
        ranks = _all_ranks(count, self.key)[keys] if count <= _BLOCK else permute(keys, count, self.key)
        percentiles = ranks * 100 // count
        return (self.start <= percentiles) & (percentiles < self.stop)


_EVERY_SENTENCE = Share(0, 100, key=0)


@lru_cache(maxsize=4)
def _all_ranks(count: int, key: int) -> Ints:
    return permute(np.arange(count), count, key)


@dataclass(frozen=True)
class Lengths:
    """The sentences with one of these numbers of words."""

    lengths: tuple[int, ...]

    def holds(self, language: SlotLanguage, codes: Ints) -> Bools:
        return np.isin(sum(1 + (literal & 1) for literal in language.literals(codes)), self.lengths)


@dataclass(frozen=True)
class PairSource:
    """One shuffle of a pool's related or independent pairs. It is cut into blocks, which any process can compute."""

    language: SlotLanguage
    agreed: bool
    pool: SentencePool
    related: bool
    key: int

    @property
    def population(self) -> Population:
        return population_of(self.language, self.agreed)

    @property
    def size(self) -> int:
        return self.population.related_count if self.related else self.population.sentence_count**2

    def block(self, start: int) -> Pairs:
        """The usable pairs of the block that begins at this position of the shuffle."""
        population = self.population
        numbers = permute(np.arange(start, min(start + _BLOCK, self.size)), self.size, self.key)
        premises, hypotheses = population.related_pairs(numbers) if self.related else population.any_pairs(numbers)
        pairs = self._label(premises, hypotheses, self.related)
        return pairs[pairs.labels != NO_RELATION]

    def twins(self, pairs: Pairs) -> Pairs:
        """For each pair, an independent one from the pool with one word replaced. NO_RELATION if none turns up."""
        language = self.language
        twins = Pairs(pairs.premises.copy(), pairs.hypotheses.copy(), np.full(len(pairs), NO_RELATION))
        for attempt in range(_TWIN_ATTEMPTS):
            waiting = np.flatnonzero(twins.labels == NO_RELATION)
            if not len(waiting):
                break
            noise = scramble(pair_codes(language, pairs[waiting]), derive_key(self.key, "twin", attempt))
            tried = self._label(*replace_one_word(language, pairs[waiting], noise), related=False)
            twins.premises[waiting], twins.hypotheses[waiting] = tried.premises, tried.hypotheses
            twins.labels[waiting] = tried.labels
        return twins

    def _label(self, premises: Ints, hypotheses: Ints, related: bool) -> Pairs:
        """The pairs with their labels. One that is outside the pool, or not of the wanted sort, gets NO_RELATION."""
        language = self.language
        inside = self.pool.holds(language, premises)
        inside[inside] = self.pool.holds(language, hypotheses[inside])
        labels = np.full(len(premises), NO_RELATION)
        labels[inside] = self.population.labels(premises[inside], hypotheses[inside], related)
        return Pairs(premises, hypotheses, labels)


class Stream:
    """Reads a `PairSource` block by block, and keeps the pairs read so far."""

    def __init__(self, source: PairSource, workers: Workers, report: Callable[[int], None]) -> None:
        self.source = source
        self._workers = workers
        self._report = report
        self._read = Pairs.concatenate([])
        self._next = 0

    def first(self, count: int) -> Pairs:
        """The first `count` pairs, or all if there are fewer."""
        parts, have = [self._read], len(self._read)
        while have < count and self._next < self.source.size:
            stop = min(self._next + _BLOCK * self._workers.count, self.source.size)
            for part in self._workers.map(self.source.block, range(self._next, stop, _BLOCK)):
                parts.append(part)
                have += len(part)
                self._report(len(part))
            self._next = stop
        if len(parts) > 1:
            self._read = Pairs.concatenate(parts)
        return self._read[:count]


def fresh_pairs(language: SlotLanguage, key: int, depths: Depths) -> Iterator[Pairs]:
    related, independent = (
        PairSource(language, agreed=False, pool=_EVERY_SENTENCE, related=is_related, key=derive_key(key, is_related))
        for is_related in (True, False)
    )
    for start in range(0, related.size, _BLOCK):
        first = related.block(start)
        count = len(first) * INDEPENDENT_PER_MILLE // (1000 - INDEPENDENT_PER_MILLE)
        both = Pairs.concatenate([first, independent.block(start)[:count]])
        yield both[shuffled_range(len(both), derive_key(key, start))]


def fresh_twins(language: SlotLanguage, key: int, depths: Depths) -> Iterator[Pairs]:
    source = PairSource(language, agreed=False, pool=_EVERY_SENTENCE, related=True, key=key)
    for start in range(0, source.size, _BLOCK):
        related = source.block(start)
        twins = source.twins(related)
        found = np.flatnonzero(twins.labels != NO_RELATION)
        interleaved = np.stack([found, found + len(related)], 1).ravel()
        yield Pairs.concatenate([related, twins])[interleaved]


def prompt_candidates(language: SlotLanguage, request: Request) -> Candidates:
    key = derive_key(request.seed, "prompts", "fol")
    source = PairSource(language, agreed=True, pool=_EVERY_SENTENCE, related=True, key=key)
    related = Stream(source, request.workers, lambda count: None).first(_PROMPT_CANDIDATES)
    # The near misses are made from other pairs than those that end up as rows.
    return Candidates(related[:-_PROMPT_NEAR_MISSES], source.twins(related[-_PROMPT_NEAR_MISSES:]), source.key)

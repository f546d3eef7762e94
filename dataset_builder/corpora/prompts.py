"""Balanced test sets for language models, with near misses as their independent pairs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, product
from typing import ClassVar

import numpy as np

from dataset_builder.corpora.checks import check_no_leaks
from dataset_builder.corpora.families import sub_datasets
from dataset_builder.corpora.sampling import Share, Source, Stream, replace_one_word
from dataset_builder.corpora.shuffling import derive_key, scramble, shuffled, shuffled_range
from dataset_builder.corpora.splits import Pairs, Request, Split
from dataset_builder.logic.axioms import NOUNS, VERBS
from dataset_builder.logic.bulk import MonotonicityDecider
from dataset_builder.logic.relations import Relation
from dataset_builder.logic.semantics import Semantics
from dataset_builder.logic.sentences import FOL, Grammar, Language

TEST_ROWS_PER_RELATION = 100
FEW_SHOT_ROWS_PER_RELATION = 5
"""For each of the two languages."""

_CANDIDATES = 60_000
_ONSETS = ("bl", "dr", "fl", "gl", "kr", "pl", "sn", "thr", "tr", "v", "z")
_MIDDLES = ("abz", "ebv", "ilz", "olv", "umz", "urz", "ozv", "ivz")
_ENDINGS = ("ak", "ep", "ib", "op", "ut", "em")


@dataclass(frozen=True)
class PromptsConfig:
    name: str
    description: str

    grammar: ClassVar[Grammar] = FOL
    options: ClassVar[frozenset[str]] = frozenset()
    semantics: ClassVar[tuple[Semantics, ...]] = tuple(Semantics)

    def draw(self, request: Request) -> dict[str, list[Split]]:
        """Each split as its parts, one for each language in it."""
        first_order, monotonicity = _first_order(request), _monotonicity(request)
        fol_parts = {
            "few_shot": first_order(FEW_SHOT_ROWS_PER_RELATION),
            "test_fol": first_order(TEST_ROWS_PER_RELATION),
            "test_nonce": first_order(TEST_ROWS_PER_RELATION),
        }
        monotonicity_parts = {
            "few_shot": monotonicity(FEW_SHOT_ROWS_PER_RELATION),
            "test_monotonicity": monotonicity(TEST_ROWS_PER_RELATION),
        }
        check_no_leaks(fol_parts)
        check_no_leaks(monotonicity_parts)
        nonce = fol_parts["test_nonce"]
        return {
            "test_fol": [fol_parts["test_fol"]],
            "test_monotonicity": [monotonicity_parts["test_monotonicity"]],
            "test_nonce": [Split(nonce.language, nonce.pairs, substitution=_invented_words(request))],
            "few_shot": [fol_parts["few_shot"], monotonicity_parts["few_shot"]],
        }


def _first_order(request: Request) -> Callable[[int], Split]:
    source = Source(request.lexicon, True, Share(0, 100, 0), True, derive_key(request.seed, "prompts", "fol"))
    related = Stream(source, request.workers, lambda count: None).first(_CANDIDATES)
    # The near misses are made from other pairs than those that end up as rows.
    near_misses = source.twins(related[-2_000:])
    return _dealer(source.population.language, related[:-2_000], near_misses, source.key)


def _monotonicity(request: Request) -> Callable[[int], Split]:
    families, chosen = sub_datasets(request.lexicon, request.seed)
    language, key = families.language, derive_key(request.seed, "prompts", "monotonicity")
    pairs = Pairs.concatenate(chosen.values())
    pairs = pairs[shuffled_range(len(pairs), key)]
    related = pairs[pairs.labels != Relation.INDEPENDENCE]
    edited = replace_one_word(language, related, scramble(related.keys(language), key))
    return _dealer(language, related, Pairs(*edited, MonotonicityDecider(language)(*edited)), key)


def _dealer(language: Language, related: Pairs, near_misses: Pairs, key: int) -> Callable[[int], Split]:
    """Deals out so many rows of each relation at a time, and no two of them mean the same."""
    pairs = Pairs.concatenate([related, near_misses[near_misses.labels == Relation.INDEPENDENCE]])
    pairs = pairs[pairs.premises != pairs.hypotheses]
    pairs = pairs[np.sort(np.unique(pairs.meanings(language), return_index=True)[1])]
    decks: list[Iterator[int]] = [iter(np.flatnonzero(pairs.labels == relation).tolist()) for relation in Relation]
    hands = count()

    def deal(rows: int) -> Split:
        hand = [next(deck) for deck in decks for _ in range(rows)]
        return Split(language, pairs[np.array(shuffled(hand, derive_key(key, next(hands))))])

    return deal


def _invented_words(request: Request) -> dict[str, str]:
    """No two begin alike, so they are easy to tell apart."""
    key = derive_key(request.seed, "prompts", "words")
    rests = shuffled(["".join(parts) for parts in product(_MIDDLES, _ENDINGS)], key)
    stems = map(str.__add__, shuffled(_ONSETS, key), rests)
    nouns = {noun: f"{next(stems)}s" for noun in request.lexicon[NOUNS].words}
    return nouns | {verb: next(stems) for verb in request.lexicon[VERBS].words}

"""A stream of distinct labelled pairs of a language, outside any config. `fol_nli.generate` takes its start."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Depths, Request, Role, Split, checked_size
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.language import Language
from dataset_builder.support.errors import InputError
from dataset_builder.support.permutations import shuffled
from dataset_builder.support.seeded_random import derive_key

REPORT_EVERY = 200
_REPEATS_IN_A_ROW = 20_000


class DrawnPair(NamedTuple):
    """A labelled pair, with its sentences in the form in which the language's `Columns` holds them."""

    premise: Any
    hypothesis: Any
    label: int
    meaning: object
    """The key that it shares with its mirror and their paraphrases (see `Columns.pair_keys`)."""


def sample(language: Language, request: Request, depths: Depths) -> Split:
    """A split of `request.size` different pairs."""
    size = checked_size(request.size)
    rows, key = [], derive_key(request.seed, "generate", *(depths or [0]))
    for (row,) in islice(distinct_groups(language, key, checked_depths(language, depths)), size):
        rows.append(row)
        if len(rows) % REPORT_EVERY == 0:
            request.progress("Generating", len(rows), size)
    if len(rows) < size:
        raise InputError(f"The {language.name} language gave only {len(rows):,} different pairs, not {size:,}.")
    return as_split(language, rows, "train", request.seed)


def checked_depths(language: Language, depths: Depths) -> Depths:
    if depths is not None and not depths:
        raise InputError("Give at least one depth.")
    for depth in depths or ():
        if depth < 0 or (depth and not language.is_recursive):
            raise InputError(f"The {language.name} language has no sentences of depth {depth}.")
    return depths


def distinct_groups(
    language: Language, key: int, depths: Depths, twins: bool = False, up_to_negation: bool = False
) -> Iterator[list[DrawnPair]]:
    """Yields lists of one pair, or of two twins, and never repeats a pair.

    It ends after so many repeats in a row that few new pairs can be left.
    """
    columns, generator = language.columns, GENERATORS[language.name]
    batches = generator.fresh_twins if twins else generator.fresh_pairs
    if not batches:
        missing = "twins" if twins else "pairs but those of its configs"
        raise InputError(f"The {language.name} language draws no {missing}.")
    size = 2 if twins else 1
    seen: set[object] = set()
    repeats = 0
    for pairs in batches(language, key, depths):
        identities = columns.pair_identities(pairs).tolist()
        meanings = columns.pair_keys(pairs, up_to_negation).tolist()
        rows = [DrawnPair(*row, meaning) for row, meaning in zip(pairs, meanings, strict=True)]
        for start in range(0, len(rows), size):
            group = slice(start, start + size)
            if seen.isdisjoint(identities[group]):
                repeats = 0
                seen.update(identities[group])
                yield rows[group]
            else:
                repeats += 1
                if repeats == _REPEATS_IN_A_ROW:
                    return


def as_column(entries: list[Any]) -> Any:
    return np.fromiter(entries, np.int64 if isinstance(entries[0], int) else object, len(entries))


def as_split(language: Language, rows: list[DrawnPair], role: Role, seed: int, twins: bool = False) -> Split:
    """The rows as a shuffled split. With `twins`, each row at an even place must be followed by its twin."""
    premises, hypotheses, labels, _ = map(list, zip(*rows, strict=True))
    pairs = Pairs(as_column(premises), as_column(hypotheses), as_column(labels))
    order = np.array(shuffled(list(range(len(rows))), derive_key(seed, "order")))
    return Split(language, pairs[order], role, pairs[order ^ 1] if twins else None)

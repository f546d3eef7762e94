"""A stream of distinct labelled pairs of a language, outside any config. `fol_nli.generate` takes its start."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from dataset_builder.errors import InputError
from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import MAX_SIZE, Request, Role, Split
from dataset_builder.languages.generators import GENERATORS
from dataset_builder.languages.language import Language
from dataset_builder.permutations import shuffled
from dataset_builder.seeded_random import derive_key

_REPEATS_IN_A_ROW, REPORT_EVERY = 20_000, 200


class Row(NamedTuple):
    """A labelled pair, with its sentences in the form in which the language's `Columns` holds them."""

    premise: Any
    hypothesis: Any
    label: int
    meaning: object
    """The same for its mirror and their paraphrases."""


def sample(language: Language, request: Request, depth: int | None) -> Split:
    size = checked_size(request.size)
    if depth is not None and (depth < 0 or (depth and not language.is_recursive)):
        raise InputError(f"The {language.name} language has no sentences of depth {depth}.")
    rows = []
    for row in islice(distinct_rows(language, derive_key(request.seed, "generate", depth or 0), depth), size):
        rows.append(row)
        if len(rows) % REPORT_EVERY == 0:
            request.progress("Generating", len(rows), size)
    if len(rows) < size:
        raise InputError(f"The {language.name} language gave only {len(rows):,} different pairs, not {size:,}.")
    return as_split(language, rows, "train", request.seed)


def checked_size(size: int | None) -> int:
    if size is None or not 1 <= size <= MAX_SIZE:
        raise InputError(f"The size must be from 1 to {MAX_SIZE:,}, not {size}.")
    return size


def distinct_rows(language: Language, key: int, depth: int | None) -> Iterator[Row]:
    """The language's pairs without repeats. It ends after so many repeats in a row that few new pairs can be left."""
    columns, seen, repeats = language.columns, set(), 0
    if not (fresh_pairs := GENERATORS[language.name].fresh_pairs):
        raise InputError(f"The {language.name} language draws no pairs but those of its configs.")
    for pairs in fresh_pairs(language, key, depth):
        identities, meanings = columns.pair_identities(pairs).tolist(), columns.pair_keys(pairs).tolist()
        for row, identity, meaning in zip(pairs, identities, meanings, strict=True):
            repeats = repeats + 1 if identity in seen else 0
            if repeats == _REPEATS_IN_A_ROW:
                return
            if not repeats:
                seen.add(identity)
                yield Row(*row, meaning)


def as_column(entries: list[Any]) -> Any:
    return np.fromiter(entries, np.int64 if isinstance(entries[0], int) else object, len(entries))


def as_split(language: Language, rows: list[Row], role: Role, seed: int) -> Split:
    premises, hypotheses, labels, _ = map(list, zip(*shuffled(rows, derive_key(seed, "order")), strict=True))
    return Split(language, Pairs(as_column(premises), as_column(hypotheses), as_column(labels)), role)

"""Parses a whole batch of sentences at once, so that a tree model can compose them level by level.

The batch is one long row of phrases. Each round joins every two neighbours that the grammar lets it join at that point.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .configuration_siamese import SiameseConfig

(
    UNKNOWN, EDGE, NOT, QUANTIFIER, NOUN, VERB, THAT, BOTH, AND, EITHER, OR,
    NOUN_PHRASE, VERB_PHRASE, OBJECT_RELATIVE, RELATIVE, BOTH_HALF, AND_HALF, EITHER_HALF, OR_HALF,
    QUALIFIED_NOUN, SENTENCE,
) = range(21)  # fmt: skip

_RULES = {
    (QUANTIFIER, NOUN): NOUN_PHRASE,
    (QUANTIFIER, QUALIFIED_NOUN): NOUN_PHRASE,
    (VERB, NOUN_PHRASE): VERB_PHRASE,
    (NOUN_PHRASE, VERB): OBJECT_RELATIVE,
    (THAT, VERB_PHRASE): RELATIVE,
    (THAT, OBJECT_RELATIVE): RELATIVE,
    (NOUN, RELATIVE): QUALIFIED_NOUN,
    (BOTH, VERB_PHRASE): BOTH_HALF,
    (AND, VERB_PHRASE): AND_HALF,
    (BOTH_HALF, AND_HALF): VERB_PHRASE,
    (EITHER, VERB_PHRASE): EITHER_HALF,
    (OR, VERB_PHRASE): OR_HALF,
    (EITHER_HALF, OR_HALF): VERB_PHRASE,
    (NOUN_PHRASE, VERB_PHRASE): SENTENCE,
}
_NEGATIONS = {(NOT, word): word for word in (QUANTIFIER, NOUN, VERB)}
_KINDS = {
    "not": NOT, "quantifier": QUANTIFIER, "noun": NOUN, "verb": VERB,
    "that": THAT, "both": BOTH, "and": AND, "either": EITHER, "or": OR,
}  # fmt: skip

_FLAT_ROLES = {5: ("quantifier", "noun", "verb", "quantifier", "noun"), 3: ("quantifier", "predicate", "predicate")}
_FLAT_KINDS = {5: (QUANTIFIER, NOUN, VERB, QUANTIFIER, NOUN), 3: (QUANTIFIER, NOUN, VERB_PHRASE)}

Array = Any


def _table(rules: dict[tuple[int, int], int]) -> Array:
    table = np.zeros((SENTENCE + 1, SENTENCE + 1), np.int8)
    table[tuple(zip(*rules, strict=True))] = list(rules.values())
    return table


_FIRST_ROUND, _LATER_ROUNDS = _table(_NEGATIONS | {(NOT, VERB_PHRASE): VERB_PHRASE}), _table(_RULES)


class Level(NamedTuple):
    """One round's new nodes. A phrase is known by its first word, counted through the whole batch."""

    lefts: Array
    rights: Array
    ends: Array
    """The word after each node's last."""


def levels(tokens: Array, mask: Array, config: SiameseConfig) -> Iterator[Level]:
    """`tokens` are (sentences, length), padded on the right. The first level joins each `not` to its word."""
    # An edge stands after each sentence, and two before and after them all, so that any phrase has its neighbours.
    kinds = np.column_stack([_kinds(tokens, mask, config), np.full(len(mask), EDGE)])
    kept = np.column_stack([mask, np.ones(len(mask), bool)])
    row = np.concatenate([[EDGE, EDGE], kinds[kept], [EDGE, EDGE]])
    is_word = row != EDGE
    starts, table = is_word.cumsum() - is_word, _FIRST_ROUND
    while True:
        before, left, right, after = row[:-3], row[1:-2], row[2:-1], row[3:]
        joined = table[left, right]
        waits = (joined == NOUN_PHRASE) & ((after == THAT) | (after == RELATIVE))
        waits |= (joined == OBJECT_RELATIVE) & ((before != THAT) | (after == QUANTIFIER) | (after == NOUN_PHRASE))
        waits |= (joined == SENTENCE) & (before != EDGE)
        places = np.flatnonzero((joined != UNKNOWN) & ~waits) + 1
        if table is _LATER_ROUNDS and not len(places):
            break
        yield Level(starts[places], starts[places + 1], starts[places + 2])
        row[places] = joined[places - 1]
        left_over = np.ones(len(row), bool)
        left_over[places + 1] = False
        row, starts, table = row[left_over], starts[left_over], _LATER_ROUNDS
    if not ((row == EDGE) | (row == SENTENCE)).all():
        raise _malformed(config)


def _kinds(tokens: Array, mask: Array, config: SiameseConfig) -> Array:
    known_roles = tuple(config.token_roles or ())
    kind_of, fits = _role_tables(known_roles, config.vocab_size)
    if "that" in known_roles:
        return kind_of[tokens]
    # The two flat languages are told apart by their lengths, so a word without a role may stand anywhere.
    is_word = mask & (tokens != config.not_token_id)
    counts, kinds = is_word.sum(1), np.full(tokens.shape, NOT, np.int8)
    if config.untied and (counts == 5).any():
        raise ValueError("The untied model is defined for monotonicity sentences only.")
    for count in np.unique(counts).tolist():
        if count not in _FLAT_KINDS:
            raise _malformed(config)
        chosen = is_word & (counts == count)[:, None]
        if not fits[count][tokens[chosen].reshape(-1, count), np.arange(count)].all():
            raise _malformed(config)
        kinds[chosen] = np.tile(_FLAT_KINDS[count], int(chosen.sum()) // count)
    return kinds


@lru_cache(maxsize=16)
def _role_tables(known_roles: tuple[str, ...], vocab_size: int) -> tuple[Array, dict[int, Array]]:
    """Each token's kind. And for each length of flat sentence, which tokens may stand in which of its places."""
    # A word that was added after training has no role.
    roles = [*known_roles, *[""] * vocab_size][:vocab_size]
    fits = {
        count: np.array([[role in (wanted, "") for wanted in places] for role in roles])
        for count, places in _FLAT_ROLES.items()
    }
    return np.array([_KINDS.get(role, UNKNOWN) for role in roles], np.int8), fits


def _malformed(config: SiameseConfig) -> ValueError:
    if "that" in (config.token_roles or ()):
        return ValueError("This tree model needs sentences of the nested language, and one in this batch is not.")
    return ValueError(
        "A tree model needs sentences of the shape `[not] Q [not] N [not] V [not] Q [not] N` "
        "or `Q [not] A [not] B`, and one in this batch has neither."
    )

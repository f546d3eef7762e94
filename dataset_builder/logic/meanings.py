"""Numbers sentences so that paraphrases get the same number."""

from functools import lru_cache

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.logic.axioms import NOUNS, PREDICATES, VERBS
from dataset_builder.logic.lexicon import WordTable
from dataset_builder.logic.sentences import FOL, Language


def meaning_count(language: Language) -> int:
    if language.grammar is FOL:
        return 4 * language.radices[1] ** 2 * language.radices[2]
    return language.code_count


def meanings(language: Language, codes: Ints) -> Ints:
    """Equal for `all A V …` and `not some A not V …`, for `all A B` and `no A not B`, and for synonyms."""
    lexicon, quantifiers = language.lexicon, language.grammar.quantifiers
    if language.grammar is not FOL:
        quantifier, first, second = language.literals(codes)
        is_all = quantifier == 2 * quantifiers.index("all")
        same = _representatives(lexicon[PREDICATES])
        return language.code(
            [np.where(is_all, 2 * quantifiers.index("no"), quantifier), same[first], same[second ^ is_all]]
        )

    # The five parts of the normal form in census.py, on arrays.
    first, subject, verb, second, object_ = language.literals(codes)
    first_all, second_all = first >> 1 == quantifiers.index("all"), second >> 1 == quantifiers.index("all")
    signs = 2 * ((first ^ first_all) & 1) + ((first_all ^ verb ^ second ^ second_all) & 1)
    nouns, verbs = _representatives(lexicon[NOUNS]), _representatives(lexicon[VERBS])
    key: Ints = ((signs * len(nouns) + nouns[subject]) * len(nouns) + nouns[object_]) * len(verbs)
    return key + verbs[verb & ~1 | second_all]


def pair_meanings(language: Language, premises: Ints, hypotheses: Ints) -> Ints:
    """Equal for a pair, its mirror, and every paraphrase of either."""
    left, right = meanings(language, premises), meanings(language, hypotheses)
    return np.minimum(left, right) * meaning_count(language) + np.maximum(left, right)


@lru_cache(maxsize=8)
def _representatives(table: WordTable) -> Ints:
    """For each literal, the first one that is equivalent to it."""
    return np.array(table.theory.synonyms())

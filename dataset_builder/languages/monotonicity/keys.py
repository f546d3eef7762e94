"""Numbers monotonicity sentences by their meaning, and pairs by their pattern."""

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.finite.codes import CodeColumns, synonyms
from dataset_builder.lexicon.axioms import PREDICATES
from dataset_builder.support.arrays import Ints


class MonotonicityColumns(CodeColumns):
    noun_slots = (1,)

    def paraphrase_keys(self, column: Ints) -> Ints:
        """Each sentence's code once `all A B` is rewritten as `no A not B`, and each word as its first synonym."""
        language = self.language
        quantifier, first, second = language.literals(column)
        is_all = quantifier == 2 * language.quantifiers.index("all")
        without_all = np.where(is_all, 2 * language.quantifiers.index("no"), quantifier)
        first_synonym = synonyms(language.lexicon[PREDICATES])
        return language.code([without_all, first_synonym[first], first_synonym[second ^ is_all]])

    def negation_keys(self, column: Ints) -> Ints:
        """The paraphrase keys, with `no` rewritten as `some`. The language cannot deny `most`, `two` or `three`."""
        language = self.language
        quantifier, *arguments = language.literals(self.paraphrase_keys(column))
        no, some = (2 * language.quantifiers.index(word) for word in ("no", "some"))
        return language.code([np.where(quantifier == no, some, quantifier), *arguments])

    def pattern_keys(self, pairs: Pairs) -> Ints:
        """A number for each pair's pattern, which is all of the pair but the words of its first arguments."""
        left_quantifier, left_first, left_second = self.language.literals(pairs.premises)
        right_quantifier, right_first, right_second = self.language.literals(pairs.hypotheses)
        quantifiers, predicates, _ = self.language.radices
        keys = super().pattern_keys(pairs)
        for digit, radix in (
            (left_quantifier, quantifiers),
            (right_quantifier, quantifiers),
            (left_first & 1, 2),
            (right_first & 1, 2),
            (left_first >> 1 == right_first >> 1, 2),
            (left_second, predicates),
            (right_second, predicates),
        ):
            keys = keys * radix + digit
        return keys

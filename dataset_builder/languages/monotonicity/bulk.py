"""Labels arrays of sentence codes. Each pattern is decided once, when first met."""

import numpy as np

from dataset_builder.languages.finite.codes import word_relations
from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.lexicon.axioms import PREDICATES
from dataset_builder.logic.relations import NO_RELATION, Relation
from dataset_builder.support.arrays import Ints

_CROSSED = -1
"""The pattern of a pair that has one word both as a first and as a second argument. It has no label."""


class MonotonicityDecider:
    """Gives the label id of each pair of codes.

    A label depends only on the pair's pattern: its quantifiers, its negations, and two relations between words.
    """

    def __init__(self, language: SlotLanguage) -> None:
        self._language = language
        self._word_relations = word_relations(language.lexicon[PREDICATES])
        self._labels: dict[int, int] = {}

    def __call__(self, premises: Ints, hypotheses: Ints) -> Ints:
        premises, hypotheses = np.broadcast_arrays(premises, hypotheses)
        patterns = self._patterns(premises, hypotheses)
        distinct, examples, inverse = np.unique(patterns, return_index=True, return_inverse=True)
        for pattern, example in zip(distinct.tolist(), examples, strict=True):
            if pattern not in self._labels:
                pair = int(premises.flat[example]), int(hypotheses.flat[example])
                self._labels[pattern] = NO_RELATION if pattern == _CROSSED else self._decide(*pair)
        labels = np.array([self._labels[pattern] for pattern in distinct.tolist()], np.int64)
        return labels[inverse].reshape(premises.shape)

    def _patterns(self, premises: Ints, hypotheses: Ints) -> Ints:
        """A number for each pair's pattern."""
        literals = self._language.literals(premises), self._language.literals(hypotheses)
        (left_quantifier, right_quantifier), first_arguments, second_arguments = zip(*literals, strict=True)
        patterns = left_quantifier * self._language.radices[0] + right_quantifier
        for left, right in (first_arguments, second_arguments):
            relation = self._word_relations(left >> 1, right >> 1)
            patterns = ((patterns * len(Relation) + relation) * 2 + left % 2) * 2 + right % 2
        are_one_word = [first >> 1 == second >> 1 for first in first_arguments for second in second_arguments]
        return np.where(np.logical_or.reduce(are_one_word), _CROSSED, patterns)

    def _decide(self, premise: int, hypothesis: int) -> int:
        problem = self._language.problem(self._language.sentence(premise), self._language.sentence(hypothesis))
        relation = Relation.ruling_out(problem.impossible_cases())
        return NO_RELATION if relation is None else relation.value

"""Numbers the first-order pairs, and separately the related ones, so that either can be drawn uniformly.

In a large lexicon hardly any pair is related, so related pairs are listed, and not searched for. Under `complete` a
pair's label depends on only three things: how its two subjects can overlap, how its two objects can, and its two frames
(see bulk.py). Each of the three falls into a few groups. A *box* is one group of each, and all the pairs in a box have
one label. So we find the boxes whose label is a relation, and number the pairs through one box after another.

This only proposes pairs. Each one is labelled afresh before it becomes a row.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.languages.finite.whole import WholeLanguage
from dataset_builder.languages.first_order.bulk import FolDecider, census_words, meet
from dataset_builder.languages.first_order.census import noun_censuses
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.lexicon.theory import Venn
from dataset_builder.logic.relations import NO_RELATION, Relation
from dataset_builder.logic.worlds import members
from dataset_builder.support.arrays import Bools, Ints, Numbering
from dataset_builder.support.errors import InputError

# Up to these, a pair of sentence codes fits one 64-bit key.
MAX_NOUNS, MAX_VERBS = 500, 80


class _Groups:
    """The cells of a square table, grouped by value. Groups are in order of first appearance."""

    def __init__(self, table: Ints) -> None:
        values, first, inverse = np.unique(table.ravel(), return_index=True, return_inverse=True)
        self.values = values[np.argsort(first)]
        groups = np.argsort(np.argsort(first))[inverse]
        self.sizes = np.bincount(groups)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self._cells = np.argsort(groups, kind="stable")
        self._side = len(table)

    def member(self, groups: Ints, ranks: Ints) -> tuple[Ints, Ints]:
        """The row and the column of the cell that has this rank in this group. It works on arrays."""
        return np.divmod(self._cells[self._starts[groups] + ranks], self._side)


class Population:
    """The numbering of all pairs and of related pairs. With `agreed`, only those that both semantics label alike."""

    def __init__(self, language: SlotLanguage, agreed: bool) -> None:
        lexicon = language.lexicon
        if len(lexicon[NOUNS].words) > MAX_NOUNS or len(lexicon[VERBS].words) > MAX_VERBS:
            raise InputError(f"`build` takes a lexicon of at most {MAX_NOUNS} nouns and {MAX_VERBS} verbs.")
        self.language = language
        self._complete = FolDecider(self.language, Semantics.COMPLETE)
        self._paper = FolDecider(self.language, Semantics.PAPER) if agreed else None
        self._noun_literals = self.language.radices[1]
        frames = np.arange(16 * self.language.radices[2])
        self._frames = frames[frames & 4 == 0]  # The paper's data never negates the object's quantifier.
        self.sentence_count = self._noun_literals**2 * len(self._frames)

        venns: Numbering[Venn] = Numbering()
        self._nouns = _Groups(self._overlaps(venns))
        self._frame_pairs = _Groups(self._complete.claim_sets(self._frames[:, None], self._frames[None]))
        self._boxes = self._related_boxes([venns.values[value] for value in self._nouns.values], agreed)
        subjects, objects, frame_pairs = self._boxes
        volumes = self._nouns.sizes[subjects] * self._nouns.sizes[objects] * self._frame_pairs.sizes[frame_pairs]
        self._box_starts = np.cumsum(volumes) - volumes
        self.related_count = int(volumes.sum())

    def sentences(self, numbers: Ints) -> Ints:
        """The codes of the sentences that have these numbers, which are below `sentence_count`."""
        nouns, frames = np.divmod(numbers, len(self._frames))
        return self._complete.join(*np.divmod(nouns, self._noun_literals), self._frames[frames])

    def any_pairs(self, numbers: Ints) -> tuple[Ints, Ints]:
        """The premises and hypotheses of the pairs that have these numbers, among all pairs."""
        left, right = np.divmod(numbers, self.sentence_count)
        return self.sentences(left), self.sentences(right)

    def related_pairs(self, numbers: Ints) -> tuple[Ints, Ints]:
        """The premises and hypotheses of the pairs that have these numbers, which are below `related_count`."""
        boxes = np.searchsorted(self._box_starts, numbers, side="right") - 1
        rest, parts = numbers - self._box_starts[boxes], []
        for table, groups in zip((self._nouns, self._nouns, self._frame_pairs), self._boxes[:, boxes], strict=True):
            rest, ranks = np.divmod(rest, table.sizes[groups])
            parts.append(table.member(groups, ranks))
        premises, hypotheses = (
            self._complete.join(subjects, objects, self._frames[frames])
            for subjects, objects, frames in zip(*parts, strict=True)
        )
        return premises, hypotheses

    def labels(self, premises: Ints, hypotheses: Ints, related: bool) -> Ints:
        """Each pair's label, or NO_RELATION where it is not of the wanted sort or the semantics disagree."""
        labels = (self._paper or self._complete)(premises, hypotheses)
        wanted: Bools = (labels != NO_RELATION) & ((labels != Relation.INDEPENDENCE) == related)
        if self._paper:
            wanted[wanted] = self._complete(premises[wanted], hypotheses[wanted]) == labels[wanted]
        return np.where(wanted, labels, NO_RELATION)

    def _overlaps(self, venns: Numbering[Venn]) -> Ints:
        """For each two noun literals, the number of their Venn diagram."""
        plain: Numbering[Venn] = Numbering()
        words = range(0, self._noun_literals, 2)
        by_words = np.array(
            [[plain(self._complete.noun_theory.venn((first, second))) for second in words] for first in words]
        )
        by_signs = np.array([[venns(venn.negating(signs)) for signs in range(4)] for venn in plain.values])
        literals = np.arange(self._noun_literals)
        left, right = literals[:, None], literals[None]
        table: Ints = by_signs[by_words[left >> 1, right >> 1], left % 2 + 2 * (right % 2)]
        return table

    def _related_boxes(self, venns: list[Venn], agreed: bool) -> Ints:
        """The triples (subject group, object group, frame group) whose pairs are related, as three rows."""
        # `paper` knows nothing of two nouns that the lexicon does not relate, and finds no relation through them.
        usable = [group for group, venn in enumerate(venns) if not agreed or venn.allowed != 0b1111]
        groups = np.array(list(product(usable, usable)))
        by_nouns = census_words(
            noun_censuses(_side_by_side(venns[subjects], venns[objects])) for subjects, objects in groups
        )
        by_claims = self._complete.claim_words()[self._frame_pairs.values]
        rows, frames = np.nonzero([meet(words, by_claims) < Relation.INDEPENDENCE for words in by_nouns])
        return np.vstack([groups[rows].T, frames])


def _side_by_side(subjects: Venn, objects: Venn) -> Venn:
    """The Venn diagram of two subjects and two objects, if the subjects and objects do not constrain each other."""

    def cross(subject_kinds: int, object_kinds: int) -> int:
        return sum(subject_kinds << 4 * kind for kind in members(object_kinds))

    demands = [cross(demand, objects.allowed) for demand in subjects.demands]
    demands += [cross(subjects.allowed, demand) for demand in objects.demands]
    return Venn(cross(subjects.allowed, objects.allowed), frozenset(demands))


@lru_cache(maxsize=2)
def population_of(language: SlotLanguage, agreed: bool) -> Population:
    return Population(language, agreed)


def whole_language(language: SlotLanguage, max_sentences: int) -> WholeLanguage:
    """The sentences that the configs draw from, which never negate the object's quantifier."""
    population = Population(language, agreed=False)
    if population.sentence_count > max_sentences:
        raise InputError(f"--exhaustive takes up to {max_sentences:,} sentences, not {population.sentence_count:,}.")
    codes = np.sort(population.sentences(np.arange(population.sentence_count)))
    first, subject, verb, *object_phrase = language.literals(codes)
    deciders = {semantics: FolDecider(language, semantics) for semantics in Semantics}
    return WholeLanguage(
        sentences=[str(language.sentence(code)) for code in codes.tolist()],
        negations=np.searchsorted(codes, language.code([first ^ 1, subject, verb, *object_phrase])),
        # `all A V` is `not some A not V`: the other quantifier, and both `not`s turned over.
        paraphrases=np.searchsorted(codes, language.code([first ^ 3, subject, verb ^ 1, *object_phrase])),
        labels=lambda premises, semantics: deciders[semantics](codes[premises, None], codes[None]),
    )

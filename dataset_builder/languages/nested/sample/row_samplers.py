"""The kinds of rows that the nested config has. Each function draws one group: two twins, or a single row.

A group's number settles its depth and label, so that every stretch of a split is balanced.
"""

from collections.abc import Sequence

from dataset_builder.languages.nested.sample.natural_logic import NaturalLogic
from dataset_builder.languages.nested.sample.pair_sampler import SAME_MEANING, LabelledPair, PairFilter, Sampler, always
from dataset_builder.languages.nested.syntax.constructions import CENTRE_EMBEDDING, survey
from dataset_builder.languages.nested.syntax.paraphrase import without_double_not
from dataset_builder.lexicon.axioms import VERBS
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.logic.relations import Relation
from dataset_builder.support.seeded_random import SeededRandom

_ONE_WAY = (Relation.FORWARD_ENTAILMENT, Relation.BACKWARD_ENTAILMENT, Relation.ALTERNATION, Relation.COVER)
_LABELS = (*_ONE_WAY, Relation.EQUIVALENCE, *_ONE_WAY, Relation.NEGATION)
_TRAINING_DEPTHS = (0, 1, 2, 1, 2, 1, 2)
_TRIES_FOR_A_LABEL = 20
_EASY_ROWS = 3
"""So many easy rows follow each round of the labels in training."""


def held_out_verb(lexicon: Lexicon) -> str:
    verbs = lexicon[VERBS].words
    return "fear" if "fear" in verbs else verbs[-1]


def twins(sampler: Sampler, number: int, depths: Sequence[int], wanted: PairFilter = always) -> Sequence[LabelledPair]:
    """A related pair, and one that has another label because of one word in a deepest clause."""
    rounds, turn = divmod(number, len(_LABELS))
    depth = depths[rounds % len(depths)]
    return near_miss(sampler, depth, _LABELS[turn], depth, wanted, wanted)


def near_miss(
    sampler: Sampler, depth: int, label: Relation, level: int | None, first: PairFilter, second: PairFilter
) -> Sequence[LabelledPair]:
    """A related pair that meets `first`, and its twin, which meets `second`."""

    def suits(twin: LabelledPair) -> bool:
        # Nearly every other twin is independent, which would make that half of all the labels.
        return (label not in SAME_MEANING or twin.label is not Relation.INDEPENDENCE) and second(twin)

    def attempt() -> tuple[LabelledPair, LabelledPair] | None:
        row = sampler.related(depth, label, first)
        twin = row and sampler.twin(row, level, suits)
        return (row, twin) if row and twin else None

    return sampler.until_found(attempt)


def with_label(sampler: Sampler, depth: int, label: Relation, rng: SeededRandom) -> LabelledPair | None:
    """One row with this label, for a task. An independent pair is made as the twin of a related one."""
    for _ in range(_TRIES_FOR_A_LABEL):
        row = sampler.related(depth, rng.choice(_ONE_WAY) if label is Relation.INDEPENDENCE else label)
        if row and row.label is not label:
            row = sampler.twin(row, depth, lambda twin: twin.label is label)
        if row:
            premise, hypothesis = without_double_not(row.premise), without_double_not(row.hypothesis)
            if premise != hypothesis:
                return LabelledPair(premise, hypothesis, label)
    return None


def for_training(sampler: Sampler, number: int, depths: Sequence[int] = _TRAINING_DEPTHS) -> Sequence[LabelledPair]:
    """A group for training: mostly twins, of which half differ in a deepest clause and half anywhere.

    Models learn little from near misses alone, so some groups are one pair whose sentences are far apart.
    """
    depth, turn = depths[number % len(depths)], number % (len(_LABELS) + _EASY_ROWS)
    if turn < len(_LABELS):
        # With an even number of depths, the parity of `number` would go with the depth.
        differs_deepest = (number if len(depths) % 2 else number // len(depths)) % 2
        return near_miss(sampler, depth, _LABELS[turn], depth if differs_deepest else None, always, always)
    draw = sampler.unaligned if turn == len(_LABELS) else sampler.loosely_edited
    return [sampler.until_found(lambda: draw(depth))]


def centre_embedded(sampler: Sampler, number: int) -> Sequence[LabelledPair]:
    return twins(sampler, number, (2,), lambda row: any(CENTRE_EMBEDDING in survey(side).kinds for side in row[:2]))


def with_held_out_verb(sampler: Sampler, number: int) -> Sequence[LabelledPair]:
    verb = held_out_verb(sampler.lexicon)
    return twins(sampler, number, (1, 2), lambda row: any(verb in survey(side).relative_verbs for side in row[:2]))


def beyond_natural_logic(sampler: Sampler, number: int) -> Sequence[LabelledPair]:
    solver = NaturalLogic(sampler.lexicon)

    def missed(row: LabelledPair) -> bool:
        return solver.relation(row.premise, row.hypothesis) is not row.label

    rounds, turn = divmod(number, len(_ONE_WAY))
    return near_miss(sampler, 1 + rounds % 2, _ONE_WAY[turn], 1 + rounds % 2, missed, always)


def unaligned(sampler: Sampler, number: int) -> Sequence[LabelledPair]:
    """Two sentences that were drawn independently and happen to be related, with a twin."""

    def attempt() -> tuple[LabelledPair, LabelledPair] | None:
        row = sampler.unaligned(1)
        twin = row and row.label is not Relation.INDEPENDENCE and sampler.twin(row, 1)
        return (row, twin) if row and twin else None

    return sampler.until_found(attempt)

"""Decides whether two monotonicity sentences can be true together, exactly, `most` included.

A world matters only by how many individuals live in each Venn region of the pair's words. Every sentence, true or
false, is one inequality over those sizes. For `most dog bark`, give each dog that barks a score of 1, each other dog
-1, and anything else 0. The sentence says that the total is at least 1. With two sentences, an individual is a *step*
in {-1, 0, 1}², and a world is a walk that must end at or beyond the two thresholds.

First we place one witness for each existential axiom, in every possible way. What is then missing, (u, v), must be made
up by further individuals. A step that another step matches or beats in both scores can be replaced by that one, and (0,
0) does nothing. That leaves at most two useful steps. Going through the pairs that can remain shows that neither is
needed more than |u| + |v| times: the worst is (1, -1) with (0, 1), taken u and u + v times. So the bounded loop below
misses no world.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from dataset_builder.languages.finite.slots import terms_of
from dataset_builder.languages.sentence import Sentence
from dataset_builder.lexicon.theory import Theory, Venn
from dataset_builder.logic.relations import Case
from dataset_builder.logic.worlds import members

Scores = tuple[int, int]
"""What one individual adds to the totals of the two sentences."""


class Inequality(NamedTuple):
    """`inside` × |A and B| + `outside` × |A and not B| ≥ `threshold`."""

    inside: int
    outside: int
    threshold: int

    def __invert__(self) -> "Inequality":
        return Inequality(-self.inside, -self.outside, 1 - self.threshold)

    def score(self, in_first: int, in_second: int) -> int:
        return in_first * (self.inside if in_second else self.outside)


QUANTIFIERS = {
    "all": Inequality(0, -1, 0),
    "some": Inequality(1, 0, 1),
    "no": Inequality(-1, 0, 0),
    "most": Inequality(1, -1, 1),
    "two": Inequality(1, 0, 2),
    "three": Inequality(1, 0, 3),
}


def argument_literals(theory: Theory, premise: Sentence, hypothesis: Sentence) -> list[int]:
    """The two first arguments, then the two second ones."""
    return [theory.literal(terms_of(sentence)[slot]) for slot in (1, 2) for sentence in (premise, hypothesis)]


def population(theory: Theory, premise: Sentence, hypothesis: Sentence, case: Case) -> Sequence[int] | None:
    """The region of each individual of a world in which the case holds, or None if there is no such world."""
    first, second = QUANTIFIERS[terms_of(premise)[0].word], QUANTIFIERS[terms_of(hypothesis)[0].word]
    venn = theory.venn(argument_literals(theory, premise, hypothesis))
    return _solve(venn, first if case.premise else ~first, second if case.hypothesis else ~second)


@lru_cache(maxsize=1 << 16)
def _solve(venn: Venn, first: Inequality, second: Inequality) -> tuple[int, ...] | None:
    """The regions of a set of individuals that meets the demands and both inequalities, or None."""
    # A region's four bits follow `argument_literals`.
    steps = {
        region: (first.score(region & 1, region >> 2 & 1), second.score(region >> 1 & 1, region >> 3))
        for region in members(venn.allowed)
    }
    # For each shortfall that placing the witnesses can leave, one way to place them.
    placements: dict[Scores, tuple[int, ...]] = {(first.threshold, second.threshold): ()}
    for demand in sorted(venn.demands):
        placements = {
            (u - steps[region][0], v - steps[region][1]): (*placed, region)
            for (u, v), placed in placements.items()
            for region in members(demand)
        }
    region_of = {step: region for region, step in steps.items()}
    best = tuple(step for step in region_of if not any(_beats(other, step) for other in region_of))
    for shortfall in sorted(placements, key=sum):
        extra = _make_up(shortfall, best)
        if extra is not None:
            return placements[shortfall] + tuple(region_of[step] for step in extra)
    return None


def _beats(step: Scores, other: Scores) -> bool:
    return step != other and step[0] >= other[0] and step[1] >= other[1]


@cache
def _make_up(shortfall: Scores, steps: tuple[Scores, ...]) -> tuple[Scores, ...] | None:
    """Further individuals, as steps, whose scores add up to the shortfall. None if there are no such steps."""
    u, v = shortfall
    times = range(abs(u) + abs(v) + 1)
    for (first, second), of_first, of_second in product(combinations_with_replacement(steps, 2), times, times):
        if of_first * first[0] + of_second * second[0] >= u and of_first * first[1] + of_second * second[1] >= v:
            return (first,) * of_first + (second,) * of_second
    return None

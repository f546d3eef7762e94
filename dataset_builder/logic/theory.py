"""Axioms about one table of words, and their exact projection onto the few words of one pair.

A universal axiom is an implication between two literals. A set of those is satisfied by anything
that is closed under them and holds no literal together with its opposite, and any such partial
description extends to a full one (give each open word the value that `complete` gives it). So some
literals can be true of one individual exactly when no two of them clash, and that is a look-up in
the transitive closure. An existential axiom needs one individual, of which the pair's words see only
the literals that it implies. Nothing here enumerates the combinations of all words.

This needs every literal to be possible on its own, which `Lexicon` checks on loading.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from dataset_builder.logic.axioms import Axiom, Term
from dataset_builder.logic.relations import CASES, Relation


def members(mask: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


@cache
def regions_inside(count: int) -> tuple[int, ...]:
    """For each of `count` circles of a Venn diagram, the mask of the regions inside it."""
    return tuple(sum(1 << region for region in range(1 << count) if region >> circle & 1) for circle in range(count))


class Venn(NamedTuple):
    """What a theory says about a few literals. Bit i of a region's number tells if literal i holds there."""

    allowed: int
    """The mask of regions that may be inhabited."""
    demands: frozenset[int]
    """Masks of allowed regions. Each must have an inhabitant."""

    def negating(self, literals: int) -> "Venn":
        """The same diagram, drawn for the opposites of the literals in this mask."""
        return Venn(_reflect(self.allowed, literals), frozenset(_reflect(demand, literals) for demand in self.demands))


@lru_cache(maxsize=1 << 16)
def _reflect(regions: int, literals: int) -> int:
    return sum(1 << (region ^ literals) for region in members(regions))


@cache
def _relation(if_true: int, if_false: int) -> Relation | None:
    """From what one word and its negation imply of another: bit 0 that it is true, bit 1 that it is false."""
    impossible = (case for case in CASES if (if_true if case.premise else if_false) >> case.hypothesis & 1)
    return Relation.ruling_out(frozenset(impossible))


class Theory:
    """Literal 2i is word i and literal 2i + 1 its negation. A description is a mask of literals."""

    def __init__(self, words: Sequence[str], axioms: Iterable[Axiom]) -> None:
        self.words = tuple(words)
        self._positions = {word: position for position, word in enumerate(self.words)}
        self._arrows: list[list[int]] = [[] for _ in range(2 * len(self.words))]
        self._implied: dict[int, int] = {}
        self._existential: list[list[int]] = []
        for axiom in axioms:
            literals = [self.literal(term) for term in axiom.terms]
            if axiom.universal:
                self._arrows[literals[0]].append(literals[1])
                self._arrows[literals[1] ^ 1].append(literals[0] ^ 1)
            else:
                self._existential.append(literals)

    def literal(self, term: Term) -> int:
        return 2 * self._positions[term.word] + term.negated

    def implied(self, literal: int) -> int:
        """The description of everything that follows from a literal, itself included."""
        if literal not in self._implied:
            reached, frontier = 0, [literal]
            while frontier:
                step = frontier.pop()
                if step in self._implied:
                    reached |= self._implied[step]
                elif not reached >> step & 1:
                    reached |= 1 << step
                    frontier += self._arrows[step]
            self._implied[literal] = reached
        return self._implied[literal]

    def describe(self, literals: Iterable[int]) -> int:
        description = 0
        for literal in literals:
            description |= self.implied(literal)
        return description

    def describe_region(self, literals: Sequence[int], region: int) -> int:
        return self.describe(literal ^ (~region >> circle & 1) for circle, literal in enumerate(literals))

    def consistent(self, description: int) -> bool:
        return not description & (description >> 1) & self._plain_literals

    def complete(self, description: int) -> frozenset[str]:
        """The words that are true of an individual so described, taking open words as false."""
        for position in range(len(self.words)):
            if not description >> 2 * position & 3:
                description |= self.implied(2 * position + 1)
        return frozenset(self.words[literal // 2] for literal in members(description & self._plain_literals))

    def relation(self, left: str, right: str) -> Relation | None:
        """How two words are related through all the universal axioms."""
        first, second = 2 * self._positions[left], 2 * self._positions[right]
        return _relation(self.implied(first) >> second & 3, self.implied(first + 1) >> second & 3)

    @cached_property
    def demands(self) -> list[int]:
        """One description for each existential axiom."""
        return [self.describe(literals) for literals in self._existential]

    def venn(self, literals: Sequence[int]) -> Venn:
        """Project the theory onto these literals."""
        insides = regions_inside(len(literals))
        allowed = (1 << (1 << len(literals))) - 1
        for index, (literal, inside) in enumerate(zip(literals, insides, strict=True)):
            if_true, if_false = self.implied(literal), self.implied(literal ^ 1)
            for other, other_inside in zip(literals[:index], insides, strict=False):
                for implied, side in ((if_true >> (other & ~1), inside), (if_false >> (other & ~1), ~inside)):
                    if implied & 3:
                        holds = implied >> (other & 1) & 1
                        allowed &= ~(side & (~other_inside if holds else other_inside))

        # Demands that say the same of these literals move as one group, however many there are.
        groups = [((1 << len(self.demands)) - 1, allowed)]
        for literal, inside in zip(literals, insides, strict=True):
            need_true, need_false = self._demands_implying[literal], self._demands_implying[literal ^ 1]
            choices = ((need_true, inside), (need_false, ~inside), (~(need_true | need_false), -1))
            groups = [(part, where & side) for group, where in groups for who, side in choices if (part := group & who)]
        # A world is never empty, which makes `allowed` a demand too.
        return Venn(allowed, frozenset([allowed, *(where for _, where in groups)]))

    @cached_property
    def _plain_literals(self) -> int:
        return (4 ** len(self.words) - 1) // 3

    @cached_property
    def _demands_implying(self) -> list[int]:
        """For each literal, the mask of demands whose witness it is true of."""
        mentioning = [0] * len(self._arrows)
        for index, literals in enumerate(self._existential):
            for literal in literals:
                mentioning[literal] |= 1 << index
        masks = [0] * len(self._arrows)
        for literal in range(len(masks)):
            # By contraposition, what implies a literal is the opposite of what its opposite implies.
            for opposite in members(self.implied(literal ^ 1)):
                masks[literal] |= mentioning[opposite ^ 1]
        return masks

"""Works out what all the axioms about a table of words say about the few words of one pair.

Take `Romans < Italians` and `Italians | Germans`. A pair about Romans and Germans needs to know only that nothing is
both. That is the *projection* of the axioms on its two words. It is found without listing combinations of all words:

- A universal axiom is an implication between two literals, where a literal is a word or its negation. So the axioms
  form a graph, and we keep its transitive closure.
- Some literals can be true of one individual exactly when no two of them clash in that closure. This is because a set
  of literals that is closed under implication, and has no word with both signs, extends to all words (see `complete`).
- An existential axiom needs one individual, its witness. The pair sees only the literals that are implied for that one.

This needs every literal to be possible on its own, which `Lexicon` checks on loading.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from dataset_builder.lexicon import graphs
from dataset_builder.lexicon.axioms import Axiom
from dataset_builder.logic.relations import CASES, Relation
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import members

_PROJECTIONS_KEPT = 256
_EVERY_REGION = ~0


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


@dataclass(frozen=True, eq=False)
class Projection:
    """What a theory says about some words. Unlike a `Venn`, it does not double in size with each of them.

    Its literals and descriptions are numbered as in a `Theory` that has only these words.
    """

    words: tuple[str, ...]
    excluded: list[tuple[int, int]]
    """The pairs of literals that are never true together."""
    demands: dict[int, int]
    """The description of each existential axiom's witness, by the axiom's position. Axioms that ask no more than
    another are left out.
    """

    def term(self, literal: int) -> SignedWord:
        return SignedWord(self.words[literal // 2], bool(literal % 2))


@lru_cache(maxsize=1 << 16)
def _reflect(regions: int, literals: int) -> int:
    """The regions of a Venn diagram, renumbered as if the literals of this mask were their opposites."""
    return sum(1 << (region ^ literals) for region in members(regions))


@cache
def _relation(if_true: int, if_false: int) -> Relation | None:
    """The relation of two words, from what follows for the second if the first is true, and if it is false.

    Each argument has two bits: bit 0 says that the second word is then true, and bit 1 that it is false.
    """
    impossible = (case for case in CASES if (if_true if case.premise else if_false) >> case.hypothesis & 1)
    return Relation.ruling_out(frozenset(impossible))


class Theory:
    """The implication graph of one table's axioms, with its transitive closure.

    Literal 2i is word i, and 2i + 1 is its negation, so `literal ^ 1` is the opposite of a literal. A *description* is
    a mask of literals that is closed under implication. It stands for what is known of one individual.
    """

    def __init__(self, words: Sequence[str], axioms: Iterable[Axiom]) -> None:
        self.words = tuple(words)
        self._positions = {word: position for position, word in enumerate(self.words)}
        self._arrows: list[list[int]] = [[] for _ in range(2 * len(self.words))]
        self._reasons: dict[tuple[int, int], Axiom] = {}
        self.existential: list[Axiom] = []
        for axiom in axioms:
            if axiom.universal:
                first, second = map(self.literal, axiom.terms)
                for source, target in ((first, second), (second ^ 1, first ^ 1)):
                    self._arrows[source].append(target)
                    self._reasons.setdefault((source, target), axiom)
            else:
                self.existential.append(axiom)
        self._components = graphs.components(self._arrows)
        single_bits = [1 << literal for literal in range(len(self._arrows))]
        self._implied = graphs.gather(self._arrows, self._components, single_bits)
        self._plain_literals: int = (4 ** len(self.words) - 1) // 3  # The mask 0101…01
        self._projections: dict[tuple[str, ...], Projection] = {}

    def knows(self, words: set[str]) -> bool:
        return self._positions.keys() >= words

    def literal(self, term: SignedWord) -> int:
        return 2 * self._positions[term.word] + term.negated

    def term(self, literal: int) -> SignedWord:
        return SignedWord(self.words[literal // 2], bool(literal % 2))

    def implied(self, literal: int) -> int:
        """The description of everything that follows from a literal, itself included."""
        return self._implied[literal]

    def implies(self, literal: int, other: int) -> bool:
        return bool(self._implied[literal] >> other & 1)

    def synonyms(self) -> list[int]:
        """For each literal, the first one that is equivalent to it."""
        first = [0] * len(self._arrows)
        for component in self._components:
            least = min(component)
            for literal in component:
                first[literal] = least
        return first

    def chains_to(self, goal: int) -> dict[int, tuple[Axiom, int]]:
        """For each literal that implies `goal`, nearest first: the next axiom on the way, and where it leads."""
        # By contraposition, what implies a literal is the opposite of what its opposite implies.
        before = graphs.shortest_paths(self._arrows, goal ^ 1)
        return {node ^ 1: (self._reasons[last, node], last ^ 1) for node, last in before.items() if node != last}

    def chain(self, start: int, goal: int) -> list[Axiom]:
        """The fewest axioms that lead from one literal to another, in order. Empty if none do."""
        steps, axioms = self.chains_to(goal), []
        while start in steps:
            axiom, start = steps[start]
            axioms.append(axiom)
        return axioms

    def describe(self, literals: Iterable[int]) -> int:
        """The description of an individual of which these literals are true."""
        description = 0
        for literal in literals:
            description |= self._implied[literal]
        return description

    def describe_region(self, literals: Sequence[int], region: int) -> int:
        """The description of an individual in one region of the literals' Venn diagram."""
        return self.describe(
            literal if region >> circle & 1 else literal ^ 1 for circle, literal in enumerate(literals)
        )

    def consistent(self, description: int) -> bool:
        """Whether no word is in the description together with its negation."""
        return not description & (description >> 1) & self._plain_literals

    def complete(self, description: int) -> frozenset[str]:
        """The words that are true once a description is extended to all words. An open word is false if it can be."""
        while undecided := self._plain_literals & ~(description | description >> 1):
            negation_of_the_first = (undecided & -undecided).bit_length()
            description |= self._implied[negation_of_the_first]
        bits_lowest_first = format(description, "b")[::-1]
        return frozenset([word for word, bit in zip(self.words, bits_lowest_first[::2], strict=False) if bit == "1"])

    def relation(self, left: str, right: str) -> Relation | None:
        """How two words are related through all the universal axioms."""
        first, second = 2 * self._positions[left], 2 * self._positions[right]
        return _relation(self.implied(first) >> second & 3, self.implied(first + 1) >> second & 3)

    @cached_property
    def demands(self) -> list[int]:
        """For each existential axiom, the description of its witness."""
        return [self.describe(map(self.literal, axiom.terms)) for axiom in self.existential]

    def venn(self, literals: Sequence[int]) -> Venn:
        """What the theory says about these literals, as a Venn diagram with a circle for each."""
        insides = regions_inside(len(literals))
        allowed = self._allowed_regions(literals, insides)

        # A group is a mask of existential axioms, with the regions in which their witnesses may be. Each literal
        # splits each group in three, so axioms that say the same of these literals are dealt with at once.
        groups = [((1 << len(self.demands)) - 1, allowed)]
        for literal, inside in zip(literals, insides, strict=True):
            need_true, need_false = self._demands_implying[literal], self._demands_implying[literal ^ 1]
            split = ((need_true, inside), (need_false, ~inside), (~(need_true | need_false), _EVERY_REGION))
            groups = [
                (group & axioms, regions & side)
                for group, regions in groups
                for axioms, side in split
                if group & axioms
            ]
        # A world is never empty, which makes `allowed` a demand too.
        return Venn(allowed, frozenset([allowed, *(regions for _, regions in groups)]))

    def _allowed_regions(self, literals: Sequence[int], insides: Sequence[int]) -> int:
        """The mask of the regions that no implication between two of the literals rules out."""
        allowed = (1 << (1 << len(literals))) - 1
        for index, (literal, inside) in enumerate(zip(literals, insides, strict=True)):
            for consequences, side in ((self._implied[literal], inside), (self._implied[literal ^ 1], ~inside)):
                for other, inside_the_other in zip(literals[:index], insides, strict=False):
                    if consequences >> other & 1:
                        allowed &= ~(side & ~inside_the_other)
                    elif consequences >> (other ^ 1) & 1:
                        allowed &= ~(side & inside_the_other)
        return allowed

    def projection(self, words: tuple[str, ...]) -> Projection:
        """What the theory says about these words."""
        # Another thread may clear the cache at any moment, so it is read only once.
        if (found := self._projections.get(words)) is None:
            if len(self._projections) >= _PROJECTIONS_KEPT:
                self._projections.clear()
            found = self._projections[words] = self._project(words)
        return found

    def _project(self, words: tuple[str, ...]) -> Projection:
        literals = [2 * self._positions[word] for word in words]
        excluded = []
        for (first, first_literal), (second, second_literal) in combinations(enumerate(literals), 2):
            for negated in (0, 1):
                # Of these two bits, the lower says that the second word follows, and the higher that its negation does.
                if consequence := self._implied[first_literal + negated] >> second_literal & 0b11:
                    ruled_out = 2 * second + 1 if consequence == 0b01 else 2 * second
                    excluded.append((2 * first + negated, ruled_out))
        return Projection(words, excluded, self._strongest_demands(literals) if self.existential else {})

    def _strongest_demands(self, literals: Sequence[int]) -> dict[int, int]:
        """The `demands` of the projection on these plain literals."""
        # As in `venn`, a group is a mask of existential axioms. It comes with what they say of the literals so far.
        groups = [((1 << len(self.existential)) - 1, 0)]
        for position, literal in enumerate(literals):
            need_true, need_false = self._demands_implying[literal], self._demands_implying[literal + 1]
            true_bit = 1 << 2 * position
            split = ((need_true, true_bit), (need_false, true_bit << 1), (~(need_true | need_false), 0))
            groups = [(group & axioms, said | bit) for group, said in groups for axioms, bit in split if group & axioms]

        strongest: dict[int, int] = {}
        for group, description in sorted(groups, key=lambda entry: -entry[1].bit_count()):
            is_covered = any(description & stronger == description for stronger in strongest.values())
            if description and not is_covered:
                first_axiom = next(members(group))
                strongest[first_axiom] = description
        return strongest

    @cached_property
    def _demands_implying(self) -> list[int]:
        """For each literal, the mask of the existential axioms whose witness it is true of."""
        mentioning = [0] * len(self._arrows)
        for index, axiom in enumerate(self.existential):
            for term in axiom.terms:
                mentioning[self.literal(term) ^ 1] |= 1 << index
        # By contraposition again: a term implies a literal if the literal's opposite implies the term's.
        by_opposite = graphs.gather(self._arrows, self._components, mentioning)
        return [by_opposite[literal ^ 1] for literal in range(len(by_opposite))]


class AxiomSet(tuple[Axiom, ...]):
    """A tuple of axioms that caches its theories, so that many pairs share one transitive closure."""

    @cached_property
    def _theories(self) -> dict[str, Theory]:
        return {}

    def theory(self, table: str, words: Iterable[str]) -> Theory:
        """The `Theory` of one table's axioms, over their words and these further ones."""
        known, wanted = self._theories.get(table), set(words)
        if known is None or not known.knows(wanted):
            axioms = [axiom for axiom in self if axiom.table == table]
            wanted.update(known.words if known else (), [term.word for axiom in axioms for term in axiom.terms])
            known = self._theories[table] = Theory(sorted(wanted), axioms)
        return known

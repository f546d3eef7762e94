"""A pair's nouns and phrases as variables, and its concepts and axioms as sets of types."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

from dataset_builder.languages.nested.decide import type_sets
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.languages.nested.syntax.concepts import (
    Claim,
    Concept,
    Conjunction,
    Negation,
    Noun,
    Phrase,
    conjuncts,
    opposite,
)
from dataset_builder.logic.axioms import NOUNS, VERBS
from dataset_builder.logic.theory import AxiomSet, Projection, members


class Rule:
    """What one phrase means for pairs of individuals."""

    __slots__ = (
        "bit",
        "holders",
        "literal",
        "not_objects",
        "not_subjects",
        "objects",
        "partners",
        "phrase",
        "subjects",
    )

    def __init__(self, phrase: Phrase, bit: int, space: "Space") -> None:
        self.phrase, self.bit = phrase, bit
        self.literal = space.verb_theory.literal(phrase.verb)
        # Where the phrase is true, of `holders`, it needs a partner.
        self.holders, self.partners = holders, partners = space.types(phrase), space.types(phrase.filler)
        # Where it is false, it bans its verb: between any of `subjects` and any of `objects`.
        others, strangers = space.everything ^ holders, space.everything ^ partners
        self.subjects, self.not_subjects, self.objects, self.not_objects = (
            (partners, strangers, others, holders) if phrase.inverse else (others, holders, partners, strangers)
        )


class NounAxioms(NamedTuple):
    """A `Projection` as sets of types."""

    allowed: TypeSet
    needs: list[TypeSet]


Contents = tuple[int, int, int]
"""Of a concept: how deep its phrases nest, and the masks of those under an even and an odd number of negations."""


class Space:
    def __init__(self, claims: tuple[Claim, Claim], axioms: AxiomSet) -> None:
        self.claims = claims
        self._nouns: set[str] = set()
        self._phrases: list[Phrase] = []
        self._contents: dict[str, Contents] = {}
        self.contents = [self._gather(claim.concept) for claim in claims]

        self.nouns = tuple(sorted(self._nouns))
        verbs = tuple(sorted({phrase.verb.word for phrase in self._phrases}))
        self.noun_theory, self.verb_theory = axioms.theory(NOUNS, self.nouns), axioms.theory(VERBS, verbs)
        self.noun_projection = self.noun_theory.projection(self.nouns)
        self.verb_projection = self.verb_theory.projection(verbs)

        names = [*self.nouns, *self._contents]
        if len(names) <= type_sets.MAX_VARIABLES_AS_BITS:
            algebra = type_sets.as_bits(len(names))
            self._sets = dict(zip(names, algebra.variables, strict=True))
            self.noun_axioms = _noun_axioms_as_bits(self.noun_projection, len(names))
        else:
            algebra = type_sets.as_diagrams(len(names))
            self._sets = dict(zip(sorted(names, key=self._levels().__getitem__), algebra.variables, strict=True))
            self.noun_axioms = _noun_axioms(
                self.noun_projection, algebra.everything, [self._sets[noun] for noun in self.nouns]
            )
        self.nothing, self.everything = algebra.nothing, algebra.everything
        self.rules = [Rule(phrase, 1 << position, self) for position, phrase in enumerate(self._phrases)]
        self.examples = [self.types(claim.concept) for claim in claims]

    def types(self, concept: Concept) -> TypeSet:
        """Those of which the concept is true."""
        if type(concept) is Negation:
            return self.everything ^ self.types(concept.body)
        if type(concept) is Conjunction:
            found = self.everything
            for part in concept.parts:
                found &= self.types(part)
            return found
        return self._sets[concept.key]

    def _gather(self, concept: Concept) -> Contents:
        """Lists the concept's nouns and phrases, each phrase after those inside it."""
        if type(concept) is Noun:
            self._nouns.add(concept.word)
            return 0, 0, 0
        if type(concept) is Negation:
            height, even, odd = self._gather(concept.body)
            return height, odd, even
        if type(concept) is Phrase:
            if concept.key not in self._contents:
                height, even, odd = self._gather(concept.filler)
                self._contents[concept.key] = height + 1, even | 1 << len(self._phrases), odd
                self._phrases.append(concept)
            return self._contents[concept.key]
        height = even = odd = 0
        for part in conjuncts(concept):
            own_height, own_even, own_odd = self._gather(part)
            height, even, odd = own_height if own_height > height else height, even | own_even, odd | own_odd
        return height, even, odd

    def _levels(self) -> dict[str, int]:
        """A diagram stays small if variables that bear on each other are close: those at one level of nesting.

        A noun that recurs at distant levels goes first, where it can at most double the diagram.
        """
        levels = {key: height for key, (height, _, _) in self._contents.items()}
        places = [(phrase.filler, levels[phrase.key] - 1) for phrase in self._phrases]
        places += [(claim.concept, height) for claim, (height, _, _) in zip(self.claims, self.contents, strict=True)]
        found: dict[str, list[int]] = {noun: [] for noun in self.nouns}
        for concept, level in places:
            for part in conjuncts(concept):
                found.get((opposite(part) if type(part) is Negation else part).key, []).append(level)
        return levels | {noun: min(own) if own and max(own) - min(own) <= 2 else -1 for noun, own in found.items()}


@lru_cache(maxsize=512)
def _noun_axioms_as_bits(projection: Projection, count: int) -> NounAxioms:
    algebra = type_sets.as_bits(count)
    return _noun_axioms(projection, algebra.everything, algebra.variables[: len(projection.words)])


def _noun_axioms(projection: Projection, everything: TypeSet, nouns: Sequence[TypeSet]) -> NounAxioms:
    literals = [types for noun in nouns for types in (noun, everything ^ noun)]
    allowed = everything
    for first, second in projection.excluded:
        allowed &= literals[first ^ 1] | literals[second ^ 1]
    needs = [reduce(and_, map(literals.__getitem__, members(demand))) for demand in projection.demands.values()]
    return NounAxioms(allowed, needs)

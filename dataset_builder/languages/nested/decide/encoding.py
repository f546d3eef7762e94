"""Encodes some claims: each noun and phrase as a Boolean variable, and each concept and axiom as a set of types."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, reduce
from operator import and_
from typing import NamedTuple

from dataset_builder.languages.nested.decide import type_sets
from dataset_builder.languages.nested.decide.type_sets import Algebra, TypeSet, refuse_if_large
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


class Constraint:
    """What one phrase requires of pairs of individuals, when it is true and when it is false."""

    __slots__ = (
        "bit",
        "fillers",
        "holders",
        "literal",
        "not_objects",
        "not_subjects",
        "objects",
        "phrase",
        "subjects",
    )

    def __init__(self, phrase: Phrase, bit: int, encoding: "Encoding") -> None:
        self.phrase, self.bit = phrase, bit
        self.literal = encoding.verb_theory.literal(phrase.verb)
        # Where the phrase is true, it is an existential constraint: each of `holders` needs a witness among `fillers`.
        self.holders, self.fillers = holders, fillers = encoding.types(phrase), encoding.types(phrase.filler)
        # Where it is false, it is a universal constraint: its verb holds between none of `subjects` and `objects`.
        others, not_fillers = encoding.everything ^ holders, encoding.everything ^ fillers
        self.subjects, self.not_subjects, self.objects, self.not_objects = (
            (fillers, not_fillers, others, holders) if phrase.inverse else (others, holders, fillers, not_fillers)
        )


class Universal(NamedTuple):
    """A universal constraint, seen from an individual that is looking for a witness."""

    constraint: Constraint
    bound: TypeSet
    """The types of such individuals that it applies to."""
    unbound: TypeSet
    allowed: TypeSet
    """The types that a bound individual's witness may still have."""


class NounAxioms(NamedTuple):
    """A `Projection` as sets of types."""

    allowed: TypeSet
    required: list[TypeSet]


class Polarity(NamedTuple):
    """Of a concept: the masks of the phrases that occur in it under an even and under an odd number of negations."""

    height: int
    """How deep its phrases nest."""
    positive: int
    negative: int


class Encoding:
    """`algebra_over` gives sets of types over the keys of the nouns and phrases. By default they are bits or diagrams.

    If `budgeted`, this and any `Search` of it raise `OverBudget` where they would be slow.
    """

    def __init__(
        self,
        claims: Sequence[Claim],
        axioms: AxiomSet,
        algebra_over: Callable[[list[str]], Algebra] | None = None,
        budgeted: bool = False,
    ) -> None:
        self.claims, self.budgeted = claims, budgeted
        self._nouns: set[str] = set()
        self._phrases: list[Phrase] = []
        self._polarities: dict[str, tuple[int, int, int]] = {}
        self.polarities = [Polarity(*self._gather(claim.concept)) for claim in claims]

        self.nouns = tuple(sorted(self._nouns))
        verbs = tuple(sorted({phrase.verb.word for phrase in self._phrases}))
        self.noun_theory, self.verb_theory = axioms.theory(NOUNS, self.nouns), axioms.theory(VERBS, verbs)
        self.noun_projection = self.noun_theory.projection(self.nouns)
        self.verb_projection = self.verb_theory.projection(verbs)

        names = [*self.nouns, *self._polarities]
        if not algebra_over and len(names) <= type_sets.MAX_VARIABLES_AS_BITS:
            algebra = type_sets.as_bits(len(names))
            self.variables = dict(zip(names, algebra.variables, strict=True))
            self.noun_axioms = _noun_axioms_as_bits(self.noun_projection, len(names))
        else:
            if algebra_over:
                algebra = algebra_over(names)
            else:
                algebra, names = type_sets.as_diagrams(len(names)), sorted(names, key=self._levels().__getitem__)
            self.variables = dict(zip(names, algebra.variables, strict=True))
            nouns = [self.variables[noun] for noun in self.nouns]
            self.noun_axioms = _noun_axioms(self.noun_projection, algebra.everything, nouns, budgeted)
        self.nothing, self.everything = algebra.nothing, algebra.everything
        self.constraints = [Constraint(phrase, 1 << position, self) for position, phrase in enumerate(self._phrases)]
        self.seen_from_subject = {
            one: Universal(one, one.subjects, one.not_subjects, one.not_objects) for one in self.constraints
        }
        self.examples = [self.types(claim.concept) for claim in claims]

    @cached_property
    def seen_from_object(self) -> dict[Constraint, Universal]:
        """Only a phrase whose witness is the subject of the verb needs these."""
        return {one: Universal(one, one.objects, one.not_objects, one.not_subjects) for one in self.constraints}

    def types(self, concept: Concept) -> TypeSet:
        """The set of types of which the concept is true."""
        if type(concept) is Negation:
            return self.everything ^ self.types(concept.body)
        if type(concept) is Conjunction:
            found = self.everything
            for part in concept.parts:
                found &= self.types(part)
            return found
        return self.variables[concept.key]

    def _gather(self, concept: Concept) -> tuple[int, int, int]:
        """Lists the concept's nouns and phrases, inner ones first. Gives its `Polarity` as a tuple, for speed."""
        if type(concept) is Noun:
            self._nouns.add(concept.word)
            return 0, 0, 0
        if type(concept) is Negation:
            height, positive, negative = self._gather(concept.body)
            return height, negative, positive
        if type(concept) is Phrase:
            if concept.key not in self._polarities:
                height, positive, negative = self._gather(concept.filler)
                self._polarities[concept.key] = height + 1, positive | 1 << len(self._phrases), negative
                self._phrases.append(concept)
            return self._polarities[concept.key]
        height = positive = negative = 0
        for part in conjuncts(concept):
            own_height, own_positive, own_negative = self._gather(part)
            height, positive, negative = (
                own_height if own_height > height else height,
                positive | own_positive,
                negative | own_negative,
            )
        return height, positive, negative

    def _levels(self) -> dict[str, int]:
        """An order for the variables of a decision diagram, which stays small if variables at one level of nesting are
        close.

        A noun that recurs at distant levels goes first, where it can at most double the diagram.
        """
        levels = {key: height for key, (height, _, _) in self._polarities.items()}
        places = [(phrase.filler, levels[phrase.key] - 1) for phrase in self._phrases]
        places += [(claim.concept, height) for claim, (height, _, _) in zip(self.claims, self.polarities, strict=True)]
        found: dict[str, list[int]] = {noun: [] for noun in self.nouns}
        for concept, level in places:
            for part in conjuncts(concept):
                found.get((opposite(part) if type(part) is Negation else part).key, []).append(level)
        return levels | {noun: min(own) if own and max(own) - min(own) <= 2 else -1 for noun, own in found.items()}


@lru_cache(maxsize=512)
def _noun_axioms_as_bits(projection: Projection, count: int) -> NounAxioms:
    algebra = type_sets.as_bits(count)
    return _noun_axioms(projection, algebra.everything, algebra.variables[: len(projection.words)])


def _noun_axioms(
    projection: Projection, everything: TypeSet, nouns: Sequence[TypeSet], budgeted: bool = False
) -> NounAxioms:
    literals = [types for noun in nouns for types in (noun, everything ^ noun)]
    allowed = everything
    for first, second in projection.excluded:
        allowed &= literals[first ^ 1] | literals[second ^ 1]
        if budgeted:
            refuse_if_large(allowed)
    required = [reduce(and_, map(literals.__getitem__, members(demand))) for demand in projection.demands.values()]
    return NounAxioms(allowed, required)

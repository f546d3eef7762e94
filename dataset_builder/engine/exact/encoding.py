"""Encodes some concepts: each noun and phrase as a Boolean variable, and each concept and axiom as a set of types."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import and_
from typing import Any, Generic, NamedTuple

from dataset_builder.engine.concepts import Concept, Conjunction, Negation, Noun, Phrase, conjuncts
from dataset_builder.engine.exact.type_sets import MAX_VARIABLES_AS_BITS, Algebra, Types, all_types
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.theory import AxiomSet, Projection
from dataset_builder.logic.worlds import members


class Constraint(Generic[Types]):
    """What one phrase requires of pairs of individuals, when it is true and when it is false."""

    __slots__ = ("bit", "fillers", "holders", "literal", "objects", "phrase", "seen_from", "subjects")

    def __init__(self, phrase: Phrase, bit: int, encoding: "Encoding[Types]") -> None:
        self.phrase: Phrase = phrase
        self.bit: int = bit
        self.literal = encoding.verb_theory.literal(phrase.verb)
        # Where the phrase is true, it is an existential constraint: each of `holders` needs a witness among `fillers`.
        self.holders: Types = encoding.types(phrase)
        self.fillers: Types = encoding.types(phrase.filler)
        # Where it is false, it is a universal constraint: its verb holds between none of `subjects` and `objects`.
        others, not_fillers = encoding.algebra.complement(self.holders), encoding.algebra.complement(self.fillers)
        near, far = (others, self.holders, not_fillers), (self.fillers, not_fillers, self.holders)
        self.seen_from: tuple[tuple[Types, Types, Types], ...] = (far, near) if phrase.inverse else (near, far)
        """Its fields as a `Universal`, for the verb's subject and for its object."""
        self.subjects: Types = self.seen_from[0][0]
        self.objects: Types = self.seen_from[1][0]


class NounAxioms(NamedTuple, Generic[Types]):
    """A `Projection` as sets of types."""

    allowed: Types
    required: list[Types]


class Signature:
    """The nouns and phrases of some concepts, inner ones first."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self._nouns: set[str] = set()
        self.phrases: list[Phrase] = []
        self._polarities: dict[str, tuple[int, int]] = {}
        for concept in concepts:
            self.polarity(concept)
        self.nouns = tuple(sorted(self._nouns))
        self.keys = [*self.nouns, *[phrase.key for phrase in self.phrases]]

    def polarity(self, concept: Concept) -> tuple[int, int]:
        """The masks of the phrases that occur in the concept under an even and under an odd number of negations."""
        if type(concept) is Noun:
            self._nouns.add(concept.word)
            return 0, 0
        if type(concept) is Negation:
            return self.polarity(concept.body)[::-1]
        if (found := self._polarities.get(concept.key)) is not None:
            return found
        if type(concept) is Phrase:
            positive, negative = self.polarity(concept.filler)
            positive |= 1 << len(self.phrases)
            self.phrases.append(concept)
        else:
            positive = negative = 0
            for part in conjuncts(concept):
                own_positive, own_negative = self.polarity(part)
                positive, negative = positive | own_positive, negative | own_negative
        self._polarities[concept.key] = positive, negative
        return positive, negative


class Encoding(Generic[Types]):
    """The algebra has a variable for each of the signature's keys."""

    def __init__(self, signature: Signature, axioms: AxiomSet, algebra: Algebra[Types]) -> None:
        self.signature, self.nouns = signature, signature.nouns
        self.algebra: Algebra[Types] = algebra
        self.everything: Types = algebra.everything
        self.variables: dict[str, Types] = dict(zip(signature.keys, algebra.variables, strict=True))
        self._types: dict[str, Types] = dict(self.variables)
        verbs = tuple(sorted({phrase.verb.word for phrase in signature.phrases}))
        self.noun_theory, self.verb_theory = axioms.theory(NOUNS, self.nouns), axioms.theory(VERBS, verbs)
        self.noun_projection = self.noun_theory.projection(self.nouns)
        self.verb_projection = self.verb_theory.projection(verbs)
        is_shared = len(signature.keys) <= MAX_VARIABLES_AS_BITS and algebra is all_types(len(signature.keys))
        self.noun_axioms: NounAxioms[Types] = (_remembered if is_shared else _noun_axioms)(
            self.noun_projection, algebra
        )
        self.constraints: list[Constraint[Types]] = [
            Constraint(one, 1 << at, self) for at, one in enumerate(signature.phrases)
        ]

    def types(self, concept: Concept) -> Types:
        """The set of types of which the concept is true."""
        if (found := self._types.get(concept.key)) is not None:
            return found
        if type(concept) is Negation:
            found = self.algebra.complement(self.types(concept.body))
        else:
            assert type(concept) is Conjunction, "Each noun and phrase is a variable."
            found = self.everything
            for part in concept.parts:
                found &= self.types(part)
        self._types[concept.key] = found
        return found


def _noun_axioms(projection: Projection, algebra: Algebra[Any]) -> NounAxioms[Any]:
    literals = [one for noun in algebra.variables[: len(projection.words)] for one in (noun, algebra.complement(noun))]
    allowed = algebra.everything
    for first, second in projection.excluded:
        allowed &= algebra.complement(literals[first] & literals[second])
    required = [reduce(and_, map(literals.__getitem__, members(demand))) for demand in projection.demands.values()]
    return NounAxioms(allowed, required)


_remembered: Any = lru_cache(maxsize=512)(_noun_axioms)

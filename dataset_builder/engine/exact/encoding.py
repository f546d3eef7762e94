"""Encodes some concepts: each noun and phrase as a Boolean variable, and each concept and axiom as a set of types."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import and_
from typing import Any, Generic, NamedTuple

from dataset_builder.engine.exact.type_sets import MAX_VARIABLES_AS_BITS, Algebra, Bits, Types, all_types
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.theory import AxiomSet, Projection
from dataset_builder.logic.concepts import Concept, Conjunction, Negation, Noun, Phrase, conjuncts
from dataset_builder.logic.worlds import members

_FEW_VARIABLES = 10
"""With no more variables than this, it takes longer to leave the forbidden types out than to keep them."""


class Constraint(Generic[Types]):
    """What one phrase requires of pairs of individuals, when it is true and when it is false.

    Take "loves some poet". Whoever has it (a *holder*) needs a poet (a *filler*) to love: the *witness*. Whoever lacks
    it loves no poet.
    """

    __slots__ = ("bit", "fillers", "holders", "literal", "objects", "phrase", "subjects")

    def __init__(self, phrase: Phrase, bit: int, encoding: "Encoding[Types]") -> None:
        self.phrase: Phrase = phrase
        self.bit: int = bit
        self.literal = encoding.verb_theory.literal(phrase.verb)
        # Where the phrase is true, it is an existential constraint: each of `holders` needs a witness among `fillers`.
        self.holders: Types = encoding.types(phrase)
        self.fillers: Types = encoding.types(phrase.filler)
        # Where it is false, it is a universal constraint: its verb holds between none of `subjects` and `objects`.
        others = encoding.algebra.complement(self.holders)
        self.subjects: Types = self.fillers if phrase.inverse else others
        self.objects: Types = others if phrase.inverse else self.fillers


class Universal(Generic[Types]):
    """A universal constraint, seen from an individual that is looking for a witness."""

    __slots__ = ("allowed", "bound", "constraint", "unbound")

    def __init__(self, constraint: Constraint[Types], bound: Types, unbound: Types, allowed: Types) -> None:
        self.constraint: Constraint[Types] = constraint
        self.bound: Types = bound
        """The types of such individuals that it applies to."""
        self.unbound: Types = unbound
        self.allowed: Types = allowed
        """The types that a bound individual's witness may still have."""


class NounAxioms(NamedTuple, Generic[Types]):
    """What the axioms about nouns say of the types."""

    allowed: Types
    """The types that no axiom rules out."""
    required: list[Types]
    """Each of these sets must have a member."""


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
        """The masks of the phrases that occur in the concept under an even and under an odd number of negations.

        On its first visit it also adds the concept's nouns and phrases to the signature.
        """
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
                part_positive, part_negative = self.polarity(part)
                positive, negative = positive | part_positive, negative | part_negative
        self._polarities[concept.key] = positive, negative
        return positive, negative


class Encoding(Generic[Types]):
    """The sets of types that a signature's concepts stand for. The algebra has a variable for each of its keys."""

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
        encode_axioms = _remembered_noun_axioms if is_shared else _noun_axioms
        self.noun_axioms: NounAxioms[Types] = encode_axioms(self.noun_projection, algebra)
        self.constraints: list[Constraint[Types]] = [
            Constraint(phrase, 1 << position, self) for position, phrase in enumerate(signature.phrases)
        ]
        as_subject: dict[Constraint[Types], Universal[Types]] = {}
        as_object: dict[Constraint[Types], Universal[Types]] = {}
        self.universals: tuple[dict[Constraint[Types], Universal[Types]], ...] = as_subject, as_object
        """Each constraint as its verb's subject sees it, and as its object does."""
        for constraint in self.constraints:
            not_subjects, not_objects = algebra.complement(constraint.subjects), algebra.complement(constraint.objects)
            as_subject[constraint] = Universal(constraint, constraint.subjects, not_subjects, not_objects)
            as_object[constraint] = Universal(constraint, constraint.objects, not_objects, not_subjects)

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


def types_as_bits(signature: Signature, axioms: AxiomSet, every_type: bool) -> Bits | None:
    """The algebra in which a set of types is an integer, or None if there are too many types for that.

    The noun axioms often rule out most types, and the time goes with their number. So those are left out, unless
    `every_type` is needed.
    """
    nouns, phrases = signature.nouns, len(signature.phrases)
    pays_to_leave_types_out = len(nouns) <= _FEW_VARIABLES < len(nouns) + phrases
    if every_type or not pays_to_leave_types_out:
        return all_types(len(signature.keys)) if len(signature.keys) <= MAX_VARIABLES_AS_BITS else None
    of_nouns = all_types(len(nouns))
    allowed = _remembered_noun_axioms(axioms.theory(NOUNS, nouns).projection(nouns), of_nouns).allowed
    fits = allowed.bit_count() << phrases <= 2**MAX_VARIABLES_AS_BITS
    return of_nouns.only(allowed).with_variables(phrases) if fits else None


def _noun_axioms(projection: Projection, algebra: Algebra[Any]) -> NounAxioms[Any]:
    nouns = algebra.variables[: len(projection.words)]
    literals = [types for noun in nouns for types in (noun, algebra.complement(noun))]
    allowed = algebra.everything
    for first, second in projection.excluded:
        allowed &= algebra.complement(literals[first] & literals[second])
    required = [reduce(and_, map(literals.__getitem__, members(demand))) for demand in projection.demands.values()]
    return NounAxioms(allowed, required)


_remembered_noun_axioms: Any = lru_cache(maxsize=512)(_noun_axioms)

"""Concepts: the formulas of description logic, on which the engine's exact method works.

A concept is a property of one individual, such as "is a Roman and loves some German". It is built of nouns with "and",
"not" and "some", and the parts of an "and" are sorted. Each concept has a `key`, a string that spells it out. Two
paraphrases have the same key if they differ only by order, by De Morgan's laws or by the duality of the quantifiers:
"loves all Germans" is stored as "not (fails to love some German)".
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from dataset_builder.logic.signed_words import SignedWord


class Noun:
    """The concept of being a `word`."""

    __slots__ = ("key", "word")

    def __init__(self, word: str) -> None:
        self.word = self.key = word


class Nominal(Noun):
    """The concept of being the bearer of a name. The exact method takes none, but english/ puts them into words."""

    __slots__ = ()

    def __init__(self, name: str) -> None:
        self.word, self.key = name, f"={name}"


class Phrase:
    """An existential restriction: some y is `filler`, and `verb` holds of (x, y), or of (y, x) if `inverse`."""

    __slots__ = ("filler", "inverse", "key", "verb")

    def __init__(self, verb: SignedWord, inverse: bool, filler: "Concept") -> None:
        self.verb, self.inverse, self.filler = verb, inverse, filler
        self.key: str = f"{'<' if inverse else '>'}{'!' if verb.negated else ''}{verb.word}[{filler.key}]"


class Conjunction:
    """The concept of being all the `parts`. Make one with `conjunction`."""

    __slots__ = ("key", "parts")

    def __init__(self, by_key: Mapping[str, "Concept"]) -> None:
        keys = sorted(by_key)
        self.parts: list[Concept] = [by_key[key] for key in keys]
        self.key: str = f"({'&'.join(keys)})"


class Negation:
    """The concept of not being `body`. Make one with `opposite`."""

    __slots__ = ("body", "key")

    def __init__(self, body: "Concept") -> None:
        self.body = body
        self.key: str = f"!{body.key}"


Concept = Noun | Phrase | Conjunction | Negation


@dataclass(frozen=True, slots=True)
class Something:
    """The claim that something is `concept`."""

    concept: Concept

    @property
    def denied(self) -> "Nothing":
        return Nothing(self.concept)

    @property
    def key(self) -> str:
        return f"+{self.concept.key}"


@dataclass(frozen=True, slots=True)
class Nothing:
    """The claim that nothing is `concept`."""

    concept: Concept

    @property
    def denied(self) -> Something:
        return Something(self.concept)

    @property
    def key(self) -> str:
        return f"-{self.concept.key}"


@dataclass(frozen=True, slots=True)
class Named:
    """The claim that the bearer of `name` is `concept`."""

    concept: Concept
    name: str

    @property
    def denied(self) -> "Named":
        return Named(opposite(self.concept), self.name)

    @property
    def key(self) -> str:
        return f"{self.name}:{self.concept.key}"


Claim = Something | Nothing | Named
"""A sentence that is made of one concept."""


def opposite(concept: Concept) -> Concept:
    """The concept's negation. Two negations cancel."""
    return concept.body if type(concept) is Negation else Negation(concept)


def signed(concept: Concept) -> tuple[bool, Noun | Phrase | Conjunction]:
    """Whether the concept is a negation, and the concept without that negation."""
    if not isinstance(concept, Negation):
        return False, concept
    negated, body = signed(concept.body)
    return not negated, body


def conjuncts(concept: Concept) -> list[Concept]:
    return concept.parts if type(concept) is Conjunction else [concept]


def conjunction(concepts: Iterable[Concept]) -> Concept:
    """The concept of being all of these. Inner conjunctions are flattened, and repeats are dropped."""
    distinct: dict[str, Concept] = {}
    for concept in concepts:
        if type(concept) is Conjunction:
            for part in concept.parts:
                distinct[part.key] = part
        else:
            distinct[concept.key] = concept
    return distinct.popitem()[1] if len(distinct) == 1 else Conjunction(distinct)


def disjunction(concepts: Iterable[Concept]) -> Concept:
    return opposite(conjunction(map(opposite, concepts)))


@lru_cache(maxsize=1 << 12)
def noun_concept(term: SignedWord) -> Concept:
    return Negation(Noun(term.word)) if term.negated else Noun(term.word)


def with_terms(concept: Concept, terms: Mapping[SignedWord, SignedWord]) -> Concept:
    """The concept with some nouns and verbs replaced. `terms` must map the opposite of a word to the opposite of its
    image.
    """
    if isinstance(concept, Noun):
        return noun_concept(terms.get(SignedWord(concept.word), SignedWord(concept.word)))
    if isinstance(concept, Phrase):
        return Phrase(terms.get(concept.verb, concept.verb), concept.inverse, with_terms(concept.filler, terms))
    if isinstance(concept, Negation):
        return opposite(with_terms(concept.body, terms))
    return conjunction(with_terms(part, terms) for part in concept.parts)

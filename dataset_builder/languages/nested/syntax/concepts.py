"""The normal form that the decider works on. It is that of description logic.

A concept is a property of one individual. `all`, `no` and `or` are written with "some", "and" and "not", and the parts
of an "and" are sorted. So paraphrases by the duality of quantifiers, De Morgan's laws or order get the same `key`.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from dataset_builder.languages.nested.syntax.sentences import (
    Clause,
    Coordination,
    NounPhrase,
    ObjectRelative,
    Statement,
)
from dataset_builder.logic.axioms import Term


class Noun:
    __slots__ = ("key", "word")

    def __init__(self, word: str) -> None:
        self.word = self.key = word


class Phrase:
    """An existential restriction: some y is `filler`, and `verb` holds of (x, y), or of (y, x) if `inverse`."""

    __slots__ = ("filler", "inverse", "key", "verb")

    def __init__(self, verb: Term, inverse: bool, filler: "Concept") -> None:
        self.verb, self.inverse, self.filler = verb, inverse, filler
        self.key: str = f"{'<' if inverse else '>'}{'!' if verb.negated else ''}{verb.word}[{filler.key}]"


class Conjunction:
    __slots__ = ("key", "parts")

    def __init__(self, by_key: Mapping[str, "Concept"]) -> None:
        keys = sorted(by_key)
        self.parts: list[Concept] = list(map(by_key.__getitem__, keys))
        self.key: str = f"({'&'.join(keys)})"


class Negation:
    __slots__ = ("body", "key")

    def __init__(self, body: "Concept") -> None:
        self.body = body
        self.key: str = f"!{body.key}"


Concept = Noun | Phrase | Conjunction | Negation


class Claim(NamedTuple):
    """A sentence in normal form: something is `concept`, or else nothing is."""

    something: bool
    concept: Concept
    name: str = ""
    """If it has one, the claim is that this individual is `concept`, and its denial is that the individual is not."""

    def given(self, value: bool) -> "Claim":
        """The claim itself, or its denial."""
        if value:
            return self
        return self._replace(concept=opposite(self.concept)) if self.name else Claim(not self.something, self.concept)

    @property
    def key(self) -> str:
        return f"{self.name}{'+' if self.something else '-'}{self.concept.key}"


def opposite(concept: Concept) -> Concept:
    return concept.body if type(concept) is Negation else Negation(concept)


def signed(concept: Concept) -> tuple[bool, Noun | Phrase | Conjunction]:
    """Whether it is a negation, and what remains without that."""
    if not isinstance(concept, Negation):
        return False, concept
    negated, body = signed(concept.body)
    return not negated, body


def conjuncts(concept: Concept) -> list[Concept]:
    return concept.parts if type(concept) is Conjunction else [concept]


def conjunction(concepts: Iterable[Concept]) -> Concept:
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
def noun_concept(term: Term) -> Concept:
    return Negation(Noun(term.word)) if term.negated else Noun(term.word)


@lru_cache(maxsize=16)  # An edit changes only one sentence of a pair.
def normal_form(statement: Statement) -> Claim:
    (quantifier, noun, clause), predicate = statement.subject, _meaning(statement.predicate)
    parts = noun_concept(noun), opposite(predicate) if quantifier.word == "all" else predicate
    return Claim(says_there_is(quantifier), conjunction((*parts, _meaning(clause)) if clause else parts))


def restriction(phrase: NounPhrase) -> Concept:
    noun = noun_concept(phrase.noun)
    return conjunction((noun, _meaning(phrase.clause))) if phrase.clause else noun


def _meaning(clause: Clause) -> Concept:
    if isinstance(clause, Coordination):
        parts = _meaning(clause.left), _meaning(clause.right)
        return conjunction(parts) if clause.opener == "both" else disjunction(parts)
    # The `not` of an object relative negates the verb alone. Any other negates the whole phrase.
    if isinstance(clause, ObjectRelative):
        (phrase, verb), inverse, negated = clause, True, False
    else:
        (verb, phrase), inverse, negated = clause, False, clause.verb.negated
    concept = Phrase(~verb if (phrase.quantifier.word == "all") != negated else verb, inverse, restriction(phrase))
    return concept if says_there_is(phrase.quantifier) != negated else Negation(concept)


def with_terms(concept: Concept, terms: Mapping[Term, Term]) -> Concept:
    """With some nouns and verbs replaced. A term's opposite must be replaced by the opposite."""
    if isinstance(concept, Noun):
        return noun_concept(terms.get(Term(concept.word), Term(concept.word)))
    if isinstance(concept, Phrase):
        return Phrase(terms.get(concept.verb, concept.verb), concept.inverse, with_terms(concept.filler, terms))
    if isinstance(concept, Negation):
        return opposite(with_terms(concept.body, terms))
    return conjunction(with_terms(part, terms) for part in concept.parts)


def says_there_is(quantifier: Term) -> bool:
    """Whether the quantifier asserts a witness, as `some`, `not no` and `not all` do. The others deny one."""
    return (quantifier.word == "some") != quantifier.negated

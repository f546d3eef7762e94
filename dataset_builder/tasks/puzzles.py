"""Draws sets of sentences at the edge of satisfiability, where a search for a model is hardest.

Each sentence joins three properties, and says that somebody has them all or that nobody does. Two are of the first
sort. Those of the second are added until one more would leave no world of three individuals. A set is dropped if
too few individuals are enough, or if counting signs solves it. Only the solver's yes or no is used, and the world is
the first in a fixed order, so any solver gives the same puzzle.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import neg
from typing import NamedTuple

from dataset_builder.arguments.reading import MAX_PREMISES
from dataset_builder.languages.nested.decide.circuits import Assignment, Circuit, is_true
from dataset_builder.languages.nested.decide.finite_worlds import FiniteWorlds
from dataset_builder.languages.nested.syntax.concepts import (
    Claim,
    Concept,
    Noun,
    Phrase,
    conjunction,
    conjuncts,
    opposite,
    signed,
)
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.worlds import World
from dataset_builder.seeded_random import SeededRandom
from dataset_builder.tasks.ordinary_words import Words


class Size(NamedTuple):
    nouns: int
    phrases: int
    too_few: int = 1
    """A set is dropped if so many individuals are enough. With only four nouns, two are too easily guessed."""


SIZES = (Size(4, 2, 2), Size(6, 3), Size(10, 5), Size(16, 8), Size(30, 12), Size(50, 16), Size(75, 20), Size(100, 25))
"""By level."""
INDIVIDUALS, _VERBS = 3, 2


class Puzzle(NamedTuple):
    words: Words
    existential: list[Claim]
    """Two. In `world`, the first is true of individual 0."""
    universal: list[Claim]
    world: World


def draw_puzzle(size: Size, pool: Words, rng: SeededRandom, new_circuit: Callable[[], Circuit] = Circuit) -> Puzzle:
    while True:
        words = Words(rng.shuffled(pool.nouns)[: size.nouns], rng.shuffled(pool.verbs)[:_VERBS])
        nouns = list(map(Noun, words.nouns))
        properties = [*nouns, *_phrases(size.phrases, words, rng)]
        triples, search = _triples(properties, len(nouns), rng), _Search(properties, new_circuit())
        existential, universal = [Claim(True, next(triples)) for _ in range(2)], []
        if not search.begin(*existential):
            continue
        while search.add(claim := Claim(False, next(triples))):
            universal.append(claim)
        if len(universal) >= MAX_PREMISES or search.yields_to_counting_signs(existential, universal):
            continue
        surely_needs_more = size.too_few == 1 and not search.may_share_a_witness(existential[1])
        if surely_needs_more or not _has_model(size.too_few, existential + universal, new_circuit()):
            return Puzzle(words, existential, universal, search.first_world(words))


def _phrases(count: int, words: Words, rng: SeededRandom) -> list[Concept]:
    """Of the forms "trusts some judge", and with a negated verb "does not trust every judge"."""
    chosen = rng.shuffled(list(product(words.verbs, (False, True), words.nouns)))[:count]
    return [Phrase(Term(verb, negated), False, Noun(noun)) for verb, negated, noun in chosen]


def _triples(properties: Sequence[Concept], nouns: int, rng: SeededRandom) -> Iterator[Concept]:
    """Conjunctions of three different properties with random signs, each once. The first is one of the nouns."""
    seen, either_sign = set(), [(one, opposite(one)) for one in properties]
    while True:
        places = rng.below(nouns), rng.below(len(properties)), rng.below(len(properties))
        if len(set(places)) < len(places):
            continue
        triple = conjunction([rng.choice(either_sign[at]) for at in places])
        if triple.key not in seen:
            seen.add(triple.key)
            yield triple


def _has_model(individuals: int, claims: list[Claim], circuit: Circuit) -> bool:
    return circuit.solve(map(FiniteWorlds(individuals, circuit).selector, claims)) is not None


def _nouns_in(claim: Claim) -> list[Term]:
    return [Term(one.word, negated) for negated, one in map(signed, conjuncts(claim.concept)) if isinstance(one, Noun)]


class _Search:
    """Keeps a model of the claims so far. The solver is asked only when a new claim is false in it."""

    def __init__(self, properties: Sequence[Concept], circuit: Circuit) -> None:
        self._worlds, self._circuit = FiniteWorlds(INDIVIDUALS, circuit), circuit
        self._model: Assignment = ()
        for one in properties:
            self._worlds.extension(one)

    def begin(self, first: Claim, second: Claim) -> bool:
        """Individuals can be renumbered, so the witnesses may as well be the earliest."""
        self._circuit.require(self._worlds.extension(first.concept)[0])
        self._circuit.require(*self._worlds.extension(second.concept)[:2])
        return self._allows()

    def add(self, claim: Claim) -> bool:
        """Whether a world is left with this universal claim. If not, it is not added."""
        by_individual = list(zip(*map(self._worlds.extension, conjuncts(claim.concept)), strict=True))
        has_exception = any(all(map(self._is_true, own)) for own in by_individual)
        if has_exception and not self._allows(self._worlds.selector(claim)):
            return False
        for own in by_individual:
            self._circuit.require(*map(neg, own))
        return True

    def may_share_a_witness(self, second: Claim) -> bool:
        return self._allows(self._worlds.extension(second.concept)[0])

    def yields_to_counting_signs(self, existential: list[Claim], universal: list[Claim]) -> bool:
        """Whether in some model the witnesses' other nouns all have the value that makes more sentences true."""
        votes = Counter[str]()
        for claim in (*existential, *universal):
            for noun in _nouns_in(claim):
                votes[noun.word] += 1 if noun.negated != claim.something else -1
        guessed = [self._worlds.extension(existential[1].concept)[1]]
        for witness, claim in enumerate(existential):
            others = sorted(votes.keys() - {noun.word for noun in _nouns_in(claim)})
            guessed += [self._worlds.fact(Term(word, votes[word] < 0), witness) for word in others if votes[word]]
        return self._allows(*guessed)

    def first_world(self, words: Words) -> World:
        """Goes through the facts in order, and makes each false if some model allows that."""
        worlds, everyone = self._worlds, range(INDIVIDUALS)
        facts = [worlds.fact(Term(verb), *pair) for verb in words.verbs for pair in product(everyone, everyone)]
        facts += [worlds.fact(Term(noun), one) for one in reversed(everyone) for noun in words.nouns]
        if max(facts) >= len(self._model):  # A verb that is in no phrase was not known to the solver.
            self._allows()
        for fact in facts:
            self._circuit.require(fact if self._model[fact] and not self._allows(-fact) else -fact)
        return worlds.world(self._model)

    def _is_true(self, literal: int) -> bool:
        return is_true(literal, self._model)

    def _allows(self, *literals: int) -> bool:
        model = self._circuit.solve(literals)
        self._model = model or self._model
        return model is not None

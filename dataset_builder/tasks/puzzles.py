"""Draws sets of sentences at the edge of satisfiability, where search is hardest.

Each sentence joins three properties, and says that somebody has them all or that nobody does. A puzzle starts with two
existential sentences. Universal ones are added until one more would leave no world of three individuals.

Only the solver's yes or no is used, and the world is the first in a fixed order. So any solver gives the same puzzle.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import neg
from typing import NamedTuple

from dataset_builder.engine.exact.finite_worlds import FiniteWorlds
from dataset_builder.engine.sat import Assignment, Circuit, is_true
from dataset_builder.logic.concepts import (
    Claim,
    Concept,
    Nothing,
    Noun,
    Phrase,
    Something,
    conjunction,
    conjuncts,
    opposite,
)
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import World
from dataset_builder.support.budget import Budget
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.kind import Place
from dataset_builder.tasks.ordinary_words import FOR_TESTS, FOR_TRAINING, WordPool
from dataset_builder.tasks.signs import noun_votes, nouns_in


class Size(NamedTuple):
    """How many nouns and phrases the sentences of a level are made of."""

    nouns: int
    phrases: int
    too_few: int = 1
    """A set is dropped if so many individuals are enough. With only four nouns, two are too easily guessed."""


SIZES = (Size(4, 2, 2), Size(6, 3), Size(10, 5), Size(16, 8), Size(30, 12), Size(50, 16), Size(75, 20), Size(100, 25))
"""The size of each level."""
INDIVIDUALS = 3
_VERBS = 2


class Puzzle:
    """A growing set of claims, with a world of three individuals in which they are all true.

    The solver is asked for another world only when a new claim is false in that one.
    """

    def __init__(self, size: Size, pool: WordPool, rng: SeededRandom) -> None:
        self.size = size
        self.words = WordPool(rng.shuffled(pool.nouns)[: size.nouns], rng.shuffled(pool.verbs)[:_VERBS])
        self._properties = [*map(Noun, self.words.nouns), *_phrases(size.phrases, self.words, rng)]
        self._triples = _triples(self._properties, size.nouns, rng)
        self.existential = [Something(next(self._triples)) for _ in range(2)]
        """The two existential claims. Individual 0 is always the witness of the first."""
        self.universal: list[Nothing] = []
        self._circuit = Circuit()
        self._model: Assignment = ()
        self._worlds = FiniteWorlds(INDIVIDUALS, self._circuit)
        self._witnessed: list[int] = []
        """For each existential claim, the literal which says that it is true."""

    def begin(self) -> bool:
        """Whether the existential claims have a world.

        Individuals can be renumbered, so it loses nothing to look for the two witnesses among individuals 0 and 1.
        """
        for concept in self._properties:
            self._worlds.extension(concept)
        first, second = (self._worlds.extension(claim.concept) for claim in self.existential)
        self._witnessed = [first[0], self._circuit.any_of(second[:2])]
        return self._find_a_model()

    def grow(self) -> Nothing:
        """Adds universal claims while a world is left, and returns the first that would leave none."""
        while True:
            claim = Nothing(next(self._triples))
            if not self.add(claim):
                return claim

    def add(self, claim: Nothing) -> bool:
        """Adds the claim if a world is left with it, and says whether it did."""
        exceptions = self._exceptions(claim)
        if self._has_any(exceptions):
            selector = self._worlds.selector(claim)
            if not self._find_a_model(selector):
                return False
            self._circuit.require(selector)
        else:
            for exception in exceptions:
                self._circuit.require(*map(neg, exception))
        self.universal.append(claim)
        return True

    def allows(self, claim: Nothing) -> bool:
        """Whether a world would be left with this claim."""
        if not self._has_any(self._exceptions(claim)):
            return True
        return self._circuit.allows([*self._witnessed, self._worlds.selector(claim)])

    def to_blame(self, claim: Nothing, rng: SeededRandom) -> Something | None:
        """One of the existential claims without which this claim, which leaves no world, would leave one."""
        selector = self._worlds.selector(claim)
        for dropped in rng.shuffled([0, 1]):
            if self._circuit.allows([self._witnessed[1 - dropped], selector]):
                return self.existential[dropped]
        return None

    def is_easy(self) -> bool:
        """Whether a world can be guessed: by counting signs, or because too few individuals are enough."""
        if self._yields_to_counting_signs():
            return True
        if self.size.too_few == 1 and not self._circuit.allows([*self._witnessed, self._second_witness(0)]):
            return False  # One individual would have to be the witness of both existential claims.
        return small_world(self.size.too_few, [*self.existential, *self.universal]) is not None

    def first_world(self) -> World:
        """The world that comes of going through the facts in order, and making each false if some model allows that.

        No claim can be added afterwards.
        """
        worlds, everyone = self._worlds, range(INDIVIDUALS)
        facts = [
            worlds.fact(SignedWord(verb), *pair) for verb in self.words.verbs for pair in product(everyone, everyone)
        ]
        facts += [
            worlds.fact(SignedWord(noun), individual) for individual in reversed(everyone) for noun in self.words.nouns
        ]
        if max(facts) >= len(self._model):  # A verb that is in no phrase was not known to the solver.
            self._find_a_model()
        for fact in facts:
            must_be_true = self._model[fact] and not self._find_a_model(-fact)
            self._circuit.require(fact if must_be_true else -fact)
        return worlds.world(self._model)

    def _yields_to_counting_signs(self) -> bool:
        """Whether in some model the witnesses' other nouns all have the value that makes more sentences true."""
        votes = noun_votes([*self.existential, *self.universal])
        guessed = [self._second_witness(1)]
        for witness, claim in enumerate(self.existential):
            others = sorted(votes.keys() - {noun.word for noun in nouns_in(claim)})
            guessed += [self._worlds.fact(SignedWord(word, votes[word] < 0), witness) for word in others if votes[word]]
        return self._circuit.allows([*self._witnessed, *guessed])

    def _second_witness(self, individual: int) -> int:
        """The literal which says that the individual is a witness of the second existential claim."""
        return self._worlds.extension(self.existential[1].concept)[individual]

    def _exceptions(self, claim: Nothing) -> list[tuple[int, ...]]:
        """For each individual, the literals that together make it an exception to the claim."""
        return list(zip(*map(self._worlds.extension, conjuncts(claim.concept)), strict=True))

    def _has_any(self, exceptions: Sequence[Sequence[int]]) -> bool:
        """Whether the puzzle's present world has one of these exceptions."""
        return any(all(is_true(literal, self._model) for literal in exception) for exception in exceptions)

    def _find_a_model(self, *literals: int) -> bool:
        """Whether some world of the claims makes these literals true. If so, it becomes the puzzle's world."""
        model = self._circuit.solve([*self._witnessed, *literals])
        self._model = model or self._model
        return model is not None


def puzzles(place: Place, rng: SeededRandom) -> Iterator[Puzzle]:
    """Yields puzzles without end. Each has its two existential claims, and no universal claim yet."""
    words = FOR_TESTS if place.for_test else FOR_TRAINING
    while True:
        puzzle = Puzzle(SIZES[place.level], words, rng)
        if puzzle.begin():
            yield puzzle


def small_world(individuals: int, claims: Sequence[Claim], budget: Budget | None = None) -> World | None:
    """A world of exactly so many individuals in which the claims are true, if there is one."""
    worlds = FiniteWorlds(individuals, Circuit(budget))
    assignment = worlds.circuit.solve([worlds.selector(claim) for claim in claims])
    return worlds.world(assignment) if assignment else None


def _phrases(count: int, words: WordPool, rng: SeededRandom) -> list[Concept]:
    """Some random phrases, such as "trusts some judge" and, with a negated verb, "does not trust every judge"."""
    chosen = rng.shuffled(list(product(words.verbs, (False, True), words.nouns)))[:count]
    return [Phrase(SignedWord(verb, negated), False, Noun(noun)) for verb, negated, noun in chosen]


def _triples(properties: Sequence[Concept], nouns: int, rng: SeededRandom) -> Iterator[Concept]:
    """Conjunctions of three different properties with random signs, each once. The first is one of the nouns."""
    seen, either_sign = set(), [(concept, opposite(concept)) for concept in properties]
    while True:
        places = rng.below(nouns), rng.below(len(properties)), rng.below(len(properties))
        if len(set(places)) < len(places):
            continue
        triple = conjunction([rng.choice(either_sign[place]) for place in places])
        if triple.key not in seen:
            seen.add(triple.key)
            yield triple

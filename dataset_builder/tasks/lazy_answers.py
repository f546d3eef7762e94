"""Answers to a validity task that take no reasoning. A draw that one of them solves is dropped."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, product

from dataset_builder.logic.concepts import (
    Claim,
    Concept,
    Negation,
    Nothing,
    Noun,
    Phrase,
    Something,
    conjuncts,
    opposite,
    signed,
)
from dataset_builder.logic.worlds import Fact, World, members
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.signs import noun_votes

_TRIES_FOR_A_SIZE = 10
_REPAIRS = 10


def nearest_premises(premises: Sequence[Claim], denied: Claim, limit: int) -> Iterator[list[int]]:
    """Yields three lazy choices of `limit` premises, as their positions.

    They are those that share most properties with the denied conclusion, those that share most words with it, and a
    chain that starts from it.
    """

    def properties(claim: Claim) -> set[str]:
        return {part.key for part in conjuncts(claim.concept)}

    def words(claim: Claim) -> set[str]:
        return set(re.findall(r"\w+", claim.concept.key))

    positions = range(len(premises))
    for features in (properties, words):
        of_conclusion = features(denied)
        shared = [len(of_conclusion & features(premise)) for premise in premises]
        yield sorted(positions, key=shared.__getitem__, reverse=True)[:limit]

    # A premise that shares two properties with what is known forces the opposite of its third.
    chain: list[int] = []
    known = properties(denied)
    of_premises = [properties(premise) for premise in premises]
    while len(chain) < min(limit, len(premises)):
        unused = (position for position in positions if position not in chain)
        nearest = max(unused, key=lambda position: len(known & of_premises[position]))
        chain.append(nearest)
        known |= {opposite(part).key for part in conjuncts(premises[nearest].concept) if part.key not in known}
    yield chain


def yields_to_repairs(claims: Sequence[Something | Nothing], rng: SeededRandom) -> bool:
    """Whether `repaired` finds a world of two or three individuals within a few tries."""
    for individuals in (2, 3):
        for _ in range(_TRIES_FOR_A_SIZE):
            _, is_a_model = repaired(claims, individuals, _REPAIRS, rng)
            if is_a_model:
                return True
    return False


def repaired(
    claims: Sequence[Something | Nothing], individuals: int, repairs: int, rng: SeededRandom
) -> tuple[World, bool]:
    """A guessed world, and whether it is a model of the claims.

    The guess starts from the commoner sign of each noun, and from a witness for each existential claim. Then, up to
    `repairs` times, it mends the first claim that is false, by changing one of that claim's properties at random.
    """
    world = _GuessedWorld(individuals)
    # The shipped tasks were screened with every sentence voting as a universal one does.
    votes = noun_votes(Nothing(claim.concept) for claim in claims)
    for (word, vote), individual in product(votes.items(), range(individuals)):
        if vote > 0:
            world.make_true(Noun(word), individual, rng)
    witnesses = dict(zip((claim for claim in claims if isinstance(claim, Something)), cycle(range(individuals))))
    needs = [(witness, part) for claim, witness in witnesses.items() for part in conjuncts(claim.concept)]
    for witness, part in needs:
        world.make_true(part, witness, rng)
    needed = {(witness, part.key) for witness, part in needs}
    for _ in range(repairs):
        broken = next((claim for claim in claims if not world.satisfies(claim)), None)
        if broken is None:
            break
        parts = conjuncts(broken.concept)
        if isinstance(broken, Something):
            failing = [part for part in parts if witnesses[broken] not in members(world.who(part))]
            world.make_true(rng.choice(failing), witnesses[broken], rng)
        else:
            exception = next(members(world.who(broken.concept)))
            free = [part for part in parts if (exception, part.key) not in needed]
            world.make_true(opposite(rng.choice(free or parts)), exception, rng)
    return world.finished(), all(map(world.satisfies, claims))


class _GuessedWorld:
    """A world that can be changed. A set of individuals is a bit mask.

    It has an evaluator of its own, since the model checker takes a fixed world, and a draw makes hundreds of changes.
    No answer is ever judged by it.
    """

    def __init__(self, size: int) -> None:
        self._size, self._everyone = size, (1 << size) - 1
        self._nouns: dict[str, int] = defaultdict(int)
        self._objects: dict[str, list[int]] = defaultdict(lambda: [0] * size)

    def satisfies(self, claim: Claim) -> bool:
        return bool(self.who(claim.concept)) == isinstance(claim, Something)

    def who(self, concept: Concept) -> int:
        """The individuals of which a concept is true."""
        if type(concept) is Noun:
            return self._nouns[concept.word]
        if type(concept) is Negation:
            return self._everyone ^ self.who(concept.body)
        if type(concept) is Phrase:
            fillers = self.who(concept.filler)
            flip = self._everyone if concept.verb.negated else 0  # Turns a subject's objects into all the others.
            by_subject = enumerate(self._objects[concept.verb.word])
            return sum(1 << subject for subject, objects in by_subject if (objects ^ flip) & fillers)
        found = self._everyone
        for part in conjuncts(concept):
            found &= self.who(part)
            if not found:
                break
        return found

    def make_true(self, part: Concept, individual: int, rng: SeededRandom) -> None:
        """Changes the world so that a noun or a phrase, or the denial of one, is true of the individual."""
        negated, body = signed(part)
        if isinstance(body, Noun):
            self._nouns[body.word] = _with(self._nouns[body.word], 1 << individual, not negated)
            return
        assert isinstance(body, Phrase)
        others = self.who(body.filler)
        if not negated:  # One object is enough for "trusts some judge". Its denial is about every judge.
            other = rng.choice(list(members(others or self._everyone)))
            self.make_true(body.filler, other, rng)
            others = 1 << other
        objects = self._objects[body.verb.word]
        objects[individual] = _with(objects[individual], others, negated == body.verb.negated)

    def finished(self) -> World:
        facts: list[Fact] = [(noun, (member,)) for noun, mask in self._nouns.items() for member in members(mask)]
        for verb, objects in self._objects.items():
            facts += [(verb, (subject, other)) for subject, mask in enumerate(objects) for other in members(mask)]
        return World(self._size, frozenset(facts))


def _with(mask: int, individuals: int, are_in: bool) -> int:
    return mask | individuals if are_in else mask & ~individuals

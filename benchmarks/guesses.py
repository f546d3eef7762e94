"""Replies to validity and counterexample tasks that take little or no reasoning. The tests use them too."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from statistics import mean
from typing import Any

from dataset_builder.logic.concepts import Claim, Concept, Noun, Phrase, Something, conjuncts, opposite, signed
from dataset_builder.logic.translation import as_claim
from dataset_builder.logic.worlds import World
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.argument_tasks import TaskArgument
from dataset_builder.tasks.lazy_answers import nearest_premises, repaired
from dataset_builder.tasks.replies.worlds import as_facts
from dataset_builder.tasks.signs import noun_votes
from fol_nli import llm

Fact = tuple[str, tuple[int, ...]]
Row = dict[str, Any]


class Guesser:
    def __init__(self, row: Row) -> None:
        self.row, self.rng = row, random.Random(row["id"])
        argument = TaskArgument.of(row)
        self.claims: list[Claim] = list(map(as_claim, (argument.denial, *argument.premises)))
        parts = [signed(part)[1] for claim in self.claims for part in conjuncts(claim.concept)]
        self.nouns = list(dict.fromkeys(body.key if isinstance(body, Noun) else body.filler.key for body in parts))
        self.verbs = list(dict.fromkeys(body.verb.word for body in parts if isinstance(body, Phrase)))
        self.votes = noun_votes(self.claims)

    def facts(self, size: int) -> Iterator[Fact]:
        yield from ((noun, (individual,)) for noun in self.nouns for individual in range(size))
        yield from product(self.verbs, product(range(size), repeat=2))

    def at_random(self, size: int) -> dict[Fact, bool]:
        return {fact: self.rng.random() < 0.5 for fact in self.facts(size)}

    def by_sign(self, size: int) -> dict[Fact, bool]:
        """A tie and a verb are settled at random."""
        return self.at_random(size) | {
            fact: self.votes[fact[0]] > 0 for fact in self.facts(size) if self.votes[fact[0]]
        }

    def with_witnesses(self, values: dict[Fact, bool], size: int) -> dict[Fact, bool]:
        """Makes individual 0 a witness of the first existential claim, and the last one a witness of any second."""
        witnesses = zip((0, size - 1), (claim for claim in self.claims if isinstance(claim, Something)), strict=False)
        parts = [(individual, *signed(part)) for individual, claim in witnesses for part in conjuncts(claim.concept)]
        values = values | {
            (body.key, (individual,)): not negated for individual, negated, body in parts if isinstance(body, Noun)
        }
        for individual, negated, body in parts:
            if isinstance(body, Phrase):
                members = [other for other in range(size) if values[body.filler.key, (other,)]]
                for other in members if negated else [self.rng.choice(members or range(size))]:
                    values[body.filler.key, (other,)] = True
                    values[body.verb.word, (individual, other)] = negated == body.verb.negated
        return values

    def borrowed(self, other: "Guesser") -> dict[Fact, bool]:
        """The other item's stored world, with its words replaced by ours in their order of appearance."""
        ours = dict([*zip(other.nouns, self.nouns, strict=False), *zip(other.verbs, self.verbs, strict=False)])
        world = TaskArgument.of(other.row).read_world(other.row["answer"].removeprefix("invalid\n")).world
        return dict.fromkeys(self.facts(world.size), False) | {
            (ours[word], arguments): True for word, arguments in world.facts if word in ours
        }

    def by_repairs(self, size: int, repairs: int) -> dict[Fact, bool]:
        world, _ = repaired(self.claims, size, repairs, SeededRandom("guess", self.row["id"]))
        return dict.fromkeys(self.facts(size), False) | dict.fromkeys(world.facts, True)

    def best_premises(self, score: Callable[[Claim], float]) -> list[int]:
        """As many as the limit allows, by their positions."""
        premises = self.claims[1:]
        return sorted(range(len(premises)), key=lambda index: -score(premises[index]))[: self.row["limit"]]

    def clashes(self, claim: Claim) -> int:
        """How often other sentences have one of its parts with the other sign, so that the two could be resolved."""
        opposites = {opposite(part).key for part in conjuncts(claim.concept)}
        return sum(part.key in opposites for other in self.claims for part in conjuncts(other.concept))

    def nearest(self, way: int) -> list[int]:
        return list(nearest_premises(self.claims[1:], self.claims[0], self.row["limit"]))[way]

    def shortest_open(self, propagates: bool) -> list[int]:
        """The premises that have fewest properties left open for the first witness.

        Those that the witness satisfies come last, and so do those with a property that no sentence has with the other
        sign. With `propagates`, the premises that force a step come first, and what they force is taken as known.
        """
        witness = next(claim for claim in self.claims if isinstance(claim, Something))
        known, first = {part.key for part in conjuncts(witness.concept)}, [witness]
        everywhere = {part.key for claim in self.claims for part in conjuncts(claim.concept)}

        def open_parts(claim: Claim) -> list[Concept]:
            return [part for part in conjuncts(claim.concept) if part.key not in known]

        def is_useless(claim: Claim) -> bool:
            opposites = {opposite(part).key for part in conjuncts(claim.concept)}
            return isinstance(claim, Something) or bool(opposites & known) or not opposites <= everywhere

        def forcing() -> Claim | None:
            usable = (claim for claim in self.claims if claim not in first and not is_useless(claim))
            return next((claim for claim in usable if len(open_parts(claim)) <= 1), None)

        while propagates and (claim := forcing()):
            first.append(claim)
            if not open_parts(claim):
                break
            known.add(opposite(open_parts(claim)[0]).key)
        return self.best_premises(
            lambda claim: 9 if claim in first else -9 if is_useless(claim) else -len(open_parts(claim))
        )


def as_world(values: dict[Fact, bool]) -> str:
    return as_facts(World(1 + max(max(arguments) for _, arguments in values), frozenset(filter(values.get, values))))


GUESSES: dict[str, Callable[[Guesser, Guesser], dict[Fact, bool]]] = {
    "One individual: the conclusion's exception": lambda guesser, _: guesser.with_witnesses(guesser.by_sign(1), 1),
    "The two witnesses, with other facts at random": lambda guesser, _: guesser.with_witnesses(guesser.at_random(2), 2),
    "The same, with a third individual": lambda guesser, _: guesser.with_witnesses(guesser.at_random(3), 3),
    "The two witnesses, with all else false": lambda guesser, _: guesser.with_witnesses(
        dict.fromkeys(guesser.facts(2), False), 2
    ),
    "The two witnesses, with all else true": lambda guesser, _: guesser.with_witnesses(
        dict.fromkeys(guesser.facts(2), True), 2
    ),
    "The commoner sign of each noun": lambda guesser, _: guesser.by_sign(3),
    "The two witnesses, and else the commoner sign": lambda guesser, _: guesser.with_witnesses(guesser.by_sign(2), 2),
    "The same, with a third individual by sign": lambda guesser, _: guesser.with_witnesses(guesser.by_sign(3), 3),
    "Another item's world, in this item's words": Guesser.borrowed,
    "Ten blind repairs of the first broken premise": lambda guesser, _: guesser.by_repairs(2, 10),
    "The same, of three individuals": lambda guesser, _: guesser.by_repairs(3, 10),
}
CITATIONS: dict[str, Callable[[Guesser], list[int]]] = {
    "Random premises": lambda guesser: guesser.best_premises(lambda _: guesser.rng.random()),
    "Those that share most with the conclusion": lambda guesser: guesser.nearest(0),
    "Those that share most of its words": lambda guesser: guesser.nearest(1),
    "A chain from the conclusion": lambda guesser: guesser.nearest(2),
    "Those that have no verb": lambda guesser: guesser.best_premises(
        lambda claim: sum(type(signed(part)[1]) is Noun for part in conjuncts(claim.concept))
    ),
    "Those whose signs clash most with others": lambda guesser: guesser.best_premises(guesser.clashes),
    "The shortest that the exception leaves open": lambda guesser: guesser.shortest_open(propagates=False),
    "Unit propagation, and then the shortest": lambda guesser: guesser.shortest_open(propagates=True),
}


def rewards(rows: list[Row]) -> dict[str, list[bool]]:
    """For each guess, whether it is right on each row, by the real reward."""
    with_worlds = [row for row in rows if row.get("verdict") != "valid"]
    earned, previous = defaultdict(list), Guesser(with_worlds[-1])
    for row in rows:
        guesser, is_validity = Guesser(row), row["kind"] == "validity"
        replies = {
            name: "invalid\n" * is_validity + as_world(guess(guesser, previous)) for name, guess in GUESSES.items()
        }
        for name, cite in CITATIONS.items() if is_validity else ():
            replies[name] = f"valid, by premises {', '.join(str(index + 1) for index in cite(guesser))}"
        for name, reply in replies.items():
            earned[name].append(llm.judge(f"Answer: {reply}", row).right)
        previous = previous if row.get("verdict") == "valid" else guesser
    return earned


def earnings(rows: list[Row]) -> dict[str, float]:
    """The share of the rows on which each guess is right."""
    return {name: mean(right) for name, right in rewards(rows).items()}


def best_play(earned: dict[str, list[bool]]) -> dict[str, tuple[float, float]]:
    """Accuracy and both twins right, for ways to play the best world and the best citation.

    `earned` is from `rewards`, on rows whose twins are neighbours.
    One guess has one verdict, and so never gets both twins. Unit propagation is left out: it is the method itself.
    """
    world = max((earned[name] for name in GUESSES), key=sum)
    citation = max((earned[name] for name in CITATIONS if not name.startswith("Unit")), key=sum)
    either = [any(guesses) for guesses in zip(world, citation, strict=True)]
    both_twins = mean(first and second for first, second in zip(either[::2], either[1::2], strict=True))
    return {
        "Always the best world": (mean(world), 0),
        "Always the best citation": (mean(citation), 0),
        "One of those two, by a coin": (mean(either) / 2, both_twins / 4),
        "The world if it checks out, and else the citation": (mean(either), both_twins),
    }

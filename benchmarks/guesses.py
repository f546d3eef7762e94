"""Replies to counterexample tasks that take little or no reasoning. The tests use them too."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from fol_nli.llm.counterexamples import task_of

from dataset_builder.engine.concepts import Claim, Noun, Phrase, conjuncts, signed
from dataset_builder.english.reading import read
from dataset_builder.logic.worlds import World
from dataset_builder.tasks.replies.worlds import as_facts
from fol_nli import llm

Fact = tuple[str, tuple[int, ...]]
Row = dict[str, Any]


class Guesser:
    def __init__(self, row: Row) -> None:
        self.row, self.rng = row, random.Random(row["id"])
        *premises, conclusion = (one.statement.claim for one in read(row["premises"], row["conclusion"]).sentences)
        self.claims: list[Claim] = [conclusion.given(False), *premises]
        parts = [signed(part)[1] for claim in self.claims for part in conjuncts(claim.concept)]
        self.nouns = list(dict.fromkeys(one.key if isinstance(one, Noun) else one.filler.key for one in parts))
        self.verbs = list(dict.fromkeys(one.verb.word for one in parts if isinstance(one, Phrase)))
        self.votes: Counter[str] = Counter()
        """For each noun, how many more sentences it would make true by being true than by being false."""
        for claim in self.claims:
            for negated, body in map(signed, conjuncts(claim.concept)):
                self.votes[body.key] += 1 if negated != claim.something else -1

    def facts(self, size: int) -> Iterator[Fact]:
        yield from ((noun, (one,)) for noun in self.nouns for one in range(size))
        yield from product(self.verbs, product(range(size), repeat=2))

    def at_random(self, size: int) -> dict[Fact, bool]:
        return {fact: self.rng.random() < 0.5 for fact in self.facts(size)}

    def by_sign(self, size: int) -> dict[Fact, bool]:
        """A tie and a verb are settled at random."""
        return self.at_random(size) | {
            fact: self.votes[fact[0]] > 0 for fact in self.facts(size) if self.votes[fact[0]]
        }

    def with_witnesses(self, values: dict[Fact, bool], size: int) -> dict[Fact, bool]:
        """Makes individual 0 an exception to the conclusion, and the last one a witness of the existential premise."""
        witnesses = list(zip((0, size - 1), [claim for claim in self.claims if claim.something], strict=True))
        parts = [(one, *signed(part)) for one, claim in witnesses for part in conjuncts(claim.concept)]
        values = values | {(body.key, (one,)): not negated for one, negated, body in parts if isinstance(body, Noun)}
        for one, negated, body in parts:
            if isinstance(body, Phrase):
                members = [other for other in range(size) if values[body.filler.key, (other,)]]
                for other in members if negated else [self.rng.choice(members or range(size))]:
                    values[body.filler.key, (other,)] = True
                    values[body.verb.word, (one, other)] = negated == body.verb.negated
        return values

    def borrowed(self, other: "Guesser") -> dict[Fact, bool]:
        """The other item's stored world, with its words replaced by ours in their order of appearance."""
        ours = dict([*zip(other.nouns, self.nouns, strict=False), *zip(other.verbs, self.verbs, strict=False)])
        world = task_of(tuple(other.row["premises"]), other.row["conclusion"]).world_in(other.row["answer"])
        assert world
        true = [(noun, (one,)) for one, nouns in enumerate(world.nouns) for noun in nouns]
        true += [(verb, (x, y)) for x, verb, y in world.facts()]
        return dict.fromkeys(self.facts(len(world.nouns)), False) | {(ours[w], at): True for w, at in true if w in ours}


def as_reply(values: dict[Fact, bool]) -> str:
    everyone = range(1 + max(max(at) for _, at in values))
    words = {at: frozenset(w for (w, own), true in values.items() if true and own == at) for _, at in values}
    return f"Answer: {as_facts(World([words[one,] for one in everyone], {at: words[at] for at in words if at[1:]}))}"


GUESSES: dict[str, Callable[[Guesser, Guesser], dict[Fact, bool]]] = {
    "One individual: the conclusion's exception": lambda own, _: own.with_witnesses(own.by_sign(1), 1),
    "The two witnesses, with other facts at random": lambda own, _: own.with_witnesses(own.at_random(2), 2),
    "The same, with a third individual": lambda own, _: own.with_witnesses(own.at_random(3), 3),
    "The two witnesses, with all else false": lambda own, _: own.with_witnesses(dict.fromkeys(own.facts(2), False), 2),
    "The two witnesses, with all else true": lambda own, _: own.with_witnesses(dict.fromkeys(own.facts(2), True), 2),
    "The commoner sign of each noun": lambda own, _: own.by_sign(3),
    "The two witnesses, and else the commoner sign": lambda own, _: own.with_witnesses(own.by_sign(2), 2),
    "The same, with a third individual by sign": lambda own, _: own.with_witnesses(own.by_sign(3), 3),
    "Another item's world, in this item's words": Guesser.borrowed,
}


def earnings(rows: list[Row]) -> dict[str, float]:
    """The share of the rows on which each guess is right, by the real reward."""
    earned, previous = Counter[str](), Guesser(rows[-1])
    for row in rows:
        own = Guesser(row)
        replies = [as_reply(guess(own, previous)) for guess in GUESSES.values()]
        rewards = llm.reward(completions=replies, **{name: [value] * len(replies) for name, value in row.items()})
        earned.update(dict(zip(GUESSES, rewards, strict=True)))
        previous = own
    return {name: earned[name] / len(rows) for name in GUESSES}

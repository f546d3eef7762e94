"""Looks for a model with a given number of individuals, by a SAT solver.

This finds small worlds quickly. Finding none proves nothing, as there may be a larger one.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from dataset_builder.engine.sat import Assignment, Circuit, is_true
from dataset_builder.lexicon.theory import Projection
from dataset_builder.logic.concepts import Claim, Concept, Named, Negation, Noun, Phrase, Something, conjuncts
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import Fact, World, members


class FiniteWorlds:
    """The worlds of one size, with a variable of the circuit for each fact."""

    def __init__(self, size: int, circuit: Circuit) -> None:
        self.circuit, self.individuals = circuit, range(size)
        self._facts: dict[Fact, int] = {}
        self._concepts: dict[str, list[int]] = {}
        self._selectors: dict[str, int] = {}
        self._bearers: dict[str, list[int]] = {}

    def fact(self, term: SignedWord, *individuals: int) -> int:
        """The literal which says that a noun is true of one individual, or a verb of two."""
        key = term.word, individuals
        if key not in self._facts:
            self._facts[key] = self.circuit.variable()
        return -self._facts[key] if term.negated else self._facts[key]

    def extension(self, concept: Concept) -> list[int]:
        """For each individual, the literal which says that the concept is true of it."""
        if concept.key not in self._concepts:
            self._concepts[concept.key] = self._extension(concept)
        return self._concepts[concept.key]

    def selector(self, claim: Claim) -> int:
        """A literal to assume, so that the claim must be true."""
        if claim.key not in self._selectors:
            selector = self._selectors[claim.key] = self.circuit.variable()
            if isinstance(claim, Named):
                for bearer, holds in zip(self._bearer(claim.name), self.extension(claim.concept), strict=True):
                    self.circuit.require(-selector, -bearer, holds)
            elif isinstance(claim, Something):
                self.circuit.require(-selector, *self.extension(claim.concept))
            else:
                parts = [self.extension(part) for part in conjuncts(claim.concept)]
                for x in self.individuals:
                    self.circuit.require(-selector, *(-part[x] for part in parts))
        return self._selectors[claim.key]

    def require_axioms(self, projection: Projection, arity: int) -> None:
        """Makes the axioms hold: those about nouns if the arity is 1, and those about verbs if it is 2."""
        places = list(product(self.individuals, repeat=arity))

        def literals(numbers: Iterable[int], place: Sequence[int]) -> list[int]:
            return [self.fact(projection.term(number), *place) for number in numbers]

        for excluded, place in product(projection.excluded, places):
            self.circuit.require(*(-literal for literal in literals(excluded, place)))
        for demand in projection.demands.values():
            self.circuit.require(*(self.circuit.all_of(literals(members(demand), place)) for place in places))

    def world(self, assignment: Assignment) -> World:
        facts = frozenset(fact for fact, variable in self._facts.items() if assignment[variable])
        return World(len(self.individuals), facts)

    def types(self, concepts: Sequence[Concept], assignment: Assignment) -> list[dict[str, bool]]:
        """For each individual, whether each concept is true of it."""
        return [
            {concept.key: is_true(self.extension(concept)[x], assignment) for concept in concepts}
            for x in self.individuals
        ]

    def _extension(self, concept: Concept) -> list[int]:
        circuit, everyone = self.circuit, self.individuals
        if isinstance(concept, Noun):
            return [self.fact(SignedWord(concept.word), x) for x in everyone]
        if isinstance(concept, Negation):
            return [-literal for literal in self.extension(concept.body)]
        if isinstance(concept, Phrase):
            fillers = self.extension(concept.filler)

            def is_witness(x: int, y: int) -> int:
                pair = (y, x) if concept.inverse else (x, y)
                return circuit.all_of([fillers[y], self.fact(concept.verb, *pair)])

            return [circuit.any_of(is_witness(x, y) for y in everyone) for x in everyone]
        parts = [self.extension(part) for part in concept.parts]
        return [circuit.all_of(part[x] for part in parts) for x in everyone]

    def _bearer(self, name: str) -> list[int]:
        """For each individual, the literal which says that the name is its name."""
        if name not in self._bearers:
            self._bearers[name] = [self.circuit.variable() for _ in self.individuals]
            self.circuit.require(*self._bearers[name])
        return self._bearers[name]

"""Decides any claims, by whichever of three exact methods finishes first.

`Search` is the quickest on nearly all pairs, but it works on all types at once, and has a budget. Past that,
`LazySearch` and a search for a small model take turns, each with more work allowed than the time before.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from dataset_builder.languages.nested.decide.circuits import Assignment, Circuit, is_true
from dataset_builder.languages.nested.decide.elimination import Refutation, Search, Values
from dataset_builder.languages.nested.decide.encoding import Encoding
from dataset_builder.languages.nested.decide.finite_worlds import FiniteWorlds
from dataset_builder.languages.nested.decide.lazy_search import LazySearch
from dataset_builder.languages.nested.decide.type_sets import Algebra, OverBudget, TypeSet
from dataset_builder.languages.nested.decide.worlds import build_world
from dataset_builder.languages.nested.syntax.concepts import Claim, Concept, Noun
from dataset_builder.logic.theory import AxiomSet
from dataset_builder.logic.worlds import World

_SIZES, _FIRST_EFFORT, _GROWTH, _EFFORT_FOR_A_SMALLER_WORLD = (1, 2, 3, 4), 64, 4, 2_000


class Satisfied(NamedTuple):
    world: Callable[[], World]


class Refuted(NamedTuple):
    search: Search
    refutation: Refutation
    claims: frozenset[int]
    """The positions of some claims that are enough for it."""


Outcome = Satisfied | Refuted


def exhaustively(encoding: Encoding, values: Values) -> Outcome:
    found = (search := Search(encoding, values)).run()
    if type(found) is Refutation:
        return Refuted(search, found, frozenset(range(len(values))))
    return Satisfied(partial(build_world, search, found))


class Decider:
    """With `max_effort`, it raises `OverBudget` rather than allow a method more conflicts or questions than that."""

    def __init__(self, claims: Sequence[Claim], axioms: AxiomSet, max_effort: int | None = None) -> None:
        self.claims, self._axioms, self._max_effort = claims, axioms, max_effort
        self._encoding: Encoding | None = None
        self._is_small = True
        self._finite_by_size: dict[int, FiniteWorlds] = {}

    def decide(self, values: Values) -> Outcome:
        if self._is_small:
            try:
                self._encoding = self._encoding or Encoding(self.claims, self._axioms, budgeted=True)
                return exhaustively(self._encoding, values)
            except OverBudget:
                self._is_small = False
        return self.decide_by_sat(values)

    def decide_by_sat(self, values: Values) -> Outcome:
        """Its worlds are the smaller ones: most have the fewest individuals that any model can have."""
        circuit, encoding = self._as_circuit
        search = Search(encoding, values)
        lazy, effort = LazySearch(search, circuit), _FIRST_EFFORT
        while self._max_effort is None or effort <= self._max_effort:
            circuit.max_conflicts = effort
            try:
                found = lazy.run(effort)
            except OverBudget:
                if small := self._small_model(values, effort):
                    return small
                effort *= _GROWTH
                continue
            finally:
                circuit.max_conflicts = self._max_effort
            if isinstance(found, Refutation):
                return Refuted(search, found, lazy.claims_used)
            return Satisfied(partial(self._smallest_world, found, values))
        raise OverBudget

    def _smallest_world(self, types: list[dict[str, bool]], values: Values) -> World:
        small = self._small_model(values, _EFFORT_FOR_A_SMALLER_WORLD)
        return small.world() if small else self._world_of(types, values)

    def _small_model(self, values: Values, conflicts: int) -> Satisfied | None:
        given = [claim.given(value) for claim, value in zip(self.claims, values, strict=True) if value is not None]
        for worlds in map(self._finite, _SIZES):
            worlds.circuit.max_conflicts = conflicts
            with suppress(OverBudget):
                if assignment := worlds.circuit.solve(list(map(worlds.selector, given))):
                    return Satisfied(partial(self._finite_world, worlds, assignment, values))
        return None

    @cached_property
    def _as_circuit(self) -> tuple[Circuit, Encoding]:
        circuit = Circuit()
        return circuit, Encoding(self.claims, self._axioms, lambda keys: circuit.algebra(len(keys)))

    def _finite(self, size: int) -> FiniteWorlds:
        if size not in self._finite_by_size:
            worlds = self._finite_by_size[size] = FiniteWorlds(size)
            _, encoding = self._as_circuit
            worlds.require_axioms(encoding.noun_projection, 1)
            worlds.require_axioms(encoding.verb_projection, 2)
            for claim in self.claims:
                worlds.extension(claim.concept)
        return self._finite_by_size[size]

    def _finite_world(self, worlds: FiniteWorlds, assignment: Assignment, values: Values) -> World:
        _, encoding = self._as_circuit
        verbs = encoding.verb_projection.words
        if (encoding.noun_theory.words, encoding.verb_theory.words) == (encoding.nouns, verbs):
            return worlds.world(assignment)
        # The axioms have other words too, which the model must be extended to.
        concepts: list[Concept] = [*map(Noun, encoding.nouns), *(one.phrase for one in encoding.constraints)]
        literals = {concept.key: worlds.extension(concept) for concept in concepts}
        types = [{key: is_true(own[x], assignment) for key, own in literals.items()} for x in worlds.individuals]
        return self._world_of(types, values)

    def _world_of(self, types: list[dict[str, bool]], values: Values) -> World:
        """From types that make a model. A set of them is an integer with a bit for each."""
        distinct = list({tuple(one.values()): one for one in types}.values())

        def algebra_over(keys: list[str]) -> Algebra:
            variables: list[TypeSet] = [sum(one[key] << bit for bit, one in enumerate(distinct)) for key in keys]
            return Algebra(0, (1 << len(distinct)) - 1, tuple(variables))

        encoding = Encoding(self.claims, self._axioms, algebra_over)
        return build_world(Search(encoding, values), encoding.everything)

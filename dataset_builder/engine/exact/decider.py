"""Decides claims, by whichever of three exact searches suits them.

With few nouns and phrases, eliminating all types at once is quickest. With more, the lazy search and a search for a
small model take turns, each with more steps allowed than the time before.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from dataset_builder.engine.exact.constraints import Constraints
from dataset_builder.engine.exact.elimination import eliminate
from dataset_builder.engine.exact.encoding import Encoding, Signature, types_as_bits
from dataset_builder.engine.exact.finite_worlds import FiniteWorlds
from dataset_builder.engine.exact.lazy_search import LazySearch
from dataset_builder.engine.exact.refutations import Refutation
from dataset_builder.engine.exact.type_sets import Bits, Cube, Cubes
from dataset_builder.engine.exact.world_building import build_world
from dataset_builder.engine.sat import Circuit
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.concepts import Claim, Concept, Noun
from dataset_builder.logic.worlds import World
from dataset_builder.support.budget import Budget

_SIZES = (1, 2, 3, 4)
"""The numbers of individuals that the search for a small model tries."""
_FIRST_TURN = 50_000
_GROWTH = 4
_STEPS_FOR_A_SMALLER_WORLD = 300_000


class Survivors(NamedTuple):
    """The claims have a model. `world` builds it."""

    world: Callable[[], World]


class Eliminated(NamedTuple):
    """The claims have no model."""

    constraints: Constraints[Any]
    refutation: Refutation
    used: Collection[int]
    """The positions of some claims that have no model even without the rest."""


class Decider:
    """Decides any claims about these concepts or their opposites, and keeps what it learns from one to the next.

    For speed it leaves out the types that the axioms forbid. A proof has to say why they are forbidden, so a decider
    that is made `for_proofs` keeps them.
    """

    def __init__(self, concepts: Sequence[Concept], axioms: AxiomSet, budget: Budget, for_proofs: bool = False) -> None:
        self._signature, self._axioms, self._budget = Signature(concepts), axioms, budget
        bits = types_as_bits(self._signature, axioms, every_type=for_proofs)
        self._as_bits = Encoding(self._signature, axioms, bits) if bits else None
        self._finite_by_size: dict[int, FiniteWorlds] = {}
        self._unfinished: dict[tuple[str, ...], tuple[LazySearch, int]] = {}

    def decide(self, claims: Sequence[Claim]) -> Survivors | Eliminated:
        if not self._as_bits:
            return self.decide_lazily(claims)
        constraints = Constraints(self._as_bits, claims)
        found = eliminate(constraints, self._budget)
        if isinstance(found, Refutation):
            return Eliminated(constraints, found, range(len(claims)))
        return Survivors(partial(build_world, constraints, found, self._budget))

    def decide_lazily(self, claims: Sequence[Claim]) -> Survivors | Eliminated:
        """Lets the lazy search and the search for a small model take turns, until one of them ends."""
        circuit, encoding = self._as_circuit
        key = tuple(claim.key for claim in claims)
        # A search that the budget has cut short goes on where it was.
        lazy, turn = self._unfinished.get(key) or (LazySearch(Constraints(encoding, claims), circuit), _FIRST_TURN)
        while True:
            self._unfinished[key] = lazy, turn
            with self._budget.at_most(turn):
                found = lazy.run()
                del self._unfinished[key]
                if isinstance(found, Refutation):
                    return Eliminated(lazy.constraints, found, lazy.claims_used)
                return Survivors(partial(self._smallest_world, found, claims))
            if small := self._small_model(claims, turn // len(_SIZES)):
                del self._unfinished[key]
                return small
            turn *= _GROWTH

    def _smallest_world(self, types: list[dict[str, bool]], claims: Sequence[Claim]) -> World:
        """A world of a few individuals if one is found quickly, and otherwise one that is built from the types."""
        small = self._small_model(claims, _STEPS_FOR_A_SMALLER_WORLD)
        return small.world() if small else self._world_of(types, claims)

    def _small_model(self, claims: Sequence[Claim], steps: int) -> Survivors | None:
        """A model of a few individuals, if one is found within `steps` for each size."""
        for worlds in map(self._finite, _SIZES):
            with self._budget.at_most(steps):
                if assignment := worlds.circuit.solve(list(map(worlds.selector, claims))):
                    return Survivors(partial(self._world_of, worlds.types(self._variables, assignment), claims))
        return None

    @cached_property
    def _variables(self) -> list[Concept]:
        return [*map(Noun, self._signature.nouns), *self._signature.phrases]

    @cached_property
    def _as_circuit(self) -> tuple[Circuit, Encoding[Cube]]:
        circuit = Circuit(self._budget)
        return circuit, Encoding(self._signature, self._axioms, Cubes(circuit, len(self._signature.keys)))

    def _finite(self, size: int) -> FiniteWorlds:
        if size not in self._finite_by_size:
            worlds = self._finite_by_size[size] = FiniteWorlds(size, Circuit(self._budget))
            _, encoding = self._as_circuit
            worlds.require_axioms(encoding.noun_projection, 1)
            worlds.require_axioms(encoding.verb_projection, 2)
            for concept in self._variables:
                worlds.extension(concept)
        return self._finite_by_size[size]

    def _world_of(self, types: list[dict[str, bool]], claims: Sequence[Claim]) -> World:
        """Builds a world from some types that are known to make a model."""
        distinct = list({tuple(type_.values()): type_ for type_ in types}.values())
        # A set of these types is an integer with a bit for each.
        variables = [sum(type_[key] << bit for bit, type_ in enumerate(distinct)) for key in self._signature.keys]
        encoding = Encoding(self._signature, self._axioms, Bits((1 << len(distinct)) - 1, variables))
        return build_world(Constraints(encoding, claims), encoding.everything, self._budget)

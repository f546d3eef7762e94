"""Sets of types. A type gives a truth value to each of some variables, so a set of types is a Boolean function.

With few variables a set is an integer that has one bit for each type. That doubles with each variable, so with many
it is a formula for the SAT solver. Either way, `&` intersects two sets, and their `Algebra` does the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import neg
from typing import Protocol, TypeVar

from dataset_builder.engine.sat import Circuit
from dataset_builder.logic.worlds import members

MAX_VARIABLES_AS_BITS = 18


@dataclass(frozen=True, slots=True)
class Cube:
    """The types that make all these literals of a circuit true."""

    literals: frozenset[int]

    def __and__(self, other: "Cube") -> "Cube":
        return Cube(self.literals | other.literals)


Types = TypeVar("Types", int, Cube)


class Algebra(Protocol[Types]):
    everything: Types
    variables: Sequence[Types]
    """For each variable, the types of which it is true."""

    def complement(self, types: Types) -> Types: ...

    def is_empty(self, types: Types) -> bool: ...


@dataclass(eq=False)
class Bits:
    """Sets of types as integers. With the variables p and q there are four types, and p is 0b1010 and q 0b1100."""

    everything: int
    variables: Sequence[int]

    def complement(self, types: int) -> int:
        return self.everything ^ types

    def is_empty(self, types: int) -> bool:
        return not types

    def only(self, kept: int) -> "Bits":
        """The algebra of just these types. They are numbered anew, so that the others take no room."""
        old_bits = list(members(kept))
        variables = [sum((types >> old & 1) << new for new, old in enumerate(old_bits)) for types in self.variables]
        return Bits((1 << len(old_bits)) - 1, variables)

    def with_variables(self, count: int) -> "Bits":
        """The algebra with `count` more variables. Each doubles the types, and is true of the upper half."""
        everything, variables = self.everything, self.variables
        for _ in range(count):
            half = everything.bit_length()
            variables = [*[types | types << half for types in variables], everything << half]
            everything |= everything << half
        return Bits(everything, variables)


@cache
def all_types(count: int) -> Bits:
    """The algebra of all the types over `count` variables. Bit t stands for the type whose variables are t's binary
    digits.
    """
    return Bits(1, ()).with_variables(count)


class Cubes:
    """Sets of types as conjunctions of a circuit's literals."""

    def __init__(self, circuit: Circuit, count: int) -> None:
        self.circuit, self.everything = circuit, Cube(frozenset())
        self.variables: Sequence[Cube] = [Cube(frozenset([circuit.variable()])) for _ in range(count)]

    def complement(self, types: Cube) -> Cube:
        return Cube(frozenset([-self.circuit.all_of(types.literals)]))

    def is_empty(self, types: Cube) -> bool:
        """Whether no type is in the set. Where the literals have gates, that is a question for the solver."""
        self.circuit.budget.spend(3 + len(types.literals) // 4)
        if not types.literals.isdisjoint(map(neg, types.literals)):
            return True
        has_gates = not self.circuit.inputs_of.keys().isdisjoint(map(abs, types.literals))
        return has_gates and not self.circuit.allows(types.literals)

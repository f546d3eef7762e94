"""Boolean circuits in a SAT solver, and sets of types as formulas over them."""

from collections.abc import Iterable, Sequence
from operator import neg
from typing import Any

from dataset_builder.languages.nested.decide.type_sets import Algebra, OverBudget

Assignment = Sequence[bool]
"""A truth value for each variable. Variables are numbered from 1, and a literal -v is the negation of v."""


def _cryptominisat() -> Any:
    from pycryptosat import Solver

    # On problems of our size, simplifying the clauses and local search take longer than solving does.
    return Solver(options={"presimp": "0", "schedsimp": "0", "sls": "0"})


def is_true(literal: int, assignment: Assignment) -> bool:
    return assignment[abs(literal)] == (literal > 0)


class Circuit:
    """Inputs, and "and" gates over literals. The solver keeps what it learns from one question to the next."""

    def __init__(self, solver: Any = None) -> None:
        """`solver` is any with the methods of pycryptosat's."""
        self._solver = solver or _cryptominisat()
        self.size = 0
        self.inputs_of: dict[int, frozenset[int]] = {}
        """For each gate."""
        self._gates: dict[frozenset[int], int] = {}
        self.max_conflicts: int | None = None
        """For each question. One that needs more raises `OverBudget`, and may be asked again."""

    def variable(self) -> int:
        self.size += 1
        self._solver.add_clause([self.size, -self.size])  # The solver knows only the variables that it has seen.
        return self.size

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all these are."""
        inputs = frozenset(literals)
        if len(inputs) == 1:
            return next(iter(inputs))
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.size = self.size + 1
            self.inputs_of[gate] = inputs
            self._solver.add_clauses([[gate, *map(neg, inputs)], *([-gate, one] for one in inputs)])
        return self._gates[inputs]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(map(neg, literals))

    def require(self, *clause: int) -> None:
        """From now on, one of these literals must be true."""
        self._solver.add_clause(clause)

    def solve(self, assumed: Iterable[int]) -> Assignment | None:
        limit = {} if self.max_conflicts is None else {"confl_limit": self.max_conflicts}
        satisfiable, assignment = self._solver.solve(list(assumed), **limit)
        if satisfiable is None:
            raise OverBudget
        return assignment if satisfiable else None

    def core(self) -> set[int]:
        """After `solve` has found no assignment: some of the assumed literals that are enough to leave none."""
        return set(map(neg, self._solver.get_conflict()))

    def algebra(self, count: int) -> Algebra:
        """Sets of types over this many new inputs."""
        variables = tuple(Cube(self, frozenset([self.variable()])) for _ in range(count))
        everything = Cube(self, frozenset())
        return Algebra(everything ^ everything, everything, variables)


class Cube:
    """A set of types: those that make all these literals of a circuit true. Only `==` calls the solver."""

    __slots__ = ("circuit", "literals")

    def __init__(self, circuit: Circuit, literals: frozenset[int]) -> None:
        self.circuit, self.literals = circuit, literals

    def __and__(self, other: "Cube") -> "Cube":
        return Cube(self.circuit, self.literals | other.literals)

    def __or__(self, other: "Cube") -> "Cube":
        return Cube(self.circuit, frozenset([self.circuit.any_of([self.literal, other.literal])]))

    def __xor__(self, subset: "Cube") -> "Cube":
        return Cube(self.circuit, self.literals | {-self.circuit.all_of(subset.literals - self.literals)})

    def __eq__(self, other: object) -> bool:
        assert isinstance(other, Cube)
        return self._within(other) and other._within(self)

    @property
    def literal(self) -> int:
        return self.circuit.all_of(self.literals)

    def _within(self, other: "Cube") -> bool:
        if other.literals <= self.literals:
            return True
        true = self.circuit.all_of(())
        outside = (self ^ other).literals - {true}
        if -true in outside or not outside.isdisjoint(map(neg, outside)):
            return True
        has_gates = not self.circuit.inputs_of.keys().isdisjoint(map(abs, outside))
        return has_gates and self.circuit.solve(outside) is None

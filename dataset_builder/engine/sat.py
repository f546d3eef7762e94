"""The SAT solver, which is z3's, and Boolean circuits over it.

Variables are numbered from 1, and the literal -v is the negation of v.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from itertools import repeat
from math import inf
from operator import eq, neg

from dataset_builder.engine.z3_api import z3_api
from dataset_builder.support.budget import Budget
from dataset_builder.support.threads import SOLVER

Assignment = Sequence[bool]
"""A truth value for each variable."""

_SATISFIABLE, _UNDECIDED = 1, 0  # As z3's C functions answer.


def is_true(literal: int, assignment: Assignment) -> bool:
    return assignment[abs(literal)] == (literal > 0)


class Solver:
    """An incremental SAT solver, which keeps what it learns from one question to the next.

    A question that raises `OverBudget` may be asked again.
    """

    def __init__(self, budget: Budget | None = None) -> None:
        self.size, self.budget = 0, budget or Budget()
        self._unsent: list[Sequence[int]] = []
        self._assumed: list[int] = []
        self._settings_of_the_host: list[str] = []
        self._address = 0
        """That of z3's solver, which is made on the first question."""
        self._clauses = self._conflicts = 0

    def variable(self) -> int:
        self.size += 1
        return self.size

    def require(self, *clause: int) -> None:
        """Adds a clause: from now on, one of these literals must be true."""
        self._unsent.append(clause)

    def allows(self, assumed: Iterable[int] = ()) -> bool:
        """Whether some assignment makes the clauses and these literals true."""
        self._assumed = literals = list(assumed)
        self.budget.spend(40 + 10 * len(self._unsent) + len(literals) + self.size // 8)
        while (answer := self._search(literals)) == _UNDECIDED:
            self._pay_for_conflicts()
            self.budget.spend(0)
        self._pay_for_conflicts()
        return answer == _SATISFIABLE

    def solve(self, assumed: Iterable[int] = ()) -> Assignment | None:
        """An assignment that makes the clauses and these literals true, or None if there is none."""
        if not self.allows(assumed):
            return None
        self.budget.charge(30 + 2 * self.size)
        with SOLVER:
            z3 = z3_api()
            model = z3.solver_get_model(self._address)
            z3.model_inc_ref(model)
            values = list(map(z3.model_get_const_interp, repeat(model), z3.declarations[: self.size + 1]))
            z3.model_dec_ref(model)
        return list(map(eq, values, repeat(z3.true)))

    def core(self) -> set[int]:
        """The unsatisfiable core of the last question: some of the assumed literals that cannot all be true."""
        assumed = set(self._assumed)
        for literal in self._assumed:
            if -literal in assumed:  # z3's own core may then lack both.
                return {literal, -literal}
        with SOLVER:
            z3 = z3_api()
            vector = z3.solver_get_unsat_core(self._address)
            z3.ast_vector_inc_ref(vector)
            found = {z3.literals[z3.ast_vector_get(vector, index)] for index in range(z3.ast_vector_size(vector))}
            z3.ast_vector_dec_ref(vector)
        return found

    def conflicts(self) -> int:
        """The number of conflicts that the solver has met so far."""
        with SOLVER:
            z3 = z3_api()
            statistics = z3.solver_get_statistics(self._address)
            z3.stats_inc_ref(statistics)
            found = 0
            for index in range(z3.stats_size(statistics)):
                if z3.stats_get_key(statistics, index) == b"sat conflicts":
                    found = z3.stats_get_uint_value(statistics, index)
                    break
            z3.stats_dec_ref(statistics)
        return found

    def _search(self, assumed: list[int]) -> int:
        """One short call of z3, which may end undecided. The solver keeps what it has learnt."""
        with SOLVER:
            z3 = z3_api()
            if not self._address:
                self._settings_of_the_host = z3.settings_of_the_host()
            with z3.default_settings(self._settings_of_the_host) if self._settings_of_the_host else nullcontext():
                z3.declare(self.size)
                self._address = self._address or z3.new_solver(self)
                z3.add_clauses(self._address, self._unsent)
                self._clauses += len(self._unsent)
                self._unsent = []
                return z3.check(self._address, assumed)

    def _pay_for_conflicts(self) -> None:
        if self.budget.left < inf:
            before, self._conflicts = self._conflicts, self.conflicts()
            # A conflict costs more as the clauses grow, the learnt ones too.
            steps_for_a_conflict = 30 + self._clauses // 200 + min(self._conflicts // 500, 100)
            self.budget.charge(20 + self._clauses // 20 + (self._conflicts - before) * steps_for_a_conflict)


def needed_groups(
    clauses: Iterable[Sequence[int]], groups: Sequence[Iterable[Sequence[int]]], size: int, budget: Budget | None = None
) -> list[int]:
    """The positions of a minimal set of the groups that conflicts with the clauses. All of them together must conflict.

    A group is some further clauses, which are kept or dropped together. `size` is the number of variables. The earlier
    groups are the first to be dropped. A core only spares questions, so the result is the same with any solver.
    """
    solver = Solver(budget)
    solver.size = size + len(groups)
    selectors = range(size + 1, solver.size + 1)  # A group counts while its selector is true.
    for clause in clauses:
        solver.require(*clause)
    for selector, group in zip(selectors, groups, strict=True):
        for clause in group:
            solver.require(-selector, *clause)

    enough, needed = set(selectors), []
    for index, selector in enumerate(selectors):
        if selector in enough and not solver.allows(selectors[index + 1 :]):
            enough = solver.core()
        if selector in enough:
            needed.append(index)
            solver.require(selector)
        else:
            solver.require(-selector)
    return needed


class Circuit(Solver):
    """A solver whose variables are inputs, or "and" gates over other literals."""

    def __init__(self, budget: Budget | None = None) -> None:
        super().__init__(budget)
        self.inputs_of: dict[int, frozenset[int]] = {}
        """The literals that each gate joins."""
        self._gates: dict[frozenset[int], int] = {}

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all these are."""
        inputs = frozenset(literals)
        if len(inputs) == 1:
            return next(iter(inputs))
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.variable()
            self.inputs_of[gate] = inputs
            self._unsent += [(gate, *map(neg, inputs)), *[(-gate, member) for member in inputs]]
        return self._gates[inputs]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(map(neg, literals))

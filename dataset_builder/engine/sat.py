"""The SAT solver, which is z3's, and Boolean circuits over it.

Variables are numbered from 1, and the literal -v is the negation of v. z3's Python classes would take ten times as
long as the solving does, so its C functions are called with plain addresses. That has two more gains: ctypes cannot
turn a Ctrl-C into another error, and there is no finalizer to swallow one.
"""

import ctypes
import weakref
from array import array
from collections.abc import Iterable, Sequence
from ctypes import c_char_p, c_int, c_uint, c_void_p
from functools import cache, partial
from itertools import chain, count, islice, repeat
from math import inf
from operator import eq, neg
from typing import Any

from dataset_builder.budget import Budget
from dataset_builder.interrupts import interrupt_deferred
from dataset_builder.threads import SOLVER

Assignment = Sequence[bool]
"""A truth value for each variable."""

_CONFLICTS_AT_ONCE = 5_000
"""Python sees a Ctrl-C only between calls, so a long search is cut into short ones. The solver keeps what it learnt."""
_SATISFIABLE, _UNDECIDED = 1, 0


class _Z3:
    """The one context of this process, as making one takes longer than most problems do. Hold `SOLVER` to use it."""

    def __init__(self) -> None:
        with interrupt_deferred():
            import z3

            self._context = z3.Context()
            self._kept = [z3.ParamsRef(self._context), z3.BoolSort(self._context), z3.BoolVal(True, self._context)]
            self._kept[0].set("ctrl_c", False)  # Or z3 takes Ctrl-C for itself.
            self._kept[0].set("max_conflicts", _CONFLICTS_AT_ONCE)
            self._kept[0].set("variable_decay", 105)  # Measured on the hardest tasks, it beats the default of 110.
            self.logic = z3.to_symbol("QF_FD", self._context).value
        self.parameters, self._sort, self.true = self._kept[0].params.value, *(one.ast.value for one in self._kept[1:])
        self._module = z3
        self._symbols, self._highest_id = count(), -1
        self.addresses: dict[int, int] = {}
        self.literals: dict[int, int] = {}
        self.declarations: list[int] = []
        self.solvers: list[tuple[weakref.ref[Solver], int]] = []

    def __getattr__(self, name: str) -> Any:
        """The C function `Z3_name`, with the context as its first argument."""
        wrapper = getattr(self._module, f"Z3_{name}")
        function = wrapper.__defaults__[0].f
        plain = {kind: kind for kind in (None, c_int, c_uint, c_char_p, ctypes.c_bool)}
        types: list[Any] = [plain.get(kind, c_void_p) for kind in (function.restype, *function.argtypes)]
        setattr(
            self, name, bound := partial(ctypes.cast(function, ctypes.CFUNCTYPE(*types)), self._context.ref().value)
        )
        return bound

    def declare(self, size: int) -> None:
        """z3 sorts a clause's literals by their ids, and it reuses the ids of terms that were freed. So a constant is
        passed over unless its ids are the highest yet. Otherwise an answer would depend on what was solved before."""
        if size < len(self.declarations):
            return
        # Those passed over are never freed, so it declares some ahead, to do this seldom.
        while (variable := len(self.declarations)) <= size + size // 2:
            self.inc_ref(true := self.mk_const(self.mk_int_symbol(next(self._symbols)), self._sort))
            self.inc_ref(false := self.mk_not(true))
            if not self._highest_id < self.get_ast_id(true) < self.get_ast_id(false):
                continue
            self._highest_id = self.get_ast_id(false)
            self.addresses |= {variable: true, -variable: false}
            self.literals |= {true: variable, false: -variable}
            self.declarations.append(self.get_app_decl(true))

    def new_solver(self, owner: "Solver") -> int:
        """Also frees those whose owners are gone."""
        before, self.solvers = self.solvers, []
        for reference, address in before:
            if reference():
                self.solvers.append((reference, address))
            else:
                self.solver_dec_ref(address)
        self.solver_inc_ref(address := self.mk_solver_for_logic(self.logic))
        self.solver_set_params(address, self.parameters)
        self.solvers.append((weakref.ref(owner), address))
        return int(address)


_z3 = cache(_Z3)


def is_true(literal: int, assignment: Assignment) -> bool:
    return assignment[abs(literal)] == (literal > 0)


class Solver:
    """Keeps what it learns from one question to the next. A question that raises `OverBudget` may be asked again."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.size, self.budget = 0, budget or Budget()
        self._unsent: list[Sequence[int]] = []
        self._address = self._clauses = self._conflicts = 0

    def variable(self) -> int:
        self.size += 1
        return self.size

    def require(self, *clause: int) -> None:
        """From now on, one of these literals must be true."""
        self._unsent.append(clause)

    def allows(self, assumed: Iterable[int] = ()) -> bool:
        """Whether some assignment makes the clauses and these literals true."""
        literals = list(assumed)
        self.budget.spend(40 + 10 * len(self._unsent) + len(literals) + self.size // 8)
        while (answer := self._search(literals)) == _UNDECIDED:
            self._pay_for_conflicts()
        self._pay_for_conflicts()
        return answer == _SATISFIABLE

    def solve(self, assumed: Iterable[int] = ()) -> Assignment | None:
        """Like `allows`, but gives the assignment."""
        if not self.allows(assumed):
            return None
        self.budget.spend(30 + 2 * self.size)
        with SOLVER:
            z3 = _z3()
            z3.model_inc_ref(model := z3.solver_get_model(self._address))
            values = list(map(z3.model_get_const_interp, repeat(model), z3.declarations[: self.size + 1]))
            z3.model_dec_ref(model)
        return list(map(eq, values, repeat(z3.true)))

    def core(self) -> set[int]:
        """After a question that had no assignment: some of the assumed literals that are enough to leave none."""
        with SOLVER:
            z3 = _z3()
            z3.ast_vector_inc_ref(vector := z3.solver_get_unsat_core(self._address))
            found = {z3.literals[z3.ast_vector_get(vector, at)] for at in range(z3.ast_vector_size(vector))}
            z3.ast_vector_dec_ref(vector)
        return found

    def conflicts(self) -> int:
        """How many the solver has met so far."""
        with SOLVER:
            z3 = _z3()
            z3.stats_inc_ref(table := z3.solver_get_statistics(self._address))
            places = (at for at in range(z3.stats_size(table)) if z3.stats_get_key(table, at) == b"sat conflicts")
            found = sum(z3.stats_get_uint_value(table, at) for at in islice(places, 1))
            z3.stats_dec_ref(table)
        return found

    def _search(self, assumed: list[int]) -> int:
        with SOLVER:
            z3 = _z3()
            z3.declare(self.size)
            self._address = solver = self._address or z3.new_solver(self)
            address_of, add, any_of = z3.addresses.__getitem__, z3.solver_assert, z3.mk_or
            for clause in self._unsent:
                literals = array("Q", map(address_of, clause))
                add(solver, literals[0] if len(clause) == 1 else any_of(len(clause), literals.buffer_info()[0]))
            self._clauses, self._unsent = self._clauses + len(self._unsent), []
            literals = array("Q", map(address_of, assumed))
            answer: int = z3.solver_check_assumptions(solver, len(assumed), literals.buffer_info()[0])
            if z3.get_error_code():  # The problem is well formed, so nothing else can go wrong.
                raise MemoryError
        return answer

    def _pay_for_conflicts(self) -> None:
        if self.budget.left < inf:
            before, self._conflicts = self._conflicts, self.conflicts()
            # A conflict costs more as the clauses grow, the learnt ones too.
            each = 30 + self._clauses // 200 + min(self._conflicts // 500, 100)
            self.budget.spend(20 + self._clauses // 20 + (self._conflicts - before) * each)


def needed_groups(
    clauses: Iterable[Sequence[int]], groups: Sequence[Iterable[Sequence[int]]], size: int, budget: Budget | None = None
) -> list[int]:
    """The `clauses` and the `groups` of further ones, over `size` variables, have no assignment. Gives the positions of
    some groups that are enough for that, and of which none can be dropped.

    The earlier ones are the first to go. A core only spares questions, so the result is the same with any solver.
    """
    solver, selectors = Solver(budget), range(size + 1, size + 1 + len(groups))
    solver.size, enough, needed = size + len(groups), set(selectors), []
    for clause in chain(clauses, ((-one, *own) for one, group in zip(selectors, groups, strict=True) for own in group)):
        solver.require(*clause)
    for at, selector in enumerate(selectors):
        if selector in enough and not solver.allows(selectors[at + 1 :]):
            enough = solver.core()
        needed += [at] if selector in enough else []
        solver.require(selector if selector in enough else -selector)
    return needed


class Circuit(Solver):
    """Inputs, and "and" gates over literals."""

    def __init__(self, budget: Budget | None = None) -> None:
        super().__init__(budget)
        self.inputs_of: dict[int, frozenset[int]] = {}
        """For each gate."""
        self._gates: dict[frozenset[int], int] = {}

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all these are."""
        inputs = frozenset(literals)
        if len(inputs) == 1:
            return next(iter(inputs))
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.variable()
            self.inputs_of[gate] = inputs
            self._unsent += [(gate, *map(neg, inputs)), *[(-gate, one) for one in inputs]]
        return self._gates[inputs]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(map(neg, literals))

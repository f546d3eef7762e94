"""z3's C functions, called with plain addresses, and kept apart from whatever else the process does with z3.

z3's Python classes would take ten times as long as the solving does. Plain addresses have two more gains: ctypes cannot
turn a Ctrl-C into another error, and there is no finalizer to swallow one.
"""

import ctypes
import re
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_uint, c_void_p
from functools import cache, partial
from itertools import count
from typing import Any

from dataset_builder.support.interrupts import interrupt_deferred

_OUR_SETTINGS = {
    "ctrl_c": False,  # Or z3 takes Ctrl-C for itself.
    "max_conflicts": 5_000,  # Python sees a Ctrl-C only between calls, so a long search is cut into short ones.
    "variable_decay": 105,  # Measured on the hardest tasks, it beats the default of 110.
    "rlimit": 0,  # These two mean no limit.
    "timeout": 2**32 - 1,
}


class Z3Api:
    """The one context of this process, as making one takes longer than most problems do. Hold `SOLVER` to use it."""

    def __init__(self) -> None:
        with interrupt_deferred():
            import z3

            self._module = z3
            self._listing_context = z3.Context()
            with self.default_settings(self.settings_of_the_host()):
                self._context = z3.Context()
            self._kept = [z3.ParamsRef(self._context), z3.BoolSort(self._context), z3.BoolVal(True, self._context)]
            for name, value in _OUR_SETTINGS.items():
                self._kept[0].set(name, value)
            self.logic = z3.to_symbol("QF_FD", self._context).value
        parameters, sort, true = self._kept
        self.parameters, self._sort, self.true = parameters.params.value, sort.ast.value, true.ast.value
        self._symbols, self._highest_id = count(), -1
        self.addresses: dict[int, int] = {}
        """The address of z3's term for each of our literals."""
        self.literals: dict[int, int] = {}
        """The other way round."""
        self.declarations: list[int] = []
        """For each variable, the address by which a model is asked for its value."""
        self.solvers: list[tuple[weakref.ref[object], int]] = []
        """The owner and the address of each solver that has not been freed."""

    def __getattr__(self, name: str) -> Any:
        """The C function `Z3_name`, with the context as its first argument."""
        wrapper = getattr(self._module, f"Z3_{name}")
        function = wrapper.__defaults__[0].f
        plain = {kind: kind for kind in (None, c_int, c_uint, c_char_p, ctypes.c_bool)}
        types: list[Any] = [plain.get(kind, c_void_p) for kind in (function.restype, *function.argtypes)]
        bound = partial(ctypes.cast(function, ctypes.CFUNCTYPE(*types)), self._context.ref().value)
        setattr(self, name, bound)
        return bound

    def settings_of_the_host(self) -> list[str]:
        """The names of the global settings of z3's modules that the program around us has changed."""
        listing = self._module.Z3_eval_smtlib2_string(self._listing_context.ref(), "(get-info :parameters)")
        return re.findall(r"(?m)^\(set-option :(\S+)", listing)

    @contextmanager
    def default_settings(self, changed: Sequence[str]) -> Iterator[None]:
        """Puts z3's global settings to their defaults for the block, and then back to what the host had."""
        z3 = self._module
        descriptions = z3.ParamDescrsRef(
            z3.Z3_get_global_param_descrs(self._listing_context.ref()), self._listing_context
        )
        names = [*(descriptions.get_name(index) for index in range(descriptions.size())), *changed]
        before = {name: z3.get_param(name) for name in names}
        z3.reset_params()
        try:
            yield
        finally:
            for name, value in before.items():
                if z3.get_param(name) != value:
                    z3.Z3_global_param_set(name, value)

    def declare(self, size: int) -> None:
        """Makes sure that z3 has a constant for each variable up to `size`.

        z3 sorts a clause's literals by their ids, and it reuses the ids of terms that were freed. So a constant is
        passed over unless its ids are the highest yet. Otherwise an answer would depend on what was solved before.
        """
        if size < len(self.declarations):
            return
        # Those passed over are never freed, so it declares some ahead, to do this seldom.
        while (variable := len(self.declarations)) <= size + size // 2:
            true = self.mk_const(self.mk_int_symbol(next(self._symbols)), self._sort)
            self.inc_ref(true)
            false = self.mk_not(true)
            self.inc_ref(false)
            if not self._highest_id < self.get_ast_id(true) < self.get_ast_id(false):
                continue
            self._highest_id = self.get_ast_id(false)
            self.addresses |= {variable: true, -variable: false}
            self.literals |= {true: variable, false: -variable}
            self.declarations.append(self.get_app_decl(true))

    def new_solver(self, owner: object) -> int:
        """The address of a new solver, which lives as long as its owner. It first frees those whose owners are gone."""
        before, self.solvers = self.solvers, []
        for reference, address in before:
            if reference():
                self.solvers.append((reference, address))
            else:
                self.solver_dec_ref(address)
        address = self.mk_solver_for_logic(self.logic)
        self.solver_inc_ref(address)
        self.solver_set_params(address, self.parameters)
        self.solvers.append((weakref.ref(owner), address))
        return int(address)

    def add_clauses(self, solver: int, clauses: Iterable[Sequence[int]]) -> None:
        address_of = self.addresses.__getitem__
        for clause in clauses:
            terms = array("Q", map(address_of, clause))
            pointer, length = terms.buffer_info()
            self.solver_assert(solver, terms[0] if length == 1 else self.mk_or(length, pointer))

    def check(self, solver: int, assumed: Sequence[int]) -> int:
        """z3's answer under the assumed literals: 1 if there is an assignment, -1 if not, and 0 if it has stopped."""
        terms = array("Q", map(self.addresses.__getitem__, assumed))
        pointer, length = terms.buffer_info()
        answer: int = self.solver_check_assumptions(solver, length, pointer)
        if self.get_error_code():  # The problem is well formed, so nothing else can go wrong.
            raise MemoryError
        return answer


z3_api = cache(Z3Api)

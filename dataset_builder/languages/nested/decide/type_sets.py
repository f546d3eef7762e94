"""Sets of types. A type gives a truth value to each of some variables, so a set of types is a Boolean function.

With few variables a set is an integer that has one bit for each type. That doubles with each variable, so with many
it is a binary decision diagram, and where that grows too large a formula for a SAT solver (circuits.py). The decider
uses only `==`, `&`, `|`, and `^` to take a subset away, which all three have.
"""

import os
from functools import cache
from typing import Any, NamedTuple

TypeSet = Any

MAX_VARIABLES_AS_BITS = 16
MAX_VARIABLES_AS_DIAGRAMS, _MAX_NODES_IN_A_SET = 128, 1_500
_NODES, _CACHE_ENTRIES, _NODES_BETWEEN_SWEEPS = 1 << 24, 1 << 18, 1 << 19


class Algebra(NamedTuple):
    nothing: TypeSet
    everything: TypeSet
    variables: tuple[TypeSet, ...]
    """For each variable, the types of which it is true."""


class OverBudget(Exception):
    """A search has done as much work as it was allowed. Work is counted in steps, never in seconds."""


def refuse_if_large(types: TypeSet) -> None:
    if type(types) is not int and types.node_count() > _MAX_NODES_IN_A_SET:
        raise OverBudget


@cache
def as_bits(count: int) -> Algebra:
    """Bit t stands for the type whose variables are the binary digits of t."""
    if count == 0:
        return Algebra(0, 1, ())
    half, fewer = 1 << (count - 1), as_bits(count - 1)
    doubled = [variable | variable << half for variable in fewer.variables]
    return Algebra(0, (1 << 2 * half) - 1, (*doubled, fewer.everything << half))


def as_diagrams(count: int) -> Algebra:
    """Earlier variables are nearer the root."""
    return _diagrams(os.getpid()).algebra(count)


class _Diagrams:
    def __init__(self) -> None:
        from oxidd.bdd import BDDManager

        # By default the manager's thread reserves 1 GiB for its stack, which fails under a limit on address space.
        os.environ.setdefault("OXIDD_STACK_SIZE", str(8 << 20))
        self._manager = BDDManager(_NODES, _CACHE_ENTRIES, 1)
        self._variables = tuple(map(self._manager.var, self._manager.add_vars(MAX_VARIABLES_AS_DIAGRAMS)))

    def algebra(self, count: int) -> Algebra:
        if self._manager.approx_num_inner_nodes() > _NODES_BETWEEN_SWEEPS:
            self._manager.gc()  # Frees the nodes of earlier pairs, which keeps memory flat.
        return Algebra(self._manager.false(), self._manager.true(), self._variables[:count])


@cache
def _diagrams(process: int) -> _Diagrams:
    """A manager has threads of its own, which a forked process does not inherit. So each process makes one."""
    return _Diagrams()

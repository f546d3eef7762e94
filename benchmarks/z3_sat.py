"""z3's SAT solver with the methods of pycryptosat's, so that our sampler can run on it. The tests use it too."""

from collections.abc import Iterable, Sequence

import z3


class Z3Sat:
    """Clauses go to z3 as text and in bulk, since building each in Python would take most of the time."""

    def __init__(self) -> None:
        self.clauses: list[Sequence[int]] = []
        self._solver, self._variables, self._sent = z3.SolverFor("QF_FD"), [z3.Bool("v0")], 0

    def add_clause(self, clause: Sequence[int]) -> None:
        self.clauses.append(clause)

    def add_clauses(self, clauses: Iterable[Sequence[int]]) -> None:
        self.clauses += clauses

    def solve(self, assumed: Sequence[int]) -> tuple[bool, list[bool] | None]:
        new, self._sent = self.clauses[self._sent :], len(self.clauses)
        numbers = range(len(self._variables), max((abs(one) for clause in new for one in clause), default=0) + 1)
        self._variables += [z3.Bool(f"v{number}") for number in numbers]
        script = [f"(declare-const v{number} Bool)" for number in numbers]
        script += [f"(assert (or {' '.join(f'v{n}' if n > 0 else f'(not v{-n})' for n in own)}))" for own in new]
        self._solver.from_string("".join(script))
        if self._solver.check(*(self._variables[n] if n > 0 else ~self._variables[-n] for n in assumed)) != z3.sat:
            return False, None
        lines = self._solver.model().sexpr().split("(define-fun ")
        true = {line.partition(" ")[0] for line in lines if "true" in line}
        return True, [f"v{number}" in true for number in range(len(self._variables))]

    @property
    def conflicts(self) -> int:
        return sum(value for key, value in self._solver.statistics() if key in ("conflicts", "sat conflicts"))

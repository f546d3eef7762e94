"""Refutes clauses as a SAT solver does, and keeps the reasons for each clause that it learns.

z3 finds that clauses conflict much sooner, but it does not say why. This is conflict-driven clause learning, with two
watched literals, the first unique implication point, activities, saved phases and restarts.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from dataset_builder.support.budget import Budget

_GROWTH_OF_ACTIVITY = 1.05
_CONFLICTS_BETWEEN_RESTARTS = 60
_MOST_RESOLUTIONS = 64


class Learnt(NamedTuple):
    clause: tuple[int, ...]
    reasons: list[int]
    """The positions of the clauses from which it follows by unit propagation, in the order in which they are used.

    The learnt clauses are numbered on from the given ones.
    """


def refutation_by_learning(clauses: Sequence[Sequence[int]], budget: Budget) -> list[Learnt]:
    """The clauses that are learnt on the way to the empty clause, which is the last. The given ones must conflict."""
    resolvents, remaining = _eliminate_variables(clauses, budget)
    learnt = _Search([*clauses, *(resolvent.clause for resolvent in resolvents)], remaining, budget).run()
    return resolvents + learnt


def _eliminate_variables(clauses: Sequence[Sequence[int]], budget: Budget) -> tuple[list[Learnt], list[int]]:
    """Replaces a variable's clauses by their resolvents, wherever that makes no more clauses.

    This spares the search a case for each row of a truth table, as in a long chain of `↔`. Returns the resolvents, and
    the positions of the clauses that remain.
    """
    remaining = {
        position: frozenset(clause)
        for position, clause in enumerate(clauses)
        if not any(-literal in clause for literal in clause)
    }
    having: dict[int, list[int]] = defaultdict(list)
    for position, clause in remaining.items():
        for literal in clause:
            having[literal].append(position)
    resolvents: list[Learnt] = []
    variables = {abs(literal) for literal in having}
    cheapest_first = sorted(variables, key=lambda variable: (len(having[variable]) * len(having[-variable]), variable))
    for variable in cheapest_first:
        positive = [position for position in having[variable] if position in remaining]
        negative = [position for position in having[-variable] if position in remaining]
        if len(positive) * len(negative) > _MOST_RESOLUTIONS:
            continue
        budget.spend(10 + 4 * len(positive) * len(negative))
        found: dict[frozenset[int], list[int]] = {}
        for first, second in product(positive, negative):
            resolvent = (remaining[first] - {variable}) | (remaining[second] - {-variable})
            if not any(-literal in resolvent for literal in resolvent):
                found.setdefault(resolvent, [first, second])
        if len(found) > len(positive) + len(negative) or frozenset() in found:
            continue
        for position in positive + negative:
            del remaining[position]
        for resolvent, parents in found.items():
            position = len(clauses) + len(resolvents)
            remaining[position] = resolvent
            resolvents.append(Learnt(tuple(sorted(resolvent)), parents))
            for literal in resolvent:
                having[literal].append(position)
    return resolvents, list(remaining)


class _Search:
    def __init__(self, clauses: Sequence[Sequence[int]], in_use: Sequence[int], budget: Budget) -> None:
        """Only the clauses at the positions `in_use` take part."""
        self._budget, self._in_use = budget, in_use
        self._clauses = [list(clause) for clause in clauses]
        self._learnt: list[Learnt] = []
        self._watching: dict[int, list[int]] = defaultdict(list)
        """For each literal, the clauses that have it as one of their first two."""
        self._trail: list[int] = []
        """The true literals, in order."""
        self._true: set[int] = set()
        self._level: dict[int, int] = {}
        self._reason: dict[int, int | None] = {}
        """For each true literal, the clause that forced it. None for a decision."""
        self._decisions: list[int] = []
        """The position of each decision on the trail."""
        self._propagated = 0
        self._activity: dict[int, float] = defaultdict(float)
        self._bump = 1.0
        self._last_value: dict[int, int] = {}
        for position in in_use:
            self._watch(position)
            for literal in clauses[position]:
                self._activity[abs(literal)] += 2.0 ** -len(clauses[position])
        self._undecided = sorted((-activity, variable) for variable, activity in self._activity.items())

    def run(self) -> list[Learnt]:
        conflict, conflicts = self._take_the_units(), 0
        while True:
            if conflict is None:
                conflict = self._propagate()
            if conflict is None:
                self._decide()
                continue
            if not self._decisions:
                units = [self._reason_for(-literal) for literal in self._clauses[conflict]]
                return [*self._learnt, Learnt((), [*units, conflict])]
            self._learn_from(conflict)
            conflict, conflicts = None, conflicts + 1
            if conflicts % _CONFLICTS_BETWEEN_RESTARTS == 0 and self._decisions:
                self._go_back_to(0)

    def _take_the_units(self) -> int | None:
        """Makes the clauses of one literal true. Returns the position of one that is false already, if any is."""
        for position in self._in_use:
            clause = self._clauses[position]
            if len(clause) == 1 and -clause[0] in self._true:
                return position
            if len(clause) == 1 and clause[0] not in self._true:
                self._make_true(clause[0], position)
        return None

    def _add(self, clause: list[int], reasons: list[int]) -> int:
        position = len(self._clauses)
        self._clauses.append(clause)
        self._learnt.append(Learnt(tuple(clause), reasons))
        self._watch(position)
        return position

    def _watch(self, position: int) -> None:
        if len(self._clauses[position]) > 1:
            for literal in self._clauses[position][:2]:
                self._watching[literal].append(position)

    def _make_true(self, literal: int, reason: int | None) -> None:
        if not self._decisions and reason is not None and len(self._clauses[reason]) > 1:
            # It is true for good, so it is learnt as a clause of its own, which later ones can cite.
            units = [self._reason_for(-other) for other in self._clauses[reason] if other != literal]
            reason = self._add([literal], [*units, reason])
        self._trail.append(literal)
        self._true.add(literal)
        self._level[literal], self._reason[literal] = len(self._decisions), reason

    def _reason_for(self, literal: int) -> int:
        reason = self._reason[literal]
        assert reason is not None
        return reason

    def _propagate(self) -> int | None:
        """Makes true what the clauses force. Gives the position of a clause that has become false, if one has."""
        true, clauses = self._true, self._clauses
        while self._propagated < len(self._trail):
            false = -self._trail[self._propagated]
            self._propagated += 1
            watching, self._watching[false] = self._watching[false], []
            self._budget.spend(2 + len(watching) // 2)
            for index, position in enumerate(watching):
                clause = clauses[position]
                if clause[0] == false:  # The false literal goes second, and is then swapped for one that is not false.
                    clause[0], clause[1] = clause[1], false
                if clause[0] not in true:
                    for place in range(2, len(clause)):
                        if -clause[place] not in true:
                            clause[1], clause[place] = clause[place], false
                            break
                self._watching[clause[1]].append(position)
                if clause[1] != false or clause[0] in true:
                    continue
                if -clause[0] in true:
                    self._watching[false] += watching[index + 1 :]
                    return position
                self._make_true(clause[0], position)
        return None

    def _decide(self) -> None:
        while True:
            assert self._undecided, "The clauses were said to conflict."
            _, variable = heappop(self._undecided)
            self._budget.charge(1)
            if variable not in self._true and -variable not in self._true:
                break
        self._decisions.append(len(self._trail))
        self._make_true(self._last_value.get(variable, -variable), None)

    def _learn_from(self, conflict: int) -> None:
        """Learns a clause from a conflict, goes back to where that clause forces a literal, and makes it true."""
        blamed, used, met = self._first_implication_point(conflict)
        for_good = sorted(literal for literal in blamed if not self._level[literal])
        latest_first = sorted(blamed.difference(for_good), key=lambda literal: (-self._level[literal], literal))
        kept: list[int] = []
        implied: list[int] = []
        for literal in latest_first:
            if kept and self._is_forced_by(literal, blamed):
                implied.append(literal)
            else:
                kept.append(literal)
        self._budget.spend(30 + 3 * len(used) + 3 * len(met))
        self._raise_the_activity(met)
        reasons = [*map(self._reason_for, for_good), *map(self._reason_for, reversed(implied)), *reversed(used)]
        self._go_back_to(self._level[kept[1]] if len(kept) > 1 else 0)
        self._make_true(-kept[0], self._add([-literal for literal in kept], reasons))

    def _first_implication_point(self, conflict: int) -> tuple[set[int], list[int], set[int]]:
        """Replaces literals by their reasons, latest first, until only one of the last level is to blame.

        Returns the literals that are then to blame, the clauses that it used, and all the literals that it met.
        """
        last_level, used = len(self._decisions), [conflict]
        blamed = {-literal for literal in self._clauses[conflict]}
        met = set(blamed)
        of_the_last_level = sum(self._level[literal] == last_level for literal in blamed)
        for literal in reversed(self._trail):
            if literal not in blamed:
                continue
            if of_the_last_level == 1:
                break
            reason = self._reason_for(literal)
            used.append(reason)
            new = {-other for other in self._clauses[reason] if other != literal} - met
            met |= new
            blamed.remove(literal)
            blamed |= new
            of_the_last_level += sum(self._level[other] == last_level for other in new) - 1
        return blamed, used, met

    def _is_forced_by(self, literal: int, others: set[int]) -> bool:
        """Whether these true literals are all that it took to force this one."""
        reason = self._reason[literal]
        return reason is not None and all(-other in others for other in self._clauses[reason] if other != literal)

    def _raise_the_activity(self, literals: set[int]) -> None:
        for literal in literals:
            self._activity[abs(literal)] += self._bump
        self._bump *= _GROWTH_OF_ACTIVITY
        if self._bump > 1e100:
            for variable in self._activity:  # They are scaled down before they overflow.
                self._activity[variable] /= self._bump
            self._undecided = sorted((-activity, variable) for variable, activity in self._activity.items())
            self._bump = 1.0

    def _go_back_to(self, level: int) -> None:
        start = self._decisions[level]
        self._budget.charge(len(self._trail) - start)
        for literal in self._trail[start:]:
            self._true.remove(literal)
            self._last_value[abs(literal)] = literal
            heappush(self._undecided, (-self._activity[abs(literal)], abs(literal)))
        del self._trail[start:], self._decisions[level:]
        self._propagated = min(self._propagated, start)

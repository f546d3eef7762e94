"""Finds the laws of equality that an assignment breaks. Only those are ever given to the solver.

To the solver, `a = b` is an atom like any other. So it may make `a = b` and `P(a)` true, and `P(b)` false. We then add
the clause `¬P(a) ∨ a ≠ b ∨ P(b)`, and ask it again.
"""

from collections import defaultdict
from collections.abc import Sequence

from dataset_builder.engine.general.grounding import Grounder
from dataset_builder.engine.sat import Assignment
from dataset_builder.logic.formulas import Application, Term


class Equalities:
    """The terms that an assignment makes equal."""

    def __init__(self, ground: Grounder, assignment: Assignment) -> None:
        self._ground, self._assignment = ground, assignment
        ground.solver.budget.spend(3 * len(ground.atoms) + ground.symbols)
        self._steps_for_a_term = 1 + ground.symbols // (8 * len(ground.atoms) + 1)
        self._equal_to: dict[Term, list[Term]] = defaultdict(list)
        for (word, arguments), variable in ground.atoms.items():
            if word is None and assignment[variable]:
                self._equal_to[arguments[0]].append(arguments[1])
                self._equal_to[arguments[1]].append(arguments[0])
        self._representatives: dict[Term, Term] = {}
        for term in list(self._equal_to):
            if term not in self._representatives:
                self._representatives |= dict.fromkeys(self._paths_from(term), term)

    def representative(self, term: Term) -> Term:
        """One term that stands for all the terms that are equal to this one."""
        return self._representatives.get(term, term)

    def add_broken_laws(self) -> bool:
        """Adds the laws that the assignment breaks, and says whether there were any."""
        before = len(self._ground.clauses)
        self._add_laws_of_atoms()
        self._add_laws_of_functions()
        return len(self._ground.clauses) > before

    def _add_laws_of_atoms(self) -> None:
        """An equation between equal terms is true, and a predicate has one value for equal arguments."""
        ground, assignment = self._ground, self._assignment
        first_like_it: dict[object, tuple[int, tuple[Term, ...]]] = {}
        for (word, arguments), variable in list(ground.atoms.items()):
            if word is None:
                left, right = arguments
                if not assignment[variable] and self.representative(left) == self.representative(right):
                    self._chain(left, right)
            elif self._representatives:
                signature = word, *map(self.representative, arguments)
                other, other_arguments = first_like_it.setdefault(signature, (variable, arguments))
                if assignment[variable] != assignment[other]:
                    true, false = (variable, other) if assignment[variable] else (other, variable)
                    ground.add(-true, *self._unless_equal(arguments, other_arguments), false)

    def _add_laws_of_functions(self) -> None:
        """A function has equal values for equal arguments."""
        ground = self._ground
        first_like_it: dict[object, Application] = {}
        for application in list(ground.applications):
            signature = application.function, *map(self.representative, application.arguments)
            other = first_like_it.setdefault(signature, application)
            if self.representative(application) != self.representative(other):
                arguments_differ = self._unless_equal(application.arguments, other.arguments)
                ground.add(*arguments_differ, ground.atom(None, (application, other)))

    def _unless_equal(self, terms: Sequence[Term], others: Sequence[Term]) -> list[int]:
        """For each place where the two lists have different terms, the literal which says that they are unequal."""
        return [-self._chain(term, other) for term, other in zip(terms, others, strict=True) if term != other]

    def _chain(self, start: Term, end: Term) -> int:
        """The literal of the equation between two equal terms. It adds the clauses that derive it, a link at a time."""
        atom, before = self._ground.atom, self._paths_from(start)
        whole = atom(None, (start, end))
        if start == end:
            self._ground.add(whole)
        while (middle := before[end]) != start:
            self._ground.add(-atom(None, (start, middle)), -atom(None, (middle, end)), atom(None, (start, end)))
            end = middle
        return whole

    def _paths_from(self, start: Term) -> dict[Term, Term]:
        """Each term that equals `start`, with the one before it on a shortest chain of equations."""
        before, queue = {start: start}, [start]
        for term in queue:
            for other in self._equal_to[term]:
                if other not in before:
                    before[other] = term
                    queue.append(other)
        self._ground.solver.budget.charge(2 * len(queue) * self._steps_for_a_term)
        return before

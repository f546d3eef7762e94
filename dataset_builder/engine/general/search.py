"""Looks for a finite world and for a refutation at once.

The solver's assignment describes a world. Where a formula is false in that world, the search follows the parts that
the solver holds true and the world does not. For a "for all", it adds the instances that fail. A "there is" gets an
offer: an assumption that one of today's individuals is its witness. So does the value of a function. If the clauses
conflict without any offer, they are a refutation. Otherwise an offer that is to blame is widened to the individuals
that are new since, or else withdrawn for an individual of its own.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from operator import neg
from typing import NamedTuple

from dataset_builder.budget import Budget
from dataset_builder.engine.general.equality import Equalities
from dataset_builder.engine.general.grounding import ALL, ATOM, SAME, Clause, Grounder
from dataset_builder.engine.sat import Assignment, Solver, is_true
from dataset_builder.logic.formulas import (
    Application,
    Designator,
    Exists,
    ForAll,
    Formula,
    designators_in,
    example_of,
    free_variables,
    subformulas,
)
from dataset_builder.logic.model_checker import ModelChecker, Values
from dataset_builder.logic.worlds import World, members

_INSTANCES_AT_ONCE, _STEPS_FOR_A_CLAUSE, _TURN_OF_THE_OLDEST = 100, 25, 8

Seeker = int | Application
"""What needs an individual: the variable of a "there is", or the value of a function."""


class _Offer(NamedTuple):
    selector: int
    choices: list[int]
    """For each of the individuals of its time, the literal which says that this is the one."""


class GroundSearch:
    """Decides any of some formulas, and keeps what it learns. If it raises `OverBudget`, it can be asked again."""

    def __init__(self, formulas: Sequence[Formula], budget: Budget) -> None:
        self.ground, self._budget = Grounder(Solver(budget)), budget
        self._names = list(dict.fromkeys(name for formula in formulas for name in free_variables(formula)))
        self._functions = {
            (one.function, len(one.arguments)): None
            for formula in formulas
            for part in subformulas(formula)
            for one in designators_in(getattr(part, "arguments", ()))
            if isinstance(one, Application)
        }
        self._individuals: list[Designator] = [*self._names] or [self.ground.witness(None)]
        self._applications: dict[Application, None] = {}
        self._offers: dict[Seeker, _Offer] = {}
        self._witnessed: dict[int, int] = {}
        self._instances: dict[tuple[int, tuple[Designator, ...]], Clause] = {}
        self._atoms_seen = self._clauses_paid = self._withdrawn = 0

    def decide(self, literals: Sequence[int]) -> World | set[int]:
        """A world in which these literals of `ground` are true, or some of them that have none."""
        solver = self.ground.solver
        while True:
            self._offer_to_new_applications()
            unpaid, self._clauses_paid = len(self.ground.clauses) - self._clauses_paid, len(self.ground.clauses)
            self._budget.spend(100 + _STEPS_FOR_A_CLAUSE * unpaid + 3 * len(self.ground.atoms))
            if assignment := solver.solve([*literals, *(offer.selector for offer in self._offers.values())]):
                if world := self._world_if_right(literals, assignment):
                    return world
                continue
            core = solver.core()
            blamed = [seeker for seeker, offer in self._offers.items() if offer.selector in core]
            if not blamed or not solver.allows(literals):
                return solver.core()
            self._give_way(blamed)

    def _world_if_right(self, literals: Sequence[int], assignment: Assignment) -> World | None:
        """Otherwise it adds clauses that rule the assignment out."""
        equalities = Equalities(self.ground, assignment)
        if equalities.add_broken_laws(self._applications):
            return None
        world, spokesmen, number_of = self._world(equalities, assignment)
        checker, propositions = ModelChecker(world, self._budget), self.ground.propositions

        def values_for(literal: int) -> dict[str, int]:
            return {name: number_of(one) for name, one in propositions[abs(literal)].filling.items()}

        def holds(literal: int) -> bool:
            kind, formula, value, _, _ = propositions[abs(literal)]
            if kind == ATOM:
                return is_true(literal, assignment)
            return checker.holds(formula, values_for(literal)) == (value == (literal > 0))

        def held(choices: Iterable[int]) -> int:
            return next(one for one in choices if is_true(one, assignment))

        # Each of these is true for the solver and false in the world. The list grows as the loop goes on.
        wrong, mends = [one for one in literals if not holds(one)], list[Callable[[], object]]()
        followed = set(wrong := list(dict.fromkeys(wrong)))
        for literal in wrong:
            self._budget.spend(20)
            kind, _, _, _, parts = propositions[variable := abs(literal)]
            inner: list[int] = []
            if kind == SAME:
                inner = [held((part, -part)) for part in parts]
            elif kind == ALL:
                inner = list(parts) if literal > 0 else [held(map(neg, parts))]
            elif literal < 0:
                exceptions = _examples(checker, self.ground.block(variable), values_for(literal))
                for numbers in islice(exceptions, _INSTANCES_AT_ONCE):
                    key = variable, tuple([spokesmen[number] for number in numbers])
                    if key in self._instances:
                        inner.append(held(self._instances[key]))
                    else:
                        mends.append(partial(self._add_instance, *key))
            elif variable in self._witnessed:
                inner = [self._witnessed[variable]]
            elif variable in self._offers:
                inner = [held(self._offers[variable].choices)]
            else:  # There are only so many sentences, so each may as well have a witness of its own.
                is_sentence = set(propositions[variable].filling.values()) <= set(self._names)
                mends.append(partial(self._withdraw if is_sentence else self._offer, variable))
            new = [one for one in dict.fromkeys(inner) if one not in followed and not holds(one)]
            wrong += new
            followed.update(new)
        assert bool(mends) == bool(wrong), "Whatever is wrong comes down to a quantifier."
        for mend in mends:
            mend()
        return None if wrong else world

    def _world(
        self, equalities: Equalities, assignment: Assignment
    ) -> tuple[World, list[Designator], Callable[[Designator], int]]:
        """Also gives a designator for each of its individuals, and the individual for each designator."""
        spokesmen: dict[Designator, Designator] = {}
        for one in self._individuals:
            spokesmen.setdefault(equalities.first(one), one)
        numbers = {first: number for number, first in enumerate(spokesmen)}

        def number_of(designator: Designator) -> int:
            return numbers[equalities.first(designator)]

        self._budget.spend(sum(len(numbers) ** arity for _, arity in self._functions))
        values = {(name, ()): number_of(name) for name in self._names} | {
            (function, arguments): 0
            for function, arity in self._functions
            for arguments in product(range(len(numbers)), repeat=arity)
        }
        values |= {(one.function, tuple(map(number_of, one.arguments))): number_of(one) for one in self._applications}
        facts = [
            (word, tuple(map(number_of, arguments)))
            for (word, arguments), variable in self.ground.atoms.items()
            if assignment[variable] and word is not None
        ]
        return World(len(numbers), frozenset(facts), values), list(spokesmen.values()), number_of

    def _add_instance(self, variable: int, individuals: tuple[Designator, ...]) -> None:
        self._instances[variable, individuals] = self.ground.instance(variable, individuals)

    def _offer_to_new_applications(self) -> None:
        new = list(islice(self.ground.atoms, self._atoms_seen, None)) if self._functions else []
        self._atoms_seen += len(new)
        for one in designators_in(argument for _, arguments in new for argument in arguments):
            if isinstance(one, Application) and one not in self._applications:
                self._applications[one] = None
                self._offer(one)

    def _offer(self, seeker: Seeker) -> None:
        ground, selector = self.ground, self.ground.solver.variable()
        if isinstance(seeker, int):
            unless, choices = [-seeker], [ground.example(seeker, one) for one in self._individuals]
        else:
            unless, choices = [], [ground.atom(None, (seeker, one)) for one in self._individuals]
        ground.solver.require(-selector, *unless, *choices)
        self._offers[seeker] = _Offer(selector, choices)

    def _withdraw(self, seeker: Seeker) -> None:
        self._offers.pop(seeker, None)
        if isinstance(seeker, int):
            self._individuals.append(name := self.ground.witness(seeker))
            self._witnessed[seeker] = self.ground.example(seeker, name)
        else:
            self._individuals.append(seeker)

    def _give_way(self, blamed: list[Seeker]) -> None:
        if narrow := [seeker for seeker in blamed if len(self._offers[seeker].choices) < len(self._individuals)]:
            for seeker in narrow:
                self.ground.solver.require(-self._offers[seeker].selector)
                self._offer(seeker)
            return
        # An endless chain of witnesses may take all the blame, while a refutation waits for an older one.
        self._withdrawn += 1
        self._withdraw(next(iter(self._offers)) if self._withdrawn % _TURN_OF_THE_OLDEST == 0 else blamed[0])


def _examples(checker: ModelChecker, block: Sequence[ForAll | Exists], values: Values) -> Iterator[tuple[int, ...]]:
    """The individuals that are witnesses of a block of "there is", or exceptions to one of "for all"."""
    if not block:
        yield ()
        return
    first, *rest = block
    for one in members(checker.who(example_of(first), first.variable, values)):
        yield from ((one, *others) for others in _examples(checker, rest, {**values, first.variable: one}))

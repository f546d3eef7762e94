"""Looks for a finite world, and finds a refutation on the way if there is a short one: model-based instantiation.

The solver's assignment describes a world. Where a formula is false in that world, the search follows the parts that
the solver holds true and the world does not. For a "for all", it adds the instances that fail.

A "there is" needs a witness, and a term such as f(a) needs a value. To keep the world small, each such *need* first
gets a *guess*: an assumption that one of the individuals so far will do. If the clauses conflict without any guess,
they are a refutation. Otherwise a guess that is to blame is widened to the individuals that are new since it was made.
If there are none, it is given up, and its need gets a new individual.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import neg
from typing import NamedTuple

from dataset_builder.engine.general.equality import Equalities
from dataset_builder.engine.general.grounding import ALL, ATOM, SAME, Clause, Grounder
from dataset_builder.engine.sat import Assignment, Solver, is_true
from dataset_builder.logic.formulas import (
    Application,
    Exists,
    ForAll,
    Formula,
    Term,
    example_of,
    free_variables,
    subterms,
    terms_of,
)
from dataset_builder.logic.inference import NESTED_INSTANCES
from dataset_builder.logic.model_checker import ModelChecker, Values
from dataset_builder.logic.worlds import Fact, World, members
from dataset_builder.support.budget import Budget

_INSTANCES_AT_ONCE = 100
_TURN_OF_THE_OLDEST = 8
_DEEPEST_GUESS = 4

Need = int | Term
"""The variable of a "there is", or a term."""
Repair = Callable[[], object]


class _Guess(NamedTuple):
    """The assumption that one of the individuals so far meets a need."""

    selector: int
    """The literal that is assumed while the guess stands."""
    choices: list[int]
    """For each individual that there was when it was made, the literal which says that this is the one."""


class ModelSearch:
    """Decides any of some formulas, and keeps what it learns. If it raises `OverBudget`, it can be asked again.

    As a rule, each name, each deep term and each sentence that says "there is" gets an individual of its own, which
    makes worlds that are easy to read. A `frugal` search guesses for those too, and so begins with one individual.
    """

    def __init__(self, formulas: Sequence[Formula], budget: Budget, frugal: bool = False) -> None:
        self.ground, self._budget, self._frugal = Grounder(Solver(budget)), budget, frugal
        self._names = list(dict.fromkeys(name for formula in formulas for name in free_variables(formula)))
        applications = (term for formula in formulas for term in terms_of(formula) if isinstance(term, Application))
        self._defaults = {(term.function, len(term.arguments)): 0 for term in applications}
        self._individuals: list[Term] = list(self._names[:1] if frugal else self._names)
        if not self._individuals:
            self._individuals.append(self.ground.witness(None))
        self._deep_terms = set() if frugal else _deep_terms(formulas)
        self._guesses: dict[Need, _Guess] = {}
        self._examples: dict[int, int] = {}
        """For a "there is" with a witness of its own: the literal which says that the witness is such a thing."""
        self._instances: dict[tuple[int, tuple[Term, ...]], Clause] = {}
        self._applications_seen = self._guesses_given_up = 0
        for name in self._names[len(self._individuals) :]:
            self._guess(name)

    def decide(self, literals: Sequence[int]) -> World | set[int]:
        """A world in which these literals of `ground` are true, or some of them that have none."""
        solver = self.ground.solver
        while True:
            self._budget.spend(100)
            self._guess_for_new_applications()
            if assignment := solver.solve([*literals, *(guess.selector for guess in self._guesses.values())]):
                if world := self._world_if_right(literals, assignment):
                    return world
                continue
            core = solver.core()
            blamed = [need for need, guess in self._guesses.items() if guess.selector in core]
            if not blamed or not solver.allows(literals):
                return solver.core()
            self._give_way(blamed)

    def _world_if_right(self, literals: Sequence[int], assignment: Assignment) -> World | None:
        """The assignment's world, if the literals are true in it. Otherwise it adds clauses that rule the assignment
        out.
        """
        equalities = Equalities(self.ground, assignment)
        if equalities.add_broken_laws():
            return None
        candidate = _Candidate(self.ground, assignment, equalities, self._individuals, self._names, self._defaults)
        # Each of these is true for the solver and false in the world. The list grows as it is gone through.
        wrong = [literal for literal in dict.fromkeys(literals) if not candidate.satisfies(literal)]
        followed, repairs = set(wrong), list[Repair]()
        for literal in wrong:
            self._budget.spend(20)
            for part in self._parts_to_follow(literal, candidate, repairs):
                if part not in followed and not candidate.satisfies(part):
                    followed.add(part)
                    wrong.append(part)
        assert bool(repairs) == bool(wrong), "Whatever is wrong comes down to a quantifier."
        for repair in repairs:
            self._budget.spend(0)
            repair()
        return None if wrong else candidate.world

    def _parts_to_follow(self, literal: int, candidate: "_Candidate", repairs: list[Repair]) -> list[int]:
        """The parts on account of which the solver holds a literal true, though it is false in the world.

        If a quantifier lacks the instances or the witness that would be its parts, it appends `repairs` that add them.
        """
        variable, held = abs(literal), candidate.held_true
        proposition = self.ground.propositions[variable]
        if proposition.kind == SAME:
            return [held((part, -part)) for part in proposition.parts]
        if proposition.kind == ALL:
            return list(proposition.parts) if literal > 0 else [held(map(neg, proposition.parts))]
        if literal < 0:
            found = []
            for terms in islice(candidate.exceptions(variable), _INSTANCES_AT_ONCE):
                if (variable, terms) in self._instances:
                    found.append(held(self._instances[variable, terms]))
                else:
                    repairs.append(partial(self._add_instance, variable, terms))
            return found
        if variable in self._examples:
            return [self._examples[variable]]
        if variable in self._guesses:
            return [held(self._guesses[variable].choices)]
        is_a_sentence = set(proposition.filling.values()) <= set(self._names)
        repairs.append(partial(self._add_individual if is_a_sentence and not self._frugal else self._guess, variable))
        return []

    def _add_instance(self, variable: int, terms: tuple[Term, ...]) -> None:
        self._instances[variable, terms] = self.ground.instance(variable, terms)

    def _guess_for_new_applications(self) -> None:
        for application in list(islice(self.ground.applications, self._applications_seen, None)):
            self._budget.spend(0)
            if application in self._deep_terms:
                self._add_individual(application)
            else:
                self._guess(application)
            self._applications_seen += 1

    def _guess(self, need: Need) -> None:
        ground, selector = self.ground, self.ground.solver.variable()
        if isinstance(need, int):
            unless, choices = [-need], [ground.example(need, individual) for individual in self._individuals]
        else:
            unless, choices = [], [ground.atom(None, (need, individual)) for individual in self._individuals]
        self._budget.charge(10 + 4 * len(choices))
        ground.solver.require(-selector, *unless, *choices)
        self._guesses[need] = _Guess(selector, choices)

    def _add_individual(self, need: Need) -> None:
        self._guesses.pop(need, None)
        if isinstance(need, int):
            witness = self.ground.witness(need)
            self._individuals.append(witness)
            self._examples[need] = self.ground.example(need, witness)
        else:
            self._individuals.append(need)

    def _give_way(self, blamed: list[Need]) -> None:
        """Widens the blamed guesses to the newer individuals. If all are as wide as can be, it adds an individual."""
        if narrow := [need for need in blamed if len(self._guesses[need].choices) < len(self._individuals)]:
            for need in narrow:
                self.ground.solver.require(-self._guesses[need].selector)
                self._guess(need)
            return
        # An endless chain of witnesses may take all the blame, while a refutation waits for an older one.
        self._guesses_given_up += 1
        is_turn_of_the_oldest = self._guesses_given_up % _TURN_OF_THE_OLDEST == 0
        self._add_individual(next(iter(self._guesses)) if is_turn_of_the_oldest else blamed[0])


def _deep_terms(formulas: Sequence[Formula]) -> set[Term]:
    """Terms such as f(f(f(f(f(a))))), with their subterms. Folding one into a few individuals is a puzzle in itself."""
    depths: dict[Term, int] = {}
    for formula in formulas:
        for term in terms_of(formula):
            depths[term] = 1 + max(map(depths.__getitem__, term.arguments)) if isinstance(term, Application) else 0
    return set(subterms(term for term, depth in depths.items() if depth > _DEEPEST_GUESS))


class _Candidate:
    """The world that an assignment describes. Equal terms are one individual."""

    def __init__(
        self,
        ground: Grounder,
        assignment: Assignment,
        equalities: Equalities,
        individuals: Sequence[Term],
        names: Sequence[str],
        defaults: dict[tuple[str, int], int],
    ) -> None:
        self._ground, self._assignment, self._equalities = ground, assignment, equalities
        first_of_its_class: dict[Term, Term] = {}
        for individual in individuals:
            first_of_its_class.setdefault(equalities.representative(individual), individual)
        self._numbers = {representative: number for number, representative in enumerate(first_of_its_class)}
        self._terms = list(first_of_its_class.values())
        """A term for each individual."""

        number = self._number_of
        values: dict[Fact, int] = {(name, ()): number(name) for name in names}
        for term in ground.applications:
            values[term.function, tuple(map(number, term.arguments))] = number(term)
        facts = frozenset(
            (predicate, tuple(map(number, terms)))
            for (predicate, terms), variable in ground.atoms.items()
            if assignment[variable] and predicate is not None
        )
        self.world = World(len(self._numbers), facts, values, defaults)
        self._checker = ModelChecker(self.world, ground.solver.budget)

    def satisfies(self, literal: int) -> bool:
        proposition = self._ground.propositions[abs(literal)]
        if proposition.kind == ATOM:
            return is_true(literal, self._assignment)
        holds = self._checker.holds(proposition.formula, self._values_of(literal))
        return holds == (proposition.value == (literal > 0))

    def held_true(self, literals: Iterable[int]) -> int:
        """The first of these that the solver holds true."""
        return next(literal for literal in literals if is_true(literal, self._assignment))

    def exceptions(self, variable: int) -> Iterator[tuple[Term, ...]]:
        """Yields the exceptions to a "for all", as terms for as many of its variables as one step of a proof may fill
        in.
        """
        block = self._ground.block(variable)
        quantifiers = block if len(block) <= NESTED_INSTANCES else block[:1]
        for individuals in self._examples(quantifiers, self._values_of(variable)):
            yield tuple([self._terms[individual] for individual in individuals])

    def _examples(self, block: Sequence[ForAll | Exists], values: Values) -> Iterator[tuple[int, ...]]:
        if not block:
            yield ()
            return
        first, *rest = block
        for individual in members(self._checker.who(example_of(first), first.variable, values)):
            for others in self._examples(rest, {**values, first.variable: individual}):
                yield individual, *others

    def _values_of(self, literal: int) -> dict[str, int]:
        filling = self._ground.propositions[abs(literal)].filling
        return {variable: self._number_of(term) for variable, term in filling.items()}

    def _number_of(self, term: Term) -> int:
        return self._numbers[self._equalities.representative(term)]

"""Looks for a refutation by instantiating each "for all" with the terms that occur already. It finds no worlds.

Each round asks the solver for an assignment, and notes the atoms that the sentences rely on in it. Every "there is"
among them gets a witness. triggers.py then matches each "for all" against those atoms. The most promising instances are
added: those that have simple terms, and that the assignment already nearly breaks.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import nsmallest
from itertools import islice
from operator import neg
from typing import NamedTuple

from dataset_builder.engine.general.equality import Equalities
from dataset_builder.engine.general.grounding import ALL, ATOM, SAME, Clause, GroundAtom, Grounder
from dataset_builder.engine.general.triggers import KnownTerms, Trigger, triggers_of
from dataset_builder.engine.sat import Assignment, Solver, is_true
from dataset_builder.logic.formulas import Application, Formula, Term, example_of, free_variables, subterms
from dataset_builder.support.budget import Budget

_FEWEST_IN_A_ROUND = 40
_GROWTH_IN_A_ROUND = 0.25
"""A round may add this part of the instances so far, beyond the fewest."""
_MOST_MATCHES = 300
_COST_OF_AN_ATOM = 2
"""An instance costs the symbols of its largest term, and this much for each atom that it is short of being broken."""
_LARGEST_TERM = 150
"""The most symbols that a term may have. A deeper one would exhaust the stack."""


class _Instance(NamedTuple):
    cost: int
    variable: int
    """The solver's variable for the "for all"."""
    terms: tuple[Term, ...]


class _Support(NamedTuple):
    """What makes the sentences true under an assignment."""

    atoms: dict[GroundAtom, bool]
    universals: list[int]
    unwitnessed: list[int]


class Matching:
    """A search that keeps what it learns from one question to the next. After `OverBudget`, it can be asked again."""

    def __init__(self, formulas: Sequence[Formula], budget: Budget) -> None:
        self.ground, self._budget = Grounder(Solver(budget)), budget
        names = dict.fromkeys(name for formula in formulas for name in free_variables(formula))
        self._weights: dict[Term, int] = dict.fromkeys(names or [self.ground.witness(None)], 1)
        """The number of symbols in a term. A witness counts as a function of the terms that it depends on."""
        self._names = list(self._weights)
        self._examples: dict[int, int] = {}
        """For each "there is" that has a witness: the literal which says that the witness is such a thing."""
        self._instances: dict[int, dict[tuple[Term, ...], Clause]] = defaultdict(dict)
        self._instance_of_one = cache(lambda variable, term: self.ground.instance(variable, [term]))
        self._triggers: dict[int, list[Trigger]] = {}

    def refute(self, literals: Sequence[int]) -> set[int] | None:
        """Some of these literals of `ground` that have no world. None if nothing is left to match."""
        solver = self.ground.solver
        while assignment := solver.solve(literals):
            equalities = Equalities(self.ground, assignment)
            if equalities.add_broken_laws():
                continue
            support = self._support(literals, assignment)
            for variable in support.unwitnessed:
                self._add_witness(variable)
            if not support.unwitnessed and not self._add_instances(support, equalities):
                return None
        return solver.core()

    def _support(self, sentences: Sequence[int], assignment: Assignment) -> _Support:
        def held_true(literals: Iterable[int]) -> int:
            return next(literal for literal in literals if is_true(literal, assignment))

        support = _Support({}, [], [])
        needed, seen = list(dict.fromkeys(sentences)), set(sentences)
        for literal in needed:  # The list grows as it is gone through.
            variable, parts = abs(literal), []
            proposition = self.ground.propositions[variable]
            if proposition.kind == ATOM:
                support.atoms[self.ground.atom_of(variable)] = literal > 0
            elif proposition.kind == SAME:
                parts = [held_true((part, -part)) for part in proposition.parts]
            elif proposition.kind == ALL:
                parts = list(proposition.parts) if literal > 0 else [held_true(map(neg, proposition.parts))]
            elif literal < 0:
                support.universals.append(variable)
                parts = list(map(held_true, self._instances[variable].values()))
            elif variable in self._examples:
                parts = [self._examples[variable]]
            else:
                support.unwitnessed.append(variable)
            self._budget.spend(4 + 2 * len(parts))
            needed += [part for part in dict.fromkeys(parts) if part not in seen]
            seen.update(parts)
        return support

    def _add_witness(self, variable: int) -> None:
        witness = self.ground.witness(variable)
        depends_on = self.ground.propositions[variable].filling.values()
        self._weights[witness] = 1 + sum(self._weight(term) for term in depends_on if term not in self._names)
        self._examples[variable] = self.ground.example(variable, witness)

    def _add_instances(self, support: _Support, equalities: Equalities) -> bool:
        """Adds the cheapest new instances, and says whether there were any."""
        terms = subterms([*self._names, *(term for _, arguments in support.atoms for term in arguments)])
        self._budget.spend(4 * len(terms) + 3 * len(support.atoms) + self.ground.symbols // 4)
        simplest_first = sorted(dict.fromkeys(terms), key=self._weight)
        known = KnownTerms(support.atoms, simplest_first, equalities.representative, self._budget)
        candidates = [instance for variable in support.universals for instance in self._candidates(variable, known)]
        count = _FEWEST_IN_A_ROUND + int(_GROWTH_IN_A_ROUND * sum(map(len, self._instances.values())))
        for _, variable, chosen in nsmallest(count, candidates, key=lambda candidate: candidate.cost):
            self._budget.spend(0)
            self._instances[variable][chosen] = self._instantiate(variable, chosen)
        return bool(candidates)

    def _candidates(self, variable: int, known: KnownTerms) -> Iterator[_Instance]:
        """Yields the new instances that the triggers of one "for all" match."""
        block = self.ground.block(variable)
        variables, exception = [quantifier.variable for quantifier in block], example_of(block[-1])
        if id(block[0]) not in self._triggers:
            self._budget.spend(500 + 20 * block[-1].size)
            self._triggers[id(block[0])] = triggers_of(exception, variables)
        seen: set[tuple[Term, ...]] = set()

        def of_a_trigger(trigger: Trigger) -> Iterator[_Instance]:
            for binding in known.matches(trigger, variables, self.ground.propositions[variable].filling):
                self._budget.spend(4 + 2 * len(variables))
                terms = tuple([known.simplest[binding[name]] for name in variables])
                if terms in seen or terms in self._instances[variable]:
                    continue
                seen.add(terms)
                distance = known.distance(exception, True, binding)
                if distance is not None and (weight := max(map(self._weight, terms))) <= _LARGEST_TERM:
                    yield _Instance(weight + _COST_OF_AN_ATOM * distance, variable, terms)

        self._budget.spend(20)
        for trigger in self._triggers[id(block[0])]:
            yield from islice(of_a_trigger(trigger), _MOST_MATCHES)

    def _instantiate(self, variable: int, terms: Sequence[Term]) -> Clause:
        """Adds an instance one quantifier at a time, which the proof checker is quickest at.
        Returns the last clause.
        """
        for term in terms[:-1]:
            (inner,) = self._instance_of_one(variable, term)
            variable = abs(inner)
        clause: Clause = self._instance_of_one(variable, terms[-1])
        return clause

    def _weight(self, term: Term) -> int:
        if term not in self._weights:
            assert isinstance(term, Application)
            self._weights[term] = 1 + sum(map(self._weight, term.arguments))
        return self._weights[term]

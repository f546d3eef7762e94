"""A quick test for a conflict, which looks no further than the witnesses of the sentences and those of their phrases.

Its "no model" is a proof, as every clause is true of some individuals in any model. Its "no conflict" shows nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from dataset_builder.budget import Budget
from dataset_builder.engine.general.grounding import Clause, Grounder
from dataset_builder.engine.sat import Solver, needed_groups


class Outline:
    """For sentences with no names, functions or equality."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.ground = Grounder(Solver(budget))
        self._near: list[str] = []
        """The sentences' own witnesses."""
        self._everyone: list[str] = []
        self._said_of: dict[int, int] = {}
        """For each "for all", of how many individuals it has been said."""
        self._instances: dict[str, list[Clause]] = defaultdict(list)
        self._seen = 0

    def conflict(self, sentences: Sequence[int]) -> bool:
        """Whether it finds that these literals of `ground` cannot all be true."""
        self.complete()
        return not self.ground.solver.allows(sentences)

    def needed(self, sentences: Sequence[int], beside: int) -> list[int]:
        """Of sentences that conflict with the one `beside` them: the positions of some that are enough for that.

        It first finds the few witnesses that matter. With those, none of the sentences can be dropped.
        """
        size, of_individuals = self.ground.solver.size, list(reversed(self._instances.values()))
        instances = set(chain.from_iterable(of_individuals))
        clauses = [(beside,), *(one for one in self.ground.clauses if one not in instances)]
        kept = needed_groups([*clauses, *zip(sentences)], of_individuals, size)
        clauses += chain.from_iterable(of_individuals[at] for at in kept)
        return needed_groups(clauses, [[(one,)] for one in sentences], size)

    def complete(self) -> None:
        """Makes the clauses for the sentences that `ground` has been given so far."""
        ground, size = self.ground, -1
        while size < (size := len(ground.clauses)) or self._seen < len(ground.quantified):
            new, self._seen = ground.quantified[self._seen :], len(ground.quantified)
            for literal in new:
                if not set(about := ground.witnesses_in(literal)) <= set(self._near):
                    continue
                if literal < 0:
                    self._said_of[-literal] = 0
                else:
                    self._everyone.append(name := ground.witness(literal))
                    self._near += [] if about else [name]
            for variable, done in self._said_of.items():
                ground.solver.budget.spend(20 * (len(self._everyone) - done))
                for individual in self._everyone[done:]:
                    self._instances[individual].append((variable, *ground.instance(variable, [individual])))
                self._said_of[variable] = len(self._everyone)

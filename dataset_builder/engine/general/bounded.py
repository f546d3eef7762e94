"""Bounded instantiation: one fixed round of instances, which refutes most of our own tasks quickly.

Each sentence that says "there is" gets a witness. So does each "there is" about one of those witnesses, such as the
"loves some poet" of "some baker loves some poet". Every "for all" is then instantiated with all these witnesses.

If the clauses conflict, that is a proof, since each is true of some individuals in any model. If not, nothing is shown.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from dataset_builder.engine.general.grounding import Clause, Grounder
from dataset_builder.engine.sat import Solver, needed_groups
from dataset_builder.support.budget import Budget


class BoundedInstantiation:
    """The instances for some sentences, which must have no names, functions or equality."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.ground = Grounder(Solver(budget))
        self._first_witnesses: list[str] = []
        """The witnesses of whole sentences."""
        self._witnesses: list[str] = []
        self._instantiated: dict[int, int] = {}
        """For each "for all", with how many of the witnesses it has been instantiated."""
        self._instances: dict[str, list[Clause]] = defaultdict(list)
        self._quantified_seen = 0

    def conflict(self, sentences: Sequence[int]) -> bool:
        """Whether it finds that these literals of `ground` cannot all be true."""
        self.complete()
        return not self.ground.solver.allows(sentences)

    def needed(self, sentences: Sequence[int], beside: int) -> list[int]:
        """The positions of some of the sentences that are enough to conflict with the one `beside` them.

        It first finds the few witnesses that matter. With only those, none of the chosen sentences can be dropped.
        """
        size, of_individuals = self.ground.solver.size, list(reversed(self._instances.values()))
        instances = set(chain.from_iterable(of_individuals))
        clauses = [(beside,), *(clause for clause in self.ground.clauses if clause not in instances)]
        kept = needed_groups([*clauses, *((sentence,) for sentence in sentences)], of_individuals, size)
        clauses += chain.from_iterable(of_individuals[position] for position in kept)
        return needed_groups(clauses, [[(sentence,)] for sentence in sentences], size)

    def complete(self) -> None:
        """Makes the clauses for the sentences that `ground` has been given so far."""
        while True:
            self._take_new_quantified_formulas()
            behind = {variable: done for variable, done in self._instantiated.items() if done < len(self._witnesses)}
            if not behind and self._quantified_seen == len(self.ground.quantified):
                return
            for variable, done in behind.items():
                self.ground.solver.budget.spend(0)
                for individual in self._witnesses[done:]:
                    self._instances[individual].append((variable, *self.ground.instance(variable, [individual])))
                self._instantiated[variable] = len(self._witnesses)

    def _take_new_quantified_formulas(self) -> None:
        """Gives each new "there is" a witness, and notes each "for all". Any about a later witness is left out."""
        ground = self.ground
        new = ground.quantified[self._quantified_seen :]
        self._quantified_seen = len(ground.quantified)
        for literal in new:
            about = ground.witnesses_in(literal)
            ground.solver.budget.charge(5)
            if not set(about) <= set(self._first_witnesses):
                continue
            if literal < 0:
                self._instantiated[-literal] = 0
                continue
            self._witnesses.append(ground.witness(literal))
            if not about:
                self._first_witnesses.append(self._witnesses[-1])

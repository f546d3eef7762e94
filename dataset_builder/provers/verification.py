"""Establishes a pair's relation without trusting the labeller.

The labeller may offer a world for a case, but only the model checker's word on that world counts.
A case without such a world goes to a general prover. If the prover gives no answer, neither do we.
"""

from dataclasses import dataclass
from typing import NamedTuple

from dataset_builder.errors import InputError
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.problem import Problem
from dataset_builder.logic.relations import CASES, Relation
from dataset_builder.logic.semantics import Semantics
from dataset_builder.logic.witnesses import witness
from dataset_builder.provers.backends import Answer, Prover, prover_named
from dataset_builder.provers.syntax import InexpressibleError

DEFAULT_SECONDS = 10.0


class Finding(NamedTuple):
    """A relation, or else the reason why there is none."""

    relation: Relation | None
    reason: str = ""
    undecided: bool = False
    """The pair may well have a relation, but the prover did not settle it."""


def establish(problem: Problem, prover: Prover, seconds: float = DEFAULT_SECONDS) -> Finding:
    impossible = set()
    for case in CASES:
        formulas, world = problem.formulas(case), witness(problem, case)
        if world is not None and world.satisfies(formulas):
            continue
        try:
            answer = prover.ask(formulas, seconds)
        except InexpressibleError as error:
            return Finding(None, str(error), undecided=True)
        if answer is Answer.UNKNOWN:
            return Finding(None, f"{prover.version} gave no answer for the case: {case}.", undecided=True)
        if answer is Answer.REFUTED:
            impossible.add(case)
    relation = Relation.ruling_out(frozenset(impossible))
    if relation is None:
        return Finding(None, "The pair has no relation: one of its sentences is always true or always false.")
    return Finding(relation)


@dataclass(frozen=True)
class Verifier:
    """`establish` on text, in a form that can be sent to a worker process."""

    lexicon: Lexicon
    semantics: Semantics
    prover: str = "z3"
    seconds: float = DEFAULT_SECONDS

    def __call__(self, pairs: list[tuple[object, object]]) -> list[Finding]:
        prover = prover_named(self.prover)
        findings = []
        for pair in pairs:
            try:
                findings.append(establish(Problem.read(*pair, self.semantics, self.lexicon), prover, self.seconds))
            except InputError as error:
                findings.append(Finding(None, str(error)))
        return findings

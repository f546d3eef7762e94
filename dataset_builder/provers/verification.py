"""Establishes a pair's relation without trusting the labeller.

The labeller may offer a world for a case, but only the model checker's word on that world counts.
A case without such a world goes to a general prover. If the prover gives no answer, neither do we.
"""

from dataclasses import dataclass
from typing import NamedTuple

from dataset_builder.errors import InputError
from dataset_builder.languages.parser import parser_for
from dataset_builder.languages.problem import Problem
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.relevance import follows, summaries
from dataset_builder.logic.semantics import Semantics
from dataset_builder.provers.backends import Answer, Prover, prover_named
from dataset_builder.provers.syntax import InexpressibleError

DEFAULT_SECONDS = 10.0
_MANY_AXIOMS = 100


class Finding(NamedTuple):
    """A relation, or else the reason why there is none."""

    relation: Relation | None
    reason: str = ""
    undecided: bool = False
    """The pair may well have a relation, but the prover did not settle it."""


def establish(problem: Problem, prover: Prover, seconds: float = DEFAULT_SECONDS) -> Finding:
    impossible = set()
    for case in CASES:
        formulas, world = problem.formulas(case), problem.world(case)
        if world is not None and world.satisfies(formulas):
            continue
        try:
            answer = _ask(problem, case, prover, seconds)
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


def _ask(problem: Problem, case: Case, prover: Prover, seconds: float) -> Answer:
    """A prover drowns in a large lexicon, so it first gets a few checked consequences of the axioms."""
    if len(problem.axioms) > _MANY_AXIOMS:
        given = set(problem.axioms)
        few = summaries(link for link in problem.links if follows(link, given))
        if prover.ask(problem.under(few).formulas(case), seconds) is Answer.REFUTED:
            return Answer.REFUTED
    return prover.ask(problem.formulas(case), seconds)


@dataclass(frozen=True)
class Verifier:
    """`establish` on text, in a form that can be sent to a worker process."""

    lexicon: Lexicon
    semantics: Semantics
    prover: str = "z3"
    seconds: float = DEFAULT_SECONDS

    def __call__(self, pairs: list[tuple[object, object]]) -> list[Finding]:
        prover, parser = prover_named(self.prover), parser_for(self.lexicon)
        findings = []
        for pair in pairs:
            try:
                findings.append(establish(parser.problem(*pair, self.semantics), prover, self.seconds))
            except InputError as error:
                findings.append(Finding(None, str(error)))
        return findings

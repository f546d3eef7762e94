"""Establishes a pair's relation without trusting the labeller.

The labeller may offer a world or a proof for a case, but only the model checker's or the proof checker's word counts.
A case with neither goes to a general prover. If the prover gives no answer, neither do we.
"""

from dataclasses import dataclass
from typing import NamedTuple

from dataset_builder.evidence.checked_argument import Argument
from dataset_builder.evidence.outside_provers import Prover, ProverAnswer, prover_named
from dataset_builder.evidence.prover_input import InexpressibleError
from dataset_builder.languages.language import Problem
from dataset_builder.languages.parser import parser_for
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.relevance import follows_from, summaries
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.proof_checker import ProofError, check
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.support.budget import OverBudget
from dataset_builder.support.errors import InputError, own_fault

DEFAULT_SECONDS = 10.0
PROOF_CHECKER = "the proof checker"
_MANY_AXIOMS = 100

Question = tuple[object, object, str | None]
"""A premise, a hypothesis, and the text of their lexicon if they have one of their own."""


class Finding(NamedTuple):
    """A relation, or else the reason why there is none."""

    relation: Relation | None
    reason: str = ""
    undecided: bool = False
    """The pair may well have a relation, but the prover did not settle it."""
    means: tuple[str, ...] = ()
    """What settled the cases that had no world: `PROOF_CHECKER`, or a prover's version."""


def establish(problem: Problem, prover: Prover, seconds: float = DEFAULT_SECONDS, own_proofs: bool = False) -> Finding:
    """The pair's relation, from checked worlds and from the prover. With `own_proofs`, our checked proofs count too."""
    impossible, means = set(), set()
    for case in CASES:
        formulas, world = problem.formulas(case), problem.world(case)
        if world is not None and is_model(world, formulas):
            continue
        if own_proofs and _has_valid_proof(problem, case, formulas):
            impossible.add(case)
            means.add(PROOF_CHECKER)
            continue
        means.add(prover.version)
        try:
            answer = _ask(problem, case, prover, seconds)
        except InexpressibleError as error:
            return Finding(None, str(error), undecided=True)
        if answer is ProverAnswer.UNKNOWN:
            return Finding(None, f"{prover.version} gave no answer for the case: {case}.", undecided=True)
        if answer is ProverAnswer.REFUTED:
            impossible.add(case)
    relation = Relation.ruling_out(frozenset(impossible))
    if relation is None:
        return Finding(None, "The pair has no relation: one of its sentences is always true or always false.")
    return Finding(relation, means=tuple(means))


def _has_valid_proof(problem: Problem, case: Case, formulas: list[Formula]) -> bool:
    try:
        if (proof := problem.proof(case)) is None:
            return False
        check(proof, set(formulas))
    except (ProofError, OverBudget):
        return False
    return True


def _ask(problem: Problem, case: Case, prover: Prover, seconds: float) -> ProverAnswer:
    """The prover's answer for one case.

    A large lexicon would swamp the prover, so it is first given only a few checked consequences of the axioms.
    """
    if len(problem.axioms) > _MANY_AXIOMS:
        given = set(problem.axioms)
        few = summaries(link for link in problem.links if follows_from(link, given))
        if prover.ask(problem.under(few).formulas(case), seconds) is ProverAnswer.REFUTED:
            return ProverAnswer.REFUTED
    return prover.ask(problem.formulas(case), seconds)


def verdict_by_prover(argument: Argument, prover: Prover, seconds: float) -> str:
    """The verdict from our checked worlds, and from the prover for each side that has none. No proof of ours counts."""
    holds, fails = (
        ProverAnswer.SATISFIABLE if side in argument.possible else prover.ask(argument.formulas(side), seconds)
        for side in (True, False)
    )
    if fails is ProverAnswer.REFUTED:
        return "inconsistent" if holds is ProverAnswer.REFUTED else "entailment"
    if holds is ProverAnswer.REFUTED:
        return "contradiction"
    return "neutral" if holds is fails is ProverAnswer.SATISFIABLE else "unknown"


@dataclass(frozen=True)
class Verifier:
    """`establish` on text, in a form that can be sent to a worker process."""

    lexicon: Lexicon
    semantics: Semantics
    prover: str = "z3"
    seconds: float = DEFAULT_SECONDS
    own_proofs: bool = False
    """Whether the labeller's proofs are checked first, or the prover has to find its own."""

    def __call__(self, pairs: list[Question]) -> list[Finding]:
        prover = prover_named(self.prover)
        findings = []
        for premise, hypothesis, lexicon_text in pairs:
            try:
                parser = parser_for(self.lexicon if lexicon_text is None else Lexicon.from_toml(lexicon_text))
                problem = parser.problem(premise, hypothesis, self.semantics)
                findings.append(establish(problem, prover, self.seconds, self.own_proofs))
            except InputError as error:
                findings.append(Finding(None, str(error)))
            except Exception as error:
                findings.append(Finding(None, own_fault(error), undecided=True))
        return findings

"""The engine's way in: formulas go in, and a world, a proof or "unknown" comes out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

from dataset_builder.budget import Budget, OverBudget
from dataset_builder.engine.concepts import Claim, Named
from dataset_builder.engine.exact.decider import Decider, Eliminated, Survivors
from dataset_builder.engine.exact.proving import prove
from dataset_builder.engine.exact.type_sets import Cubes
from dataset_builder.engine.general.cases import refutation
from dataset_builder.engine.general.search import GroundSearch
from dataset_builder.engine.translation import as_claim
from dataset_builder.lexicon.axioms import axiom_formula
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.formulas import And, Formula, joined, symbols_of
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.proof_checker import ProofError, checked
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.worlds import World, members

_STEPS_IN_A_SHORT_PROOF = 16


class Satisfied(NamedTuple):
    world: Callable[[], World]


class Refuted(NamedTuple):
    used: list[Formula]
    """Some of the formulas that are enough for it."""
    proof: Callable[[], Proof]


class Unknown(NamedTuple):
    """The steps ran out first."""


class Reasoner:
    """Decides any selection of some sentences, under some axioms, and keeps what it learns from one to the next.

    >>> from dataset_builder.logic.parsing import parse_formula
    >>> sentences = [parse_formula(one).formula for one in ("∀x (man(x) → mortal(x))", "man(plato)", "¬mortal(plato)")]
    >>> reasoner = Reasoner(sentences)
    >>> len(reasoner.decide(sentences).proof().steps), reasoner.decide(sentences[:2]).world().nouns
    (5, [['man', 'mortal']])

    Evidence is made only when it is asked for. Only `checked_proof` checks it. Making it may raise `OverBudget`.
    """

    def __init__(
        self, sentences: Sequence[Formula], axioms: AxiomSet | None = None, budget: Budget | None = None
    ) -> None:
        self._sentences, self._axioms, self._budget = (
            sentences,
            AxiomSet() if axioms is None else axioms,
            budget or Budget(),
        )
        # Hashing a formula walks all of it, so the sentences are known by their ids.
        self._claims = {id(one): as_claim(one) for one in sentences}
        self._literals: dict[int, int] = {}

    def decide(
        self, chosen: Sequence[Formula], steps: float = inf, by_instances: bool = False
    ) -> Satisfied | Refuted | Unknown:
        """`chosen` are among the very objects that it was made with. After `Unknown`, it can be asked again.

        The exact method is used wherever it fits, unless `by_instances` is asked for.
        """
        claims = [None] if by_instances else [self._claims[id(one)] for one in chosen]
        with suppress(OverBudget), self._budget.at_most(steps):
            return self._exactly(chosen, list(filter(None, claims))) if all(claims) else self._by_instances(chosen)
        return Unknown()

    def checked_proof(self, refuted: Refuted, given: Collection[Formula]) -> Proof:
        """A proof that the checker has accepted, for a refutation that this reasoner found.

        The exact method may move a quantifier further than one step of a proof can. The other moves none.
        """
        with suppress(ProofError):
            return checked(refuted.proof(), given)
        again = self.decide(refuted.used, by_instances=True)
        if isinstance(again, Unknown):
            raise OverBudget
        if isinstance(again, Satisfied):
            raise ProofError("What was refuted has a world. This is a fault of fol_nli.")
        return checked(again.proof(), given)

    @cached_property
    def _decider(self) -> Decider:
        return Decider([claim.concept for claim in self._claims.values() if claim], self._axioms, self._budget)

    def _exactly(self, chosen: Sequence[Formula], claims: list[Claim]) -> Satisfied | Refuted:
        outcome = self._decider.decide(claims)
        if isinstance(outcome, Survivors):
            return Satisfied(lambda: _with_bearers(outcome.world(), chosen, claims))
        used = sorted(outcome.used)
        formulas = [chosen[at] for at in used]
        return Refuted(formulas, partial(self._exact_proof, formulas, [claims[at] for at in used]))

    def _exact_proof(self, formulas: list[Formula], claims: list[Claim]) -> Proof:
        decider = Decider([claim.concept for claim in claims], self._axioms, self._budget, for_proofs=True)
        proofs: list[Proof] = []
        # Eliminating all types at once can take a detour, which a search from the goal backwards does not.
        for decide in (decider.decide, decider.decide_lazily):
            outcome = decide(claims)
            assert isinstance(outcome, Eliminated)
            proofs.append(prove(outcome.constraints, outcome.refutation, formulas, self._budget))
            if len(proofs[0].steps) <= _STEPS_IN_A_SHORT_PROOF or isinstance(
                outcome.constraints.encoding.algebra, Cubes
            ):
                break
        return min(proofs, key=lambda proof: len(proof.steps))

    @cached_property
    def _search(self) -> GroundSearch:
        return GroundSearch(self._sentences, self._budget)

    def _by_instances(self, chosen: Sequence[Formula]) -> Satisfied | Refuted:
        ground, sentences = self._search.ground, [*chosen, *self._axiom_formulas]
        for one in sentences:
            self._literals[id(one)] = self._literals.get(id(one)) or ground.asserted(one)
        by_literal = {self._literals[id(one)]: one for one in sentences}
        found = self._search.decide(list(by_literal))
        if isinstance(found, World):
            return Satisfied(lambda: found)
        used = {literal: one for literal, one in by_literal.items() if literal in found}
        enough = [one for one in chosen if used.get(self._literals[id(one)]) is one]
        return Refuted(enough, lambda: refutation(ground, used, symbols_of(self._sentences), self._budget))

    @cached_property
    def _axiom_formulas(self) -> list[Formula]:
        return list(map(axiom_formula, self._axioms))


def _with_bearers(world: World, formulas: Sequence[Formula], claims: Sequence[Claim]) -> World:
    """No claim can tell an individual from its copy, so each name gets one of its own. They come first."""
    said_of: dict[str, list[Formula]] = defaultdict(list)
    for formula, claim in zip(formulas, claims, strict=True):
        if isinstance(claim, Named):
            said_of[claim.name].append(formula)
    if not said_of:
        return world
    checker = ModelChecker(world)
    bearers = [next(members(checker.who(joined(And, own), name, {}))) for name, own in said_of.items()]
    world = world.keeping([*bearers, *(one for one in range(world.size) if one not in bearers)])
    return replace(world, values={(name, ()): number for number, name in enumerate(said_of)})

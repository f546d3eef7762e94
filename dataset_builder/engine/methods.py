"""The methods that a `Reasoner` tries, behind one interface. Nothing that they give has been checked yet.

Each keeps what it learns from one question to the next. If it raises `OverBudget`, it can be asked again.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from dataset_builder.engine.exact.decider import Decider, Eliminated, Survivors
from dataset_builder.engine.exact.proving import prove
from dataset_builder.engine.exact.type_sets import Cubes
from dataset_builder.engine.general.bounded import BoundedInstantiation
from dataset_builder.engine.general.cases import proof_by_cases
from dataset_builder.engine.general.grounding import Grounder
from dataset_builder.engine.general.lemmas import proof_with_lemmas
from dataset_builder.engine.general.matching import Matching
from dataset_builder.engine.general.model_search import ModelSearch
from dataset_builder.lexicon.axioms import axiom_formula
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.concepts import Claim, Named
from dataset_builder.logic.formulas import And, Formula, joined, symbols_of
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.translation import as_claim
from dataset_builder.logic.worlds import World, members
from dataset_builder.support.budget import Budget

_STEPS_IN_A_SHORT_PROOF = 16
_STEPS_FOR_CASES = 300_000


class Satisfied(NamedTuple):
    """The formulas can all be true. Calling `world` builds a world in which they are."""

    world: Callable[[], World]


class Refuted(NamedTuple):
    """The formulas contradict each other. Calling `proof` builds a proof of that."""

    used: list[Formula]
    """Some of the formulas that contradict each other without the rest."""
    proof: Callable[[], Proof]


class Setting:
    """The sentences, the axioms and the budget that all the methods share.

    Hashing a formula walks all of it, so the sentences are known by their `id`.
    """

    def __init__(self, sentences: Sequence[Formula], axioms: AxiomSet, budget: Budget) -> None:
        self.sentences, self.axioms, self.budget = sentences, axioms, budget
        self.claims = {id(sentence): as_claim(sentence) for sentence in sentences}

    @cached_property
    def axiom_formulas(self) -> list[Formula]:
        return list(map(axiom_formula, self.axioms))

    def claims_of(self, chosen: Sequence[Formula]) -> list[Claim] | None:
        """The sentences as claims, or None if one of them fits no claim."""
        claims = [claim for sentence in chosen if (claim := self.claims[id(sentence)])]
        return claims if len(claims) == len(chosen) else None


class Method(ABC):
    share = 1.0
    """How large a part of the steps this method gets, relative to the others."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._budget = setting, setting.budget

    def takes(self, chosen: Sequence[Formula]) -> bool:
        """Whether the method applies to these sentences."""
        return True

    @abstractmethod
    def decide(self, chosen: Sequence[Formula]) -> Satisfied | Refuted | None:
        """Whether the sentences can all be true, or None if the method has nothing more to try."""


class TypeElimination(Method):
    """The exact method of exact/. It takes only claims, and always ends."""

    share = 3.0

    def takes(self, chosen: Sequence[Formula]) -> bool:
        return self._setting.claims_of(chosen) is not None

    def decide(self, chosen: Sequence[Formula]) -> Satisfied | Refuted:
        claims = self._setting.claims_of(chosen) or []
        outcome = self._decider.decide(claims)
        if isinstance(outcome, Survivors):
            return Satisfied(lambda: _with_bearers(outcome.world(), chosen, claims))
        used = sorted(outcome.used)
        formulas = [chosen[position] for position in used]
        return Refuted(formulas, partial(self._proof, formulas, [claims[position] for position in used]))

    @cached_property
    def _decider(self) -> Decider:
        concepts = [claim.concept for claim in self._setting.claims.values() if claim]
        return Decider(concepts, self._setting.axioms, self._budget)

    def _proof(self, formulas: list[Formula], claims: list[Claim]) -> Proof:
        decider = Decider([claim.concept for claim in claims], self._setting.axioms, self._budget, for_proofs=True)
        proofs: list[Proof] = []
        # Eliminating all types at once can take a detour, which a search from the goal backwards does not.
        for decide in (decider.decide, decider.decide_lazily):
            outcome = decide(claims)
            assert isinstance(outcome, Eliminated)
            proofs.append(prove(outcome.constraints, outcome.refutation, formulas, self._budget))
            was_lazy = isinstance(outcome.constraints.encoding.algebra, Cubes)
            if was_lazy or len(proofs[0].steps) <= _STEPS_IN_A_SHORT_PROOF:
                break
        return min(proofs, key=lambda proof: len(proof.steps))


class _ByInstances(Method):
    """A method that says the formulas of particular individuals, and asks the SAT solver about the clauses."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._literals: dict[int, int] = {}

    @property
    @abstractmethod
    def _ground(self) -> Grounder: ...

    @abstractmethod
    def _search(self, literals: list[int]) -> World | set[int] | None:
        """A world in which the literals are true, or some of them that have no world, or None if it gives up."""

    def decide(self, chosen: Sequence[Formula]) -> Satisfied | Refuted | None:
        sentences: dict[int, Formula] = {}
        for sentence in (*chosen, *self._setting.axiom_formulas):
            if id(sentence) not in self._literals:
                self._budget.spend(20)
                self._literals[id(sentence)] = self._ground.asserted(sentence)
            sentences[self._literals[id(sentence)]] = sentence
        found = self._search(list(sentences))
        if found is None:
            return None
        if isinstance(found, World):
            return Satisfied(lambda: found)
        used = {literal: sentence for literal, sentence in sentences.items() if literal in found}
        enough = [sentence for sentence in chosen if used.get(self._literals[id(sentence)]) is sentence]
        return Refuted(enough, partial(self._proof, used))

    def _proof(self, sentences: Mapping[int, Formula]) -> Proof:
        """A proof by cases, which is easier to follow, or one with lemmas if that takes too long."""
        words = symbols_of(self._setting.sentences)
        with self._budget.at_most(min(_STEPS_FOR_CASES, self._budget.left / 2)):
            return proof_by_cases(self._ground, sentences, words, self._budget)
        return proof_with_lemmas(self._ground, sentences, words, self._budget)


class Bounded(_ByInstances):
    """One fixed round of instances, which quickly refutes most of the arguments in our own tasks."""

    share = 6.0

    def takes(self, chosen: Sequence[Formula]) -> bool:
        claims = self._setting.claims_of(chosen)
        return claims is not None and not self._setting.axioms and not any(isinstance(claim, Named) for claim in claims)

    @cached_property
    def _instantiation(self) -> BoundedInstantiation:
        return BoundedInstantiation(self._budget)

    @property
    def _ground(self) -> Grounder:
        return self._instantiation.ground

    def _search(self, literals: list[int]) -> set[int] | None:
        return self._ground.solver.core() if self._instantiation.conflict(literals) else None


class ModelBased(_ByInstances):
    """Model-based instantiation. It is the only method of general/ that finds worlds."""

    share = 1.5
    _is_frugal = False

    @cached_property
    def _model_search(self) -> ModelSearch:
        return ModelSearch(self._setting.sentences, self._budget, self._is_frugal)

    @property
    def _ground(self) -> Grounder:
        return self._model_search.ground

    def _search(self, literals: list[int]) -> World | set[int]:
        return self._model_search.decide(literals)


class FrugalModelBased(ModelBased):
    """The same search, which starts from a single individual."""

    share = 0.5
    _is_frugal = True


class ByMatching(_ByInstances):
    """E-matching, which is best at refutations that need functions and equality."""

    @cached_property
    def _matching(self) -> Matching:
        return Matching(self._setting.sentences, self._budget)

    @property
    def _ground(self) -> Grounder:
        return self._matching.ground

    def _search(self, literals: list[int]) -> set[int] | None:
        return self._matching.refute(literals)


METHODS: tuple[Callable[[Setting], Method], ...] = (Bounded, TypeElimination, ModelBased, ByMatching, FrugalModelBased)
"""The methods, in the order of their first turns."""


def _with_bearers(world: World, formulas: Sequence[Formula], claims: Sequence[Claim]) -> World:
    """The world with a bearer for each proper name. The bearers come first.

    No claim can tell an individual from its copy, so two names never have to share a bearer.
    """
    said_of: dict[str, list[Formula]] = defaultdict(list)
    for formula, claim in zip(formulas, claims, strict=True):
        if isinstance(claim, Named):
            said_of[claim.name].append(formula)
    if not said_of:
        return world
    checker = ModelChecker(world)
    bearers = [next(members(checker.who(joined(And, said), name, {}))) for name, said in said_of.items()]
    world = world.keeping([*bearers, *(individual for individual in range(world.size) if individual not in bearers)])
    return replace(world, values={(name, ()): number for number, name in enumerate(said_of)})

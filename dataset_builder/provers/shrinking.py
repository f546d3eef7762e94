"""Cuts a world, or the axioms against a case, down to what is needed."""

from collections.abc import Sequence

from dataset_builder.languages.problem import Problem
from dataset_builder.logic.axioms import VERBS, Axiom
from dataset_builder.logic.formulas import axiom_formula
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.proofs import Proof, Rule
from dataset_builder.logic.relations import Case
from dataset_builder.logic.relevance import summaries
from dataset_builder.logic.worlds import World

_MAX_INDIVIDUALS_TO_TIDY, _FEW_AXIOMS = 10, 40


def small_world(world: World, problem: Problem, case: Case) -> World:
    """From which no individual can be removed. In a world of a few, no verb can either."""
    shrinker = _Shrinker(problem, case)
    world = shrinker.fewest_individuals(world)
    if len(world.nouns) > _MAX_INDIVIDUALS_TO_TIDY:
        return world
    tidied = shrinker.fewest_facts(world)
    return world if tidied is world else shrinker.fewest_individuals(tidied)


class _Shrinker:
    """Each step asks the model checker only about what that step could make false."""

    def __init__(self, problem: Problem, case: Case) -> None:
        self._noun_examples = [axiom.terms for axiom in problem.axioms if not axiom.universal and axiom.table != VERBS]
        about_verbs = [axiom for axiom in problem.axioms if axiom.table == VERBS]
        self._verb_rules = [axiom_formula(axiom) for axiom in about_verbs if axiom.universal]
        self._claims = problem.claims(case) + [axiom_formula(axiom) for axiom in about_verbs if not axiom.universal]

    def fewest_individuals(self, world: World) -> World:
        witnesses = {
            frozenset(
                one
                for one, nouns in enumerate(world.nouns)
                if all((word in nouns) != negated for word, negated in terms)
            )
            for terms in self._noun_examples
        }

        def suffice(kept: list[int]) -> bool:
            return not any(own.isdisjoint(kept) for own in witnesses) and world.keeping(kept).satisfies(self._claims)

        return world.keeping(minimal_subset(range(len(world.nouns)), suffice))

    def fewest_facts(self, world: World) -> World:
        def with_only(facts: list[tuple[tuple[int, int], str]]) -> World:
            verbs = {pair: frozenset(verb for other, verb in facts if other == pair) for pair, _ in facts}
            return World(world.nouns, verbs)

        facts = [(pair, verb) for pair, verbs in world.verbs.items() for verb in sorted(verbs)]
        fewest = minimal_subset(facts, lambda fewer: with_only(fewer).satisfies(self._claims + self._verb_rules))
        return world if len(fewest) == len(facts) else with_only(fewest)


def needed_axioms(problem: Problem, case: Case) -> tuple[tuple[Axiom, ...], Proof | None]:
    """Axioms that rule the case out, of which none can be dropped, and a proof from them."""
    # A first proof cites few axioms, and it seldom cites one too many.
    if len(problem.axioms) <= _FEW_AXIOMS and (proof := problem.proof(case)):
        given = {step.formula for step in proof.steps if step.rule is Rule.GIVEN}
        cited = [axiom for axiom in dict.fromkeys(problem.axioms) if axiom_formula(axiom) in given]
        needed: Sequence[Axiom] = minimal_subset(cited, lambda fewer: not problem.under(fewer).has_model(case))
        if len(needed) == len(cited):
            return tuple(needed), proof
    else:
        links = minimal_subset(problem.links, lambda fewer: not problem.under(summaries(fewer)).has_model(case))
        chosen = {axiom for link in links for axiom in link.axioms}
        needed = [axiom for axiom in problem.axioms if axiom in chosen]
    return tuple(needed), problem.under(needed).proof(case)

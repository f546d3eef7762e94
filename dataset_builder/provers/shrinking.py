"""Cuts a world, or the axioms against a case, down to what is needed."""

from collections.abc import Sequence
from typing import NamedTuple

from dataset_builder.languages.language import Problem
from dataset_builder.logic.axioms import VERBS, Axiom, Term
from dataset_builder.logic.checker import Checker
from dataset_builder.logic.formulas import Formula, axiom_formula
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case
from dataset_builder.logic.relevance import summaries
from dataset_builder.logic.worlds import World

_MAX_INDIVIDUALS_TO_TIDY, _FEW_AXIOMS = 10, 40


def small_world(world: World, problem: Problem, case: Case) -> World:
    """A submodel from which no individual can be removed. If it has only a few, no fact can be removed either."""
    axioms = problem.cached(_axioms_by_kind)
    claims = [*problem.claims(case), *axioms.verb_examples]
    world = fewest_individuals(world, claims, axioms.noun_examples)
    if len(world.nouns) > _MAX_INDIVIDUALS_TO_TIDY:
        return world
    tidied = _fewest_facts(world, [*claims, *axioms.verb_rules])
    return world if tidied is world else fewest_individuals(tidied, claims, axioms.noun_examples)


class _AxiomsByKind(NamedTuple):
    """The axioms, sorted by whether removing an individual or removing a fact can make them false."""

    noun_examples: list[tuple[Term, ...]]
    verb_examples: list[Formula]
    verb_rules: list[Formula]


def _axioms_by_kind(problem: Problem) -> _AxiomsByKind:
    axioms = _AxiomsByKind([], [], [])
    for axiom in problem.axioms:
        if axiom.table == VERBS:
            (axioms.verb_rules if axiom.universal else axioms.verb_examples).append(axiom_formula(axiom))
        elif not axiom.universal:
            axioms.noun_examples.append(axiom.terms)
    return axioms


def fewest_individuals(world: World, sentences: list[Formula], noun_examples: list[tuple[Term, ...]]) -> World:
    checker = world.checker()
    witnesses = set(map(checker.described, noun_examples))

    def suffice(bits: list[int]) -> bool:
        kept = sum(bits)
        return all(map(kept.__and__, witnesses)) and checker.keeping(kept).satisfies(sentences)

    fewest = minimal_subset([1 << one for one in range(len(world.nouns))], suffice)
    return world if len(fewest) == len(world.nouns) else world.keeping([bit.bit_length() - 1 for bit in fewest])


def _fewest_facts(world: World, sentences: list[Formula]) -> World:
    facts, checker = world.facts(), Checker.of(world.nouns, ())
    fewest = minimal_subset(facts, lambda fewer: checker.with_only(fewer).satisfies(sentences))
    if len(fewest) == len(facts):
        return world
    verbs: dict[tuple[int, int], frozenset[str]] = {}
    for subject, verb, object_ in fewest:
        verbs[subject, object_] = verbs.get((subject, object_), frozenset()) | {verb}
    return World(world.nouns, verbs)


def needed_axioms(problem: Problem, case: Case) -> tuple[tuple[Axiom, ...], Proof | None]:
    """Axioms that rule the case out, of which none can be dropped, and a proof from them."""
    # A first proof cites few axioms, and it seldom cites one too many.
    if len(problem.axioms) <= _FEW_AXIOMS and (proof := problem.proof(case)):
        cited = [axiom for axiom in dict.fromkeys(problem.axioms) if axiom in proof.axioms]
        needed: Sequence[Axiom] = minimal_subset(cited, lambda fewer: not problem.under(fewer).has_model(case))
        if len(needed) == len(cited):
            return tuple(needed), proof
    else:
        links = minimal_subset(problem.links, lambda fewer: not problem.under(summaries(fewer)).has_model(case))
        chosen = {axiom for link in links for axiom in link.axioms}
        needed = [axiom for axiom in problem.axioms if axiom in chosen]
    return tuple(needed), problem.under(needed).proof(case)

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
    """From which no individual can be removed. In a world of a few, no verb can either."""
    needs = problem.cached(_needs)
    claims = [*problem.claims(case), *needs.verb_examples]
    world = _fewest_individuals(world, claims, needs.noun_examples)
    if len(world.nouns) > _MAX_INDIVIDUALS_TO_TIDY:
        return world
    tidied = _fewest_facts(world, [*claims, *needs.verb_rules])
    return world if tidied is world else _fewest_individuals(tidied, claims, needs.noun_examples)


class _Needs(NamedTuple):
    """The axioms by what could make them false, so that each step checks only those that it could."""

    noun_examples: list[tuple[Term, ...]]
    verb_examples: list[Formula]
    verb_rules: list[Formula]


def _needs(problem: Problem) -> _Needs:
    needs = _Needs([], [], [])
    for axiom in problem.axioms:
        if axiom.table == VERBS:
            (needs.verb_rules if axiom.universal else needs.verb_examples).append(axiom_formula(axiom))
        elif not axiom.universal:
            needs.noun_examples.append(axiom.terms)
    return needs


def _fewest_individuals(world: World, sentences: list[Formula], noun_examples: list[tuple[Term, ...]]) -> World:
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

"""Cuts a world, or the axioms against a case, down to what is needed."""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from dataset_builder.languages.language import Problem
from dataset_builder.lexicon.axioms import VERBS, Axiom, axiom_formula
from dataset_builder.lexicon.relevance import summaries
from dataset_builder.logic.formulas import Formula, atoms
from dataset_builder.logic.minimal import minimal_subset
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case
from dataset_builder.logic.signed_words import SignedWord, literal
from dataset_builder.logic.worlds import World, members
from dataset_builder.support.budget import Budget

_MAX_INDIVIDUALS_TO_TIDY = 10
_FEW_AXIOMS = 40


def shrunk(world: World, sentences: Sequence[Formula], axioms: Sequence[Axiom], budget: Budget | None = None) -> World:
    """A part of the world in which the sentences and the axioms still hold, and from which no individual can go.

    If it has only a few individuals, no fact can go either, except those about the nouns of the axioms.
    """
    of_verbs = [axiom for axiom in axioms if axiom.table == VERBS]
    of_nouns = [axiom for axiom in axioms if axiom.table != VERBS]
    # A universal axiom holds in any part of a world, so at first only the existential ones need to be watched.
    must_exist = [axiom.terms for axiom in of_nouns if not axiom.universal]
    sentences = [*sentences, *(axiom_formula(axiom) for axiom in of_verbs if not axiom.universal)]
    world = _fewest_individuals(world, sentences, must_exist, budget)
    if world.size > _MAX_INDIVIDUALS_TO_TIDY:
        return world
    rules = [axiom_formula(axiom) for axiom in of_verbs if axiom.universal]
    fixed = {term.word for axiom in of_nouns for term in axiom.terms}
    tidied = _fewest_facts(world, [*sentences, *rules], fixed, budget)
    return world if tidied == world else _fewest_individuals(tidied, sentences, must_exist, budget)


def _fewest_individuals(
    world: World, sentences: list[Formula], must_exist: list[tuple[SignedWord, ...]], budget: Budget | None
) -> World:
    """A minimal part of the world that satisfies the sentences, and has someone who is all of each list of nouns."""
    checker = ModelChecker(world, budget)
    # Each of these is a mask of individuals, of whom at least one must stay.
    needed = {1 << bearer for (_, arguments), bearer in world.values.items() if not arguments}
    for terms in must_exist:
        needed.add(reduce(and_, (checker.who(literal(term, "x"), "x", {}) for term in terms)))

    def suffice(bits: list[int]) -> bool:
        kept = sum(bits)
        checker.keep(kept)
        return all(kept & candidates for candidates in needed) and checker.satisfies(sentences)

    fewest = minimal_subset([1 << individual for individual in range(world.size)], suffice)
    return world if len(fewest) == world.size else world.keeping(list(members(sum(fewest))))


def _fewest_facts(world: World, sentences: list[Formula], fixed: Collection[str], budget: Budget | None) -> World:
    """The world without the facts that the sentences do not need. The facts about the `fixed` nouns stay."""
    loose = sorted((word, arguments) for word, arguments in world.facts if word not in fixed or len(arguments) != 1)
    if not loose:
        return world
    # Without a fact, only the sentences that have its word need to be checked again.
    mentioning: dict[str, list[Formula]] = defaultdict(list)
    for sentence in sentences:
        for word in {atom.word for atom in atoms(sentence)}:
            mentioning[word].append(sentence)
    checker, facts = ModelChecker(world, budget), set(world.facts)
    # Without one fact, another may no longer be needed. So each has its turn again after any removal.
    turns, kept_in_a_row = deque(loose), 0
    while kept_in_a_row < len(turns):
        fact = turns.popleft()
        checker.toggle(fact)
        word, _ = fact
        if checker.satisfies(mentioning[word]):
            facts.remove(fact)
            kept_in_a_row = 0
        else:
            checker.toggle(fact)
            turns.append(fact)
            kept_in_a_row += 1
    return replace(world, facts=frozenset(facts))


def needed_axioms(problem: Problem, case: Case) -> tuple[tuple[Axiom, ...], Proof | None]:
    """Axioms that rule the case out, of which none can be dropped, and a proof from them."""
    # A first proof cites few axioms, and it seldom cites one too many.
    if len(problem.axioms) <= _FEW_AXIOMS and (proof := problem.proof(case)):
        given, by_formula = proof.given, {axiom_formula(axiom): axiom for axiom in problem.axioms}
        cited = [axiom for formula, axiom in by_formula.items() if formula in given]
        needed: Sequence[Axiom] = minimal_subset(cited, lambda fewer: not problem.under(fewer).has_model(case))
        if len(needed) == len(cited):
            return tuple(needed), proof
    else:
        links = minimal_subset(problem.links, lambda fewer: not problem.under(summaries(fewer)).has_model(case))
        chosen = {axiom for link in links for axiom in link.axioms}
        needed = [axiom for axiom in problem.axioms if axiom in chosen]
    return tuple(needed), problem.under(needed).proof(case)

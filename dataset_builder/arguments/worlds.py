"""Cuts a model of an argument down to what it needs, and gives each proper name an individual of its own."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

from dataset_builder.arguments.meanings import Statement
from dataset_builder.logic.axioms import Axiom
from dataset_builder.logic.formulas import And, Atom, Exists, Formula, axiom_formula, subformulas
from dataset_builder.logic.worlds import World
from dataset_builder.provers.shrinking import fewest_individuals

_MAX_INDIVIDUALS_TO_TIDY = 10


def tidied(world: World, statements: Sequence[Statement], axioms: Sequence[Axiom], names: Sequence[str]) -> World:
    """The bearers of the names come first, in this order."""
    said_of = {name: reduce(And, [one.formula for one in statements if one.claim.name == name]) for name in names}
    sentences = [one.formula for one in statements if not one.claim.name]
    sentences += [*(Exists(name, formula) for name, formula in said_of.items()), *map(axiom_formula, axioms)]
    world = fewest_individuals(world, sentences, [])
    if len(world.nouns) <= _MAX_INDIVIDUALS_TO_TIDY:
        world = fewest_individuals(_with_fewer_facts(world, sentences), sentences, [])
    # No sentence can tell an individual from its copy, so two names need never share one.
    bearers = [world.satisfying(formula, name)[0] for name, formula in said_of.items()]
    return world.keeping([*bearers, *(one for one in range(len(world.nouns)) if one not in bearers)])


def is_model(world: World, statements: Sequence[Statement], axioms: Sequence[Axiom], names: Sequence[str]) -> bool:
    checker, bearers = world.checker(), {name: number for number, name in enumerate(names)}
    formulas = [*(one.formula for one in statements), *map(axiom_formula, axioms)]
    return bool(world.nouns) and all(checker.who(formula, None, bearers) for formula in formulas)


def _with_fewer_facts(world: World, sentences: Sequence[Formula]) -> World:
    """Tries to drop each fact once. Only the sentences that have its word need to be checked again."""
    mentioning: dict[str, list[Formula]] = defaultdict(list)
    for sentence in sentences:
        for word in {atom.word for atom in subformulas(sentence) if isinstance(atom, Atom)}:
            mentioning[word].append(sentence)
    for x, verb, y in world.facts():
        fewer = World(world.nouns, {**world.verbs, (x, y): world.verbs[x, y] - {verb}})
        world = fewer if fewer.satisfies(mentioning[verb]) else world
    checker, nouns = world.checker(), list(world.nouns)
    for individual, own in enumerate(world.nouns):
        for noun in sorted(own):
            if (without := checker.without(noun, individual)).satisfies(mentioning[noun]):
                checker, nouns[individual] = without, nouns[individual] - {noun}
    return World(nouns, {pair: verbs for pair, verbs in world.verbs.items() if verbs})

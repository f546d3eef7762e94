"""The model checker and the provers' input, on formulas that no language of ours happens to make."""

import random
from itertools import product

import pytest
import z3

from dataset_builder.evidence import prover_input as syntax
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Implies, Not, Or, Outnumbers
from dataset_builder.logic.model_checker import ModelChecker, is_model
from dataset_builder.logic.notation import readable
from dataset_builder.logic.parsing import parse_formula
from dataset_builder.logic.worlds import World, members

A_LOVES_B = World.of([frozenset("a"), frozenset("b")], {(0, 1): frozenset({"love"})})


def atom(word, variables):
    return Atom(word, tuple(variables))


@pytest.mark.parametrize(
    ("formula", "individuals"),
    [
        (Exists("y", atom("love", "xy")), [0]),
        (Exists("y", atom("love", "yx")), [1]),
        (atom("love", "xx"), []),
        (Exists("y", Exists("z", And(atom("love", "yz"), And(atom("b", "z"), atom("a", "x"))))), [0]),
        (Exists("y", And(atom("love", "xy"), Exists("x", And(atom("love", "xy"), atom("b", "x"))))), []),
        (Or(atom("a", "x"), atom("b", "x")), [0, 1]),
        (Exists("y", Not(atom("love", "xy")), at_least=2), [1]),
        (Outnumbers("y", Not(atom("love", "yx")), atom("love", "yx")), [0]),
    ],
    ids=lambda value: "" if isinstance(value, list) else readable(value),
)
def test_examples(formula, individuals):
    assert list(members(ModelChecker(A_LOVES_B).who(formula, "x", {}))) == individuals


def test_what_is_no_sentence_is_an_error():
    assert not any(is_model(A_LOVES_B, [one]) for one in (atom("a", "x"), Not(atom("a", "x"))))
    for walk in (readable, lambda node: is_model(A_LOVES_B, [node]), lambda node: syntax.tptp([node])):
        with pytest.raises((TypeError, AssertionError)):
            walk(Not("a"))


def random_formula(dice, bound, depth, verbs="rs", most=False):
    def inner(names=bound):
        return random_formula(dice, names, depth - 1, verbs, most)

    if bound and (depth <= 0 or dice.random() < 0.15):
        word = dice.choice("ab" + verbs)
        return atom(word, dice.choices(bound, k=2 if word in verbs else 1))
    variable = dice.choice("xyz")
    if bound and verbs and dice.random() < 0.25:
        # Of the shape "loves some Bs", for which the checker has a short cut, or nearly of that shape.
        restriction = inner(dice.choice([variable, variable, bound + variable]))
        verb = atom(dice.choice(verbs), dice.sample([variable, dice.choice(bound)], 2))
        quantifier, joined = dice.choice([ForAll, Exists]), dice.choice([And, Implies])
        return quantifier(variable, joined(restriction, dice.choice([verb, Not(verb)])))
    choices = [
        lambda: ForAll(variable, inner(bound + variable)),
        lambda: Exists(variable, inner(bound + variable), dice.choice([1, 1, 2, 3])),
        lambda: Not(inner()),
        lambda: dice.choice([And, Or, Implies])(inner(), inner()),
        lambda: dice.choice([And, Or, Implies])(inner(), inner()),
        lambda: Outnumbers(variable, inner(bound + variable), inner(bound + variable)),
    ]
    return dice.choice(choices[: 2 if depth <= 0 else 6 if most else 5])()


def random_world(dice):
    everyone = range(dice.randint(1, 4))
    nouns = [frozenset(dice.sample("ab", dice.randrange(3))) for _ in everyone]
    return World.of(
        nouns, {pair: frozenset(dice.sample("rs", dice.randrange(3))) for pair in product(everyone, repeat=2)}
    )


def is_true(world, formula, values):
    """The slow, obvious twin."""

    def count(variable, body):
        return sum(is_true(world, body, values | {variable: one}) for one in range(len(world.nouns)))

    match formula:
        case Atom(word, (x,)):
            return word in world.nouns[values[x]]
        case Atom(word, (x, y)):
            return (word, (values[x], values[y])) in world.facts
        case Not(body):
            return not is_true(world, body, values)
        case And(left, right) | Or(left, right) | Implies(left, right):
            p, q = is_true(world, left, values), is_true(world, right, values)
            return {And: p and q, Or: p or q, Implies: p <= q}[type(formula)]
        case ForAll(variable, body):
            return count(variable, body) == len(world.nouns)
        case Exists(variable, body, at_least):
            return count(variable, body) >= at_least
        case Outnumbers(variable, left, right):
            return count(variable, left) > count(variable, right)


@pytest.mark.slow
def test_against_the_obvious_definition():
    dice, truths = random.Random(0), []
    for _ in range(3_000):
        world, formula = random_world(dice), random_formula(dice, "", 5, most=True)
        truths.append(is_true(world, formula, {}))
        assert is_model(world, [formula]) == truths[-1], (readable(formula), world)
    assert 0.3 < sum(truths) / len(truths) < 0.7


def test_a_part_of_a_world_is_judged_as_that_part_on_its_own():
    dice, changes = random.Random(3), 0
    for _ in range(2_000):
        world, formula = random_world(dice), random_formula(dice, "", 4, most=True)
        kept = [one for one in range(len(world.nouns)) if dice.random() < 0.7]
        fewer = World(world.size, frozenset(fact for fact in sorted(world.facts) if dice.random() < 0.7))
        part = ModelChecker(world)
        for fact in world.facts - fewer.facts:
            part.toggle(fact)
        part.keep(sum(1 << one for one in kept))
        expected = bool(kept) and is_true(fewer.keeping(kept), formula, {})
        assert part.satisfies([formula]) == expected, (readable(formula), fewer, kept)
        changes += bool(kept) and expected != is_true(world, formula, {})
    assert changes > 100


def z3_finds_it_true(world, formula):
    """z3 reads our SMT-LIB text of the formula, over a sort that has just this world's individuals and facts."""
    names = [f"c{one}" for one in range(len(world.nouns))]
    lines = [f"(declare-datatypes ((Thing 0)) (({' '.join(f'({name})' for name in names)})))"]
    for word in "ab":
        who = (f"(= p c{one})" for one, nouns in enumerate(world.nouns) if word in nouns)
        lines.append(f"(define-fun is_{word} ((p Thing)) Bool (or false {' '.join(who)}))")
    for word in "rs":
        who = (f"(and (= p c{x}) (= q c{y}))" for x, verb, y in world.acts if verb == word)
        lines.append(f"(define-fun does_{word} ((p Thing) (q Thing)) Bool (or false {' '.join(who)}))")
    solver = z3.Solver()
    solver.from_string("".join(lines) + f"(assert {syntax.render(formula, syntax.SMT)})")
    answer = solver.check()
    assert answer != z3.unknown
    return answer == z3.sat


def test_against_z3():
    dice = random.Random(1)
    for _ in range(250):
        world, formula = random_world(dice), random_formula(dice, "", 4)
        assert is_model(world, [formula]) == z3_finds_it_true(world, formula), (readable(formula), world)


def test_the_smt_text_of_any_formula_without_verbs_allows_the_worlds_that_it_is_true_in():
    dice, logics = random.Random(2), set()
    for _ in range(150):
        formula = random_formula(dice, "", 2, verbs="")
        logic, statements = syntax.smt2_statements([formula])
        logics.add(logic)
        if logic == "QF_LIA":
            kinds = [frozenset(words) for words in ("", "a", "b", "ab")]
            counts = (sizes for sizes in product(range(4), repeat=4) if any(sizes))
            worlds = (
                World.of([kind for kind, size in zip(kinds, sizes, strict=True) for _ in range(size)], {})
                for sizes in counts
            )
            solver = z3.Solver()
            solver.from_string(statements)
            assert solver.check() == (z3.sat if any(is_model(world, [formula]) for world in worlds) else z3.unsat)
    assert logics == {"QF_LIA", "UF"}


@pytest.mark.parametrize(
    ("text", "is_true"),
    [
        ("ann = mum(bob) ∧ ann = annie ∧ ann ≠ bob", True),
        ("∀x mum(x) = ann", True),
        ("∀x∀y (mum(x) = mum(y) → x = y)", False),
        ("gives(ann, bob, mum(ann)) ∧ ¬gives(bob, ann, ann) ∧ (Rains ⊕ Snows)", True),
        ("∃x gives(x, x, x) ↔ Rains", False),
        ("carl = carl", False),
        ("dad(ann) = ann ∨ dad(ann) ≠ ann", False),
    ],
)
def test_equality_and_functions_and_a_world_that_leaves_a_value_out(text, is_true):
    values = {("ann", ()): 0, ("annie", ()): 0, ("bob", ()): 1, ("mum", (0,)): 0, ("mum", (1,)): 0}
    world = World(2, frozenset({("gives", (0, 1, 0)), ("Rains", ())}), values)
    assert is_model(world, [parse_formula(text).formula]) == is_true

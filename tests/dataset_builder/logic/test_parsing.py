import random

import pytest

import fol_nli
from dataset_builder.logic.notation import readable, without_outer_brackets
from dataset_builder.logic.parsing import parse_formula
from tests.random_formulas import random_formula


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("all x. (man(x) -> mortal(x)).", "∀x(man(x) → mortal(x))"),
        ("forall x. exists y. R(x, y)", "∀x∃y R(x,y)"),
        ("exist x y. (R(x,y) & x != y)", "∃x∃y(R(x,y) ∧ x ≠ y)"),
        ("all x (-P(x) | ~Q(x) <-> !R(x))", "∀x((¬P(x) ∨ ¬Q(x)) ↔ ¬R(x))"),
        ("∀x, y [R(x, y) ⟷ R(y, x)]", "∀x∀y(R(x,y) ↔ R(y,x))"),
        ("A → B → C", "(A → (B → C))"),
        ("¬A ∧ B ∨ C ⊕ D → E ↔ F", "(((((¬A ∧ B) ∨ C) ⊕ D) → E) ↔ F)"),
        ("∀x P(x) → Q(x)", "∀x(P(x) → Q(x))"),
        ("∀x P(x) → Q(a)", "(∀x P(x) → Q(a))"),
        ("∀x P(x) → ∃x Q(x)", "(∀x P(x) → ∃x Q(x))"),
        ("Dog(x) → Likes(x, y2)", "∀x∀y2(Dog(x) → Likes(x,y2))"),
        ("Companies’Stocks(lg-34, 42.3billion, Ś)", "Companies’Stocks(lg-34,42.3billion,Ś)"),
        ('Stars(captain america, "A (long) title")', 'Stars("captain america","A (long) title")'),
        ("f(g(a), b) = c", "f(g(a),b) = c"),
    ],
)
def test_notations(text, formula):
    assert readable(parse_formula(text).formula) == formula


def test_every_written_formula_reads_back():
    rng = random.Random(0)
    for _ in range(1_000):
        formula = random_formula(rng, rng.randint(0, 5))
        assert (
            parse_formula(readable(formula)).formula
            == parse_formula(without_outer_brackets(formula)).formula
            == formula
        )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("P(a))", "character 5: This '.' closes nothing"),
        ("∀x (P(x) → Q(x)", "character 4: This '.' is never closed"),
        ("Age(a) > 3", "character 8: .* no arithmetic"),
        ("a ∈ S", "no sets"),
        ("P(a), Q(a)", "Join formulas with ∧"),
        ("P(a) ∧", "It ends where a formula"),
        ("P(a) Q(a)", "Expected a connective"),
        ("Likes(a, ¬P(b))", "Expected a name"),
        ("not(P(a))", "would be read as a predicate"),
        ("(" * 5_000 + "P" + ")" * 5_000, "limit of 100"),
        ("¬" * 5_000 + "P", "limit of 100"),
        ("P → " * 5_000 + "P", "limit of 100"),
        ("P(" + "f(" * 5_000 + "a" + ")" * 5_001, "limit of 100"),
        ("P(a) ∧ " * 5_000 + "P(a)", "limit is 25,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_formula_is_refused_with_its_premise_its_place_and_the_cause(text, said):
    with pytest.raises(fol_nli.SentenceError, match=f"^Premise 2.*{said}"):
        fol_nli.argument(["P(a)", text])

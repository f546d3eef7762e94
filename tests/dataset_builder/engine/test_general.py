"""Arguments in the full logic, through `argument`, which has the checkers accept all evidence."""

import random
from collections import Counter

import pytest

import fol_nli
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.logic.formulas import Not
from dataset_builder.logic.notation import readable
from dataset_builder.logic.parsing import parse_formula
from tests.random_formulas import random_argument

STEAMROLLER = [
    *(f"∀x ({kind}(x) → Animal(x)) ∧ ∃x {kind}(x)" for kind in ("Wolf", "Fox", "Bird", "Caterpillar", "Snail")),
    "∃x Grain(x) ∧ ∀x (Grain(x) → Plant(x))",
    (
        "∀x (Animal(x) → ∀y (Plant(y) → Eats(x, y)) ∨ ∀y (Animal(y) ∧ Smaller(y, x) ∧ ∃z (Plant(z) ∧ Eats(y, "
        "z)) → Eats(x, y)))"
    ),
    "∀x∀y ((Caterpillar(x) ∨ Snail(x)) ∧ Bird(y) → Smaller(x, y))",
    "∀x∀y (Bird(x) ∧ Fox(y) → Smaller(x, y))",
    "∀x∀y (Fox(x) ∧ Wolf(y) → Smaller(x, y))",
    "∀x∀y (Wolf(x) ∧ (Fox(y) ∨ Grain(y)) → ¬Eats(x, y))",
    "∀x∀y (Bird(x) ∧ Caterpillar(y) → Eats(x, y))",
    "∀x∀y (Bird(x) ∧ Snail(y) → ¬Eats(x, y))",
    "∀x (Caterpillar(x) ∨ Snail(x) → ∃y (Plant(y) ∧ Eats(x, y)))",
]
AGATHA = [
    "exists x. (Lives(x) & Killed(x, agatha))",
    "all x. (Lives(x) <-> x = agatha | x = butler | x = charles)",
    "Killed(x, y) -> Hates(x, y) & -Richer(x, y)",
    "Hates(agatha, x) -> -Hates(charles, x)",
    "x != butler -> Hates(agatha, x)",
    "-Richer(x, agatha) -> Hates(butler, x)",
    "Hates(agatha, x) -> Hates(butler, x)",
    "all x. exists y. -Hates(x, y)",
    "agatha != butler",
]
ENDLESS = ["∀x∃y Less(x, y)", "∀x∀y∀z (Less(x, y) ∧ Less(y, z) → Less(x, z))", "∀x ¬Less(x, x)"]


@pytest.mark.parametrize(
    ("premises", "conclusion", "verdict"),
    [
        ([], "∃x (Drinks(x) → ∀y Drinks(y))", "entailment"),
        (["∃x∀y (Shaves(x, y) ↔ ¬Shaves(y, y))"], None, "inconsistent"),
        (STEAMROLLER, "∃x∃y (Animal(x) ∧ Animal(y) ∧ Eats(x, y) ∧ ∃z (Grain(z) ∧ Eats(y, z)))", "entailment"),
        (STEAMROLLER[:-1], "∃x∃y (Animal(x) ∧ Animal(y) ∧ Eats(x, y) ∧ ∃z (Grain(z) ∧ Eats(y, z)))", "neutral"),
        (AGATHA, "Killed(agatha, agatha)", "entailment"),
        (AGATHA, "Killed(butler, agatha)", "contradiction"),
        ([], "(∃x∀y (P(x) ↔ P(y)) ↔ (∃x Q(x) ↔ ∀y Q(y))) ↔ (∃x∀y (Q(x) ↔ Q(y)) ↔ (∃x P(x) ↔ ∀y P(y)))", "entailment"),
        (["f(f(f(a))) = a", "f(f(f(f(f(a))))) = a"], "f(a) = a", "entailment"),
        (["∀x (¬Rich(x) → Rich(father(x)))"], "∃x (Rich(x) ∧ Rich(father(father(x))))", "entailment"),
        (["Tall(cicero)"], "Tall(tully) ∨ cicero ≠ tully", "entailment"),
        (["Tall(cicero)"], "cicero = tully", "neutral"),
        (["∀x∀y (R(x, y) → S(x))", "∃x∃y (P(x) ∧ Q(y) ∧ R(x, y))"], "∃x (P(x) ∧ S(x))", "entailment"),
        (["All men are mortal.", "Man(socrates)"], "Socrates is mortal.", "entailment"),
    ],
)
def test_classic_problems(premises, conclusion, verdict):
    assert fol_nli.argument(premises, conclusion).verdict == verdict


def test_with_only_infinite_worlds_the_verdict_is_unknown_unless_there_is_a_proof():
    assert [fol_nli.argument(ENDLESS, one, steps=1_000_000).verdict for one in (None, "P(a)")] == ["unknown"] * 2
    proved = fol_nli.argument(ENDLESS, "Less(a, b) → ¬Less(b, a)", steps=2_000_000)
    assert (proved.verdict, proved.needed, "may be inconsistent" in proved.notes[-1]) == ("entailment", [1, 2], True)


def test_one_name_in_two_roles_is_two_symbols_and_a_note_says_so():
    result = fol_nli.argument(["Likes(a)", "Likes(x, y) → Happy(x)"], "Happy(a)")
    assert (result.verdict, [note.split()[-1] for note in result.notes]) == ("neutral", ["all'.", "symbols."])


@pytest.mark.parametrize("seed", range(4))
def test_z3_agrees_with_the_verdict_and_the_needed_premises_and_each_printed_formula_reads_back(seed):
    rng, z3, seen, answers = random.Random(seed), prover_named("z3"), set(), Counter()
    expected = {"neutral": (1, 1), "entailment": (1, 0), "contradiction": (0, 1), "inconsistent": (0, 0)}
    for _ in range(100):
        *premises, goal = random_argument(rng)
        result = fol_nli.argument(list(map(readable, premises)), readable(goal))
        seen.add(result.verdict)
        for side, has_a_model in zip((goal, Not(goal)), expected[result.verdict], strict=True):
            kept = premises if has_a_model else [premises[at] for at in result.needed]
            answers[answer := z3.ask([*kept, side], 0.3)] += 1
            assert answer is not (ProverAnswer.REFUTED if has_a_model else ProverAnswer.SATISFIABLE), str(result)
        for step in result.proof.steps if result.proof else ():
            assert not step.formula or parse_formula(readable(step.formula)).formula == step.formula
    assert (seen, answers[ProverAnswer.UNKNOWN] < answers.total() / 5) == (set(expected), True)


@pytest.mark.parametrize("file", ["logic_lm.jsonl", "proofwriter.jsonl"])
@pytest.mark.slow
def test_published_rows_get_their_verdicts(reference, cli, file):
    assert cli("verify", reference / "arguments" / file, "--label-column", "verdict", "--workers", 1).status == 0


def test_an_audit_of_folio(reference, cli):
    columns = "--premise-column", "premises-FOL", "--hypothesis-column", "conclusion-FOL"
    printed = cli("verify", reference / "arguments/folio_validation.jsonl", *columns, "--workers", 1).out
    assert printed.split()[-6:] == ["204", "191", "8", "0", "0", "5"]

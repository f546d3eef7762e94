import random
from dataclasses import replace
from itertools import pairwise

import pytest

import fol_nli
from dataset_builder.evidence.explanation import evidence_for
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.evidence.verification import PROOF_CHECKER, establish
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.parser import parser_for
from dataset_builder.lexicon.axioms import axiom_formula
from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Implies, Not
from dataset_builder.logic.parsing import parse_formula
from dataset_builder.logic.proof_checker import ProofError, check, follows
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.logic.relations import CASES
from tests.dataset_builder.languages.nested.support import Writer
from tests.random_formulas import random_formula
from tests.support import near_pair, random_lexicon, rows


@pytest.fixture(scope="module")
def refutations():
    """As `explain` gives them, for shipped pairs and for random ones over random lexicons."""
    parser = parser_for(builtin_lexicon())
    problems = [
        parser.problem(row["premise"], row["hypothesis"])
        for split in ("test", "test_depth4", "test_beyond", "test_unaligned")
        for row in rows("fol-nested", split)[:20]
    ]
    for seed in range(6):
        lexicon, dice = random_lexicon(seed), random.Random(seed)
        writer = Writer(seed, lexicon)
        problems += [writer.problem(depth) for depth in (1, 2) * 5]
        problems += [writer.parser.problem(*near_pair(dice, lexicon), reading) for reading in list(Semantics) * 15]
    return [(one, evidence_for(one, case)) for one in problems for case in CASES if not one.has_model(case)]


def given(problem, evidence):
    return {*map(axiom_formula, evidence.axioms), *problem.claims(evidence.case)}


def test_a_proof_is_valid_from_the_listed_axioms_and_uses_every_step(refutations):
    for problem, evidence in refutations:
        steps = evidence.proof.steps
        check(evidence.proof, given(problem, evidence))
        assert evidence.proof.given >= set(map(axiom_formula, evidence.axioms))
        assert {used for step in steps for used in step.uses} == set(range(1, len(steps)))
        assert not any(symbol in step.text for step in steps for symbol in "∀∃¬∧∨→")
    assert {step.rule for _, evidence in refutations for step in evidence.proof.steps} == set(Rule) - {Rule.LEMMA}


def test_a_proof_with_a_step_left_out_is_rejected(refutations):
    for problem, evidence in refutations[::3]:
        steps = evidence.proof.steps
        for gone, omitted in enumerate(steps, 1):
            renumbered = [
                replace(step, uses=tuple(used - (used > gone) for used in step.uses if used != gone))
                for step in steps
                if step is not omitted
            ]
            with pytest.raises(ProofError):
                check(Proof(tuple(renumbered)), given(problem, evidence))


def test_a_proof_with_a_step_negated_is_rejected(refutations):
    for problem, evidence in refutations[::3]:
        steps = evidence.proof.steps
        for altered in (step for step in steps if step.formula):
            changed = tuple(replace(step, formula=Not(step.formula)) if step is altered else step for step in steps)
            with pytest.raises(ProofError):
                check(Proof(changed), given(problem, evidence))


def test_a_proof_of_another_pair_or_case_is_rejected(refutations):
    for (problem, evidence), (other, _) in pairwise(refutations):
        for target in (problem, other):
            for case in filter(target.has_model, CASES):
                with pytest.raises(ProofError):
                    check(evidence.proof, set(target.formulas(case)))


def cat(name):
    return Atom("cat", (name,))


SOME_CAT, SOME_OTHER = Exists("x", cat("x")), Exists("x", Not(cat("x")))
FALLACIES = {
    "one name for two individuals": [
        (Rule.GIVEN, SOME_CAT, (), ()),
        (Rule.GIVEN, SOME_OTHER, (), ()),
        (Rule.NAME, cat("A"), (1,), ("A",)),
        (Rule.NAME, Not(cat("A")), (2,), ("A",)),
        (Rule.CONTRADICTION, None, (3, 4), ()),
    ],
    "from one to all": [
        (Rule.GIVEN, SOME_CAT, (), ()),
        (Rule.GIVEN, SOME_OTHER, (), ()),
        (Rule.NAME, cat("A"), (1,), ("A",)),
        (Rule.FOLLOWS, ForAll("x", cat("x")), (3,), ()),
        (Rule.CONTRADICTION, None, (2, 4), ()),
    ],
    "a supposition that stays open": [
        (Rule.SUPPOSE, And(cat("A"), Not(cat("A"))), (), ("A",)),
        (Rule.CONTRADICTION, None, (1,), ()),
    ],
    "a step of a closed block": [
        (Rule.SUPPOSE, And(cat("A"), Not(cat("A"))), (), ("A",)),
        (Rule.CONTRADICTION, None, (1,), ()),
        (Rule.DISCHARGE, ForAll("x", Implies(cat("x"), cat("x"))), (1, 2), ()),
        (Rule.CONTRADICTION, None, (1,), ()),
    ],
    "a step that uses itself": [(Rule.CONTRADICTION, None, (1,), ())],
    "no steps": [],
}


@pytest.mark.parametrize("name", FALLACIES)
def test_a_fallacy_is_rejected(name):
    with pytest.raises(ProofError):
        check(Proof(tuple(Step(*step, "") for step in FALLACIES[name])), {SOME_CAT, SOME_OTHER})


INFERENCES = {
    "a = b ; P(a) ; P(b)": True,
    "a = b ; b = c ; c = a": True,
    "a = b ; f(a) = f(b)": True,
    "a = b ; R(f(a), c) ; R(f(b), c)": True,
    "∀x f(x) = x ; P(f(a)) ; P(a)": True,
    "P(a) ; ¬P(b) ; a ≠ b": True,
    "P ↔ Q ; ¬Q ; ¬P": True,
    "P ⊕ Q ; P ; ¬Q": True,
    "f(a) = f(b) ; a = b": False,
    "a ≠ b ; P(a) ; ¬P(b)": False,
    "a ≠ b ; b ≠ c ; a ≠ c": False,
    "a ≠ b ; f(a) ≠ f(b)": False,
    "P(a) ; P(b) ; a = b": False,
    "P(a) ; a ≠ b": False,
    "a = b ; R(a, c) ; R(c, b)": False,
    "a = b ; f(a) = g(b)": False,
    "f(a) = b ; P(f(a, a)) ; P(b)": False,
    "∃x x = a ; P(a) ; ∀x P(x)": False,
    "∀x∃y R(x, y) ; ∃y∀x R(x, y)": False,
    "∀x∃y x ≠ y ; ∃y y ≠ y": False,
    "P(a) ; P(a, a)": False,
    "P ⊕ Q ; P ; Q": False,
}


@pytest.mark.parametrize(("inference", "is_valid"), INFERENCES.items())
def test_a_step_with_equality_and_functions(inference, is_valid):
    *used, step = (Step(Rule.FOLLOWS, parse_formula(one).formula, (), ()) for one in inference.split(" ; "))
    assert follows(step, used) == is_valid


def test_a_proper_name_cannot_be_given_to_a_witness():
    formulas = [parse_formula(one).formula for one in ("∃x cat(x)", "¬cat(A)")]
    steps = [Step(Rule.GIVEN, one, (), ()) for one in formulas]
    steps += [Step(Rule.NAME, cat("A"), (1,), ("A",)), Step(Rule.CONTRADICTION, None, (2, 3), ())]
    with pytest.raises(ProofError):
        check(Proof(tuple(steps)), formulas)


def test_no_step_that_z3_can_refute_is_accepted():
    rng, accepted = random.Random(0), 0
    for _ in range(1_500):
        *used, claim = (random_formula(rng, rng.randint(0, 2)) for _ in range(3))
        if follows(Step(Rule.FOLLOWS, claim, (), ()), [Step(Rule.GIVEN, one, (), ()) for one in used]):
            accepted += 1
            assert prover_named("z3").ask([*used, Not(claim)], 5) is ProverAnswer.REFUTED, (used, claim)
    assert accepted > 100


def test_verify_does_not_believe_a_decider_that_offers_a_false_proof(monkeypatch):
    parser, z3 = parser_for(builtin_lexicon()), prover_named("z3")
    problem = parser.problem("no Romans like some Germans", "no Romans love some Germans")
    assert establish(problem, z3, own_proofs=True).means == (PROOF_CHECKER,)
    proof = problem.proof(CASES[1])
    honest = Nested.world
    monkeypatch.setattr(Nested, "world", lambda self, one, case: None if case == CASES[2] else honest(self, one, case))
    monkeypatch.setattr(Nested, "proof", lambda *_: proof)
    finding = establish(problem, z3, 1, own_proofs=True)
    assert finding.relation is fol_nli.Relation.FORWARD_ENTAILMENT or finding.undecided


def test_it_is_in_the_text_and_the_json():
    explanation = fol_nli.explain("no Romans like some Germans", "no Romans love some Germans")
    steps = explanation.to_dict()["cases"][1]["proof"]
    assert steps[-1]["rule"] == "contradiction"
    assert "It is a fact that for every x and y, if x loves y then x likes y." in [step["text"] for step in steps]
    assert all(f"{step['number']}. {step['text']}" in str(explanation) for step in steps)

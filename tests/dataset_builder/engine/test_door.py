"""Each method behind the engine's door, the proofs with lemmas, and what a host program cannot change."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest

import fol_nli
from dataset_builder.engine import methods, reasoner
from dataset_builder.engine.reasoner import Reasoner, Refuted, Satisfied
from dataset_builder.english.reading.sentences import read
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.logic.formulas import Not, Or
from dataset_builder.logic.parsing import parse_formula
from dataset_builder.logic.proof_checker import ProofError, check
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.support.budget import Budget
from tests.random_formulas import pigeons, random_argument
from tests.support import python, rows

PLACES, NAMES = ",".join(f"x{number}" for number in range(8)), ",".join("abcdefgh")


def nested(depth):
    return "f(" * depth + "a" + ")" * depth


@pytest.mark.parametrize(
    ("premises", "conclusion", "verdict"),
    [
        ([f"P(k({NAMES}))"], f"P(k({NAMES}))", "entailment"),
        ([f"P(k({NAMES}))"], f"Q(k({NAMES}))", "neutral"),
        ([f"P({PLACES}) → Q({PLACES})", f"P({NAMES})"], f"Q({NAMES})", "entailment"),
        ([f"P({PLACES}) → Q({PLACES})", f"Q({NAMES})"], f"P({NAMES})", "neutral"),
        (["f(x,f(y,z)) = f(f(x,y),z)"], "f(a,f(b,f(c,d))) = f(f(f(a,b),c),d)", "entailment"),
        (["P(a)", "P(x) → P(f(x))"], f"P({nested(60)})", "entailment"),
        ([f"P({nested(98)})"], "P(a)", "neutral"),
        ([], " ↔ (".join(f"p{number % 14}" for number in range(28)) + ")" * 27, "entailment"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_arity_and_depth_cost_what_they_should(premises, conclusion, verdict):
    result = fol_nli.argument(premises, conclusion, steps=8_000_000)
    assert (result.verdict, [note for note in result.notes if "free" not in note]) == (verdict, [])


def test_a_function_of_many_places_has_a_default_and_one_of_few_a_whole_table():
    (wide,), (narrow,) = (fol_nli.argument([one]).to_dict()["worlds"] for one in (f"P(k({NAMES}))", "P(k(a,b))"))
    assert [(one["word"], one["places"]) for one in wide["world"]["default_values"]] == [("k", 8)]
    assert (sum(one["word"] == "k" for one in narrow["world"]["values"]), "default_values" in narrow["world"]) == (
        4,
        False,
    )


@pytest.mark.parametrize("with_lemmas", [False, True])
@pytest.mark.parametrize("method", [methods.ByMatching, methods.FrugalModelBased, methods.ModelBased, methods.Bounded])
def test_each_method_alone_gives_only_evidence_that_is_accepted(method, with_lemmas, monkeypatch):
    rng, found = random.Random(with_lemmas), Counter()
    for _ in range(250):
        formulas = random_argument(rng)
        expected = type(Reasoner(formulas).decide(formulas, 300_000))
        with monkeypatch.context() as patch:
            patch.setattr(reasoner, "METHODS", [method])
            patch.setattr(methods, "_STEPS_FOR_CASES", 0 if with_lemmas else 300_000)
            outcome = Reasoner(formulas).decide(formulas, 60_000)
            if isinstance(outcome, Refuted):
                check(outcome.proof(), formulas)
            elif isinstance(outcome, Satisfied):
                outcome.world()
        assert {type(outcome), expected} != {Refuted, Satisfied}
        found[type(outcome)] += 1
    assert found[Refuted] >= (2 if method is methods.Bounded else 20)


@pytest.fixture(scope="module")
def with_lemmas():
    """The formulas of a task, which need witnesses, and of the pigeonhole principle, each with such a proof."""
    row = next(one for one in rows("prompts-validity", "test_level2") if one["verdict"] == "valid")
    *premises, conclusion = read(row["premises"], row["conclusion"]).formulas
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(methods, "_STEPS_FOR_CASES", 0)
        problems = [*premises, Not(conclusion)], read([*pigeons(3), "Someone is a bird"], None).formulas
        problems[1].append(parse_formula("P(a) ∨ ¬P(a)").formula)
        patch.setattr(reasoner, "METHODS", [methods.ModelBased])
        return [(formulas, Reasoner(formulas).decide(formulas).proof().steps) for formulas in problems]


def test_a_corrupted_lemma_is_rejected(with_lemmas):
    corrupted = 0
    for formulas, steps in with_lemmas:
        for position, step in [(at, step) for at, step in enumerate(steps) if step.rule is Rule.LEMMA][:25]:
            changes = [{"formula": Not(step.formula)}, {"uses": step.uses[:-1]}, {"uses": (position + 1,)}]
            changes += [{"formula": step.formula.left}] if isinstance(step.formula, Or) else [{"formula": None}]
            for change in changes:
                corrupted += 1
                with pytest.raises(ProofError):
                    check(Proof((*steps[:position], replace(step, **change), *steps[position + 1 :])), formulas)
    assert corrupted > 100


def test_no_lemma_that_z3_can_refute_is_accepted():
    rng, accepted = random.Random(0), 0

    def clause():
        literals = (rng.choice(["", "¬"]) + rng.choice(["P", "Q", "R", "(P ∧ Q)"]) for _ in range(rng.randint(1, 3)))
        return parse_formula(" ∨ ".join(literals)).formula

    for _ in range(400):
        *given, lemma = (clause() for _ in range(4))
        steps = [Step(Rule.GIVEN, one, (), ()) for one in (*given, Not(lemma))]
        steps += [Step(Rule.LEMMA, lemma, (1, 2, 3), ()), Step(Rule.CONTRADICTION, None, (4, 5), ())]
        try:
            check(Proof(tuple(steps)), [*given, Not(lemma)])
        except ProofError:
            continue
        accepted += 1
        assert prover_named("z3").ask([*given, Not(lemma)], 10) is ProverAnswer.REFUTED
    assert 100 < accepted < 350


def test_a_method_that_never_ends_starves_no_other(monkeypatch):
    class Endless(methods.Method):
        def decide(self, chosen):
            while True:
                self._budget.spend(1_000)

    monkeypatch.setattr(reasoner, "METHODS", [Endless, *reasoner.METHODS])
    formulas, budget = [parse_formula(one).formula for one in ("P(a)", "¬P(a)")], Budget()
    assert (type(Reasoner(formulas, budget=budget).decide(formulas)), budget.used < 100_000) == (Refuted, True)


SCRIPT = """
import sys, z3
def set_all():
    for name, value in eval(sys.argv[1]).items():
        z3.set_param(name, value)
if sys.argv[2] == "before":
    set_all()
import fol_nli
fol_nli.argument(["P(a) ∨ Q(a, a, a)"])
set_all()
for row in fol_nli.llm.tasks(2, 2):
    print(row["solution"], fol_nli.llm.judge(row["solution"], row))
    print(fol_nli.argument(row["premises"], row["conclusion"]))
assert all(z3.get_param(name) == str(value).lower() for name, value in eval(sys.argv[1]).items())
"""


@pytest.mark.slow
def test_what_the_host_sets_in_z3_changes_no_result_and_stays_set():
    settings = {"rlimit": 1000, "timeout": 1, "parallel.enable": True, "sat.phase": "random", "model": False}
    plain = python("-c", SCRIPT, {}, "before").stdout
    assert re.search("checked proof", plain)
    assert [python("-c", SCRIPT, settings, when).stdout for when in ("before", "after")] == [plain] * 2

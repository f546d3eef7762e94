import random
from itertools import product

import pytest

import fol_nli
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.languages.labeller import Labeller
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.relations import CASES
from tests.support import MONOTONICITY, near_pair, random_lexicon, rows


def monotonicity_pair(dice, lexicon):
    words = dice.sample(lexicon["predicates"].words, 4)
    options = MONOTONICITY.quantifiers, ("", "not"), words[:2], ("", "not"), words[2:]
    return [" ".join(map(dice.choice, options)) for _ in range(2)]


@pytest.mark.parametrize(("seed", "reading"), list(product(range(8), Semantics)))
def test_every_case_has_a_true_world_or_a_refutation(seed, reading):
    dice, lexicon = random.Random(seed), random_lexicon(seed)
    labeller = Labeller(lexicon, reading)
    for draw in [near_pair] * 50 + [monotonicity_pair] * 20:
        problem = labeller.problem(*draw(dice, lexicon))
        for case in CASES:
            world = problem.world(case)
            if world is None:
                assert prover_named("z3").ask(problem.formulas(case), 30) is ProverAnswer.REFUTED, (problem, case)
            else:
                assert is_model(world, problem.formulas(case)), (problem, case)


@pytest.mark.parametrize("config", ["fol-complete", "monotonicity-random"])
def test_evidence_is_minimal(config):
    for row in rows(config, "test")[:40]:
        explanation = fol_nli.explain(row["premise"], row["hypothesis"])
        assert explanation.relation == row["label"]
        for evidence in explanation.cases:
            assert evidence.possible == (evidence.case not in explanation.relation.impossible_cases)
            if evidence.world:
                formulas, everyone = explanation.problem.formulas(evidence.case), set(range(len(evidence.world.nouns)))
                assert is_model(evidence.world, formulas)
                assert not any(is_model(evidence.world.keeping(sorted(everyone - {one})), formulas) for one in everyone)
                continue
            core = explanation.problem.under(evidence.axioms)
            assert prover_named("z3").ask(core.formulas(evidence.case), 30) is ProverAnswer.REFUTED
            for dropped in evidence.axioms:
                weaker = core.under([axiom for axiom in evidence.axioms if axiom != dropped])
                assert is_model(weaker.world(evidence.case), weaker.formulas(evidence.case))


def test_it_reads_as_text():
    text = str(fol_nli.explain("all Germans love all Romans", "all Germans like all Romans"))
    assert (
        "premise true, hypothesis false: impossible, because\n    ∀x∀y(love(x,y) → like(x,y))    [love < like]\n\n"
        in text
    )
    assert "b is a European and a German.\n" in text
    assert "b loves a.\n" in text
    assert "The premise is false: a is a German, b is a Roman, and a does not love b." in text
    assert "impossible by logic alone" in str(fol_nli.explain("some dog bark", "no dog bark"))

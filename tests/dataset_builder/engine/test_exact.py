import csv
import random
from itertools import product

import pytest

import fol_nli
from benchmarks.worst_pairs import FAMILIES
from dataset_builder.engine.exact import decider, encoding
from dataset_builder.evidence.outside_provers import ProverAnswer, prover_named
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.nested.sample.natural_logic import NaturalLogic
from dataset_builder.languages.nested.sample.screening import ScreenedPair, screens_for
from dataset_builder.languages.nested.syntax.paraphrase import paraphrased, paraphrased_text
from dataset_builder.languages.nested.syntax.sentences import NestedSentence, statement_of
from dataset_builder.languages.parser import parser_for
from dataset_builder.lexicon.lexicon import Lexicon, builtin_lexicon
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.proof_checker import check
from dataset_builder.logic.relations import CASES, Case
from dataset_builder.logic.worlds import World
from dataset_builder.support.seeded_random import SeededRandom
from tests.dataset_builder.languages.nested.support import Writer
from tests.support import near_pair, random_lexicon


def possible_cases(problem):
    return {case for case in CASES if problem.has_model(case)}


@pytest.mark.parametrize(
    ("premise", "hypothesis", "symbol"),
    [
        ("no Romans love some Germans", "not some Romans love some Germans", "="),
        ("all Italians love some Germans", "all Romans that fear no children like some Europeans", "<"),
        # There are Romans, but there need be none that love some Germans.
        (
            "all Romans that love some Germans fear all children",
            "some Romans that love some Germans fear all children",
            "#",
        ),
        (
            "some Romans love some Germans that fear all children",
            "some Germans that some Romans love fear all children",
            "=",
        ),
        ("all Romans either love all Germans or like all Germans", "all Romans like all Germans", "="),
        ("some Romans both love all Germans and fear all children", "no Romans fear some children", "|"),
        (
            "some Romans that all Germans not love fear some children",
            "some Romans that no Germans love fear some children",
            "=",
        ),
    ],
)
def test_worked_examples(premise, hypothesis, symbol):
    assert fol_nli.relation(premise, hypothesis).symbol == symbol
    assert fol_nli.relations([fol_nli.parse(premise).bracketed], [hypothesis]).tolist() == [
        fol_nli.Relation.parse(symbol)
    ]


def test_labels_that_another_implementation_gave(reference):
    with (reference.parent / "nested_examples.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = fol_nli.relations([row["premise"] for row in rows], [row["hypothesis"] for row in rows])
    assert len(rows) > 200
    assert found.tolist() == [fol_nli.Relation.parse(row["label"]) for row in rows]


@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_the_first_order_decider_on_flat_pairs(seed):
    dice, lexicon = random.Random(seed), random_lexicon(seed) if seed else builtin_lexicon()
    parser, nested = parser_for(lexicon), Nested.over(lexicon)
    for _ in range(200):
        pair = near_pair(dice, lexicon)
        flat = parser.problem(*pair)
        assert flat.language.name == "first-order"
        assert possible_cases(nested.problem(*(parser.parse(text, nested) for text in pair))) == possible_cases(flat)


@pytest.mark.parametrize("method", ["integers", "allowed types only", "small models first", "lazy"])
@pytest.mark.parametrize("seed", range(10))
def test_every_case_has_a_true_world_or_a_valid_proof(seed, method, monkeypatch):
    if method == "allowed types only":
        monkeypatch.setattr(encoding, "_FEW_VARIABLES", 4)
    elif method != "integers":
        monkeypatch.setattr(encoding, "MAX_VARIABLES_AS_BITS", -1)
        monkeypatch.setattr(decider, "_SIZES", () if method == "lazy" else (1, 2, 3, 4))
    writer = Writer(seed, random_lexicon(seed))
    for depth in [0, 1, 1, 2, 3] * 8:
        problem = writer.problem(depth)
        for case in CASES:
            if world := problem.world(case):
                assert is_model(world, problem.formulas(case)), (problem, case)
            else:
                check(problem.proof(case), set(problem.formulas(case)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_z3_agrees(seed):
    writer, settled = Writer(seed, random_lexicon(seed, nouns=3, verbs=2)), set()
    for _ in range(20):
        problem = writer.problem(1)
        for case in CASES:
            answer = prover_named("z3").ask(problem.formulas(case), 0.2)
            assert answer is not (ProverAnswer.REFUTED if problem.has_model(case) else ProverAnswer.SATISFIABLE), (
                problem,
                case,
            )
            settled.add(answer)
    assert {ProverAnswer.REFUTED, ProverAnswer.SATISFIABLE} <= settled


def small_worlds(nouns, verbs):
    """All those of two individuals."""

    def subsets(words):
        return [
            frozenset(w for w, kept in zip(words, keep, strict=True) if kept)
            for keep in product((0, 1), repeat=len(words))
        ]

    pairs = list(product(range(2), repeat=2))
    for kinds, acts in product(product(subsets(nouns), repeat=2), product(subsets(verbs), repeat=4)):
        yield World.of(list(kinds), dict(zip(pairs, acts, strict=True)))


@pytest.mark.parametrize("seed", range(3))
def test_a_search_of_all_small_worlds_finds_no_case_that_it_rules_out(seed):
    dice = random.Random(seed)
    lexicon = Lexicon.from_dict(
        {
            "nouns": {"words": ["n0", "n1"], "relations": [f"n0 {dice.choice('<|v^')} n1"]},
            "verbs": {"words": ["v0", "v1"], "relations": [f"v0 {dice.choice('<|v')} v1"]},
        }
    )
    writer, ruled_out, found = Writer(seed, lexicon, nouns=2), 0, 0
    worlds = list(small_worlds(["n0", "n1"], ["v0", "v1"]))
    for _ in range(25):
        problem = writer.problem(dice.randint(1, 2))
        # The axioms that say what exists would need more than two individuals.
        problem = problem.under([axiom for axiom in problem.axioms if axiom.universal])
        worlds = [world for world in worlds if is_model(world, problem.formulas(CASES[0])[:-2])]
        formulas = problem.premise.formula, problem.hypothesis.formula
        seen = {Case(*(is_model(world, [formula]) for formula in formulas)) for world in worlds}
        assert seen <= possible_cases(problem), problem
        ruled_out, found = ruled_out + 4 - len(possible_cases(problem)), found + len(seen)
    assert ruled_out > 5
    assert found > 50


@pytest.mark.parametrize("seed", range(5))
def test_the_laws_of_converse_negation_and_paraphrase(seed):
    lexicon = random_lexicon(seed)
    writer, nested, dice = Writer(seed, lexicon), Nested.over(lexicon), SeededRandom(seed)
    for _ in range(60):
        premise, hypothesis = writer.pair(writer.dice.randint(1, 3))
        cases = possible_cases(problem := writer.parser.problem(premise, hypothesis))
        assert possible_cases(writer.parser.problem(hypothesis, premise)) == {case[::-1] for case in cases}
        denial = premise.removeprefix("not ") if premise.startswith("not ") else f"not {premise}"
        assert possible_cases(writer.parser.problem(denial, hypothesis)) == {(not one, other) for one, other in cases}
        other = NestedSentence(paraphrased(statement_of(problem.premise), SeededRandom(key := dice.below(1 << 30))))
        assert paraphrased_text(problem.premise, SeededRandom(key)) == str(other)
        assert nested.paraphrase_key(other) == nested.paraphrase_key(problem.premise)
        assert possible_cases(writer.parser.problem(str(other), hypothesis)) == cases
        assert possible_cases(writer.parser.problem(str(other), premise)) <= {(True, True), (False, False)}


@pytest.mark.parametrize("seed", range(5))
def test_natural_logic_is_sound(seed):
    lexicon = random_lexicon(seed)
    writer, solver, found = Writer(seed, lexicon), NaturalLogic(lexicon), 0
    for _ in range(200):
        problem = writer.problem(writer.dice.randint(1, 2))
        impossible = solver.impossible_cases(statement_of(problem.premise), statement_of(problem.hypothesis))
        assert impossible.isdisjoint(possible_cases(problem)), problem
        found += len(impossible)
    assert found > 50


@pytest.mark.parametrize("seed", range(3))
def test_screening_changes_no_case(seed):
    lexicon = random_lexicon(seed) if seed else builtin_lexicon()
    writer = Writer(seed, lexicon)
    for depth in [1, 2, 3] * 70:
        problem = writer.problem(depth)
        screened = ScreenedPair(statement_of(problem.premise), statement_of(problem.hypothesis), screens_for(lexicon))
        assert possible_cases(screened) == possible_cases(problem), problem


def test_a_pair_at_the_limit_with_a_noun_for_each_phrase():
    nouns = [f"n{number}" for number in range(32)]
    chain = [f"{narrow} < {wide}" for narrow, wide in zip(nouns[:16], nouns[16:], strict=True)]
    lexicon = Lexicon.from_dict({"nouns": {"words": nouns, "relations": chain}, "verbs": {"words": ["see"]}})
    premise, hypothesis = (
        " that see ".join(f"some {noun}" for noun in own[:-1]) + f" see some {own[-1]}"
        for own in (nouns[:16], nouns[16:])
    )
    assert fol_nli.relation(premise, hypothesis, lexicon=lexicon).symbol == "<"


@pytest.mark.parametrize("name", FAMILIES)
def test_the_worst_known_pairs_have_a_world_or_a_proof_for_each_case(name):
    premise, hypothesis, lexicon = FAMILIES[name]()
    problem = parser_for(lexicon).problem(premise, hypothesis)
    for case in CASES:
        if world := problem.world(case):
            assert is_model(world, problem.formulas(case))
        else:
            check(problem.proof(case), set(problem.formulas(case)))

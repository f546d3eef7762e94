import random
from functools import cache
from itertools import product

import numpy as np
import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

import fol_nli
from dataset_builder.languages.first_order.bulk import FolDecider
from dataset_builder.languages.labeller import Labeller
from dataset_builder.lexicon.lexicon import Lexicon, builtin_lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Implies, Not
from dataset_builder.logic.relations import CASES, NO_RELATION, Relation
from tests.support import FIRST_ORDER, near_pair, random_lexicon

LANGUAGE = FIRST_ORDER
CODES = np.array([code for code in range(LANGUAGE.code_count) if not LANGUAGE.sentence(code).terms[3].negated])

pairs = st.integers(0, 10**9).map(lambda seed: near_pair(random.Random(seed), builtin_lexicon()))
semantics = st.sampled_from(["paper", "complete"])


@cache
def whole_language(reading):
    decide = FolDecider(LANGUAGE, Semantics(reading))
    return np.concatenate([decide(rows[:, None], CODES[None]).astype(np.uint8) for rows in np.split(CODES, 200)])


def negate(sentence):
    return sentence.removeprefix("not ") if sentence.startswith("not ") else f"not {sentence}"


def paraphrase(text):
    """`all A V` is `not some A not V`, and `some A V` is `not all A not V`."""
    sentence = Labeller(builtin_lexicon(), Semantics.COMPLETE).parser.parse(text)
    first, subject, verb, *rest = sentence.terms
    dual = (~first)._replace(word={"all": "some", "some": "all"}[first.word])
    return " ".join(map(str, [dual, subject, ~verb, *rest]))


def test_published_labels(reference):
    lines = (reference / "fol_published_test.tsv").read_text().splitlines()
    symbols, premises, hypotheses = zip(*(line.split("\t") for line in lines), strict=True)
    published = np.array([Relation.parse(symbol) for symbol in symbols])
    assert len(published) == 7_500
    assert (fol_nli.relations(premises, hypotheses, "paper") == published).all()
    differing = fol_nli.relations(premises, hypotheses, "complete") != published
    assert published[differing].tolist() == [Relation.INDEPENDENCE] * 57


def test_whole_language_counts():
    counts = sum(np.bincount(row, minlength=8) for row in whole_language("complete"))
    assert counts.tolist() == [544_768, 544_768, 12_800, 544_768, 12_800, 544_768, 38_755_328, 0]


def test_complete_finds_all_that_paper_finds():
    paper, complete = whole_language("paper"), whole_language("complete")
    related = paper != Relation.INDEPENDENCE
    assert related.sum() > 1_000_000
    assert (paper[related] == complete[related]).all()


def test_entailment_is_transitive_over_the_whole_language():
    entails = np.isin(whole_language("complete"), [Relation.FORWARD_ENTAILMENT, Relation.EQUIVALENCE])
    bits = np.packbits(entails, axis=1)
    assert not any((bits[row] & ~own).any() for row, own in zip(entails, bits, strict=True))


def test_meanings_are_equal_exactly_for_equivalent_sentences():
    keys = LANGUAGE.columns.paraphrase_keys(CODES)
    assert ((keys[:, None] == keys[None]) == (whole_language("complete") == Relation.EQUIVALENCE)).all()


@pytest.mark.parametrize(
    ("premise", "hypothesis", "paper", "complete"),
    [
        ("all Germans love all Romans", "some Europeans like some Italians", "#", "<"),
        ("some Romans not love all Germans", "all Romans love all Germans", "^", "^"),
        ("some Romans not love all Germans", "some Romans love not all Germans", "=", "="),
        ("all Romans fear all Germans", "some Romans love some Germans", "|", "|"),
        ("all children love all children", "all children hate all Romans", "#", "#"),
    ],
)
def test_examples(premise, hypothesis, paper, complete):
    assert fol_nli.relation(premise, hypothesis, "paper").symbol == paper
    assert fol_nli.relation(premise, hypothesis).symbol == complete


@given(pairs, semantics)
def test_swapping_gives_the_converse(pair, reading):
    symbol = fol_nli.relation(*pair, reading).symbol
    assert fol_nli.relation(*pair[::-1], reading).symbol == {"<": ">", ">": "<"}.get(symbol, symbol)


@given(pairs, semantics)
def test_negation_permutes_the_relation(pair, reading):
    premise, hypothesis = pair
    relation = fol_nli.relation(premise, hypothesis, reading)
    assert fol_nli.relation(negate(premise), hypothesis, reading).symbol == "v|^>=<#"[relation]
    assert fol_nli.relation(premise, negate(hypothesis), reading).symbol == "|v^<=>#"[relation]
    assert fol_nli.relation(negate(premise), negate(hypothesis), reading) is relation.negating(True, True)


@given(pairs)
def test_paraphrases_behave_alike(pair):
    premise, hypothesis = pair
    assert fol_nli.relation(paraphrase(premise), hypothesis) is fol_nli.relation(premise, hypothesis)
    assert fol_nli.relation(premise, paraphrase(hypothesis)) is fol_nli.relation(premise, hypothesis)


def has_small_model(formulas, size=9):
    """The slow, obvious checker: spell out each quantifier over a fixed domain, and try all truth values.

    Without equality an individual can be copied, so one domain of this size stands for all smaller ones.
    """
    atoms = set()

    def ground(formula, values):
        match formula:
            case Atom(word, variables):
                atoms.add(name := "_".join([word, *(str(values[variable]) for variable in variables)]))
                return name
            case Not(body):
                return f"(not {ground(body, values)})"
            case And(left, right) | Implies(left, right):
                return f"({'and' if isinstance(formula, And) else '=>'} {ground(left, values)} {ground(right, values)})"
            case ForAll(variable, body) | Exists(variable, body):
                instances = " ".join(ground(body, values | {variable: value}) for value in range(size))
                return f"({'and' if isinstance(formula, ForAll) else 'or'} {instances})"

    assertions = "".join(f"(assert {ground(formula, {})})" for formula in formulas)
    solver = z3.SimpleSolver()
    solver.from_string("".join(f"(declare-const {name} Bool)" for name in sorted(atoms)) + assertions)
    return solver.check() == z3.sat


@pytest.mark.parametrize("reading", Semantics)
@pytest.mark.slow
def test_slow_checker_agrees(reading):
    dice, seen = random.Random(0), set()
    for lexicon in (builtin_lexicon(), *(random_lexicon(seed, nouns=4) for seed in range(3))):
        labeller = Labeller(lexicon, reading)
        for _ in range(25):
            problem = labeller.problem(*near_pair(dice, lexicon))
            found = [has_small_model(problem.formulas(case)) for case in CASES]
            assert [problem.has_model(case) for case in CASES] == found, problem
            seen.add(problem.relation())
    assert len(seen) >= 6


@pytest.mark.parametrize(("seed", "reading"), list(product(range(6), Semantics)))
def test_bulk_and_single_labels_agree(seed, reading):
    dice, lexicon = random.Random(seed), random_lexicon(seed)
    labeller = Labeller(lexicon, reading)
    sample = [near_pair(dice, lexicon) for _ in range(200)]
    labels = labeller.label_where_possible(*zip(*sample, strict=True))
    assert NO_RELATION not in labels
    assert labels.tolist() == [labeller.relation(*pair) for pair in sample]


def test_a_long_chain_of_words_is_followed():
    words = [f"w{number}" for number in range(400)]
    nouns = {"words": words, "relations": [f"w{number} < w{number + 1}" for number in range(399)]}
    lexicon = Lexicon.from_dict({"nouns": nouns, "verbs": {"words": ["see"]}})
    pair = "all w399 see all w200", "some w0 see some w1"
    assert fol_nli.relation(*pair, lexicon=lexicon).symbol == "<"
    assert fol_nli.relations([pair[1]], [pair[0]], lexicon=lexicon).tolist() == [Relation.BACKWARD_ENTAILMENT]


def test_a_word_outside_the_pair_can_decide_it():
    """Only the kittens show that cats and pets overlap."""
    nouns = {"words": ["kittens", "cats", "pets"], "relations": ["kittens < cats", "kittens < pets"]}
    lexicon = Lexicon.from_dict({"nouns": nouns, "verbs": {"words": ["see"]}})
    pair = "all cats see all cats", "some pets see all cats"
    assert [fol_nli.relation(*pair, reading, lexicon).symbol for reading in ("complete", "paper")] == ["<", "#"]

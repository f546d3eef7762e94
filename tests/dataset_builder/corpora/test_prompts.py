import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import fol_nli
from dataset_builder.languages.finite.codes import pair_codes
from dataset_builder.languages.parser import Parser
from dataset_builder.lexicon.lexicon import builtin_lexicon
from dataset_builder.logic.formulas import And, Atom, Exists, ForAll, Implies, Not
from dataset_builder.logic.normal_forms import normal_form
from dataset_builder.release.audit import restore
from dataset_builder.release.manifest import Manifest
from fol_nli.loading import SHIPPED
from tests.support import FIRST_ORDER, MONOTONICITY, draw, rows

PARSER = Parser(builtin_lexicon())
TESTS = ("test_fol", "test_monotonicity", "test_nonce")


def original_pairs(split):
    record = Manifest.load(SHIPPED).configs["prompts"].splits[split]
    return [(restore(row["premise"], record), restore(row["hypothesis"], record)) for row in rows("prompts", split)]


def read(text):
    """English → formula, strictly from left to right, so each word has scope over all that follows it."""

    def noun(phrase, variable):
        singular = phrase.removeprefix("non-")
        atom = Atom("children" if singular == "child" else singular + "s", (variable,))
        return Not(atom) if phrase.startswith("non-") else atom

    def quantify(words, variable, restriction, scope):
        return (
            ForAll(variable, Implies(restriction, scope))
            if words == "every"
            else Exists(variable, And(restriction, scope))
        )

    if found := re.fullmatch(r"it is not the case that (.*)", text):
        return Not(read(found[1]))
    if found := re.fullmatch(r"for (every|at least one) (\S+) x, (.*)", text):
        return quantify(found[1], "x", noun(found[2], "x"), read(found[3]))
    found = re.fullmatch(r"x (\w+)s (every|at least one) (\S+)", text)
    return quantify(found[2], "y", noun(found[3], "y"), Atom(found[1], ("x", "y")))


def test_the_english_of_every_first_order_sentence_maps_back_to_its_formula():
    language = FIRST_ORDER
    for sentence in map(language.sentence, range(language.code_count)):
        text = language.english(sentence, {})
        assert normal_form(read(text[0].lower() + text[1:-1])) == normal_form(sentence.formula)
    assert (
        language.english(PARSER.parse("some Romans not love all Germans"), {})
        == "For at least one Roman x, it is not the case that x loves every German."
    )


def test_no_two_monotonicity_sentences_have_the_same_english():
    language = MONOTONICITY
    sentences = [one for one in map(language.sentence, range(language.code_count)) if not one.terms[0].negated]
    assert len({language.english(one, {}) for one in sentences}) == len(sentences)
    assert (
        language.english(PARSER.parse("most not puppy not bark"), {})
        == "More than half of the things that are not puppies are things that do not bark."
    )


@pytest.mark.parametrize("split", TESTS)
def test_balanced_exact_and_self_contained(split):
    table = rows("prompts", split)
    assert Counter(row["label"] for row in table) == dict.fromkeys(range(7), 100)
    assert fol_nli.relations(*zip(*original_pairs(split), strict=True)).tolist() == [row["label"] for row in table]
    words = Manifest.load(SHIPPED).configs["prompts"].splits[split].substitution
    for row, pair in list(zip(table, original_pairs(split), strict=True))[:60]:
        explanation = fol_nli.explain(*pair)
        language = explanation.problem.language
        needed = [
            language.axiom_in_english(axiom, words) for evidence in explanation.cases for axiom in evidence.axioms
        ]
        needed += [
            f"Sentence A: {language.english(explanation.problem.premise, words)}",
            *(f"- {c}: " for c in row["choices"]),
        ]
        assert all(part in row["prompt"] for part in needed)


def test_axioms_in_english():
    prompt = rows("prompts", "test_fol")[0]["prompt"]
    for fact in (
        "Every Italian is a European.",
        "No Italian is a German.",
        "For every x and y, if x fears y then x does not like y.",
        "Someone is not a child.",
    ):
        assert f"- {fact}\n" in prompt


def test_nonce_prompts_have_no_real_word_of_the_lexicon():
    real = re.compile("Roman|Italian|German|European|child|love|like|fear|hate")
    assert not any(real.search(row["prompt"] + row["premise"]) for row in rows("prompts", "test_nonce"))


def test_no_two_splits_share_a_pair_or_its_mirror():
    unordered = [frozenset(pair) for split in (*TESTS, "few_shot") for pair in original_pairs(split)]
    assert len(set(unordered)) == len(unordered)


@pytest.mark.parametrize("split", ["test_fol", "test_monotonicity"])
def test_independent_pairs_are_one_word_from_a_related_pair(split):
    for row in [row for row in rows("prompts", split) if row["label"] == 6]:
        pair = [PARSER.parse(row[side]) for side in ("premise", "hypothesis")]
        neighbours = [
            (
                replace(one, terms=(*one.terms[:slot], one.terms[slot]._replace(word=word), *one.terms[slot + 1 :])),
                other,
            )
            for one, other in (pair, pair[::-1])
            for slot, words in enumerate(PARSER.languages[one.language].words)
            for word in words
        ]
        texts = ([str(sentence) for sentence in side] for side in zip(*neighbours, strict=True))
        assert (fol_nli.pairs.labeller("complete", None).label_where_possible(*texts) < 6).any()


def test_another_seed_gives_other_pairs_and_words():
    shipped, fresh = (draw("prompts", seed)["test_nonce"] for seed in (0, 1))
    assert np.isin(pair_codes(fresh.language, fresh.pairs), pair_codes(shipped.language, shipped.pairs)).mean() < 0.03
    assert fresh.substitution != shipped.substitution

"""The promises of the first-order configs, checked on the shipped text with none of the builder's own keys."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import fol_nli
from dataset_builder.corpora.checks import check_promises
from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.finite.codes import pair_codes
from dataset_builder.languages.first_order.language import FirstOrder
from dataset_builder.languages.first_order.population import Population
from dataset_builder.languages.first_order.sampling import PairSource
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.logic.relations import NO_RELATION
from dataset_builder.release.manifest import Manifest
from dataset_builder.support.errors import LeakError
from dataset_builder.support.permutations import permute
from dataset_builder.support.seeded_random import derive_key
from fol_nli.loading import SHIPPED
from tests import support
from tests.support import CONFIGS, draw, random_lexicon

RANDOM = {"train": 30_000, "validation": 2_500, "test": 7_500, "test_contrast": 5_000}
BY_LENGTH = {"train": 30_000, "validation": 2_500, "validation_unseen": 1_000, "test": 5_000}
SIZES = {"fol-random": RANDOM, "fol-complete": RANDOM, "fol-unseen-length": BY_LENGTH, "fol-longer": BY_LENGTH}

rows = cache(support.rows)


@cache
def meaning(sentence):
    """The sentence, rewritten with `some` as its first quantifier."""
    first_not, quantifier, subject, verb_not, rest = re.fullmatch(
        r"(not )?(all|some) ((?:not )?\w+) (not )?(.*)", sentence
    ).groups()
    return bool(first_not) ^ (quantifier == "all"), subject, bool(verb_not) ^ (quantifier == "all"), rest


def sentences(config, *splits):
    return {row[side] for split in splits for row in rows(config, split) for side in ("premise", "hypothesis")}


@pytest.mark.parametrize("config", SIZES)
@pytest.mark.slow
def test_sizes_shares_and_labels(config):
    for split, size in SIZES[config].items():
        table = rows(config, split)
        labels = [row["label"] for row in table]
        assert len(table) == len({(row["premise"], row["hypothesis"]) for row in table}) == size
        assert labels.count(6) == pytest.approx(size * (0.5 if split == "test_contrast" else 0.235), abs=0.5)
        assert labels.count(2) <= 0.02 * size
        assert 2 * sum(row["premise"] == row["hypothesis"] for row in table) <= labels.count(2)
        assert [row["nli_label"] for row in table] == [[0, 1, 0, 2, 2, 1, 1][label] for label in labels]
        columns = [row["premise_parse"] for row in table], [row["hypothesis"] for row in table]
        assert fol_nli.relations(*columns).tolist() == labels
        assert (fol_nli.relations(*columns, "paper").tolist() == labels) == (config != "fol-complete")


@pytest.mark.parametrize("config", SIZES)
def test_no_pair_mirror_or_paraphrase_is_in_two_splits(config):
    keys = [{frozenset(map(meaning, (r["premise"], r["hypothesis"]))) for r in rows(config, s)} for s in SIZES[config]]
    assert all(first.isdisjoint(second) for first, second in combinations(keys, 2))


def test_the_random_configs_share_one_partition_of_the_sentences():
    parts = [
        {meaning(sentence) for config in ("fol-random", "fol-complete") for sentence in sentences(config, *splits)}
        for splits in (["train"], ["validation"], ["test", "test_contrast"])
    ]
    assert [len(part) for part in parts] == [1_920, 320, 960]
    assert len(set.union(*parts)) == 3_200


@pytest.mark.parametrize(
    ("config", "seen", "unseen"), [("fol-unseen-length", {5, 7, 8}, {6, 9}), ("fol-longer", {5, 6, 7}, {8, 9})]
)
def test_lengths(config, seen, unseen):
    assert {len(sentence.split()) for sentence in sentences(config, "train", "validation")} == seen
    assert {len(sentence.split()) for sentence in sentences(config, "test", "validation_unseen")} == unseen


@pytest.mark.parametrize("config", ["fol-random", "fol-complete"])
def test_twins_differ_by_one_word_and_one_is_independent(config):
    by_id = {row["id"]: row for row in rows(config, "test_contrast")}
    for row in by_id.values():
        twin = by_id[row["related_id"]]
        words = (f"{one['premise']} / {one['hypothesis']}".split() for one in (row, twin))
        assert sum(left != right for left, right in zip(*words, strict=True)) == 1
        assert twin["related_id"] == row["id"]
        assert (row["label"] == 6) != (twin["label"] == 6)


def test_unseen_words_are_the_test_rows_with_a_word_replaced():
    splits = Manifest.load(SHIPPED).configs["fol-unseen-words"].splits
    assert len(splits) == 20
    assert splits["r2"].substitution == {"Romans": "Parisians", "Italians": "French", "Germans": "Polish"}
    for name, split in splits.items():
        expected = {}
        for row in rows("fol-random", "test"):
            pair = [
                " ".join(split.substitution.get(w, w) for w in row[side].split()) for side in ("premise", "hypothesis")
            ]
            if pair != [row["premise"], row["hypothesis"]]:
                expected[row["id"]] = [*pair, row["label"]]
        found = support.rows("fol-unseen-words", name)
        assert {row["related_id"]: [row["premise"], row["hypothesis"], row["label"]] for row in found} == expected


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("agreed", [False, True])
def test_the_numbering_lists_each_related_pair_once(seed, agreed):
    population = Population(FirstOrder(random_lexicon(seed, nouns=3, verbs=2)), agreed)
    everything = population.any_pairs(np.arange(population.sentence_count**2))
    listed = population.related_pairs(np.arange(population.related_count))

    def related(pairs):
        return np.sort((pairs[0] << 32 | pairs[1])[population.labels(*pairs, related=True) != NO_RELATION])

    assert np.array_equal(related(listed), related(everything))
    assert agreed or len(related(listed)) == population.related_count


@pytest.mark.parametrize("size", [1, 2, 17, 1000, 4097])
def test_permute_is_a_permutation(size):
    assert sorted(permute(np.arange(size), size, derive_key(size)).tolist()) == list(range(size))


def test_neighbouring_seeds_are_unrelated():
    first, second = (draw("fol-random", seed, 3_000)["train"] for seed in (1, 2))
    assert np.isin(pair_codes(first.language, first.pairs), pair_codes(second.language, second.pairs)).mean() < 0.02


def test_too_large_a_size_says_the_most_that_works():
    lexicon = Lexicon.from_dict(
        {"nouns": {"words": ["a", "b", "c"], "relations": ["a < b"]}, "verbs": {"words": ["see"]}}
    )
    with pytest.raises(fol_nli.InputError, match="--size") as error:
        draw("fol-random", size=10**7, lexicon=lexicon)
    most = int(re.search(r"--size (\d+)", str(error.value))[1])
    assert len(draw("fol-random", size=most, lexicon=lexicon)["train"].pairs) == most
    with pytest.raises(fol_nli.InputError, match=f"--size {most}"):
        draw("fol-random", size=most + 1, lexicon=lexicon)


def test_related_labels_are_drawn_evenly():
    shares = Counter(row["label"] for row in rows("fol-complete", "train"))
    assert all(0.17 < shares[label] / 30_000 < 0.205 for label in (0, 1, 3, 5))


@pytest.mark.parametrize("leak", ["copy", "mirror", "paraphrase", "repeat", "sentence"])
def test_the_build_check_catches_a_planted_leak(leak):
    corpus = draw("fol-random", size=200)
    language, test, train = corpus["test"].language, corpus["test"].pairs[:1], corpus["train"].pairs
    first, subject, verb, *rest = language.literals(test.premises)
    planted = {
        "copy": test,
        "mirror": Pairs(test.hypotheses, test.premises, test.labels),
        "paraphrase": Pairs(language.code([first ^ 3, subject, verb ^ 1, *rest]), test.hypotheses, test.labels),
        "repeat": train[:1],
        "sentence": Pairs(test.premises, train.premises[:1], test.labels),
    }[leak]
    corpus["train"] = replace(corpus["train"], pairs=Pairs.concatenate([train, planted]))
    with pytest.raises(LeakError, match={"repeat": "repeats", "sentence": "sentences"}.get(leak, "paraphrases")):
        check_promises(CONFIGS["fol-random"], corpus)


def test_a_size_past_the_limit_is_refused_before_anything_is_drawn():
    with pytest.raises(fol_nli.InputError, match="at most 20,000,000"):
        draw("fol-random", size=20_000_001, progress=lambda *report: pytest.fail("It began to draw."))


def test_a_lexicon_of_synonyms_is_refused_after_one_search_for_each_twin(monkeypatch):
    nouns = {"words": ["a", "b", "c"], "relations": ["a = b", "b = c"]}
    lexicon = Lexicon.from_dict({"nouns": nouns, "verbs": {"words": ["p", "q"], "relations": ["p = q"]}})
    asked, twins = [], PairSource.twins
    monkeypatch.setattr(PairSource, "twins", lambda source, pairs: asked.extend(pairs) or twins(source, pairs))
    with pytest.raises(fol_nli.InputError, match="too small"):
        draw("fol-random", size=500, lexicon=lexicon)
    assert len(asked) == len(set(asked)) > 0

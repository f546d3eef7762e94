"""Small random lexicons of invented words, and the worlds that their facts alone suggest."""

from itertools import product

from dataset_builder.lexicon.axioms import NOUNS, VERBS, WordRelation
from dataset_builder.lexicon.lexicon import Lexicon, WordTable
from dataset_builder.logic.relations import Relation
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.logic.worlds import World
from dataset_builder.support.seeded_random import SeededRandom

_ONSETS = ("bl", "br", "dr", "fl", "gl", "gr", "kl", "kr", "pl", "sk", "sn", "thr", "tr", "v", "z", "zw")
_VOWELS = "aeiou"
_MIDDLES = ("bz", "lv", "lz", "mz", "nv", "rv", "rz", "zv", "dv", "gz")
_ENDINGS = {False: "bgmpt", True: "dk"}
"""The last letters of words for tests, and of those for training. They differ, so the two share no word."""

_LINKS = (Relation.FORWARD_ENTAILMENT,) * 3 + (Relation.BACKWARD_ENTAILMENT, Relation.ALTERNATION, Relation.ALTERNATION)


def random_taxonomy(rng: SeededRandom, for_test: bool) -> Lexicon:
    """Three or four regular plural nouns, and two or three regular verbs. No two words begin alike."""
    stems = (
        onset + "".join(map(rng.choice, (_VOWELS, _MIDDLES, _VOWELS, _ENDINGS[for_test])))
        for onset in rng.shuffled(_ONSETS)
    )
    nouns = [f"{next(stems)}s" for _ in range(3 + rng.below(2))]
    verbs = [next(stems) for _ in range(2 + rng.below(2))]
    return Lexicon((_table(NOUNS, nouns, rng), _table(VERBS, verbs, rng)))


def _table(name: str, words: list[str], rng: SeededRandom) -> WordTable:
    """The words as a table in which each is linked to one earlier word. Links that form no cycle cannot conflict."""
    links = [
        WordRelation(word, rng.choice(_LINKS), rng.choice(words[:position]))
        for position, word in enumerate(words)
        if position
    ]
    return WordTable(name, tuple(sorted(words)), tuple(rng.shuffled(links)))


def worlds_of_the_facts(lexicon: Lexicon) -> tuple[World, World]:
    """Two models of the axioms that ignore the sentences: one with no verb facts, and one with as many as possible."""
    nouns, verbs = (lexicon.complete_axioms.theory(table, lexicon[table].words) for table in (NOUNS, VERBS))
    individuals = list(dict.fromkeys(map(nouns.complete, nouns.demands)))
    most = 0  # The description of as many verbs as can hold together.
    for verb in verbs.words:
        with_this_verb = most | verbs.implied(verbs.literal(SignedWord(verb)))
        if verbs.consistent(with_this_verb):
            most = with_this_verb
    everyone = range(len(individuals))
    busy = dict.fromkeys(product(everyone, everyone), verbs.complete(most))
    if verbs.demands:  # Each asks for a pair that does neither of two verbs.
        del busy[0, 0]
    return World.of(individuals, {}), World.of(individuals, busy)

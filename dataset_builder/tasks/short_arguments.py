"""Draws the twins of the short levels, whose sentences each join two properties: `No baker trusts any judge.`

Sentences are drawn at random until the search finds that they conflict. The conclusion denies one that the conflict
needs, and the invalid twin has the other sign in another.

There are few such arguments, so new words alone would not make a test row new. Each *shape* of argument therefore
belongs to the tests or to training, and never to both.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

from dataset_builder.logic.concepts import Concept, Nothing, Noun, Phrase, Something, conjunction, opposite, signed
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.support.seeded_random import SeededRandom, derive_key
from dataset_builder.tasks.argument_tasks import TASK_PHRASES, StatedArgument, Twins
from dataset_builder.tasks.kind import Place
from dataset_builder.tasks.ordinary_words import FOR_TESTS, FOR_TRAINING, WordPool
from dataset_builder.tasks.search import SearchResult, TaskSentence, search


class ShortLevel(NamedTuple):
    """The size of a short level's arguments. `fewest_cited` is how many premises the proof must use."""

    premises: range
    nouns: int
    phrases: int
    fewest_cited: int
    denied_subjects: float
    """The share of universal sentences that begin "Everyone who is not a…". Only those call for cases of a noun."""


SHORT_LEVELS = {
    -3: ShortLevel(range(2, 4), nouns=4, phrases=0, fewest_cited=2, denied_subjects=0),
    -2: ShortLevel(range(3, 6), nouns=4, phrases=1, fewest_cited=2, denied_subjects=0),
    -1: ShortLevel(range(6, 10), nouns=5, phrases=2, fewest_cited=3, denied_subjects=0.25),
}
_MOST_STEPS = 60
_SHAPES_FOR_ONE_TEST = 4
"""One shape in so many goes to the tests."""


def short_twins(place: Place, rng: SeededRandom) -> Twins:
    level, words = SHORT_LEVELS[place.level], FOR_TESTS if place.for_test else FOR_TRAINING
    while True:
        # These are settled first, or the sizes and conclusions that conflict most easily would crowd out the others.
        premise_count, denial_is_existential = rng.choice(level.premises), rng.chance()
        properties, twins = _properties(level, words, rng), None
        while not twins:
            twins = _twins_of(_sentences(premise_count, denial_is_existential, properties, level, rng), level, rng)
        if _is_for_tests(twins.valid.sentences) == place.for_test:
            return twins


def _is_for_tests(sentences: Sequence[TaskSentence]) -> bool:
    """Whether the argument's shape belongs to the tests.

    Two premises make only a dozen shapes, too few to share out evenly. So those all go to training.
    """
    return len(sentences) - 1 > 2 and shape_of(sentences) % _SHAPES_FOR_ONE_TEST == 0


def _properties(level: ShortLevel, words: WordPool, rng: SeededRandom) -> list[Concept]:
    """The random nouns of one argument, and then its phrases: "trusts some judge", or "fails to trust some judge"."""
    nouns: dict[str, Concept] = {}
    while len(nouns) < level.nouns:
        word = rng.choice(words.nouns)
        nouns[word] = Noun(word)
    verb = rng.choice(words.verbs)
    kinds = rng.shuffled(list(product((False, True), nouns.values())))[: level.phrases]
    return [*nouns.values(), *(Phrase(SignedWord(verb, negated), False, filler) for negated, filler in kinds)]


def _sentences(
    premise_count: int, denial_is_existential: bool, properties: Sequence[Concept], level: ShortLevel, rng: SeededRandom
) -> list[TaskSentence]:
    """The denied conclusion, and then the premises. One or two are existential, and no two join the same properties."""
    existential_count = rng.choice([1, 2]) if premise_count > 2 else 1
    existential_premises = existential_count - 1 if denial_is_existential else existential_count
    of_the_premises = rng.shuffled([position < existential_premises for position in range(premise_count)])
    are_existential = [denial_is_existential, *of_the_premises]
    pairs = rng.shuffled([pair for pair in combinations(properties, 2) if isinstance(pair[0], Noun)])
    sentences: list[TaskSentence] = []
    for is_existential, (subject, predicate) in zip(are_existential, pairs, strict=False):
        if isinstance(predicate, Noun) and rng.chance():
            subject, predicate = predicate, subject
        if sentences and not is_existential and rng.chance(level.denied_subjects):
            subject = opposite(subject)
        sentences.append(TaskSentence(is_existential, (subject, predicate if rng.chance() else opposite(predicate))))
    return sentences


def _twins_of(sentences: list[TaskSentence], level: ShortLevel, rng: SeededRandom) -> Twins | None:
    """Twins whose valid argument is these sentences, or None if they make no good one."""
    proof = search(sentences, _MOST_STEPS)
    if not proof or not proof.cited or len(proof.cited) < level.fewest_cited:
        return None
    denial, *premises = sentences
    # The premises must be consistent, and no one of them may be enough for the conclusion.
    if not _world_of(premises) or not all(_world_of([denial, premise]) for premise in premises):
        return None
    changed = rng.choice(proof.cited)
    subject, predicate = sentences[changed].properties
    others = list(sentences)
    others[changed] = sentences[changed]._replace(properties=(subject, opposite(predicate)))
    counterexample = _world_of(others)
    if not counterexample:
        return None
    limit = len(proof.cited) + len(proof.cited) // 4
    return Twins(_stated(sentences), _stated(others), limit, proof, counterexample)


def _world_of(sentences: Sequence[TaskSentence]) -> SearchResult | None:
    result = search(sentences, _MOST_STEPS)
    return result if result and result.cited is None else None


def _stated(sentences: Sequence[TaskSentence]) -> StatedArgument:
    denial = sentences[0]
    conclusion = denial._replace(is_existential=not denial.is_existential)
    return StatedArgument(sentences, list(map(_clause, sentences)), _clause(conclusion))


def _clause(sentence: TaskSentence) -> str:
    """The sentence in English, in the forms of a syllogism: `every`, `no`, `some` and `not every`."""
    subject, concept = sentence.properties[0], conjunction(sentence.properties)
    universal = TASK_PHRASES.claim(Nothing(concept), subject)
    if not sentence.is_existential:
        return universal
    return f"not {universal}" if universal.startswith("every") else TASK_PHRASES.claim(Something(concept), subject)


def shape_of(sentences: Sequence[TaskSentence]) -> int:
    """A number that is the same whatever the words, the order of the premises, and the signs. So twins share it.

    A noun is known by the places in which it stands, and then, twice over, by the nouns that stand beside it there.
    This is colour refinement. Different shapes may get one number, which only puts them on the same side.
    """
    links = []
    for number, (is_existential, properties) in enumerate(sentences):
        (_, subject), (_, predicate) = map(signed, properties)
        noun = predicate.filler if isinstance(predicate, Phrase) else predicate
        kind_of_sentence = number == 0, is_existential, noun is predicate
        links.append((kind_of_sentence, subject.key, noun.key))
    colours: dict[str, int] = defaultdict(int)
    for _ in range(3):
        places = defaultdict(list)
        for kind, first, second in links:
            places[first].append((kind, "subject", colours[second]))
            places[second].append((kind, "predicate", colours[first]))
        colours = {noun: derive_key(colours[noun], sorted(found)) for noun, found in places.items()}
    return derive_key(sorted(colours.values()))

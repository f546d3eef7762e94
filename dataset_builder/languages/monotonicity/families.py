"""Bowman's four families of sub-datasets, made from rules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, permutations, product

import numpy as np

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.configs import Candidates, Depths, Request
from dataset_builder.languages.finite.codes import pair_codes, replace_one_word
from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.languages.monotonicity.bulk import MonotonicityDecider
from dataset_builder.lexicon.axioms import PREDICATES
from dataset_builder.logic.relations import NO_RELATION, Relation
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError
from dataset_builder.support.permutations import scramble, shuffled, shuffled_range
from dataset_builder.support.seeded_random import derive_key

SAME, WIDER, NARROWER = Relation.EQUIVALENCE, Relation.FORWARD_ENTAILMENT, Relation.BACKWARD_ENTAILMENT

# Pairs of quantifiers are taken in this order, which has the paper's three targets the way it writes them.
QUANTIFIERS = ("two", "three", "most", "all", "some", "no")
SECOND_ARGUMENTS = ("bark", "mobile", "European")
WIDENINGS = (("bark", "animate"), ("French", "European"), ("Parisian", "French"))
PATTERNS_PER_QUANTIFIER_PAIR = 4
PATTERNS_PER_NEGATED_POSITION = 20
MAX_PREDICATES = 500
_FRESH_CORPORA = 40


@dataclass(frozen=True)
class Pattern:
    """A sub-dataset. Only the first arguments vary: they run over all pairs of words with the relation `first`."""

    quantifiers: tuple[str, str]
    first: Relation
    second: tuple[str, str]
    negated: int | None = None
    """Which argument has a `not`, if any: 0 and 1 are the premise's two, and 2 and 3 the hypothesis's."""


class Families:
    """Makes the sub-datasets over one lexicon."""

    def __init__(self, language: SlotLanguage) -> None:
        self.language = language
        self._decide = MonotonicityDecider(self.language)
        table = language.lexicon[PREDICATES]
        if len(table.words) > MAX_PREDICATES:
            raise InputError(f"`build` takes a lexicon of at most {MAX_PREDICATES} predicates.")
        self._position = {word: position for position, word in enumerate(table.words)}
        inclusions = [pair for pair in permutations(table.words, 2) if table.relation(*pair) is WIDER]
        if not inclusions:
            raise InputError(
                "The monotonicity configs need a lexicon with at least one inclusion, like `dog < animal`."
            )
        wider = np.array([[self._position[word] for word in pair] for pair in inclusions])
        same = np.arange(len(table.words)).repeat(2).reshape(-1, 2)
        self._first_arguments = {SAME: same, WIDER: wider, NARROWER: wider[:, ::-1]}

        self.second_arguments: tuple[str, ...] = SECOND_ARGUMENTS
        self._widenings: tuple[tuple[str, str], ...] = WIDENINGS
        if not (set(SECOND_ARGUMENTS) <= set(table.words) and set(WIDENINGS) <= set(inclusions)):
            # A lexicon without Bowman's words gets its own first three words and inclusions in their place.
            self.second_arguments, self._widenings = table.words[:3], tuple(inclusions[:3])

    def pairs(self, pattern: Pattern) -> Pairs:
        premises, hypotheses = self._codes(pattern)
        return Pairs(premises, hypotheses, self._decide(premises, hypotheses))

    def _codes(self, pattern: Pattern) -> list[Ints]:
        """The codes of the pattern's premises, and those of its hypotheses."""
        second = [self._position[word] for word in pattern.second]
        first = self._first_arguments[pattern.first]
        first = first[((first != second[0]) & (first != second[1])).all(axis=1)]  # No word may be in both positions.
        codes = []
        for side in (0, 1):
            quantifier = 2 * self.language.quantifiers.index(pattern.quantifiers[side])
            first_literals = 2 * first[:, side] + (pattern.negated == 2 * side)
            second_literal = 2 * second[side] + (pattern.negated == 2 * side + 1)
            codes.append(self.language.code([np.array([quantifier]), first_literals, np.array([second_literal])]))
        return codes

    def choose(self, seed: int) -> dict[Pattern, Pairs]:
        """The sub-datasets of one corpus. None is a mirror or a paraphrase of another."""
        chosen: dict[Pattern, Pairs] = {}
        meanings: set[int] = set()

        def add(pattern: Pattern) -> bool:
            """Chooses the pattern if it has a label and repeats no pair, and says whether it did."""
            pairs = self.pairs(pattern)
            keys = set(self.language.columns.pair_keys(pairs).tolist())
            if not keys or pairs.labels[0] == NO_RELATION or keys & meanings:
                return False
            meanings.update(keys)
            chosen[pattern] = pairs
            return True

        def sample(candidates: list[Pattern], count: int) -> None:
            for pattern in candidates:
                if count > 0 and add(pattern):
                    count -= 1

        exhaustive = [*self._quantifier_substitution(), *self._monotonicity()]
        sample(exhaustive, len(exhaustive))
        mixed = []
        for quantifiers in combinations(QUANTIFIERS, 2):
            candidates = shuffled(list(self._with_substitution(quantifiers)), derive_key(seed, *quantifiers))
            sample(candidates, PATTERNS_PER_QUANTIFIER_PAIR)
            mixed += candidates[:PATTERNS_PER_QUANTIFIER_PAIR]
        for position in range(4):
            negated = [replace(pattern, negated=position) for pattern in exhaustive + mixed]
            sample(self._labels_in_turn(shuffled(negated, derive_key(seed, position))), PATTERNS_PER_NEGATED_POSITION)
        return chosen

    def _quantifier_substitution(self) -> Iterator[Pattern]:
        for quantifiers, word in product(combinations(QUANTIFIERS, 2), self.second_arguments):
            yield Pattern(quantifiers, SAME, (word, word))

    def _monotonicity(self) -> Iterator[Pattern]:
        for quantifier in QUANTIFIERS:
            yield from (Pattern((quantifier, quantifier), WIDER, (word, word)) for word in self.second_arguments)
            yield from (Pattern((quantifier, quantifier), SAME, widening) for widening in self._widenings)

    def _with_substitution(self, pair: tuple[str, str]) -> Iterator[Pattern]:
        unchanged = [(word, word) for word in self.second_arguments]
        changed = [*self._widenings, *(widening[::-1] for widening in self._widenings)]
        for quantifiers, first, second in product((pair, pair[::-1]), (SAME, WIDER, NARROWER), unchanged + changed):
            if first is not SAME or second in changed:
                yield Pattern(quantifiers, first, second)

    def _labels_in_turn(self, patterns: list[Pattern]) -> list[Pattern]:
        """Reorders patterns round-robin by label, so that a short prefix has the rare labels too."""
        codes = zip(patterns, map(self._codes, patterns), strict=True)
        examples = {pattern: (left[0], right[0]) for pattern, (left, right) in codes if len(left)}
        labels = self._decide(*np.array([*examples.values()], np.int64).reshape(-1, 2).T)
        seen: Counter[int] = Counter()
        turns = {}  # Each pattern is the first, the second or a later one of its label.
        for pattern, label in zip(examples, labels, strict=True):
            seen[label] += 1
            turns[pattern] = seen[label]
        return sorted(turns, key=turns.__getitem__)


@lru_cache(maxsize=2)
def sub_datasets(language: SlotLanguage, seed: int) -> tuple[Families, dict[Pattern, Pairs]]:
    families = Families(language)
    return families, families.choose(seed)


def fresh_pairs(language: SlotLanguage, key: int, depths: Depths) -> Iterator[Pairs]:
    """One corpus after another, each with its own sample of patterns."""
    families = Families(language)
    for seed in (derive_key(key, number) for number in range(_FRESH_CORPORA)):
        pairs = Pairs.concatenate(families.choose(seed).values())
        yield pairs[shuffled_range(len(pairs), seed)]


def prompt_candidates(language: SlotLanguage, request: Request) -> Candidates:
    key = derive_key(request.seed, "prompts", "monotonicity")
    _, chosen = sub_datasets(language, request.seed)
    pairs = Pairs.concatenate(chosen.values())
    pairs = pairs[shuffled_range(len(pairs), key)]
    related = pairs[pairs.labels != Relation.INDEPENDENCE]
    edited = replace_one_word(language, related, scramble(pair_codes(language, related), key))
    return Candidates(related, Pairs(*edited, MonotonicityDecider(language)(*edited)), key)

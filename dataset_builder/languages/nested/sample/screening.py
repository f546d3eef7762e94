"""Settles most of a build's million cases without a search, by two tests that are sound but not complete.

A case is satisfiable if one of a thousand random models of the lexicon has it, and unsatisfiable if natural logic
proves so. The decider gets the rest, so no result changes.
"""

from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from dataset_builder.languages.nested.pairs import NestedPair
from dataset_builder.languages.nested.sample.natural_logic import NaturalLogic
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.theory import AxiomSet, Theory
from dataset_builder.logic.concepts import Claim, Concept, Negation, Noun, Phrase, Something, conjuncts
from dataset_builder.logic.relations import CASES, Case
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.support.seeded_random import SeededRandom

_WORLDS = 1024
_INDIVIDUALS = 4
_MAX_WORDS = 16
_CONCEPTS_KEPT = 20_000
_EVERYONE = (1 << _WORLDS * _INDIVIDUALS) - 1
_PAIRS = [(x, y) for x in range(_INDIVIDUALS) for y in range(_INDIVIDUALS)]


class ScreenedPair(NestedPair):
    def __init__(self, premise: Statement, hypothesis: Statement, screens: "Screens") -> None:
        axioms, worlds, self._natural_logic = screens
        super().__init__(premise, hypothesis, axioms)
        self._has_model = worlds.cases(*self.claims) if worlds else {}

    def _decide(self, case: Case) -> bool:
        return not self._natural_logic.rules_out(*self.claims, case) and super()._decide(case)


class SmallWorlds:
    """Random models, all evaluated at once.

    A concept's extension is an integer with a block of bits for each individual, and in each block a bit for each
    world.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        nouns, verbs = (lexicon.complete_axioms.theory(table, lexicon[table].words) for table in (NOUNS, VERBS))
        self._nouns = dict.fromkeys(nouns.words, 0)
        # For a verb, a direction and a distance d, the individuals x that are so related to individual x + d.
        self._verbs = {
            (SignedWord(verb), inverse): [0] * _INDIVIDUALS for verb in verbs.words for inverse in (False, True)
        }
        self._models = 0
        self._extensions: dict[str, int] = {}
        self._truth = lru_cache(maxsize=16)(self._worlds_of)  # An edit changes only one sentence of a pair.
        rng = SeededRandom("small worlds")
        for world in range(_WORLDS):
            kinds, acts = _random_words(nouns, _INDIVIDUALS, rng), _random_words(verbs, len(_PAIRS), rng)
            if kinds and acts:
                self._add(world, kinds, acts)
        for (verb, inverse), by_distance in list(self._verbs.items()):
            self._verbs[~verb, inverse] = [_EVERYONE ^ related for related in by_distance]

    def _add(self, world: int, kinds: list[frozenset[str]], acts: list[frozenset[str]]) -> None:
        self._models |= 1 << world
        for x, nouns in enumerate(kinds):
            for noun in nouns:
                self._nouns[noun] |= 1 << x * _WORLDS + world
        for (x, y), verbs in zip(_PAIRS, acts, strict=True):
            for verb in verbs:
                self._verbs[SignedWord(verb), False][(y - x) % _INDIVIDUALS] |= 1 << x * _WORLDS + world
                self._verbs[SignedWord(verb), True][(x - y) % _INDIVIDUALS] |= 1 << y * _WORLDS + world

    def cases(self, premise: Claim, hypothesis: Claim) -> dict[Case, bool]:
        """True for each case that holds in one of the worlds. The others are left out."""
        first, second = self._truth(premise), self._truth(hypothesis)
        both, either = first & second, first | second
        found = both, first ^ both, second ^ both, self._models ^ either
        return dict.fromkeys(compress(CASES, found), True)

    def _worlds_of(self, claim: Claim) -> int:
        """The mask of the worlds in which the claim is true."""
        extension, inhabited = self._extension(claim.concept), 0
        for x in range(_INDIVIDUALS):
            inhabited |= extension >> x * _WORLDS
        return self._models & (inhabited if type(claim) is Something else ~inhabited)

    def _extension(self, concept: Concept) -> int:
        if type(concept) is Noun:
            return self._nouns[concept.word]
        if type(concept) is Negation:
            return _EVERYONE ^ self._extension(concept.body)
        if (found := self._extensions.get(concept.key)) is not None:
            return found
        if type(concept) is Phrase:
            fillers, found = self._extension(concept.filler), 0
            fillers |= fillers << _WORLDS * _INDIVIDUALS  # So that a shift by whole blocks goes round.
            for related in self._verbs[concept.verb, concept.inverse]:
                found |= fillers & related
                fillers >>= _WORLDS
        else:
            found = _EVERYONE
            for part in conjuncts(concept):
                found &= self._extension(part)
        if len(self._extensions) >= _CONCEPTS_KEPT:
            self._extensions.clear()
        self._extensions[concept.key] = found
        return found


class Screens(NamedTuple):
    axioms: AxiomSet
    worlds: SmallWorlds | None
    """None for a lexicon of many words, which seldom has such small models."""
    natural_logic: NaturalLogic


@lru_cache(maxsize=2)
def screens_for(lexicon: Lexicon) -> Screens:
    is_small = len(lexicon[NOUNS].words) + len(lexicon[VERBS].words) <= _MAX_WORDS
    return Screens(lexicon.complete_axioms, SmallWorlds(lexicon) if is_small else None, NaturalLogic(lexicon))


def _random_words(theory: Theory, count: int, rng: SeededRandom) -> list[frozenset[str]] | None:
    """The words that are true of each of some individuals or pairs. None if the existential axioms did not fit in."""
    descriptions = [0] * count
    for demand in rng.shuffled(theory.demands):
        fitting = [place for place, description in enumerate(descriptions) if theory.consistent(description | demand)]
        if not fitting:
            return None
        descriptions[rng.choice(fitting)] |= demand
    # A word that is true of nearly all pairs or of nearly none is what makes a universal sentence true.
    for word in rng.shuffled(theory.words):
        share = rng.choice((0.1, 0.5, 0.9))
        for place, description in enumerate(descriptions):
            literal = theory.literal(SignedWord(word, negated=not rng.chance(share)))
            extended = description | theory.implied(literal)
            if theory.consistent(extended):
                descriptions[place] = extended
    return list(map(theory.complete, descriptions))

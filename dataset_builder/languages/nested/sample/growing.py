"""Random sentences of a given depth, over a few related words."""

from dataclasses import dataclass
from functools import lru_cache

from dataset_builder.languages.nested.syntax.paraphrase import quantifier_with
from dataset_builder.languages.nested.syntax.sentences import (
    CONJUNCTIONS,
    Action,
    Coordination,
    NounPhrase,
    ObjectRelative,
    RelativeClause,
    Statement,
    VerbPhrase,
)
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon, WordTable
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.support.seeded_random import SeededRandom

_NOUNS_AT_ONCE = 5
_VERBS_AT_ONCE = 4
# The chance of each construction, wherever it can stand.
_NEGATED_NOUN = 0.2
_COORDINATED = 0.15
_OBJECT_RELATIVE = 0.3
_SECOND_CLAUSE = 0.15


@dataclass(frozen=True)
class Style:
    """Which constructions a pair may have."""

    centre_embedding: bool = True
    main_clause_verb: str | None = None
    """A verb that stays out of relative clauses."""


class Grower:
    """Makes random phrases for one pair, over a few related words. Over many words, pairs are hardly ever related.

    A phrase's `depth` is how deep its own clauses are to nest. Its `level` is how many clauses it lies in.
    """

    def __init__(self, lexicon: Lexicon, style: Style, rng: SeededRandom) -> None:
        self.lexicon, self.style, self.rng = lexicon, style, rng
        self.nouns = _some_related(lexicon[NOUNS], _NOUNS_AT_ONCE, rng)
        self._verbs = _some_related(lexicon[VERBS], _VERBS_AT_ONCE, rng)
        self._relative_verbs = [verb for verb in self._verbs if verb != style.main_clause_verb]

    def verbs(self, level: int) -> list[str]:
        return self._relative_verbs if level else self._verbs

    def statement(self, depth: int) -> Statement:
        depths = [depth, 1 if depth and self.rng.chance(_SECOND_CLAUSE) else 0]
        subject, predicate = self.rng.shuffled(depths)
        return Statement(self.noun_phrase(subject, False), self.verb_phrase(predicate, 0, False))

    def noun_phrase(self, depth: int, in_object_relative: bool) -> NounPhrase:
        rng = self.rng
        quantifier = quantifier_with(rng.chance(), rng.chance(), rng)
        noun = SignedWord(rng.choice(self.nouns), rng.chance(_NEGATED_NOUN))
        return NounPhrase(quantifier, noun, self.clause(depth - 1, in_object_relative) if depth else None)

    def clause(self, depth: int, in_object_relative: bool) -> RelativeClause:
        if (self.style.centre_embedding or not in_object_relative) and self.rng.chance(_OBJECT_RELATIVE):
            return ObjectRelative(self.noun_phrase(depth, True), SignedWord(self.rng.choice(self._relative_verbs)))
        return self.verb_phrase(depth, 1, in_object_relative)

    def verb_phrase(self, depth: int, level: int, in_object_relative: bool) -> VerbPhrase:
        action = self.action(depth, level, in_object_relative)
        return self.joined(action, level) if self.rng.chance(_COORDINATED) else action

    def action(self, depth: int, level: int, in_object_relative: bool) -> Action:
        return Action(SignedWord(self.rng.choice(self.verbs(level))), self.noun_phrase(depth, in_object_relative))

    def joined(self, phrase: VerbPhrase, level: int) -> Coordination:
        return Coordination(self.rng.choice(list(CONJUNCTIONS)), phrase, self.action(0, level, False))


def _some_related(table: WordTable, count: int, rng: SeededRandom) -> list[str]:
    """A few words of the table that are linked by declared relations, as far as that is possible."""
    if len(table.words) <= count:
        return list(table.words)
    chosen = [rng.choice(table.words)]
    while len(chosen) < count:
        word = rng.choice(_neighbours(table).get(rng.choice(chosen)) or table.words)
        word = rng.choice(table.words) if word in chosen and rng.chance(0.2) else word
        if word not in chosen:
            chosen.append(word)
    return chosen


@lru_cache(maxsize=8)
def _neighbours(table: WordTable) -> dict[str, list[str]]:
    neighbours: dict[str, list[str]] = {}
    for left, _, right in table.relations:
        neighbours.setdefault(left, []).append(right)
        neighbours.setdefault(right, []).append(left)
    return neighbours

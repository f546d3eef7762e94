"""Reads words as a nested sentence. The next word, or the one after a `not`, always tells which rule applies."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dataset_builder.languages.nested.syntax.sentences import (
    CONJUNCTIONS,
    QUANTIFIERS,
    Action,
    Coordination,
    NounPhrase,
    ObjectRelative,
    RelativeClause,
    Statement,
    VerbPhrase,
)
from dataset_builder.languages.words import Words
from dataset_builder.lexicon.lexicon import fold
from dataset_builder.logic.signed_words import SignedWord

MAX_PHRASES = 32
"""Quantified phrases in a pair. The time to decide a pair can grow exponentially with them."""

Terms = Mapping[str, tuple[SignedWord, SignedWord]]
"""From each folded word to its plain term and its negated one."""


def terms_by_spelling(words: Iterable[str]) -> Terms:
    return {fold(word): (SignedWord(word), SignedWord(word, True)) for word in words}


_QUANTIFIERS = terms_by_spelling(QUANTIFIERS)


class Terminals(NamedTuple):
    nouns: Terms
    verbs: Terms


class Reader:
    """A recursive-descent parser, with a method for each rule of the grammar in sentences.py."""

    def __init__(self, words: Words, vocabulary: Terminals) -> None:
        self._words, self._folded = words, [*words.folded, "", ""]
        self._nouns, self._verbs = vocabulary
        self._position = 0
        self.phrases = 0
        self._coordinations = 0

    def statement(self) -> Statement:
        statement = Statement(self._noun_phrase(), self._verb_phrase())
        self._words.require_end(self._position)
        return statement

    def _noun_phrase(self) -> NounPhrase:
        self.phrases += 1
        if self.phrases > MAX_PHRASES:
            raise self._past_the_limit()
        quantifier = self._term(_QUANTIFIERS, "a quantifier (all, some, no)")
        noun = self._term(self._nouns, "a noun")
        if self._folded[self._position] != "that":
            return NounPhrase(quantifier, noun)
        self._position += 1
        return NounPhrase(quantifier, noun, self._clause())

    def _clause(self) -> RelativeClause:
        start = self._position + 1 if self._folded[self._position] == "not" else self._position
        word = self._folded[start]
        if word in _QUANTIFIERS:
            return ObjectRelative(self._noun_phrase(), self._term(self._verbs, "a verb"))
        if word not in self._verbs and word not in CONJUNCTIONS:
            choices = [*_spelt(self._verbs), *QUANTIFIERS, *CONJUNCTIONS]
            raise self._words.expected(start, "a verb or a quantifier, to begin the clause", choices)
        return self._verb_phrase()

    def _verb_phrase(self) -> VerbPhrase:
        opener = self._folded[self._position]
        if opener not in CONJUNCTIONS:
            return Action(self._term(self._verbs, "a verb"), self._noun_phrase())
        # Each of these needs a further phrase, so a long run of them is refused before it exhausts the stack.
        self._coordinations += 1
        if self._coordinations > MAX_PHRASES:
            raise self._past_the_limit()
        self._position += 1
        left, conjunction = self._verb_phrase(), CONJUNCTIONS[opener]
        if self._folded[self._position] != conjunction:
            raise self._words.expected(self._position, f"the {conjunction!r} that goes with {opener!r}", [conjunction])
        self._position += 1
        return Coordination(opener, left, self._verb_phrase())

    def _term(self, terms: Terms, what: str) -> SignedWord:
        negated = self._folded[self._position] == "not"
        position = self._position + 1 if negated else self._position
        found = terms.get(self._folded[position])
        if found is None:
            raise self._words.expected(position, what, _spelt(terms))
        self._position = position + 1
        return found[negated]

    def _past_the_limit(self) -> Exception:
        problem = f"Here the sentence passes the limit of {MAX_PHRASES} quantified phrases a pair."
        return self._words.fault(problem, self._position)


def _spelt(terms: Terms) -> list[str]:
    return [plain.word for plain, _ in terms.values()]

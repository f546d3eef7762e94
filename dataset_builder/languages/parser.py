"""Reads plain or bracketed text as a sentence or a pair, in whichever language it is."""

import re
from contextlib import suppress
from functools import lru_cache

from dataset_builder.languages.language import Language, Problem
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.table import LANGUAGES, languages_of
from dataset_builder.languages.words import Words
from dataset_builder.lexicon.lexicon import RESERVED_WORDS, Lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.support.errors import SentenceError

_FOR_FORMULAS = "A pair has sentences of the benchmark's languages. `argument` reads formulas, and English."


class Parser:
    """Reads sentences over one lexicon, in each language that the lexicon can serve."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.languages = {language.name: language for language in languages_of(lexicon)}
        self._obstacles = [obstacle for language in LANGUAGES.values() if (obstacle := language.obstacle(lexicon))]
        self._known = {word: word for word in RESERVED_WORDS}
        for language in self.languages.values():
            self._known |= language.spellings

    def parse(self, text: object, language: Language | None = None) -> Sentence:
        words = self.words(text)
        return self.read(words, language or self.language_of(words))

    def words(self, text: object) -> Words:
        return Words(text, self._known)

    def language_of(self, words: Words) -> Language:
        """The language that these words resemble most. A tie goes to the earlier one in the table."""
        return max(self.languages.values(), key=lambda language: language.resemblance(words))

    def read(self, words: Words, language: Language) -> Sentence:
        try:
            sentence = language.read(words)
        except SentenceError as error:
            if re.search(r"[∀∃¬∧∨→↔&|~=]|->|\w\(\w", words.text):
                raise SentenceError(f"{words.text[:80]!r} is a formula. {_FOR_FORMULAS}") from None
            notes = "".join(f"\nThis lexicon {obstacle}." for obstacle in self._obstacles)
            raise SentenceError(f"{error}\nA {language.name} sentence is: {language.shape}{notes}") from None
        words.check_brackets(sentence)
        return sentence

    def problem(self, premise: object, hypothesis: object, semantics: Semantics = Semantics.COMPLETE) -> Problem:
        first, second = self.parse(premise), self.parse(hypothesis)
        if first.language != second.language:
            first, second = self._in_one_language(first, second)
        return self.languages[first.language].problem(first, second, semantics)

    def _in_one_language(self, first: Sentence, second: Sentence) -> tuple[Sentence, Sentence]:
        """Rereads one sentence in the other's language, as a first-order sentence is also a nested one."""
        for name, language in reversed(self.languages.items()):
            with suppress(SentenceError):
                if name == first.language:
                    return first, self.parse(str(second), language)
                if name == second.language:
                    return self.parse(str(first), language), second
        raise SentenceError(
            f"The pair mixes two languages: '{first}' is a {first.language} sentence, "
            f"and '{second}' is a {second.language} sentence."
        )


@lru_cache(maxsize=8)
def parser_for(lexicon: Lexicon) -> Parser:
    return Parser(lexicon)

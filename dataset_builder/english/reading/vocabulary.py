"""What each word of an argument can be: a noun, a verb, an adjective or a name.

The user's lexicon decides if it lists the word, and otherwise the table of word_classes.py does. A word that is in
neither may be invented, so it is judged by its ending.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from dataset_builder.english.reading.tokens import (
    CONDITIONALS,
    DENIAL,
    DETERMINERS,
    JOINERS,
    KEYWORDS,
    OPENERS,
    POSSESSIVE,
    Tokens,
)
from dataset_builder.english.words.word_classes import ADJECTIVE, ADVERB, NOUN, VERB, inflections, lemmas
from dataset_builder.english.words.word_forms import (
    PREPOSITIONS,
    plain_form_of,
    plurals_of,
    singular_of,
    singulars_of,
    split_at_ending,
)
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon, fold

SINGULAR, PLURAL = "singular", "plural"
EITHER_NUMBER = (SINGULAR, PLURAL)
_SAME_IN_THE_PLURAL = ("fish", "police", "cattle", "deer", "sheep", "people")


class NounForm(NamedTuple):
    lemma: str
    numbers: Collection[str]
    is_sure: bool
    """False for a word that the table knows only as an adjective or a verb."""


class VerbForm(NamedTuple):
    lemma: str
    number: str
    """The number that its subject must have."""
    is_sure: bool
    """False for a word that the table knows only as a noun."""


class Vocabulary:
    """The words of one argument. Words are given to it in lower case.

    `noun`, `verb` and `adjective` give a word's form in that class, or None if it cannot be of that class.
    """

    def __init__(self, sentences: Sequence[Tokens], lexicon: Lexicon | None) -> None:
        self.listed_nouns = {fold(word): word for word in lexicon[NOUNS].words} if lexicon else {}
        self.listed_verbs = {fold(word): word for word in lexicon[VERBS].words} if lexicon else {}
        self._present = {
            word.removeprefix(prefix) for sentence in sentences for word in sentence.words for prefix in ("", "non-")
        }
        self.has_person = not self._present.isdisjoint(("person", "persons", "people"))
        self._by_singular = {singular_of(word): word for word in self.listed_nouns}
        self._counted = {
            word for sentence in sentences for before, word in pairwise(sentence.words) if before in DETERMINERS
        }
        self.noun, self.verb, self.adjective = cache(self._noun), cache(self._verb), cache(self._adjective)
        self.names = {
            sentence.words[position]
            for sentence in sentences
            for position in range(len(sentence.words))
            if self._stands_as_a_name(sentence, position)
        }
        """The words that are used where only a name can stand."""
        self.capitalised = {
            sentence.words[position]
            for sentence in sentences
            for position in range(1, len(sentence.words))
            if sentence.is_capitalised(position)
        }
        """The words that have a capital somewhere other than at the start of a sentence."""

    def is_known(self, word: str) -> bool:
        return bool(lemmas(word)) or word in self.listed_nouns or word in self.listed_verbs

    def is_listed(self, word: str) -> bool:
        """Whether the lexicon lists this noun, or its plural."""
        return word in self.listed_nouns or word in self._by_singular

    def listed_spelling(self, lemma: str) -> str | None:
        """How the lexicon spells the noun that has this singular, if it lists it."""
        return self.listed_nouns.get(self._by_singular.get(lemma, ""))

    def is_counted(self, word: str) -> bool:
        """Whether the argument has it after a determiner, or has its plural."""
        return word in self._counted or not self._present.isdisjoint(plurals_of(word) - {word})

    def is_clearly_plural(self, word: str) -> bool:
        noun = self.noun(word)
        return bool(noun and noun.is_sure) and (
            singular_of(word) != word or word in _SAME_IN_THE_PLURAL or word in self.listed_nouns
        )

    def participle(self, word: str) -> str | None:
        """The verb of which this is the past participle, if any."""
        for verb in lemmas(word).get(VERB, ()):
            if forms := inflections(verb, VERB):
                past, past_participle, *_ = forms
                if word in (past_participle or past):  # The table lists the participle only where it differs.
                    return verb
        return None

    def _noun(self, word: str) -> NounForm | None:
        if self.is_listed(word):
            return NounForm(singular_of(self._by_singular.get(word, word)), EITHER_NUMBER, True)
        if word in self.listed_verbs:
            return None
        classes = {} if word == "as" else lemmas(word)  # Only the plural of the letter gets this far.
        if classes and NOUN not in classes:  # `red` may pass for a noun, but `taller` and `soon` may not.
            is_inflected = any(word not in forms for forms in classes.values()) and not word.endswith("s")
            if is_inflected or classes.keys() == {ADVERB}:
                return None
        lemma = self._singular_meant(word, is_invented=not classes)
        return NounForm(lemma, self._numbers(word, lemma, classes), is_sure=NOUN in classes or not classes)

    def _singular_meant(self, word: str, is_invented: bool) -> str:
        """The noun's singular. The argument's other words help: beside `wumpuses`, `wumpus` is no plural of `wumpu`."""
        if is_invented:
            plurals = (plurals_of(word) - {word}) & self._present
            if any(word in singulars_of(plural)[:2] for plural in plurals):
                return word
        candidates = singulars_of(word)
        return next((form for form in candidates if form != word and form in self._present), candidates[0])

    def _numbers(self, word: str, lemma: str, classes: Collection[str]) -> Collection[str]:
        """Whether the noun, whose singular is `lemma`, is singular, plural or either."""
        if word == lemma:
            is_invariant = word in _SAME_IN_THE_PLURAL or inflections(word, NOUN)[:1] == [[word]]
            return EITHER_NUMBER if is_invariant or not classes or len(word) == 1 else (SINGULAR,)
        if word.endswith("s") and lemma in self._present:
            return (PLURAL,)
        is_a_singular_too = word in singulars_of(word) and (NOUN in classes if classes else word.endswith("s"))
        return EITHER_NUMBER if is_a_singular_too else (PLURAL,)

    def _verb(self, word: str) -> VerbForm | None:
        plain = plain_form_of(word)
        if word in self.listed_verbs:
            return VerbForm(word, PLURAL, True)
        if plain in self.listed_verbs:
            return VerbForm(plain, SINGULAR, True)
        if word in self.listed_nouns or len(word) == 1:
            return None

        _, head, _ = split_at_ending(word)
        classes = lemmas(word) or lemmas(head)
        if plain != word:  # It has the -s of the third person.
            if not classes and word[:-1] in self._present:
                plain = word[:-1]
            return VerbForm(plain, SINGULAR, is_sure=VERB in classes or not classes)
        if VERB in classes:  # `saw` and `found` are verbs of their own, but are more often a past tense.
            return VerbForm(word, PLURAL, True) if classes[VERB] in ([word], [head]) else None
        if classes:
            is_a_plain_noun = classes.keys() == {NOUN} and head in classes[NOUN]
            return VerbForm(word, PLURAL, is_sure=False) if is_a_plain_noun else None
        has_another_ending = re.search(r"(?<!e)ed$|ing$|ly$", head)
        return None if has_another_ending else VerbForm(word, PLURAL, True)

    def _adjective(self, word: str) -> str | None:
        if self.is_listed(word) or word in self.listed_verbs or len(word) == 1:
            return None
        if classes := lemmas(word):
            is_participle = word not in classes.get(VERB, [word]) and NOUN not in classes and not word.endswith("s")
            return word if word in classes.get(ADJECTIVE, ()) or is_participle else None
        return word if singular_of(word) == word else None

    def _stands_as_a_name(self, sentence: Tokens, position: int) -> bool:
        """Whether the word is the whole subject of a singular verb, or an object that has a capital."""
        if not sentence.content[position]:
            return False
        before, after = sentence.word_at(position - 1), sentence.word_at(position + 1)
        is_capitalised = sentence.is_capitalised(position)
        opens_a_clause = before in ("", "then", DENIAL, *CONDITIONALS) or (
            before in (*JOINERS, *OPENERS) and is_capitalised
        )
        if opens_a_clause:
            verb = self.verb(after) if after and after not in KEYWORDS else None
            has_its_verb = bool(verb and verb.is_sure and verb.number == SINGULAR)
            # In "Red flies bite" and "Fruit flies are small", the next word is a noun after all.
            is_a_modifier = ADJECTIVE in lemmas(sentence.words[position]) or sentence.word_at(position + 2) == "are"
            return after in ("is", "does", POSSESSIVE) or (has_its_verb and not is_a_modifier)
        follows_a_common_word = sentence.content[position - 1] and not sentence.is_capitalised(position - 1)
        follows_a_verb = follows_a_common_word and sentence.word_at(position - 2) not in DETERMINERS
        return is_capitalised and (before in PREPOSITIONS or follows_a_verb)

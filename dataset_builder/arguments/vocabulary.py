"""Settles which spellings in an argument are one word: `man` and `men`, `loves` and `love`, and a lexicon's own."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from dataset_builder.arguments.tokens import DETERMINERS, Tokens
from dataset_builder.languages.word_forms import WordForms, plain_form_of, plurals_of, singular_of, third_person_of
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.lexicon import fold

_BEFORE_A_SINGULAR = ("a", "an", "every", "each", "at least one", "is")
_PERSONAL = {"who", "whom", *(f"{one}{end}" for one in ("every", "some", "no", "any") for end in ("one", "body"))}
_IMPERSONAL = {"that", "which", "thing", "things", *(f"{one}thing" for one in ("every", "some", "no", "any"))}
_ALIKE = 0.8


class AsSpelt:
    """Takes each spelling as a word of its own. A first parse with this finds out which are nouns and which verbs.

    `listed_nouns` and `listed_verbs` map a lexicon's words, in the form in which they are compared, to their spelling.
    """

    def __init__(self, listed_nouns: Mapping[str, str], listed_verbs: Mapping[str, str]) -> None:
        self.listed_nouns, self.listed_verbs = listed_nouns, listed_verbs

    def noun(self, word: str) -> Term | None:
        if self.listed_nouns.keys().isdisjoint((word, f"{word}s")):
            if word.startswith("non-") and (plain := self.noun(word.removeprefix("non-"))):
                return ~plain
            if word in ("thing", "things"):
                return None
        return Term(self._noun(word))

    def verb(self, word: str) -> Term:
        return Term(word)

    def name(self, written: str) -> str:
        """With a capital, so that it is no variable."""
        return written.title()

    def _noun(self, word: str) -> str:
        return word


class Vocabulary(AsSpelt):
    """Calls each noun by its singular and each verb by its plain form, unless the lexicon spells it."""

    def __init__(
        self, first: AsSpelt, sentences: Sequence[Tokens], nouns: Collection[str], verbs: Collection[str]
    ) -> None:
        super().__init__(first.listed_nouns, first.listed_verbs)
        self._names: dict[str, str] = {}
        self._before: dict[str, set[str]] = {}
        """For each spelling, the words that it follows."""
        self._written: dict[str, str] = {}
        for sentence in sentences:
            before = ""
            for word, written, _ in sentence.tokens:
                word = word if word in nouns else word.removeprefix("non-")
                self._before.setdefault(word, set()).add(before)
                if before and not sentence.text.isupper():  # A sentence's first word has a capital anyway.
                    self._written.setdefault(word, written[-len(word) :])
                before = before if word == "not" else word
        self.nouns, self._singulars = self._linked_nouns(nouns)
        self.verbs = self._linked_verbs(verbs)

    def verb(self, word: str) -> Term:
        return Term(self.verbs.get(word, word))

    def name(self, written: str) -> str:
        spelling = written if written[0].isupper() and not written.isupper() else super().name(written)
        return self._names.setdefault(fold(written), spelling)

    def noun_spelt_like(self, name: str) -> str | None:
        return self.nouns.get(word := fold(name)) or next(
            (self.nouns[one] for one in plurals_of(word) if one in self.nouns), None
        )

    @cached_property
    def forms(self) -> WordForms:
        counted = {
            noun
            for word, noun in self.nouns.items()
            if not self._before[word].isdisjoint([*DETERMINERS, ""]) or word != fold(self._singulars[noun])
        }
        words = self._before.keys()
        personal = not words.isdisjoint(_PERSONAL) or words.isdisjoint(_IMPERSONAL)
        return WordForms(self._singulars, set(self.nouns.values()) - counted, personal)

    def _noun(self, word: str) -> str:
        return self.nouns.get(word, word)

    def _linked_nouns(self, nouns: Collection[str]) -> tuple[dict[str, str], dict[str, str]]:
        """From each spelling to its noun, and from each noun to its singular."""
        known_singular = {word for word in nouns if not self._before[word].isdisjoint(_BEFORE_A_SINGULAR)}
        of_plural = {plural: word for word in sorted(nouns) for plural in plurals_of(word)}
        groups: dict[str, list[str]] = {}
        for word in sorted(nouns):
            if word.removesuffix("s") in nouns and word.endswith("s") and word not in known_singular:
                singular = word.removesuffix("s")
            else:
                singular = (
                    word if word in known_singular else of_plural.get(word) or self._singular(word, of_plural, nouns)
                )
            groups.setdefault(singular, []).append(word)
        found, singulars = {}, {}
        for singular, words in groups.items():
            is_capital = any(self._written.get(word, word)[0].isupper() for word in words)
            spelt = self._written.get(singular, singular.capitalize() if is_capital else singular)
            for word in words:
                candidates = (word, singular, *words, *sorted(plurals_of(singular)))
                noun = found[word] = next(
                    (self.listed_nouns[one] for one in candidates if one in self.listed_nouns), spelt
                )
                singulars[noun] = spelt
        return found, singulars

    @staticmethod
    def _singular(word: str, of_plural: Mapping[str, str], nouns: Collection[str]) -> str:
        """A word whose plural is here too is a singular, however it ends."""
        return word if any(of_plural.get(other) == word for other in nouns) else singular_of(word)

    def _linked_verbs(self, verbs: Collection[str]) -> dict[str, str]:
        plain = {third_person_of(word): word for word in (*self.listed_verbs, *sorted(verbs))}
        found = {word: word if word in self.listed_verbs else plain.get(word) or plain_form_of(word) for word in verbs}
        return {
            word: self.listed_verbs.get(own) or self.listed_verbs.get(third_person_of(own), own)
            for word, own in found.items()
        }


def look_alikes(words: Collection[str], others: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Pairs that may be one word in two spellings: of `words`, or one of those and one of `others`."""
    earlier = {fold(word): word for word in others}
    for word in sorted(set(words) - set(others)):
        if len(word) > 3 and not word[-1].isdigit():  # Numbered words are meant to differ.
            yield from ((earlier[match], word) for match in get_close_matches(fold(word), earlier, 1, _ALIKE))
        earlier[fold(word)] = word

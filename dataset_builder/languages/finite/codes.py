"""Arrays of sentence codes, for the two finite languages. See slots.py for what a code and a literal are.

`literal >> 1` is the position of a slot's word, and `literal & 1` tells whether it is negated.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import ClassVar

import numpy as np

from dataset_builder.languages.columns import Columns, Pairs, written
from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.languages.sentence import Sentence
from dataset_builder.lexicon.lexicon import WordTable
from dataset_builder.logic.relations import Relation
from dataset_builder.support.arrays import ArrayMemo, Ints, elementwise

_FEW = 50
"""For so few sentences, templates cost more than they save."""


class CodeColumns(Columns, ABC):
    """Holds each sentence as its code, and works on the codes without making `Sentence` objects."""

    language: SlotLanguage
    noun_slots: ClassVar[tuple[int, ...]]

    def of(self, sentences: Iterable[Sentence]) -> Ints:
        return np.fromiter(map(self.language.encode, sentences), np.int64)

    def sentences(self, column: Ints) -> list[Sentence]:
        return list(map(self.language.sentence, column.tolist()))

    def identities(self, column: Ints) -> Ints:
        return column

    @abstractmethod
    def paraphrase_keys(self, column: Ints) -> Ints:
        """A number below `code_count` for each sentence, which is the same for paraphrases."""

    def written(self, column: Ints, substitution: Mapping[str, str]) -> list[list[str]]:
        language = self.language
        distinct, rows = np.unique(column, return_inverse=True)
        literals = language.literals(distinct)
        # A skeleton is a sentence's code with each lexicon word put to the first, so only its signs are left.
        skeletons = language.code(
            literal & 1 if slot.table else literal for slot, literal in zip(language.slots, literals, strict=True)
        )
        words = [
            np.array([substitution.get(word, word) for word in choices], object)[literal >> 1]
            for choices, literal in zip(language.words, literals, strict=True)
        ]
        texts = [
            _template(language, skeleton).format(*its_words).split("\t")
            for skeleton, *its_words in zip(skeletons.tolist(), *words, strict=True)
        ]
        return list(np.array(texts, object)[rows].T.tolist())

    def texts(self, column: Ints) -> list[str]:
        return super().texts(column) if len(column) > _FEW else list(map(str, self.sentences(column)))

    def patterns(self, pairs: Pairs) -> list[str]:
        """Each pair's pattern, worked out once for each distinct `pattern_keys`."""
        _, examples, rows = np.unique(self.pattern_keys(pairs), return_index=True, return_inverse=True)
        names = super().patterns(pairs[examples])
        return [names[row] for row in rows.tolist()]

    def pattern_keys(self, pairs: Pairs) -> Ints:
        """A number that pairs of one pattern share. Here it tells how the two words in each slot are related."""
        keys, language = np.zeros(len(pairs), np.int64), self.language
        sides = language.literals(pairs.premises), language.literals(pairs.hypotheses)
        for slot, left, right in zip(language.slots, *sides, strict=True):
            if slot.table:
                keys = keys * len(Relation) + word_relations(language.lexicon[slot.table])(left >> 1, right >> 1)
        return keys

    def without_nouns(self, column: Ints) -> Ints:
        literals = enumerate(self.language.literals(column))
        return self.language.code(literal & 1 if slot in self.noun_slots else literal for slot, literal in literals)

    def shared_places(self, pairs: Pairs) -> Ints:
        left, right = (np.array(self.language.literals(side)) >> 1 for side in (pairs.premises, pairs.hypotheses))
        places: Ints = (1 << np.arange(len(left))) @ (left == right)
        return places


@lru_cache(maxsize=512)
def _template(language: SlotLanguage, skeleton: int) -> str:
    """The three written forms of a skeleton, parted by tabs, with a placeholder for each word of the lexicon."""
    slots = enumerate(zip(language.slots, language.sentence(skeleton).terms, strict=True))
    terms = tuple(term._replace(word=f"{{{index}}}") if slot.table else term for index, (slot, term) in slots)
    # A formula has the placeholders in quotes, which no word of a lexicon needs.
    return "\t".join(written(language.sentence_class(terms), {})).replace('"', "")


def pair_codes(language: SlotLanguage, pairs: Pairs) -> Ints:
    """One number for each ordered pair of sentences."""
    return pairs.premises * language.code_count + pairs.hypotheses


@lru_cache(maxsize=8)
def synonyms(table: WordTable) -> Ints:
    """For each literal, the first one that is equivalent to it."""
    return np.array(table.theory.synonyms())


@lru_cache(maxsize=16)
def word_relations(table: WordTable) -> Callable[[Ints, Ints], Ints]:
    """A function that gives the relation of two words, and works on arrays of their positions."""
    count = len(table.words)
    memo = ArrayMemo(elementwise(lambda key: table.relation(table.words[key // count], table.words[key % count])))
    return lambda left, right: memo(left * count + right)


def replace_one_word(language: SlotLanguage, pairs: Pairs, noise: Ints) -> tuple[Ints, Ints]:
    """Each pair with one word of one sentence replaced. The random numbers in `noise` choose the slot and the word."""
    slots = len(language.words)
    literals = np.array(language.literals(pairs.premises) + language.literals(pairs.hypotheses))
    noise, slot = np.divmod(noise, 2 * slots)  # One of the slots of both sentences.
    choices = np.array([len(words) for words in language.words * 2])[slot]
    shift = 1 + noise % np.maximum(choices - 1, 1)  # So many words further on in the list, going round.
    rows = np.arange(len(pairs))
    literals[slot, rows] = (literals[slot, rows] + 2 * shift) % (2 * choices)
    return language.code(literals[:slots]), language.code(literals[slots:])

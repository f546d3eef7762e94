"""Many sentences at once, as arrays. This is what the leak checks, the audit and the writer ask of a language.

A split may have millions of rows, so each language chooses how to store a sentence: as a number, or as text.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.formulas import with_words
from dataset_builder.logic.notation import readable
from dataset_builder.logic.relations import Relation
from dataset_builder.support.arrays import Bools, Ints

Column = NDArray[Any]
"""One entry for each sentence. Only the language's own `Columns` knows what an entry is."""
Keys = NDArray[Any]
"""Numbers, strings or tuples of strings, which can be sorted and compared."""


@dataclass(frozen=True)
class Pairs:
    """Labelled pairs, as three arrays of one length. It can be indexed and sliced like an array."""

    premises: Column
    hypotheses: Column
    labels: Ints

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Ints | Bools | slice) -> "Pairs":
        return Pairs(self.premises[which], self.hypotheses[which], self.labels[which])

    def __iter__(self) -> Iterator[tuple[Any, Any, int]]:
        return zip(self.premises.tolist(), self.hypotheses.tolist(), self.labels.tolist(), strict=True)

    @staticmethod
    def concatenate(parts: Iterable["Pairs"]) -> "Pairs":
        nothing = np.empty(0, np.int64)
        arrays = [(nothing, nothing, nothing), *((part.premises, part.hypotheses, part.labels) for part in parts)]
        return Pairs(*map(np.concatenate, zip(*arrays, strict=True)))


class LanguageTraits(Protocol):
    """The part of a `Language` that `Columns` uses."""

    @property
    def vocabulary(self) -> dict[str, str]: ...

    def paraphrase_key(self, sentence: Sentence) -> str: ...

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str: ...


class Columns:
    """Operations on arrays of sentences. This default loops over `Sentence` objects, and a language may be faster."""

    def __init__(self, language: LanguageTraits) -> None:
        self.language = language

    def of(self, sentences: Iterable[Sentence]) -> Column:
        """The sentences as a column."""
        return np.fromiter(sentences, object)

    def sentences(self, column: Column) -> list[Sentence]:
        return list(column)

    def pairs(self, rows: Iterable[tuple[Sentence, Sentence, int]]) -> Pairs:
        premises, hypotheses, labels = list(zip(*rows, strict=True)) or ((), (), ())
        return Pairs(self.of(premises), self.of(hypotheses), np.array(labels, np.int64))

    def rows(self, pairs: Pairs) -> Iterator[tuple[Sentence, Sentence, Relation]]:
        labels = map(Relation, pairs.labels.tolist())
        return zip(self.sentences(pairs.premises), self.sentences(pairs.hypotheses), labels, strict=True)

    def identities(self, column: Column) -> Keys:
        """A key for each sentence, which is equal for sentences with the same words."""
        return self._each(str, column)

    def paraphrase_keys(self, column: Column) -> Keys:
        return self._each(self.language.paraphrase_key, column)

    def negation_keys(self, column: Column) -> Keys:
        """A key that a sentence shares with its negation and with their paraphrases, as far as the
        language can tell.
        """
        return self.paraphrase_keys(column)

    def pair_identities(self, pairs: Pairs, mirrored: bool = False) -> Keys:
        """A key for each pair, which is equal for the same two sentences in the same order."""
        left, right = self.identities(pairs.premises), self.identities(pairs.hypotheses)
        return _joined(right, left) if mirrored else _joined(left, right)

    def pair_keys(self, pairs: Pairs, up_to_negation: bool = False) -> Keys:
        """The one definition of "the same pair", for drawing splits, for the leak checks and for the audit.

        A pair, its mirror and their paraphrases have the same key. With `up_to_negation`, so do those pairs with
        either sentence negated. The label of each follows from that of any other.
        """
        key = self.negation_keys if up_to_negation else self.paraphrase_keys
        left, right = key(pairs.premises), key(pairs.hypotheses)
        return _joined(np.minimum(left, right), np.maximum(left, right))

    def written(self, column: Column, substitution: Mapping[str, str]) -> list[list[str]]:
        """Three lists: the sentences in plain words, bracketed, and as formulas."""
        by_sentence = (written(sentence, substitution) for sentence in self.sentences(column))
        return [list(texts) for texts in zip(*by_sentence, strict=True)]

    def patterns(self, pairs: Pairs) -> list[str]:
        return [self.language.pattern(*row) for row in self.rows(pairs)]

    def depths(self, pairs: Pairs) -> list[int]:
        return [max(premise.depth, hypothesis.depth) for premise, hypothesis, _ in self.rows(pairs)]

    def texts(self, column: Column) -> list[str]:
        return self.written(column, {})[0]

    def without_nouns(self, column: Column) -> Keys:
        """Each sentence with its nouns blanked out. The hypothesis-only shortcut uses it, as test
        sentences may be new.
        """
        blanks = {word: "_" for word, role in self.language.vocabulary.items() if role == "noun"}
        blanked = [" ".join(blanks.get(word, word) for word in text.split()) for text in self.texts(column)]
        return np.array(blanked, object)

    def shared_places(self, pairs: Pairs) -> Keys:
        """For each pair, the places at which its sentences have the same word, not counting `not`.

        The word-overlap shortcut guesses the label from that.
        """

        def places(premise: str, hypothesis: str) -> bytes:
            left, right = ([word for word in text.split() if word != "not"] for text in (premise, hypothesis))
            return bytes([word == other for word, other in zip(left, right, strict=False)])

        return np.fromiter(map(places, self.texts(pairs.premises), self.texts(pairs.hypotheses)), object, len(pairs))

    def _each(self, key: Callable[[Sentence], str], column: Column) -> Keys:
        return np.fromiter(map(key, self.sentences(column)), object, len(column))


def _joined(left: Keys, right: Keys) -> Keys:
    """One key for each ordered pair of keys. Numbers are joined by Szudzik's pairing function."""
    if left.dtype == object:
        return np.fromiter(zip(left.tolist(), right.tolist(), strict=True), object, len(left))
    return np.where(left < right, right * right + left, left * left + left + right)


def among(keys: Keys, others: Keys) -> Bools:
    """Whether each key is among the others. `np.isin` takes quadratic time on strings, and is slower on numbers too."""
    if keys.dtype != object:
        ordered = np.sort(others)
        return np.asarray(ordered.searchsorted(keys, "left") < ordered.searchsorted(keys, "right"))
    fewer, more = sorted((keys.tolist(), others.tolist()), key=len)
    shared = set(fewer).intersection(more)
    return np.fromiter((key in shared for key in keys), bool, len(keys))


def written(sentence: Sentence, substitution: Mapping[str, str]) -> tuple[str, str, str]:
    """The sentence in plain words, bracketed, and as a formula, with some words replaced."""
    if not substitution:
        return str(sentence), sentence.bracketed, sentence.formula_text
    plain, bracketed = (
        " ".join(substitution.get(word, word) for word in text.split()) for text in (str(sentence), sentence.bracketed)
    )
    return plain, bracketed, readable(with_words(sentence.formula, substitution))

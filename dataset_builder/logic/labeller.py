"""From text to labels, for either language."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from dataset_builder.arrays import Ints
from dataset_builder.errors import InputError, SentenceError
from dataset_builder.logic.bulk import NO_RELATION, decider_for
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.parser import Parser, parser_for
from dataset_builder.logic.problem import Problem
from dataset_builder.logic.relations import Relation
from dataset_builder.logic.semantics import Semantics

_MALFORMED = -1
_CHUNK = 1 << 16  # Keeps the intermediate arrays in the processor's cache.
_MAX_REMEMBERED_SENTENCES = 200_000


class _Codes(dict[object, int]):
    """Text → twice the sentence's code, plus its language's position. Each text is parsed once."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def __missing__(self, text: object) -> int:
        try:
            sentence = self._parser.parse(text)
        except SentenceError:
            return _MALFORMED
        if len(self) >= _MAX_REMEMBERED_SENTENCES:
            self.clear()
        languages = self._parser.languages
        code = self[text] = 2 * languages[sentence.grammar].encode(sentence) + list(languages).index(sentence.grammar)
        return code

    def of(self, texts: Sequence[object]) -> Ints:
        try:
            return np.fromiter(map(self.__getitem__, texts), np.int64, len(texts))
        except TypeError:  # Something unhashable, such as a list of words.
            return self.of([text if isinstance(text, str) else None for text in texts])


class Labeller:
    """Labels pairs under one lexicon and one semantics."""

    def __init__(self, lexicon: Lexicon, semantics: Semantics) -> None:
        self.lexicon = lexicon
        self.semantics = semantics
        self.parser = parser_for(lexicon)
        self._codes = _Codes(self.parser)
        self._deciders = [decider_for(language, semantics) for language in self.parser.languages.values()]

    def problem(self, premise: object, hypothesis: object) -> Problem:
        return Problem.read(premise, hypothesis, self.semantics, self.lexicon)

    def relation(self, premise: object, hypothesis: object) -> Relation:
        return self.problem(premise, hypothesis).relation()

    def relations(self, premises: Iterable[str], hypotheses: Iterable[str]) -> Ints:
        """The label id of each pair. The first pair that has none raises an error that names its index."""
        left, right = _as_list(premises), _as_list(hypotheses)
        if len(left) != len(right):
            raise InputError(f"There are {len(left):,} premises but {len(right):,} hypotheses.")
        labels = self.label_where_possible(left, right)
        for index in np.flatnonzero(labels == NO_RELATION)[:1]:
            error = self.refusal(left[index], right[index])
            raise type(error)(f"Pair at index {index}: {error}")
        return labels

    def label_where_possible(self, premises: Sequence[object], hypotheses: Sequence[object]) -> Ints:
        """Like `relations`, with NO_RELATION for a pair that has no label. `refusal` tells why."""
        labels = np.full(len(premises), NO_RELATION, np.int64)
        for start in range(0, len(labels), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            left, right = self._codes.of(premises[chunk]), self._codes.of(hypotheses[chunk])
            readable = (left != _MALFORMED) & (right != _MALFORMED)
            for position, decide in enumerate(self._deciders):
                chosen = readable & (left & 1 == position) & (right & 1 == position)
                if chosen.any():
                    labels[chunk][chosen] = decide(left[chosen] >> 1, right[chosen] >> 1)
        return labels

    def refusal(self, premise: object, hypothesis: object) -> InputError:
        try:
            relation = self.relation(premise, hypothesis)
        except InputError as error:
            return error
        raise RuntimeError(f"{premise!r} and {hypothesis!r} have the label {relation.label} alone, but none in bulk.")


def _as_list(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise InputError("`relations` takes two sequences of sentences. For one pair, use `relation`.")
    if hasattr(texts, "to_pylist"):  # Arrow arrays yield their own scalars, not strings.
        return list(texts.to_pylist())
    return texts if isinstance(texts, list) else list(texts)


@lru_cache(maxsize=8)
def labeller_for(lexicon: Lexicon, semantics: Semantics) -> Labeller:
    """A shared labeller, so that repeated calls keep what it has worked out."""
    return Labeller(lexicon, semantics)

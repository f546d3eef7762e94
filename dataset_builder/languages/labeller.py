"""From text to labels, in any language."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import compress

import numpy as np

from dataset_builder.languages.finite.slots import SlotLanguage
from dataset_builder.languages.language import Problem
from dataset_builder.languages.parser import Parser, parser_for
from dataset_builder.lexicon.lexicon import Lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.logic.relations import NO_RELATION, Relation
from dataset_builder.support.arrays import Ints
from dataset_builder.support.errors import InputError, SentenceError

_MALFORMED, _UNNUMBERED = -1, -2
"""These stand in for a code. A nested sentence is well formed, but has no number."""
_CHUNK = 1 << 16  # Keeps the intermediate arrays in the processor's cache.
_MAX_REMEMBERED_SENTENCES = 200_000


class _Codes(dict[object, int]):
    """A cache from text to sentence code. The code's lowest digit says which finite language the sentence is in."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self.languages = [language for language in parser.languages.values() if isinstance(language, SlotLanguage)]

    def __missing__(self, text: object) -> int:
        try:
            words = self._parser.words(text)
            language = self._parser.language_of(words)
            if not isinstance(language, SlotLanguage):
                return _UNNUMBERED
            sentence = self._parser.read(words, language)
        except SentenceError:
            return _MALFORMED
        if len(self) >= _MAX_REMEMBERED_SENTENCES:
            self.clear()
        code = self[text] = language.encode(sentence) * len(self.languages) + self.languages.index(language)
        return code

    def of(self, texts: Sequence[object]) -> Ints:
        try:
            return np.fromiter(map(self.__getitem__, texts), np.int64, len(texts))
        except TypeError:  # Something unhashable, such as a list of words.
            return self.of([text if isinstance(text, str) else None for text in texts])

    def of_pairs(self, premises: Sequence[object], hypotheses: Sequence[object]) -> tuple[Ints, Ints]:
        """The codes of both sides. A pair whose premise has no number is read again later, so its hypothesis is
        skipped.
        """
        left = self.of(premises)
        numbered = left != _UNNUMBERED
        if numbered.all():
            return left, self.of(hypotheses)
        right = left.copy()
        right[numbered] = self.of(list(compress(hypotheses, numbered.tolist())))
        return left, right


class Labeller:
    """Labels pairs under one lexicon and one semantics. It works on arrays where a language numbers its sentences."""

    def __init__(self, lexicon: Lexicon, semantics: Semantics) -> None:
        self.semantics = semantics
        self.parser = parser_for(lexicon)
        self._codes = _Codes(self.parser)
        self._deciders = [language.bulk_decider(semantics) for language in self._codes.languages]

    def problem(self, premise: object, hypothesis: object) -> Problem:
        return self.parser.problem(premise, hypothesis, self.semantics)

    def relation(self, premise: object, hypothesis: object) -> Relation:
        return self.problem(premise, hypothesis).relation()

    def relations(self, premises: Iterable[str], hypotheses: Iterable[str]) -> Ints:
        """The label id of each pair. The first pair that has none raises an error that names its index."""
        left, right = _as_list(premises), _as_list(hypotheses)
        if len(left) != len(right):
            raise InputError(f"There are {len(left):,} premises but {len(right):,} hypotheses.")
        labels = self.label_where_possible(left, right)
        unlabelled = np.flatnonzero(labels == NO_RELATION)
        if len(unlabelled):
            index = unlabelled[0]
            error = self.refusal(left[index], right[index])
            raise type(error)(f"Pair at index {index}: {error}")
        return labels

    def label_where_possible(self, premises: Sequence[object], hypotheses: Sequence[object]) -> Ints:
        """Like `relations`, with NO_RELATION for a pair that has no label. `refusal` tells why."""
        labels = np.full(len(premises), NO_RELATION, np.int64)
        for start in range(0, len(labels), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            left, right = self._codes.of_pairs(premises[chunk], hypotheses[chunk])
            lower = np.minimum(left, right)
            for row in (start + np.flatnonzero(lower == _UNNUMBERED)).tolist():
                with suppress(InputError):
                    labels[row] = self.relation(premises[row], hypotheses[row])
            count = len(self._deciders)  # The next two lines are `divmod`, which is several times slower on arrays.
            left_codes, right_codes = left // count, right // count
            left_languages, right_languages = left - left_codes * count, right - right_codes * count
            for position, decide in enumerate(self._deciders):
                chosen = (lower >= 0) & (left_languages == position) & (right_languages == position)
                if chosen.any():
                    labels[chunk][chosen] = decide(left_codes[chosen], right_codes[chosen])
        return labels

    def refusal(self, premise: object, hypothesis: object) -> InputError:
        """The error that says why a pair has no label."""
        try:
            relation = self.relation(premise, hypothesis)
        except InputError as error:
            return error
        raise RuntimeError(f"{premise!r} and {hypothesis!r} have the label {relation.label} alone, but none in bulk.")


def _as_list(texts: Iterable[str]) -> list[str]:
    if hasattr(texts, "to_pylist"):  # Arrow arrays yield their own scalars, not strings.
        return list(texts.to_pylist())
    return texts if isinstance(texts, list) else list(texts)


@lru_cache(maxsize=8)
def labeller_for(lexicon: Lexicon, semantics: Semantics) -> Labeller:
    """A shared labeller, so that repeated calls keep what it has worked out."""
    return Labeller(lexicon, semantics)

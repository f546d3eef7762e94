"""Holds many nested sentences as text, with the few facts that the leak checks and the writer need of each.

Syntax trees take several times the memory, and are slow to send from one process to another.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from dataset_builder.languages.columns import Column, Columns, Keys, Pairs
from dataset_builder.languages.language import Language
from dataset_builder.languages.nested.syntax.constructions import Survey, pattern, survey
from dataset_builder.languages.nested.syntax.sentences import statement_of
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.words import Words


class SentenceEntry(NamedTuple):
    text: str
    bracketed: str
    formula: str
    paraphrase_key: str
    survey: Survey


def entry_of(language: Language, sentence: Sentence) -> SentenceEntry:
    bracketed = sentence.bracketed
    text = bracketed.replace("( ", "").replace(" )", "")
    paraphrase_key = language.paraphrase_key(sentence)
    return SentenceEntry(text, bracketed, sentence.formula_text, paraphrase_key, survey(statement_of(sentence)))


class NestedColumns(Columns):
    language: Language

    def of(self, sentences: Iterable[Sentence]) -> Column:
        return np.fromiter((entry_of(self.language, sentence) for sentence in sentences), object)

    def sentences(self, column: Column) -> list[Sentence]:
        return [self._parsed(entry) for entry in column]

    def identities(self, column: Column) -> Keys:
        return np.fromiter((entry.text for entry in column), object, len(column))

    def paraphrase_keys(self, column: Column) -> Keys:
        return np.fromiter((entry.paraphrase_key for entry in column), object, len(column))

    def negation_keys(self, column: Column) -> Keys:
        """The paraphrase keys without their first character, which says whether the sentence is denied."""
        return np.fromiter((entry.paraphrase_key[1:] for entry in column), object, len(column))

    def written(self, column: Column, substitution: Mapping[str, str]) -> list[list[str]]:
        if substitution:
            return super().written(column, substitution)
        return [self.texts(column), [entry.bracketed for entry in column], [entry.formula for entry in column]]

    def patterns(self, pairs: Pairs) -> list[str]:
        return [pattern(premise.survey, hypothesis.survey) for premise, hypothesis, _ in pairs]

    def depths(self, pairs: Pairs) -> list[int]:
        return [max(premise.survey.depth, hypothesis.survey.depth) for premise, hypothesis, _ in pairs]

    def texts(self, column: Column) -> list[str]:
        return [entry.text for entry in column]

    def _parsed(self, entry: SentenceEntry) -> Sentence:
        return self.language.read(Words(entry.text, {}))

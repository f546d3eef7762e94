"""Labelled pairs as arrays, the splits that hold them, and what a build asks for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from dataset_builder.arrays import Bools, Ints
from dataset_builder.logic.lexicon import Lexicon, builtin_lexicon
from dataset_builder.logic.meanings import pair_meanings
from dataset_builder.logic.sentences import Language
from dataset_builder.workers import Progress, Workers, silent


@dataclass(frozen=True)
class Pairs:
    """Three parallel arrays: two of sentence codes, one of label ids."""

    premises: Ints
    hypotheses: Ints
    labels: Ints

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Ints | Bools | slice) -> "Pairs":
        return Pairs(self.premises[which], self.hypotheses[which], self.labels[which])

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        return zip(self.premises.tolist(), self.hypotheses.tolist(), self.labels.tolist(), strict=True)

    def keys(self, language: Language) -> Ints:
        """One number for each ordered pair of sentences."""
        return self.premises * language.code_count + self.hypotheses

    def meanings(self, language: Language) -> Ints:
        return pair_meanings(language, self.premises, self.hypotheses)

    def mirrored_keys(self, language: Language) -> Ints:
        return self.hypotheses * language.code_count + self.premises

    @staticmethod
    def concatenate(parts: Iterable["Pairs"]) -> "Pairs":
        columns = [np.stack([part.premises, part.hypotheses, part.labels]) for part in parts]
        return Pairs(*np.concatenate([np.empty((3, 0), np.int64), *columns], axis=1))


@dataclass(frozen=True)
class Split:
    language: Language
    pairs: Pairs
    related: Pairs | None = None
    """For each row, the pair whose id goes in `related_id`."""
    substitution: Mapping[str, str] = field(default_factory=dict)
    """Words to replace when the rows are written out."""

    def rows(self, start: int, stop: int) -> "Split":
        related = None if self.related is None else self.related[start:stop]
        return replace(self, pairs=self.pairs[start:stop], related=related)


Corpus = dict[str, Split]


@dataclass(frozen=True)
class Request:
    """`size` is the number of training rows. Workers and progress change no row."""

    seed: int = 0
    size: int | None = None
    lexicon: Lexicon = field(default_factory=builtin_lexicon)
    workers: Workers = field(default_factory=Workers, compare=False)
    progress: Progress = field(default=silent, compare=False)

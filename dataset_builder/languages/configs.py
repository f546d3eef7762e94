"""What a config is: a request goes in, and labelled splits come out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple

from dataset_builder.languages.columns import Pairs
from dataset_builder.languages.language import Language
from dataset_builder.lexicon.lexicon import Lexicon, builtin_lexicon
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.support.arrays import Bools
from dataset_builder.support.errors import InputError
from dataset_builder.support.progress import Progress, silent
from dataset_builder.support.workers import Workers

MAX_SIZE = 20_000_000

Role = Literal["train", "validation", "test", "few_shot"]
Depths = Sequence[int] | None
"""The depths of nesting to draw from, or None for the language's usual ones."""
Layout = Literal["pairs", "prompts", "tasks"]


def checked_size(size: int | None, default: int = 0) -> int:
    size = default if size is None else size
    if not 1 <= size <= MAX_SIZE:
        raise InputError(f"The size must be at least 1 and at most {MAX_SIZE:,}, not {size:,}.")
    return size


@dataclass(frozen=True)
class Request:
    """What a user asks of a config. `size` is the number of training rows. `workers` and `progress` change no row."""

    seed: int = 0
    size: int | None = None
    lexicon: Lexicon = field(default_factory=builtin_lexicon)
    workers: Workers = field(default_factory=Workers, compare=False)
    progress: Progress = field(default=silent, compare=False)


@dataclass(frozen=True)
class Split:
    """Labelled pairs, and how they are to be written."""

    language: Language
    pairs: Pairs
    role: Role
    twins: Pairs | None = None
    """For each row, the other row that differs from it by one word."""
    substitution: Mapping[str, str] = field(default_factory=dict)
    """Words to replace when the rows are written out."""
    within: str | None = None
    """The name of a split that has all these rows too."""
    matched_to: str | None = None
    """The name of the split whose depths, lengths and labels these rows were chosen to have."""
    more: "Split | None" = None
    """Further rows, in another language."""
    written: Sequence[Mapping[str, Any]] = ()
    """The whole rows of a split of tasks, which hold more than follows from their pairs."""

    @property
    def parts(self) -> list["Split"]:
        return [self, *self.more.parts] if self.more else [self]

    def rows(self, start: int, stop: int) -> "Split":
        twins = None if self.twins is None else self.twins[start:stop]
        return replace(self, pairs=self.pairs[start:stop], twins=twins)


Corpus = dict[str, Split]


class HeldOut(NamedTuple):
    """Marks the `rows` that have something which a `split` tests, and which training must therefore lack."""

    split: str
    reason: str
    rows: Bools


class Candidates(NamedTuple):
    """Pairs that prompts are chosen from, in random order."""

    related: Pairs
    near_misses: Pairs
    """Related pairs with one word replaced, whatever their label is then."""
    key: int
    """A random key for any further shuffling."""


@dataclass(frozen=True)
class Config(ABC):
    """A named way to draw splits, such as `fol-random`."""

    name: str
    description: str

    languages: ClassVar[tuple[str, ...]]
    options: ClassVar[frozenset[str]] = frozenset({"size", "lexicon"})
    """The parts of a request, beside the seed, that it follows."""
    is_slow: ClassVar[bool] = False
    """Whether it is worth starting worker processes even at the default size."""
    layout: ClassVar[Layout] = "pairs"
    """Which columns its rows have."""
    built_in: ClassVar[bool] = True
    """Whether it is in the table. Otherwise a user's program describes it."""

    @property
    def semantics(self) -> tuple[Semantics, ...]:
        """The semantics under each of which all its labels hold."""
        return (Semantics.COMPLETE,)

    @property
    def shares_sentences(self) -> bool:
        """Whether training, validation and test may have a sentence in common. They never have a pair."""
        return True

    def held_out(self, language: Language, pairs: Pairs, seed: int) -> Iterable[HeldOut]:
        """For each thing that a build with this seed keeps out of training, which of these pairs have it."""
        return ()

    def obstacle(self, lexicon: Lexicon) -> str | None:
        """Why this config cannot be drawn from a lexicon that is enough for its languages, or None if it can."""
        return None

    @abstractmethod
    def draw(self, language: Language, request: Request) -> Corpus:
        """Draws all the splits. `language` is the first of `languages`. The caller checks the result for leaks."""


@dataclass(frozen=True)
class DerivedConfig(Config):
    """Test splits that are made by substitution from another config's, and go with its training split."""

    source: Config

    @property
    def semantics(self) -> tuple[Semantics, ...]:
        return self.source.semantics

    @property
    def shares_sentences(self) -> bool:
        return self.source.shares_sentences

    def draw(self, language: Language, request: Request) -> Corpus:
        return self.derive(self.source.draw(language, request))

    @abstractmethod
    def derive(self, source: Corpus) -> Corpus:
        """The splits of this config, from those of its source."""

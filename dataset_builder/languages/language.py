"""What a language must say about itself. All code outside this folder goes through this interface.

The abstract methods are enough to label, explain and verify. With `configs`, the language is also built and audited.
numpy is imported only by the methods that need it, so that labelling one pair starts quickly.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from dataset_builder.dice import Dice
from dataset_builder.errors import InputError
from dataset_builder.languages.inflection import Inflection, builtin_inflection
from dataset_builder.languages.problem import Problem
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.words import Words
from dataset_builder.logic.axioms import Axiom
from dataset_builder.logic.formulas import axiom_formula, readable
from dataset_builder.logic.lexicon import Lexicon, fold
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.semantics import Semantics
from dataset_builder.logic.theory import AxiomSet
from dataset_builder.logic.worlds import World

if TYPE_CHECKING:
    from dataset_builder.languages.columns import Columns, Pairs
    from dataset_builder.languages.configs import Candidates, Config, Request
    from dataset_builder.languages.whole import WholeLanguage

Solver = Callable[[Sentence, Sentence], Relation]


class Language(ABC):
    """A grammar and its meaning, over the words of one lexicon."""

    name: ClassVar[str]
    shape: ClassVar[str]
    """The grammar in brief, for the message about a malformed sentence."""
    tables: ClassVar[tuple[str, ...]]
    """The lexicon's tables that it takes words from."""
    keywords: ClassVar[Mapping[str, str]]
    """Its own words but `not`, each with its part of speech."""
    example: ClassVar[tuple[str, str]]
    """A pair in the built-in words."""
    readings: ClassVar[tuple[Semantics, ...]] = (Semantics.COMPLETE,)
    """The semantics that it tells apart."""
    is_recursive: ClassVar[bool] = False
    """Whether its clauses nest. Its rows then have a `depth`."""
    patterns_are_families: ClassVar[bool] = False
    """Whether the rows of one pattern are one inference in other words, so that error bars must take them together."""
    negation_is_a_leak: ClassVar[bool] = False
    """Whether its built-in configs keep a pair in the same split as that pair with a sentence negated."""
    card_notes: ClassVar[str] = ""
    """For the dataset card: the assumptions behind its labels, in Markdown."""
    prompt_note: ClassVar[str] = ""
    """For a prompt: how to read its English."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @classmethod
    def over(cls, lexicon: Lexicon) -> Self:
        """A shared instance, which keeps what it has worked out."""
        language: Self = _shared(cls, lexicon)
        return language

    def __reduce__(self) -> tuple[Any, ...]:
        return self.over, (self.lexicon,)

    @classmethod
    def obstacle(cls, lexicon: Lexicon) -> str | None:
        """Why this lexicon cannot serve the language, if it cannot."""
        return None if all(table in lexicon for table in cls.tables) else f"has no words for the {cls.name} language"

    @cached_property
    def vocabulary(self) -> dict[str, str]:
        """Every word but `not`, in a fixed order, with its part of speech."""
        return {**self.keywords, **{word: table.removesuffix("s") for word, table in self.table_of.items()}}

    @cached_property
    def table_of(self) -> dict[str, str]:
        return {word: table for table in self.tables for word in self.lexicon[table].words}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """From each word's folded form to the word."""
        return {fold(word): word for word in self.vocabulary}

    # Reading

    def resemblance(self, words: Words) -> float:
        """How much these words look like one of its sentences. The language that scores highest reads them."""
        return sum(word in self.spellings for word in words.folded)

    @abstractmethod
    def read(self, words: Words) -> Sentence:
        """Raises `words.expected(...)` or `words.fault(...)` where the sentence goes wrong."""

    def check_pair(self, premise: Sentence, hypothesis: Sentence) -> None:  # noqa: B027 (Most languages take any two.)
        """Raises `SentenceError` if two of its sentences do not form a pair."""

    def paraphrase_key(self, sentence: Sentence) -> str:
        """The same for two sentences that leak checks must treat as one."""
        return str(sentence)

    def respelt(self, sentence: Sentence, dice: Dice) -> Sentence:
        """A random paraphrase, with the same key and the same constructions."""
        raise InputError(f"The {self.name} language has no way to respell its sentences.")

    # Deciding

    @abstractmethod
    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        """All that the pair's label takes for granted."""

    @abstractmethod
    def world(self, problem: Problem, case: Case) -> World | None:
        """A world in which the axioms and the case hold, or None if there is no such world."""

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        """That the case has no model. None if it has one, or if the language leaves proofs to the general provers."""
        return None

    def has_model(self, problem: Problem, case: Case) -> bool:
        return self.world(problem, case) is not None

    def impossible_cases(self, problem: Problem) -> frozenset[Case]:
        return frozenset(case for case in CASES if not self.has_model(problem, case))

    def problem(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics = Semantics.COMPLETE) -> Problem:
        self.check_pair(premise, hypothesis)
        return Problem(self, premise, hypothesis, self.axioms(premise, hypothesis, semantics))

    @property
    def solvers(self) -> Mapping[str, Solver]:
        """Ways to answer that are not exact and need no training. The audit scores them, as lines to beat."""
        return {}

    # Writing

    @cached_property
    def inflection(self) -> Inflection:
        return builtin_inflection()

    def english(self, sentence: Sentence, substitution: Mapping[str, str]) -> str:
        """The sentence in English that has one reading, with some words replaced."""
        return " ".join(substitution.get(word, word) for word in sentence.words)

    def axiom_in_english(self, axiom: Axiom, substitution: Mapping[str, str]) -> str:
        return readable(axiom_formula(axiom.substituted(substitution)))

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str:
        """The row's `pattern`: the kind of pair that it is, by which scores are broken down."""
        return self.name

    # Sampling

    @classmethod
    def configs(cls) -> Sequence["Config"]:
        """The configs that draw its pairs."""
        return ()

    def fresh_pairs(self, key: int, depth: int | None) -> Iterator["Pairs"]:
        """Labelled pairs like those of its training splits, in batches, until it runs out. They may repeat."""
        raise InputError(f"The {self.name} language draws no pairs but those of its configs.")

    def near_miss(self, dice: Dice, depth: int, label: Relation) -> tuple[Sentence, Sentence] | None:
        """Two sentences that are a few words apart and have this label. None if a few tries find no such pair."""
        raise NotImplementedError(f"The {self.name} language draws no pairs for tasks.")

    def prompt_candidates(self, request: "Request") -> "Candidates":
        raise NotImplementedError(f"The {self.name} language draws no pairs for prompts.")

    @cached_property
    def columns(self) -> "Columns":
        """How many of its sentences are held and written at once."""
        from dataset_builder.languages.columns import Columns

        return Columns(self)

    def whole(self, max_sentences: int) -> "WholeLanguage | None":
        """All its sentences, if it is a language that models are scored on in full."""
        return None


@lru_cache(maxsize=18)
def _shared(kind: Any, lexicon: Lexicon) -> Any:
    return kind(lexicon)

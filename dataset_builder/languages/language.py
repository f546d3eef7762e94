"""The `Language` interface, which says how sentences are read, decided and put into English. A `Problem` is one pair.

A language needs only its two abstract methods to be labelled, explained and verified, since the engine can decide any
sentence's formula. The others have defaults. What makes a language a dataset is in generators.py.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from dataset_builder.engine.reasoner import Reasoner, Refuted, Satisfied, Unknown
from dataset_builder.english.words.word_forms import WordForms
from dataset_builder.english.writing.phrases import as_sentence
from dataset_builder.english.writing.proof_text import worded
from dataset_builder.english.writing.scenes import Narrator, Scene
from dataset_builder.english.writing.scoped import HOW_TO_READ, scoped
from dataset_builder.english.writing.voices import English
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.words import Words
from dataset_builder.lexicon.axioms import Axiom, axiom_formula
from dataset_builder.lexicon.lexicon import Lexicon, builtin_lexicon, fold
from dataset_builder.lexicon.relevance import Link, relevant_links
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.lexicon.theory import AxiomSet, Theory
from dataset_builder.logic.formulas import Formula, Not, with_words
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.worlds import World
from dataset_builder.support.errors import NoRelationError

if TYPE_CHECKING:
    from dataset_builder.languages.columns import Columns

T = TypeVar("T")


class Language(ABC):
    """A grammar and its meaning, over the words of one lexicon."""

    name: ClassVar[str]
    shape: ClassVar[str]
    """The grammar in brief, for the message about a malformed sentence."""
    tables: ClassVar[tuple[str, ...]]
    """The lexicon's tables that it takes words from."""
    keywords: ClassVar[Mapping[str, str]]
    """Its own words other than `not`, each with its part of speech."""
    example: ClassVar[tuple[str, str]]
    """A pair in the built-in words."""
    readings: ClassVar[tuple[Semantics, ...]] = (Semantics.COMPLETE,)
    """The semantics that make a difference to it."""
    is_recursive: ClassVar[bool] = False
    """Whether its clauses nest. Its rows then have a `depth`."""
    patterns_are_families: ClassVar[bool] = False
    """Whether the rows of one pattern are one inference in other words, so that error bars must take them together."""
    negation_is_a_leak: ClassVar[bool] = False
    """Whether its configs keep a pair in the same split as that pair with a sentence negated."""
    card_notes: ClassVar[str] = ""
    """For the dataset card: the assumptions behind its labels, in Markdown."""
    prompt_note: ClassVar[str] = HOW_TO_READ
    """For a prompt: how to read its English."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @classmethod
    def over(cls, lexicon: Lexicon) -> Self:
        """The shared instance for a lexicon, so that its caches are reused."""
        language: Self = _shared(cls, lexicon)
        return language

    def __reduce__(self) -> tuple[Any, ...]:
        return self.over, (self.lexicon,)

    @classmethod
    def obstacle(cls, lexicon: Lexicon) -> str | None:
        """Why the lexicon cannot be used with this language, or None if it can."""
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
        """The sentence that the words make. Raises `words.expected(...)` or `words.fault(...)` where they go wrong."""

    def check_pair(self, premise: Sentence, hypothesis: Sentence) -> None:  # noqa: B027 (Most languages take any two.)
        """Raises `SentenceError` if two of its sentences do not form a pair."""

    def paraphrase_key(self, sentence: Sentence) -> str:
        """A key that is equal for two sentences which the leak checks must treat as paraphrases."""
        return str(sentence)

    # Deciding

    @abstractmethod
    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        """The background theory under which the pair is labelled."""

    def world(self, problem: "Problem", case: Case) -> World | None:
        """A world in which the axioms and the case hold, or None if there is no such world."""
        outcome = problem.outcome(case)
        return outcome.world() if isinstance(outcome, Satisfied) else None

    def proof(self, problem: "Problem", case: Case) -> Proof | None:
        """A proof that the case has no model. None if it has one, or if the engine cannot take the language."""
        outcome = problem.outcome(case)
        if not isinstance(outcome, Refuted):
            return None
        claims = enumerate(problem.claims(case))
        givens = {claim: f"{case.about(side)}: {self.voice.clause(claim)}." for side, claim in claims}
        return worded(outcome.proof(), self.voice, givens)

    def has_model(self, problem: "Problem", case: Case) -> bool:
        """Whether the case is possible. A language may have a quicker way to tell than building a world."""
        return self.world(problem, case) is not None

    def problem(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics = Semantics.COMPLETE) -> "Problem":
        self.check_pair(premise, hypothesis)
        return Problem(self, premise, hypothesis, self.axioms(premise, hypothesis, semantics))

    # Writing

    @cached_property
    def voice(self) -> English:
        """The voice in which its worlds and proofs are told. Only the built-in nouns are known to be people."""
        return English(WordForms(personal=self.lexicon == builtin_lexicon()))

    def scene(self, problem: "Problem", case: Case, world: World) -> Scene:
        """A world of the case in words, with the reason why each sentence is true or false in it."""
        narrator, claims = Narrator(world, self.voice, self.table_of), enumerate(problem.claims(case))
        return narrator.scene([f"{case.about(side)}: {narrator.why(claim)}." for side, claim in claims])

    def english(self, sentence: Sentence, substitution: Mapping[str, str]) -> str:
        """The sentence in English that has one reading, with some words replaced."""
        formula = with_words(sentence.formula, substitution) if substitution else sentence.formula
        return scoped(formula, self.voice.forms)

    def axiom_in_english(self, axiom: Axiom, substitution: Mapping[str, str]) -> str:
        return as_sentence(self.voice.clause(axiom_formula(axiom.substituted(substitution))))

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str:
        """The row's `pattern`: the kind of pair that it is, by which scores are broken down."""
        return self.name

    @cached_property
    def columns(self) -> "Columns":
        """Its sentences as arrays. Imported late, so that labelling one pair does not wait for numpy."""
        from dataset_builder.languages.columns import Columns

        return Columns(self)


@lru_cache(maxsize=18)
def _shared(kind: Any, lexicon: Lexicon) -> Any:
    return kind(lexicon)


@dataclass(frozen=True)
class Problem:
    """One pair with its axioms, ready to be decided."""

    language: Language
    premise: Sentence
    hypothesis: Sentence
    axioms: AxiomSet
    _cache: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def under(self, axioms: Iterable[Axiom]) -> "Problem":
        """The same pair with other axioms."""
        return Problem(self.language, self.premise, self.hypothesis, AxiomSet(axioms))

    @cached_property
    def words(self) -> dict[str, set[str]]:
        """The pair's own words, by table."""
        found: dict[str, set[str]] = {table: set() for table in self.language.tables}
        for word in self.premise.words + self.hypothesis.words:
            if table := self.language.table_of.get(word):
                found[table].add(word)
        return found

    @cached_property
    def theories(self) -> dict[str, Theory]:
        return {table: self.axioms.theory(table, words) for table, words in self.words.items()}

    @cached_property
    def links(self) -> list[Link]:
        """The axioms that are relevant to this pair, with chains of implications shortened."""
        return relevant_links(self.axioms, self.words)

    def cached(self, work: Callable[["Problem"], T]) -> T:
        """`work(self)`, computed once. A language uses this for what the four cases share."""
        if work not in self._cache:
            self._cache[work] = work(self)
        found: T = self._cache[work]
        return found

    def claims(self, case: Case) -> list[Formula]:
        """The formulas of the two sentences, each negated if the case makes it false."""
        return [either_way[value] for value, either_way in zip(case, self._either_way, strict=True)]

    @cached_property
    def _either_way(self) -> list[tuple[Formula, Formula]]:
        """For each sentence, its negation and itself. The reasoner must be given the same objects each time."""
        return [(Not(formula), formula) for formula in (self.premise.formula, self.hypothesis.formula)]

    def outcome(self, case: Case) -> Satisfied | Refuted | Unknown:
        """What the engine makes of the case."""
        if case not in self._cache:
            self._cache[case] = self._reasoner.decide(self.claims(case))
        found: Satisfied | Refuted | Unknown = self._cache[case]
        return found

    @cached_property
    def _reasoner(self) -> Reasoner:
        return Reasoner([*chain(*self._either_way)], self.axioms)

    def formulas(self, case: Case) -> list[Formula]:
        """The axioms and the two sentences. They can all be true exactly when the case is possible."""
        return [*map(axiom_formula, self.axioms), *self.claims(case)]

    def has_model(self, case: Case) -> bool:
        return self.language.has_model(self, case)

    def world(self, case: Case) -> World | None:
        return self.language.world(self, case)

    def proof(self, case: Case) -> Proof | None:
        return self.language.proof(self, case)

    def impossible_cases(self) -> frozenset[Case]:
        return frozenset(case for case in CASES if not self.has_model(case))

    def relation(self) -> Relation:
        """The pair's label. Raises `NoRelationError` if one of its sentences is always true or always false."""
        impossible = self.impossible_cases()
        found = Relation.ruling_out(impossible)
        if found is not None:
            return found
        sentence, value = next(
            (sentence, value)
            for side, sentence in enumerate((self.premise, self.hypothesis))
            for value in (True, False)
            if all(case in impossible for case in CASES if case[side] != value)
        )
        raise NoRelationError(
            f"The pair has no relation: under its axioms '{sentence}' is always {str(value).lower()}."
        )

"""What the two finite languages share: a sentence is a fixed row of slots, and so can be numbered.

The numbers let many sentences be handled as one array, and users never see them. A slot's *literal* is twice the
position of its word, plus one if that is negated. So where `Romans` is the third noun, `not Romans` is 5. A sentence's
*code* has its literals as digits, in a mixed radix.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from dataset_builder.languages.language import Language
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.words import Words
from dataset_builder.lexicon.axioms import Axiom
from dataset_builder.lexicon.lexicon import Lexicon, fold
from dataset_builder.lexicon.semantics import Semantics, axioms_between
from dataset_builder.logic.signed_words import SignedWord

if TYPE_CHECKING:
    from dataset_builder.support.arrays import Ints

Code = TypeVar("Code", int, "Ints")
BulkDecider = Callable[["Ints", "Ints"], "Ints"]
"""Gives the label id of each pair of codes. The two arrays broadcast."""


class Slot(NamedTuple):
    """A place in a sentence. It takes a word from a lexicon table, or else a quantifier."""

    role: str
    table: str | None = None
    negatable: bool = True


@dataclass(frozen=True)
class SlotSentence(Sentence):
    terms: tuple[SignedWord, ...]
    """The word in each slot, with its sign."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(str(self).split())

    def __str__(self) -> str:
        return " ".join(map(str, self.terms))


def terms_of(sentence: Sentence) -> tuple[SignedWord, ...]:
    if not isinstance(sentence, SlotSentence):
        raise TypeError(f"'{sentence}' is a {sentence.language} sentence, and has no slots.")
    return sentence.terms


def numbered(language: Language) -> "SlotLanguage":
    """The language, checked to be one whose sentences have codes."""
    if not isinstance(language, SlotLanguage):
        raise TypeError(f"The {language.name} language does not number its sentences.")
    return language


def shape_of(slots: Iterable[Slot]) -> str:
    return " ".join(f"[not] {slot.role.upper()}" if slot.negatable else slot.role.upper() for slot in slots)


class SlotLanguage(Language):
    """A language whose sentences all have the same slots."""

    slots: ClassVar[tuple[Slot, ...]]
    sentence_class: ClassVar[type[SlotSentence]]

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.quantifiers = tuple(self.keywords)
        self.words = [lexicon[slot.table].words if slot.table else self.quantifiers for slot in self.slots]
        """The words that each slot can take."""
        self.positions = [{fold(word): position for position, word in enumerate(words)} for words in self.words]
        self.radices = [2 * len(words) for words in self.words]
        """The number of literals of each slot."""
        self.strides = [prod(self.radices[slot + 1 :]) for slot in range(len(self.radices))]
        self.code_count = prod(self.radices)

    @abstractmethod
    def bulk_decider(self, semantics: Semantics) -> BulkDecider: ...

    def resemblance(self, words: Words) -> float:
        """Counts the words that fit their slot, and adds a half if the length is right."""
        in_place = sum([word in fitting for word, fitting in zip(words.without_not, self.positions, strict=False)])
        return in_place + 0.5 if len(words.without_not) == len(self.slots) else in_place

    def read(self, words: Words) -> SlotSentence:
        folded = [*words.folded, ""]
        terms = []
        index = 0
        for slot, choices, positions, by_literal in zip(
            self.slots, self.words, self.positions, self._terms, strict=True
        ):
            negated = slot.negatable and folded[index] == "not"
            if negated:
                index += 1
            if folded[index] not in positions:
                wanted = f"a {slot.role}" if slot.table else f"a quantifier ({', '.join(choices)})"
                raise words.expected(index, wanted, choices)
            terms.append(by_literal[2 * positions[folded[index]] + negated])
            index += 1
        words.require_end(index)
        return self.sentence_class(tuple(terms))

    def paraphrase_key(self, sentence: Sentence) -> str:
        return str(self.columns.paraphrase_keys(self.columns.of([sentence]))[0])

    def axioms_by_slot(self, premise: Sentence, hypothesis: Sentence) -> list[Axiom]:
        """The axioms of how the two sentences' words are related, slot by slot."""
        return [
            axiom
            for slot, left, right in zip(self.slots, terms_of(premise), terms_of(hypothesis), strict=True)
            if slot.table
            for axiom in axioms_between(self.lexicon[slot.table], left.word, right.word)
        ]

    def literals(self, code: Code) -> list[Code]:
        """The literal of each slot. It takes one code, or an array of them."""
        digits = []
        for radix in reversed(self.radices):
            rest = code // radix  # On arrays this is several times faster than `%`.
            digits.append(code - rest * radix)
            code = rest
        return digits[::-1]

    def code(self, literals: Iterable[Code]) -> Code:
        """The code of the sentence that has these literals. It is the inverse of `literals`."""
        code: Any = sum(literal * stride for literal, stride in zip(literals, self.strides, strict=True))
        return code

    def sentence(self, code: int) -> SlotSentence:
        return self.sentence_class(
            tuple([terms[literal] for terms, literal in zip(self._terms, self.literals(code), strict=True)])
        )

    def encode(self, sentence: Sentence) -> int:
        terms = zip(self.positions, terms_of(sentence), strict=True)
        return self.code(2 * positions[fold(term.word)] + term.negated for positions, term in terms)

    @cached_property
    def _terms(self) -> list[list[SignedWord]]:
        """For each slot, the term of each literal."""
        return [[SignedWord(word, negated) for word in words for negated in (False, True)] for words in self.words]

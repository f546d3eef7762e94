"""The grammars of the two languages, and their sentences as values and as numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from dataset_builder.logic.axioms import NOUNS, PREDICATES, VERBS, Term
from dataset_builder.logic.lexicon import Lexicon, fold

if TYPE_CHECKING:
    from dataset_builder.arrays import Ints

Code = TypeVar("Code", int, "Ints")


class Slot(NamedTuple):
    """A place in a sentence. It takes a word from a lexicon table, or else a quantifier."""

    role: str
    table: str | None = None
    negatable: bool = True


@dataclass(frozen=True, eq=False)
class Grammar:
    name: str
    quantifiers: tuple[str, ...]
    slots: tuple[Slot, ...]
    brackets: str
    phrases: tuple[tuple[int, int], ...]
    """The first and last slot of each phrase that spans several slots."""

    def __reduce__(self) -> str:
        # Grammars are compared by identity, which must survive the trip to a worker process.
        return "FOL" if self is FOL else "MONOTONICITY"

    @property
    def shape(self) -> str:
        return " ".join("[not] " * slot.negatable + slot.role.upper() for slot in self.slots)


_QUANTIFIER, _NOUN, _PREDICATE = Slot("quantifier"), Slot("noun", NOUNS), Slot("predicate", PREDICATES)

FOL = Grammar(
    name="first-order",
    quantifiers=("all", "some"),
    slots=(_QUANTIFIER, _NOUN, Slot("verb", VERBS), _QUANTIFIER, _NOUN),
    brackets="( ( {} {} ) ( {} ( {} {} ) ) )",
    phrases=((0, 1), (3, 4), (2, 4), (0, 4)),
)
MONOTONICITY = Grammar(
    name="monotonicity",
    quantifiers=("all", "some", "no", "most", "two", "three"),
    slots=(Slot("quantifier", negatable=False), _PREDICATE, _PREDICATE),
    brackets="( ( {} {} ) {} )",
    phrases=((0, 1), (0, 2)),
)
GRAMMARS = {grammar.name: grammar for grammar in (FOL, MONOTONICITY)}


class Sentence(NamedTuple):
    """One term for each slot of the grammar."""

    grammar: Grammar
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return " ".join(map(str, self.terms))

    @property
    def bracketed(self) -> str:
        return self.grammar.brackets.format(*(f"( {term} )" if term.negated else term.word for term in self.terms))


class Language:
    """A grammar with its words. Numbers each sentence, so that many can be handled as one array.

    A slot's literal is twice its word's position, plus one if negated. A sentence's code has
    its literals as digits.
    """

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self.grammar = grammar
        self.lexicon = lexicon
        self.words = [lexicon[slot.table].words if slot.table else grammar.quantifiers for slot in grammar.slots]
        self.positions = [{fold(word): position for position, word in enumerate(words)} for words in self.words]
        self.radices = [2 * len(words) for words in self.words]
        self.strides = [prod(self.radices[slot + 1 :]) for slot in range(len(self.radices))]
        self.code_count = prod(self.radices)
        self._terms = [[Term(word, negated) for word in words for negated in (False, True)] for words in self.words]

    def literals(self, code: Code) -> list[Code]:
        digits = []
        for radix in reversed(self.radices):
            rest = code // radix  # On arrays this is several times faster than `%`.
            digits.append(code - rest * radix)
            code = rest
        return digits[::-1]

    def code(self, literals: Iterable[Code]) -> Code:
        code: Any = sum(literal * stride for literal, stride in zip(literals, self.strides, strict=True))
        return code

    def sentence(self, code: int) -> Sentence:
        return Sentence(self.grammar, tuple(map(list.__getitem__, self._terms, self.literals(code))))

    def encode(self, sentence: Sentence) -> int:
        return self.code(
            2 * positions[fold(term.word)] + term.negated
            for positions, term in zip(self.positions, sentence.terms, strict=True)
        )


def languages_of(lexicon: Lexicon) -> dict[Grammar, Language]:
    """The languages that a lexicon has the words for."""
    return {
        grammar: Language(grammar, lexicon)
        for grammar in GRAMMARS.values()
        if all(slot.table in lexicon for slot in grammar.slots if slot.table)
    }

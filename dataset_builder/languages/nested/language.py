"""The nested language behind the `Language` interface."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from dataset_builder.languages.language import Language, Problem
from dataset_builder.languages.nested.pairs import NestedPair
from dataset_builder.languages.nested.syntax.constructions import pattern, survey
from dataset_builder.languages.nested.syntax.meaning import claim_of
from dataset_builder.languages.nested.syntax.reading import MAX_PHRASES, Reader, Terminals, terms_by_spelling
from dataset_builder.languages.nested.syntax.sentences import (
    NAME,
    QUANTIFIERS,
    NestedSentence,
    phrase_count,
    statement_of,
)
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.words import Words
from dataset_builder.lexicon.axioms import NOUNS, VERBS
from dataset_builder.lexicon.lexicon import Lexicon, fold
from dataset_builder.lexicon.semantics import Semantics
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.concepts import with_terms
from dataset_builder.logic.relations import Case, Relation
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.support.errors import InputError, SentenceError

if TYPE_CHECKING:
    from dataset_builder.languages.columns import Columns

_JOINING_WORDS = ("that", "both", "and", "either", "or")
_NOT_FIRST_ORDER = frozenset({"no", *_JOINING_WORDS})

_CARD_NOTES = """\
**Nested** sentences add relative clauses, `both … and`, `either … or` and `no` to the first-order ones.

- `that` belongs to the noun just before it. *Depth* is how deep `that` nests.
- Each quantifier and `not` has scope over what follows it in its clause, but a noun's `not` negates that noun alone.
  `or` is inclusive.
- The semantics is `complete`. It promises that there are Romans, but not that there are Romans that love some Germans,
  so `all` does not always entail `some`."""


class Nested(Language):
    name = NAME
    shape = (
        "NP VP\n    NP is [not] QUANTIFIER [not] NOUN, and then may have: that VP | that NP [not] VERB"
        "\n    VP is [not] VERB NP | both VP and VP | either VP or VP"
    )
    tables = (NOUNS, VERBS)
    keywords: ClassVar = dict.fromkeys(QUANTIFIERS, "quantifier") | {word: word for word in _JOINING_WORDS}
    example = (
        "all Europeans that like some children fear no Germans",
        "no Romans that love some children fear some Germans",
    )
    is_recursive = True
    negation_is_a_leak = True
    card_notes = _CARD_NOTES

    @classmethod
    def obstacle(cls, lexicon: Lexicon) -> str | None:
        if missing := super().obstacle(lexicon):
            return missing
        taken = [word for table in cls.tables for word in lexicon[table].words if fold(word) in _JOINING_WORDS]
        return f"has the word {taken[0]!r}, which the nested language needs for itself" if taken else None

    def resemblance(self, words: Words) -> float:
        """Leaves to the first-order language any sentence that it can read, as it is faster and also has `paper`."""
        return -1 if _NOT_FIRST_ORDER.isdisjoint(words.folded) else super().resemblance(words)

    def read(self, words: Words) -> NestedSentence:
        return NestedSentence(Reader(words, self._terms).statement())

    def check_pair(self, premise: Sentence, hypothesis: Sentence) -> None:
        count = phrase_count(statement_of(premise)) + phrase_count(statement_of(hypothesis))
        if count > MAX_PHRASES:
            raise SentenceError(f"The pair has {count} quantified phrases. The limit is {MAX_PHRASES}.")

    def paraphrase_key(self, sentence: Sentence) -> str:
        claim = claim_of(statement_of(sentence))
        if self._synonyms:
            claim = replace(claim, concept=with_terms(claim.concept, self._synonyms))
        return claim.key

    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        if semantics is not Semantics.COMPLETE:
            raise InputError(f"The {semantics} semantics has no meaning for a nested pair. Use complete, the default.")
        return self.lexicon.complete_axioms

    def has_model(self, problem: Problem, case: Case) -> bool:
        return problem.cached(_pair).has_model(case)

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str:
        return pattern(survey(statement_of(premise)), survey(statement_of(hypothesis)))

    @cached_property
    def columns(self) -> "Columns":
        from dataset_builder.languages.nested.entries import NestedColumns

        return NestedColumns(self)

    @cached_property
    def _terms(self) -> Terminals:
        return Terminals(*(terms_by_spelling(self.lexicon[table].words) for table in self.tables))

    @cached_property
    def _synonyms(self) -> dict[SignedWord, SignedWord]:
        """Maps each term to the first term of the lexicon that is equivalent to it, where that is another."""
        theories = (self.lexicon[table].theory for table in self.tables)
        return {
            theory.term(literal): theory.term(first)
            for theory in theories
            for literal, first in enumerate(theory.synonyms())
            if first != literal
        }


def _pair(problem: Problem) -> NestedPair:
    return NestedPair(statement_of(problem.premise), statement_of(problem.hypothesis), problem.axioms)

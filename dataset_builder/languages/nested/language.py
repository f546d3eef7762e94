"""The nested language behind the `Language` interface."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from dataset_builder.errors import InputError, SentenceError
from dataset_builder.languages.finite.slots import terms_of
from dataset_builder.languages.first_order.language import FirstOrder
from dataset_builder.languages.language import Language, Problem
from dataset_builder.languages.nested.pairs import NestedPair
from dataset_builder.languages.nested.proof.released_text import ReleasedText
from dataset_builder.languages.nested.syntax.concepts import normal_form, with_terms
from dataset_builder.languages.nested.syntax.constructions import pattern, survey
from dataset_builder.languages.nested.syntax.english import NOTE, English
from dataset_builder.languages.nested.syntax.reading import MAX_PHRASES, Reader, Vocabulary, terms_by_spelling
from dataset_builder.languages.nested.syntax.sentences import (
    NAME,
    QUANTIFIERS,
    NestedSentence,
    flat_statement,
    phrase_count,
    statement_of,
)
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.words import Words
from dataset_builder.logic.axioms import NOUNS, VERBS, Axiom, Term
from dataset_builder.logic.lexicon import Lexicon, fold
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case, Relation
from dataset_builder.logic.semantics import Semantics
from dataset_builder.logic.theory import AxiomSet
from dataset_builder.logic.worlds import Scene, World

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
    prompt_note = NOTE
    pair_class: ClassVar = NestedPair

    @classmethod
    def obstacle(cls, lexicon: Lexicon) -> str | None:
        if missing := super().obstacle(lexicon):
            return missing
        taken = [word for table in cls.tables for word in lexicon[table].words if fold(word) in _JOINING_WORDS]
        return f"has the word {taken[0]!r}, which the nested language needs for itself" if taken else None

    def resemblance(self, words: Words) -> float:
        """Leaves to the first-order language any sentence that it can read, as it is faster and also has `paper`."""
        return -1 if _NOT_FIRST_ORDER.isdisjoint(words.folded) else sum(map(self.spellings.__contains__, words.folded))

    def read(self, words: Words) -> NestedSentence:
        return NestedSentence(Reader(words, self._terms).statement())

    def check_pair(self, premise: Sentence, hypothesis: Sentence) -> None:
        count = phrase_count(statement_of(premise)) + phrase_count(statement_of(hypothesis))
        if count > MAX_PHRASES:
            raise SentenceError(f"The pair has {count} quantified phrases. The limit is {MAX_PHRASES}.")

    def paraphrase_key(self, sentence: Sentence) -> str:
        claim = normal_form(statement_of(sentence))
        return (claim._replace(concept=with_terms(claim.concept, self._synonyms)) if self._synonyms else claim).key

    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        if semantics is not Semantics.COMPLETE:
            raise InputError(f"The {semantics} semantics has no meaning for a nested pair. Use complete, the default.")
        return self.lexicon.complete_axioms

    def has_model(self, problem: Problem, case: Case) -> bool:
        return problem.cached(_pair).has_model(case)

    def world(self, problem: Problem, case: Case) -> World | None:
        return problem.cached(_pair).world(case)

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        return problem.cached(_pair).proof(problem, case)

    def scene(self, problem: Problem, case: Case, world: World) -> Scene:
        return problem.cached(_pair).scene(problem, case, world)

    def english(self, sentence: Sentence, substitution: Mapping[str, str]) -> str:
        assert not substitution, "No config replaces the words of nested sentences."
        return English(self.inflection).sentence(statement_of(sentence))

    def axiom_in_english(self, axiom: Axiom, substitution: Mapping[str, str]) -> str:
        text = ReleasedText(self.inflection).axiom(axiom.substituted(substitution) if substitution else axiom)
        return f"{text[0].upper()}{text[1:]}."

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str:
        return pattern(survey(statement_of(premise)), survey(statement_of(hypothesis)))

    @cached_property
    def columns(self) -> "Columns":
        from dataset_builder.languages.nested.entries import NestedColumns

        return NestedColumns(self)

    @cached_property
    def _terms(self) -> Vocabulary:
        return Vocabulary(*(terms_by_spelling(self.lexicon[table].words) for table in self.tables))

    @cached_property
    def _synonyms(self) -> dict[Term, Term]:
        """Maps each term to the first term of the lexicon that is equivalent to it, where that is another."""
        theories = (self.lexicon[table].theory for table in self.tables)
        return {
            theory.term(literal): theory.term(first)
            for theory in theories
            for literal, first in enumerate(theory.synonyms())
            if first != literal
        }


def _pair(problem: Problem) -> NestedPair:
    assert isinstance(problem.language, Nested)
    return problem.language.pair_class(statement_of(problem.premise), statement_of(problem.hypothesis), problem.axioms)


class FirstOrderWithProofs(FirstOrder):
    """The first-order decider gives no reason that a person could follow. Its sentences are nested ones of depth 0,
    so the nested decider supplies their proofs, and the words for their worlds."""

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        return problem.cached(_flat_pair).proof(problem, case)

    def scene(self, problem: Problem, case: Case, world: World) -> Scene:
        return problem.cached(_flat_pair).scene(problem, case, world)


def _flat_pair(problem: Problem) -> NestedPair:
    premise, hypothesis = (flat_statement(terms_of(one)) for one in (problem.premise, problem.hypothesis))
    return NestedPair(premise, hypothesis, problem.axioms)

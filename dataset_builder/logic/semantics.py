"""Which axioms stand behind the label of a pair."""

from enum import StrEnum
from functools import lru_cache

from dataset_builder.errors import look_up
from dataset_builder.logic.axioms import (
    NOUNS,
    PREDICATES,
    Axiom,
    WordRelation,
    existence_axioms,
    relation_axioms,
)
from dataset_builder.logic.lexicon import Lexicon, WordTable
from dataset_builder.logic.sentences import FOL, Sentence
from dataset_builder.logic.theory import AxiomSet


class Semantics(StrEnum):
    """The two readings of the first-order language. The monotonicity language has only one."""

    COMPLETE = "complete"
    PAPER = "paper"

    @staticmethod
    def parse(name: str) -> "Semantics":
        return look_up({semantics.value: semantics for semantics in Semantics}, name, "semantics")


def pair_axioms(premise: Sentence, hypothesis: Sentence, semantics: Semantics, lexicon: Lexicon) -> AxiomSet:
    if premise.grammar is FOL and semantics is Semantics.COMPLETE:
        return lexicon.complete_axioms
    axioms = [
        axiom
        for slot, left, right in zip(premise.grammar.slots, premise.terms, hypothesis.terms, strict=True)
        if slot.table
        for axiom in axioms_between(lexicon[slot.table], left.word, right.word)
    ]
    for sentence in (premise, hypothesis):
        subject = sentence.terms[1]
        if sentence.grammar is not FOL:
            axioms += existence_axioms(PREDICATES, subject.word)
        elif has_existential_import(sentence):
            axioms.append(Axiom(NOUNS, False, (subject,), f"'all {subject}' presupposes that there are some"))
    return _shared(tuple(dict.fromkeys(axioms)))


_shared = lru_cache(maxsize=1 << 10)(AxiomSet)


def axioms_between(table: WordTable, left: str, right: str) -> list[Axiom]:
    """The axioms of the relation that the table declares or implies for two words."""
    if left == right:
        return []
    return relation_axioms(table.name, WordRelation(left, table.relation(left, right), right))


def has_existential_import(sentence: Sentence) -> bool:
    """Under `paper`, a sentence that opens with `all` or `not all` takes its subject to be non-empty."""
    return sentence.terms[0].word == "all"

"""The readings that a label can be given under, and the axioms that they have in common."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

from dataset_builder.lexicon.axioms import Axiom, WordRelation, relation_axioms
from dataset_builder.lexicon.lexicon import WordTable
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.support.errors import look_up


class Semantics(StrEnum):
    """Which axioms a label rests on: all that the lexicon implies, or those that the paper's authors used.

    Each language says exactly which those are.
    """

    COMPLETE = "complete"
    PAPER = "paper"

    @staticmethod
    def parse(name: str) -> "Semantics":
        return look_up(_BY_NAME, name, "semantics")


_BY_NAME = {semantics.value: semantics for semantics in Semantics}


def axioms_between(table: WordTable, left: str, right: str) -> list[Axiom]:
    """The axioms of the relation that the table declares or implies for two words."""
    if left == right:
        return []
    return relation_axioms(table.name, WordRelation(left, table.relation(left, right), right))


def pair_axioms(axioms: Iterable[Axiom]) -> AxiomSet:
    """The few axioms of one pair, without repeats. Pairs with the same axioms share one set, and so its theories."""
    return _shared(tuple(dict.fromkeys(axioms)))


_shared = lru_cache(maxsize=1 << 10)(AxiomSet)

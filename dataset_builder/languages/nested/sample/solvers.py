"""Inexact solvers that need no training. The audit scores them, as lines for a model to beat."""

from collections.abc import Callable

from dataset_builder.languages.language import Language
from dataset_builder.languages.nested.sample.editing import without_clauses
from dataset_builder.languages.nested.sample.natural_logic import NaturalLogic
from dataset_builder.languages.nested.sample.screening import ScreenedPair, screens_for
from dataset_builder.languages.nested.syntax.sentences import statement_of
from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.relations import Relation

InexactSolver = Callable[[Language, Sentence, Sentence], Relation]


def without_deepest(language: Language, premise: Sentence, hypothesis: Sentence) -> Relation:
    """The exact relation, once the deepest relative clauses are cut off."""
    depth = max(premise.depth, hypothesis.depth)
    first, second = (without_clauses(statement_of(side), depth) for side in (premise, hypothesis))
    found = ScreenedPair(first, second, screens_for(language.lexicon)).relation()
    return Relation.INDEPENDENCE if found is None else found


def natural_logic(language: Language, premise: Sentence, hypothesis: Sentence) -> Relation:
    return NaturalLogic(language.lexicon).relation(statement_of(premise), statement_of(hypothesis))

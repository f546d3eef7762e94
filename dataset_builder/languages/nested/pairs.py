"""Labels a pair of nested sentences. For speed it makes no formulas, and hands claims straight to the exact method."""

from dataset_builder.engine.exact.decider import Decider, Survivors
from dataset_builder.languages.nested.syntax.meaning import claim_of
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.support.budget import Budget


class NestedPair:
    """Two sentences, whose cases are each decided when they are first asked about."""

    def __init__(self, premise: Statement, hypothesis: Statement, axioms: AxiomSet) -> None:
        self.claims, self._axioms = (claim_of(premise), claim_of(hypothesis)), axioms
        self._decider: Decider | None = None
        self._has_model: dict[Case, bool] = {}

    def has_model(self, case: Case) -> bool:
        if case not in self._has_model:
            self._has_model[case] = self._decide(case)
        return self._has_model[case]

    def relation(self) -> Relation | None:
        return Relation.ruling_out(frozenset([case for case in CASES if not self.has_model(case)]))

    def _decide(self, case: Case) -> bool:
        first, second = self.claims
        self._decider = self._decider or Decider((first.concept, second.concept), self._axioms, Budget())
        claims = first if case.premise else first.denied, second if case.hypothesis else second.denied
        return type(self._decider.decide(claims)) is Survivors

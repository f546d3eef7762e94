"""One pair of nested sentences: each case is decided once, and then gives a world or a proof."""

from dataset_builder.languages.language import Problem
from dataset_builder.languages.nested.decide.elimination import Refutation, Search
from dataset_builder.languages.nested.decide.encoding import Encoding
from dataset_builder.languages.nested.decide.type_sets import TypeSet
from dataset_builder.languages.nested.decide.worlds import build_world
from dataset_builder.languages.nested.proof.proving import prove
from dataset_builder.languages.nested.syntax.concepts import normal_form
from dataset_builder.languages.nested.syntax.sentences import Statement
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.theory import AxiomSet
from dataset_builder.logic.worlds import World


class NestedPair:
    def __init__(self, premise: Statement, hypothesis: Statement, axioms: AxiomSet) -> None:
        self.claims, self._axioms = (normal_form(premise), normal_form(hypothesis)), axioms
        self._encoding: Encoding | None = None
        self._outcomes: dict[Case, tuple[Search, TypeSet | Refutation]] = {}

    def has_model(self, case: Case) -> bool:
        return type(self._outcome(case)[1]) is not Refutation

    def relation(self) -> Relation | None:
        return Relation.ruling_out(frozenset([case for case in CASES if not self.has_model(case)]))

    def world(self, case: Case) -> World | None:
        return build_world(*self._outcome(case)) if self.has_model(case) else None

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        """A proof that the case is impossible, or None. It starts from the formulas of `problem`, in that one's
        language.
        """
        return None if self.has_model(case) else prove(problem, case, *self._outcome(case), problem.language.inflection)

    def _outcome(self, case: Case) -> tuple[Search, TypeSet | Refutation]:
        if case not in self._outcomes:
            self._encoding = self._encoding or Encoding(self.claims, self._axioms)
            search = Search(self._encoding, case)
            self._outcomes[case] = search, search.run()
        return self._outcomes[case]

"""One pair with its axioms, ready to be decided."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from dataset_builder.errors import NoRelationError
from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.formulas import Formula, axiom_formula, negated_if
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.relevance import Link, relevant_links
from dataset_builder.logic.theory import AxiomSet, Theory
from dataset_builder.logic.worlds import World

if TYPE_CHECKING:
    from collections.abc import Iterable

    from dataset_builder.languages.language import Language
    from dataset_builder.logic.axioms import Axiom

T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    language: "Language"
    premise: Sentence
    hypothesis: Sentence
    axioms: AxiomSet
    _workings: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def under(self, axioms: "Iterable[Axiom]") -> "Problem":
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
        """The part of the axioms that bears on this pair."""
        return relevant_links(self.axioms, self.words)

    def worked_out(self, work: Callable[["Problem"], T]) -> T:
        """`work(self)`, done only once. A language keeps here what the four cases share."""
        if work not in self._workings:
            self._workings[work] = work(self)
        found: T = self._workings[work]
        return found

    def claims(self, case: Case) -> list[Formula]:
        """The two sentences as the case has them: each true, or else negated."""
        return [negated_if(not value, formula) for value, formula in zip(case, self._sentence_formulas, strict=True)]

    @cached_property
    def _sentence_formulas(self) -> tuple[Formula, Formula]:
        return self.premise.formula, self.hypothesis.formula

    def formulas(self, case: Case) -> list[Formula]:
        """Together these are satisfiable exactly when the case has a model."""
        return [*map(axiom_formula, self.axioms), *self.claims(case)]

    def has_model(self, case: Case) -> bool:
        return self.language.has_model(self, case)

    def world(self, case: Case) -> World | None:
        return self.language.world(self, case)

    def proof(self, case: Case) -> Proof | None:
        return self.language.proof(self, case)

    def relation(self) -> Relation:
        impossible = self.language.impossible_cases(self)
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

"""One pair with its axioms, ready to be decided."""

from dataclasses import dataclass
from functools import cached_property

from dataset_builder.errors import NoRelationError
from dataset_builder.logic import census, counting
from dataset_builder.logic.axioms import NOUNS, PREDICATES, VERBS
from dataset_builder.logic.formulas import Formula, axiom_formula, negated_if, sentence_formula
from dataset_builder.logic.lexicon import Lexicon
from dataset_builder.logic.parser import parser_for
from dataset_builder.logic.relations import CASES, Case, Relation
from dataset_builder.logic.relevance import Link, relevant_links
from dataset_builder.logic.semantics import Semantics, pair_axioms
from dataset_builder.logic.sentences import FOL, Sentence
from dataset_builder.logic.theory import AxiomSet, Theory


@dataclass(frozen=True)
class Problem:
    premise: Sentence
    hypothesis: Sentence
    axioms: AxiomSet

    @classmethod
    def read(cls, premise: object, hypothesis: object, semantics: Semantics, lexicon: Lexicon) -> "Problem":
        pair = parser_for(lexicon).parse_pair(premise, hypothesis)
        return cls(*pair, pair_axioms(*pair, semantics, lexicon))

    def __post_init__(self) -> None:
        if not isinstance(self.axioms, AxiomSet):
            object.__setattr__(self, "axioms", AxiomSet(self.axioms))

    @cached_property
    def words(self) -> dict[str, set[str]]:
        """The pair's own words, by table."""
        slots = self.premise.grammar.slots
        terms = [*zip(slots, self.premise.terms, strict=True), *zip(slots, self.hypothesis.terms, strict=True)]
        return {s.table: {term.word for slot, term in terms if slot.table == s.table} for s in slots if s.table}

    @cached_property
    def theories(self) -> dict[str, Theory]:
        return {table: self.axioms.theory(table, words) for table, words in self.words.items()}

    @cached_property
    def links(self) -> list[Link]:
        """The part of the axioms that bears on this pair."""
        return relevant_links(self.axioms, self.words)

    def claims(self, case: Case) -> list[Formula]:
        """The two sentences as the case has them: each true, or else negated."""
        sentences = self.premise, self.hypothesis
        return [negated_if(not true, sentence_formula(one)) for one, true in zip(sentences, case, strict=True)]

    def formulas(self, case: Case) -> list[Formula]:
        """Together these are satisfiable exactly when the case has a model."""
        return [*map(axiom_formula, self.axioms), *self.claims(case)]

    def has_model(self, case: Case) -> bool:
        if self.premise.grammar is FOL:
            forms = census.normal_form(self.premise), census.normal_form(self.hypothesis)
            return bool(census.censuses(self.theories[NOUNS], self.theories[VERBS], *forms, case))
        return counting.population(self.theories[PREDICATES], self.premise, self.hypothesis, case) is not None

    def relation(self) -> Relation:
        impossible = frozenset(case for case in CASES if not self.has_model(case))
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

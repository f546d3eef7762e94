"""The first-order language behind the `Language` interface."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from dataset_builder.languages.finite.slots import BulkDecider, SlotLanguage, shape_of, terms_of
from dataset_builder.languages.first_order import census
from dataset_builder.languages.first_order.sentences import NAME, SLOTS, FirstOrderSentence, has_existential_import
from dataset_builder.languages.language import Problem
from dataset_builder.languages.sentence import Sentence
from dataset_builder.lexicon.axioms import NOUNS, VERBS, Axiom
from dataset_builder.lexicon.semantics import Semantics, pair_axioms
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.relations import Case, Relation

if TYPE_CHECKING:
    from dataset_builder.languages.columns import Columns

_CARD_NOTES = """\
**First-order** sentences have the shape `[not] all|some [not] NOUN [not] VERB all|some [not] NOUN`.

- The `not` before the verb takes scope over the object's quantifier: `some Romans not love all Germans` says that
  some Roman fails to love at least one German.
- The `complete` semantics is one theory for all pairs: every declared word relation, and every noun is true of
  something and false of something.
- The `paper` semantics is the one behind the published labels. It uses only the relations between the two subjects,
  the two verbs and the two objects, and takes the subject of a sentence that opens with `all` to be non-empty.
- Every label holds under `complete`. Outside `fol-complete` it also holds under `paper`."""


class FirstOrder(SlotLanguage):
    name = NAME
    slots = SLOTS
    shape = shape_of(SLOTS)
    sentence_class = FirstOrderSentence
    tables = (NOUNS, VERBS)
    keywords: ClassVar = dict.fromkeys(("all", "some"), "quantifier")
    example = "all Europeans love all Germans", "some Italians like some Germans"
    readings = tuple(Semantics)
    card_notes = _CARD_NOTES

    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        if semantics is Semantics.COMPLETE:
            return self.lexicon.complete_axioms
        subjects = [terms[1] for terms in map(terms_of, (premise, hypothesis)) if has_existential_import(terms)]
        imports = [Axiom(NOUNS, False, (noun,), f"'all {noun}' presupposes that there are some") for noun in subjects]
        return pair_axioms(self.axioms_by_slot(premise, hypothesis) + imports)

    def has_model(self, problem: Problem, case: Case) -> bool:
        forms = census.normal_form(problem.premise), census.normal_form(problem.hypothesis)
        return bool(census.censuses(problem.theories[NOUNS], problem.theories[VERBS], *forms, case))

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str:
        subjects, verbs, objects = (
            self.lexicon[slot.table].relation(left.word, right.word).symbol
            for slot, left, right in zip(SLOTS, terms_of(premise), terms_of(hypothesis), strict=True)
            if slot.table
        )
        return f"subjects {subjects}, verbs {verbs}, objects {objects}"

    def bulk_decider(self, semantics: Semantics) -> BulkDecider:
        from dataset_builder.languages.first_order.bulk import FolDecider

        return FolDecider(self, semantics)

    @cached_property
    def columns(self) -> "Columns":
        from dataset_builder.languages.first_order.keys import FirstOrderColumns

        return FirstOrderColumns(self)

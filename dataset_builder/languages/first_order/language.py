"""The first-order language behind the `Language` interface."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from dataset_builder.languages.first_order import census, english, witnesses
from dataset_builder.languages.first_order.sentences import NAME, SLOTS, FirstOrderSentence, has_existential_import
from dataset_builder.languages.nested.pairs import NestedPair
from dataset_builder.languages.nested.sentences import NestedSentence
from dataset_builder.languages.problem import Problem
from dataset_builder.languages.sentence import Sentence
from dataset_builder.languages.slots import BulkDecider, SlotLanguage, shape_of, terms_of
from dataset_builder.logic.axioms import NOUNS, VERBS, Axiom
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case, Relation
from dataset_builder.logic.semantics import Semantics, pair_axioms
from dataset_builder.logic.theory import AxiomSet
from dataset_builder.logic.worlds import World

if TYPE_CHECKING:
    from dataset_builder.languages.columns import Columns, Pairs
    from dataset_builder.languages.configs import Candidates, Config, Request
    from dataset_builder.languages.whole import WholeLanguage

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
    prompt_note = 'A "non-N" is any individual that is not an N. The individuals x and y may be the same.'

    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        if semantics is Semantics.COMPLETE:
            return self.lexicon.complete_axioms
        subjects = [terms[1] for terms in map(terms_of, (premise, hypothesis)) if has_existential_import(terms)]
        imports = [Axiom(NOUNS, False, (noun,), f"'all {noun}' presupposes that there are some") for noun in subjects]
        return pair_axioms(self.axioms_by_slot(premise, hypothesis) + imports)

    def has_model(self, problem: Problem, case: Case) -> bool:
        forms = census.normal_form(problem.premise), census.normal_form(problem.hypothesis)
        return bool(census.censuses(problem.theories[NOUNS], problem.theories[VERBS], *forms, case))

    def world(self, problem: Problem, case: Case) -> World | None:
        return witnesses.witness(problem, case)

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        return problem.worked_out(_as_nested).proof(problem, case)

    def english(self, sentence: Sentence, substitution: Mapping[str, str]) -> str:
        return english.sentence([term.substituted(substitution) for term in terms_of(sentence)])

    def axiom_in_english(self, axiom: Axiom, substitution: Mapping[str, str]) -> str:
        return english.axiom(axiom.substituted(substitution))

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
        from dataset_builder.languages.first_order.columns import FirstOrderColumns

        return FirstOrderColumns(self)

    @classmethod
    def configs(cls) -> Sequence["Config"]:
        from dataset_builder.languages.first_order.configs import CONFIGS

        return CONFIGS

    def fresh_pairs(self, key: int, depth: int | None) -> Iterator["Pairs"]:
        from dataset_builder.languages.first_order.sampling import fresh_pairs

        return fresh_pairs(self, key)

    def prompt_candidates(self, request: "Request") -> "Candidates":
        from dataset_builder.languages.first_order.sampling import prompt_candidates

        return prompt_candidates(self, request)

    def whole(self, max_sentences: int) -> "WholeLanguage":
        from dataset_builder.languages.first_order.population import whole_language

        return whole_language(self, max_sentences)


def _as_nested(problem: Problem) -> NestedPair:
    """A census shows no reason that a person could follow. The nested decider does, and takes these sentences too."""
    premise, hypothesis = (NestedSentence.flat(terms_of(one)) for one in (problem.premise, problem.hypothesis))
    return NestedPair(premise.statement, hypothesis.statement, problem.axioms)

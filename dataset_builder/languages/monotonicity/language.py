"""The monotonicity language behind the `Language` interface."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from dataset_builder.english.writing.scenes import Narrator, Scene
from dataset_builder.languages.finite.slots import BulkDecider, SlotLanguage, shape_of, terms_of
from dataset_builder.languages.language import Problem
from dataset_builder.languages.monotonicity import counting, english
from dataset_builder.languages.monotonicity.sentences import NAME, SLOTS, MonotonicitySentence
from dataset_builder.languages.sentence import Sentence
from dataset_builder.lexicon.axioms import PREDICATES, Axiom, existence_axioms
from dataset_builder.lexicon.semantics import Semantics, pair_axioms
from dataset_builder.lexicon.theory import AxiomSet
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import Case, Relation
from dataset_builder.logic.worlds import World
from dataset_builder.support.errors import SentenceError

if TYPE_CHECKING:
    from dataset_builder.languages.columns import Columns

_CARD_NOTES = """\
**Monotonicity** sentences have the shape `all|some|no|most|two|three [not] A [not] B`.

- `two` and `three` mean at least so many, and `most` means more than half.
- Each first argument's noun is true of something and false of something.
- Word relations count between the two first arguments and between the two second arguments, never across."""


class Monotonicity(SlotLanguage):
    name = NAME
    slots = SLOTS
    shape = shape_of(SLOTS)
    sentence_class = MonotonicitySentence
    tables = (PREDICATES,)
    keywords: ClassVar = dict.fromkeys(("all", "some", "no", "most", "two", "three"), "quantifier")
    example = "all animal European", "some dog European"
    patterns_are_families = True
    card_notes = _CARD_NOTES

    def check_pair(self, premise: Sentence, hypothesis: Sentence) -> None:
        _, first_arguments, second_arguments = zip(terms_of(premise), terms_of(hypothesis), strict=True)
        if shared := {term.word for term in first_arguments} & {term.word for term in second_arguments}:
            raise SentenceError(
                f"The pair uses {min(shared)!r} in both argument positions. The monotonicity semantics "
                "keeps first and second arguments apart, so it gives such a pair no label."
            )

    def axioms(self, premise: Sentence, hypothesis: Sentence, semantics: Semantics) -> AxiomSet:
        subjects = [terms_of(sentence)[1].word for sentence in (premise, hypothesis)]
        existence = [axiom for word in subjects for axiom in existence_axioms(PREDICATES, word)]
        return pair_axioms(self.axioms_by_slot(premise, hypothesis) + existence)

    def has_model(self, problem: Problem, case: Case) -> bool:
        return counting.population(problem.theories[PREDICATES], problem.premise, problem.hypothesis, case) is not None

    def world(self, problem: Problem, case: Case) -> World | None:
        theory, pair = problem.theories[PREDICATES], (problem.premise, problem.hypothesis)
        regions = counting.population(theory, *pair, case)
        if regions is None:
            return None
        literals = counting.argument_literals(theory, *pair)
        return World.of([theory.complete(theory.describe_region(literals, region)) for region in regions], {})

    def proof(self, problem: Problem, case: Case) -> Proof | None:
        """There is none, since the engine's proofs cannot count."""
        return None

    def scene(self, problem: Problem, case: Case, world: World) -> Scene:
        sides = enumerate(map(terms_of, (problem.premise, problem.hypothesis)))
        reasons = [f"{case.about(side)}. {english.counted(terms, world)}." for side, terms in sides]
        return Narrator(world, self.voice).scene(reasons)._replace(lines=english.described(world))

    def english(self, sentence: Sentence, substitution: Mapping[str, str]) -> str:
        return english.sentence([term.substituted(substitution) for term in terms_of(sentence)])

    def axiom_in_english(self, axiom: Axiom, substitution: Mapping[str, str]) -> str:
        return english.axiom(axiom.substituted(substitution))

    def pattern(self, premise: Sentence, hypothesis: Sentence, label: Relation) -> str:
        """Such as `(two x) bark < (two y) bark, where x < y`."""

        def written(sentence: Sentence, letter: str) -> str:
            quantifier, first, second = terms_of(sentence)
            return f"({quantifier} {first._replace(word=letter)}) {second}"

        left, right = terms_of(premise)[1].word, terms_of(hypothesis)[1].word
        if left == right:
            return f"{written(premise, 'x')} {label.symbol} {written(hypothesis, 'x')}"
        relation = self.lexicon[PREDICATES].relation(left, right)
        return f"{written(premise, 'x')} {label.symbol} {written(hypothesis, 'y')}, where x {relation.symbol} y"

    def bulk_decider(self, semantics: Semantics) -> BulkDecider:
        from dataset_builder.languages.monotonicity.bulk import MonotonicityDecider

        return MonotonicityDecider(self)

    @cached_property
    def columns(self) -> "Columns":
        from dataset_builder.languages.monotonicity.keys import MonotonicityColumns

        return MonotonicityColumns(self)

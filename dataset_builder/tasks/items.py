"""Draws one task from its number. No item depends on another, so a longer run begins with a shorter one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from dataset_builder.errors import InputError, look_up
from dataset_builder.languages.language import Problem
from dataset_builder.languages.nested.language import Nested
from dataset_builder.languages.nested.sample.pair_sampler import Sampler
from dataset_builder.languages.nested.sample.row_samplers import with_label
from dataset_builder.languages.nested.syntax.sentences import NestedSentence
from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.relations import CASE_NAMES, CASES, Case, Relation
from dataset_builder.provers.explanation import evidence_for
from dataset_builder.seeded_random import SeededRandom
from dataset_builder.tasks import prompts, solutions
from dataset_builder.tasks.counterexamples import counterexample_row
from dataset_builder.tasks.ordinary_words import FOR_TESTS, FOR_TRAINING
from dataset_builder.tasks.puzzles import SIZES, draw_puzzle
from dataset_builder.tasks.released import ReleasedNested
from dataset_builder.tasks.taxonomies import random_taxonomy, worlds_of_the_facts

LANGUAGE = Nested.name
COUNTEREXAMPLE = "counterexample"
LEVELS = {"relation": range(6), "world": range(6), COUNTEREXAMPLE: range(len(SIZES))}
"""For each kind of task."""

_IMPOSSIBLE_ONE_IN = 5
_FOR_WORLDS = [relation for relation in Relation if len(relation.impossible_cases) < 2]
"""Where only two cases are possible, the facts alone would lead to a right world too often."""


class Item(NamedTuple):
    pair: tuple[Sentence, Sentence] | None
    row: dict[str, Any]
    """All its columns but the id."""


@dataclass(frozen=True)
class Series:
    """An endless sequence of items."""

    level: int
    kind: str = "relation"
    seed: int = 0
    for_test: bool = False

    def __post_init__(self) -> None:
        if self.level not in (levels := look_up(LEVELS, self.kind, "kind")):
            raise InputError(f"The levels of {self.kind} tasks are 0 to {levels[-1]}, not {self.level!r}.")

    def item(self, number: int) -> Item:
        rng = SeededRandom(self.seed, self.level, self.kind, self.for_test, number)
        if self.kind != COUNTEREXAMPLE:
            return self._about_a_pair(number, rng)
        puzzle = draw_puzzle(SIZES[self.level], FOR_TESTS if self.for_test else FOR_TRAINING, rng)
        of_a_pair = {"label": None, "premise": "", "hypothesis": "", "lexicon": "", "case": ""}
        return Item(None, counterexample_row(puzzle, rng) | of_a_pair | {"level": self.level, "kind": self.kind})

    @property
    def batch_size(self) -> int:
        """So many items take a second or so at most, and little memory."""
        return (50, 50, 50, 50, 25, 10, 2, 1)[self.level] if self.kind == COUNTEREXAMPLE else 50

    def batches(self, size: int) -> Iterator[range]:
        return (range(start, min(start + self.batch_size, size)) for start in range(0, size, self.batch_size))

    def _about_a_pair(self, number: int, rng: SeededRandom) -> Item:
        if self.kind == "relation":
            rounds, turn = divmod(number, len(Relation))
            label = SeededRandom(self.seed, self.level, "labels", rounds).shuffled(list(Relation))[turn]
            problem, case = self._problem(rng, label), None
            prompt, answer = prompts.relation_prompt(problem), prompts.CHOICES[label]
            solution = solutions.relation_solution([evidence_for(problem, one) for one in CASES], label, problem)
        else:
            problem, label, case = self._asking_for_a_world(rng, (number + 1) % _IMPOSSIBLE_ONE_IN != 0)
            evidence = evidence_for(problem, case)
            prompt, answer = prompts.world_prompt(problem, case), solutions.world_answer(evidence, problem)
            solution = solutions.world_solution(evidence, problem)
        row = {
            "prompt": prompt,
            "solution": f"{solution}\n\nAnswer: {answer}",
            "label": label.value,
            "premise": str(problem.premise),
            "hypothesis": str(problem.hypothesis),
            "lexicon": problem.language.lexicon.to_toml(),
            "level": self.level,
            "kind": self.kind,
            "case": next((name for name, own in CASE_NAMES.items() if own == case), ""),
            "answer": answer,
        }
        return Item((problem.premise, problem.hypothesis), row)

    def _problem(self, rng: SeededRandom, label: Relation) -> Problem:
        while True:
            language = ReleasedNested(random_taxonomy(rng, self.for_test))
            if row := with_label(Sampler(language.lexicon, rng), self.level, label, rng):
                return language.problem(NestedSentence(row.premise), NestedSentence(row.hypothesis))

    def _asking_for_a_world(self, rng: SeededRandom, possible: bool) -> tuple[Problem, Relation, Case]:
        """A pair, and a case to ask for. A possible case must hold in neither of the two `worlds_of_the_facts`."""
        while True:
            label = rng.choice([one for one in _FOR_WORLDS if possible or one.impossible_cases])
            problem = self._problem(rng, label)
            formulas = problem.premise.formula, problem.hypothesis.formula
            easy = {
                Case(*(world.satisfies([formula]) for formula in formulas))
                for world in worlds_of_the_facts(problem.language.lexicon)
            }
            if cases := [one for one in CASES if (one not in label.impossible_cases) == possible and one not in easy]:
                return problem, label, rng.choice(cases)

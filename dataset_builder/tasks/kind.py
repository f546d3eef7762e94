"""What a kind of task is: how to draw it, how to judge it, its columns and its levels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dataset_builder.languages.sentence import Sentence
from dataset_builder.logic.formulas import Formula

TaskRow = Mapping[str, Any]
Ask = Callable[[Sequence[Formula]], bool]
"""Asks an outside prover whether formulas have a model. It raises `OverBudget` if the prover cannot tell."""


class Place(NamedTuple):
    """The seed, level and index of one draw. The same place gives the same rows, whatever else is drawn."""

    seed: int
    level: int
    kind: str
    for_test: bool
    number: int


class Item(NamedTuple):
    """One task, and its pair of sentences if it is about a pair."""

    row: dict[str, Any]
    """Its columns, but for the id, the level and the kind."""
    pair: tuple[Sentence, Sentence] | None = None


class Judgement(NamedTuple):
    """Whether a reply is right."""

    right: bool
    answer: str | None
    """The answer as it was read, or None if none could be."""
    reason: str
    """Why it is right or wrong."""


NO_ANSWER = Judgement(False, None, "the reply gives no answer")


class TestSet(NamedTuple):
    """How many test rows a kind has at each level, and where they are shipped."""

    rows_by_level: Mapping[int, int]
    config: str | None = None
    """The config that ships it. Without one, it is drawn when it is needed."""
    description: str = ""


@dataclass(frozen=True)
class Kind:
    """One kind of task. This is all that the rest of the project knows of it."""

    name: str
    question: str
    """Words that its prompts have, and no other kind's."""
    columns: Mapping[str, str]
    """The name of each column of its rows, with what the column holds."""
    needs: tuple[str, ...]
    """The columns by which a reply is judged."""
    draw: Callable[[Place], Sequence[Item]]
    """Makes the `rows_in_a_draw` items of one place."""
    judge: Callable[[str, TaskRow], Judgement]
    """Judges a reply, which it is given as its `addressed_text`. It may raise `Unreadable`."""
    draws_at_once: Mapping[int, int]
    """For each of its levels, how many draws a worker is given at a time. They take about a second."""
    tests: TestSet
    rows_in_a_draw: int = 1
    find_fault: Callable[[TaskRow, Ask | None], str | None] | None = None
    """Says what is wrong with a stored row. A kind that is about a pair needs none: `verify` checks its label."""

    @property
    def levels(self) -> range:
        return range(min(self.draws_at_once), max(self.draws_at_once) + 1)


def split_name(level: int) -> str:
    """The test split of a level. `datasets` allows no minus sign in a name."""
    return f"test_level{level}" if level >= 0 else f"test_level_minus{-level}"


SHARED_COLUMNS = {
    "id": "The first 16 hex digits of the SHA-256 of kind, tab, prompt",
    "prompt": "All that is needed to answer",
    "solution": "A worked reply. It is generated, and no person wrote it",
}

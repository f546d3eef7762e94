"""Judges a counterexample by the model checker, against the very sentences that the prompt shows."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from dataset_builder.arguments.reading import read
from dataset_builder.errors import InputError
from dataset_builder.languages.word_forms import plurals_of, third_person_of
from dataset_builder.logic.formulas import Atom, Formula, Not, subformulas
from dataset_builder.logic.lexicon import fold
from dataset_builder.logic.worlds import World
from fol_nli.llm.answers import Worlds
from fol_nli.llm.replies import read_answer


class Task(NamedTuple):
    form: Worlds
    demands: dict[str, Formula]
    """What a right world makes true, by what to say if it does not."""

    def world_in(self, reply: str) -> World | None:
        answer = read_answer(reply, self.form)
        return self.form.world(answer) if answer else None

    def flaw(self, world: World) -> str | None:
        checker = world.checker()
        return next((flaw for flaw, formula in self.demands.items() if not checker.satisfies([formula])), None)


def premises_in(cell: Any) -> tuple[str, ...]:
    """From a list or an array, or from the JSON that stands for one in a CSV file."""
    if isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    premises = tuple(cell) if isinstance(cell, Iterable) and not isinstance(cell, str) else ()
    if not premises or not all(isinstance(one, str) for one in premises):
        raise InputError(f"The column 'premises' should hold a list of sentences, or its JSON, not {cell!r:.60}.")
    return premises


@lru_cache(maxsize=256)  # A trainer asks about many replies to one prompt.
def task_of(premises: tuple[str, ...], conclusion: str) -> Task:
    reading = read(premises, conclusion)
    if reading.names:
        raise InputError(f"A counterexample task has no proper names, and this one has {reading.names[0]!r}.")
    *true, false = (sentence.statement.formula for sentence in reading.sentences)
    demands = {f"premise {number} is false": formula for number, formula in enumerate(true, 1)}
    atoms = {atom for formula in (*true, false) for atom in subformulas(formula) if isinstance(atom, Atom)}
    verbs = sorted({atom.word for atom in atoms if len(atom.variables) == 2})
    form = Worlds(
        {fold(spelling): noun for noun in reading.nouns for spelling in (noun, *plurals_of(noun))},
        {fold(spelling): verb for verb in verbs for spelling in (verb, third_person_of(verb))},
    )
    return Task(form, demands | {"the conclusion is true": Not(false)})

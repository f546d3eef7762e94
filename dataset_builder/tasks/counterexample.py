"""Counterexample tasks: the conclusion does not follow, and a world must show it."""

from dataset_builder.english.reading.sentences import MAX_PREMISES
from dataset_builder.logic.concepts import Nothing, Something
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.argument_tasks import (
    ARGUMENT_COLUMNS,
    CONVENTIONS,
    StatedArgument,
    TaskArgument,
    fault_in_replies,
)
from dataset_builder.tasks.kind import NO_ANSWER, Ask, Item, Judgement, Kind, Place, TaskRow, TestSet
from dataset_builder.tasks.pair_tasks import PAIR_COLUMNS
from dataset_builder.tasks.puzzles import puzzles
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.rule import read_answer
from dataset_builder.tasks.replies.worlds import MAX_INDIVIDUALS, NO_KIND, as_facts
from dataset_builder.tasks.search import SearchResult
from dataset_builder.tasks.solution_steps import fault_in_steps
from dataset_builder.tasks.worked import search_if_short, solution

_QUESTION = "Show this with a counterexample"
_PROMPT = f"""\
The conclusion of this argument does not follow from its premises. {_QUESTION}: a world in which \
every premise is true and the conclusion is false.

{{argument}}

{CONVENTIONS}

Three individuals are enough, and you may use up to {MAX_INDIVIDUALS}. End your reply with "Answer:" and all that is \
true in your world, in the argument's words. Whatever you do not list is false. With other words, a world in which a \
is a cat and a pet, a sees a and b, and b is none of these could be written in either of these two ways:
Answer: cat(a), pet(a), see(a, a), see(a, b), {NO_KIND}(b)
Answer:
a: cat, pet; sees a, b
b: {NO_KIND}"""
_NO_PAIR = {"label": None, "premise": "", "hypothesis": "", "lexicon": "", "case": ""}


def _draw(place: Place) -> list[Item]:
    """One task, from a puzzle. Its conclusion denies the first existential claim, and the others are its premises."""
    rng = SeededRandom(*place)
    for puzzle in puzzles(place, rng):
        puzzle.grow()
        if len(puzzle.universal) < MAX_PREMISES and not puzzle.is_easy():
            break
    denied, existential = puzzle.existential
    claims: list[Something | Nothing] = rng.shuffled([existential, *puzzle.universal])
    argument = StatedArgument.of(claims, denied)
    result = search_if_short(argument, place.level) or SearchResult.of_world(puzzle.first_world())
    answer = as_facts(result.world, result.names)
    row = {
        "prompt": _PROMPT.format(argument=argument),
        "solution": solution(result, argument, answer),
        "answer": answer,
    }
    return [Item(row | argument.columns | _NO_PAIR)]


def _judge(text: str, row: TaskRow) -> Judgement:
    argument = TaskArgument.of(row)
    given = read_answer(text, argument.read_world)
    return argument.judge_world(given) if given else NO_ANSWER


def _fault_in_row(row: TaskRow, ask: Ask | None) -> str | None:
    """What is wrong with a stored row. Its world also shows that the conclusion does not follow, as it claims."""
    argument = TaskArgument.of(row)
    if fault := argument.fault_in_prompt(row.get("prompt")) or fault_in_replies(row, _judge):
        return fault
    given = read_answer(addressed_text(f"Answer: {row['answer']}"), argument.read_world)
    return argument.fault_in_world(given, ask) or fault_in_steps(str(row.get("solution")), argument, None)


COUNTEREXAMPLE = Kind(
    name="counterexample",
    question=_QUESTION,
    columns={
        **PAIR_COLUMNS,
        "label": "Null, since the item is no pair",
        **dict.fromkeys(("premise", "hypothesis", "lexicon", "case"), "Empty, likewise"),
        **ARGUMENT_COLUMNS,
    },
    needs=("premises", "conclusion"),
    draw=_draw,
    judge=_judge,
    draws_at_once={0: 50, 1: 50, 2: 50, 3: 50, 4: 25, 5: 10, 6: 2, 7: 1},
    tests=TestSet(
        dict.fromkeys(range(6), 100) | {6: 25, 7: 25},
        "prompts-counterexample",
        "Arguments of a dozen to over 400 sentences, to be refuted by a world",
    ),
    find_fault=_fault_in_row,
)

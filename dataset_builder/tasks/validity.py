"""Validity tasks: does the conclusion follow? `valid` must cite premises that are enough, and `invalid` give a world.

A draw is two twins, from short_arguments.py at the levels below 0, and from long_arguments.py at the others.
"""

import hashlib
from contextlib import suppress
from typing import Any

from dataset_builder.engine.reasoner import Reasoner, Refuted, Satisfied
from dataset_builder.support.budget import Budget, OverBudget
from dataset_builder.support.errors import InputError
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.argument_tasks import (
    ARGUMENT_COLUMNS,
    CONVENTIONS,
    StatedArgument,
    TaskArgument,
    fault_in_replies,
)
from dataset_builder.tasks.kind import NO_ANSWER, SHARED_COLUMNS, Ask, Item, Judgement, Kind, Place, TaskRow, TestSet
from dataset_builder.tasks.long_arguments import long_twins
from dataset_builder.tasks.replies.certificates import INVALID, VALID, CertifiedVerdict, Citation, read_certified
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.worlds import MAX_INDIVIDUALS, NO_KIND, GivenWorld, as_entries, as_facts
from dataset_builder.tasks.search import SearchResult
from dataset_builder.tasks.short_arguments import SHORT_LEVELS, short_twins
from dataset_builder.tasks.solution_steps import fault_in_steps
from dataset_builder.tasks.worked import solution

_STEPS_TO_JUDGE = 24_000_000

_QUESTION = "Does the conclusion of this argument follow from its premises?"
_PROMPT = f"""\
{_QUESTION} Either answer needs a certificate.

{{argument}}

{CONVENTIONS}

If it follows, cite at most {{limit}} premises from which alone it follows, and end your reply like this:
Answer: valid, by premises 4, 7, 12

If it does not, give a world in which every premise is true and the conclusion is false. Three individuals are then \
enough, and you may use up to {MAX_INDIVIDUALS}. List all that is true in it, in the argument's words: whatever you do \
not list is false. With other words, if a is a cat and a pet, a sees a and b, and b is none of these, you would end \
like this:
Answer: invalid
a: cat, pet; sees a, b
b: {NO_KIND}"""
_SHORT_PROMPT = f"""\
{_QUESTION} "Some" means at least one. "Every" and "no" do not imply that there is any.

{{argument}}

If it follows, cite at most {{limit}} premises that are enough, and end like this:
Answer: valid, by premises 4, 7
If not, list all that is true in a counterexample, like this:
Answer: invalid
a: cat, pet"""


def _draw(place: Place) -> list[Item]:
    rng = SeededRandom(*place)
    twins = short_twins(place, rng) if place.level in SHORT_LEVELS else long_twins(place, rng)
    rows = [
        _row(twins.valid, twins.proof, twins.limit, place.level),
        _row(twins.invalid, twins.counterexample, twins.limit, place.level),
    ]
    pair_id = hashlib.sha256("\t".join(row["prompt"] for row in rows).encode()).hexdigest()[:16]
    return [Item(row | {"pair_id": pair_id}) for row in rng.shuffled(rows)]


def _row(argument: StatedArgument, result: SearchResult, limit: int, level: int) -> dict[str, Any]:
    if result.cited is None:
        verdict, answer = INVALID, f"{INVALID}\n{as_entries(result.facts, result.names)}"
    else:
        verdict, answer = VALID, str(Citation(result.cited))
    return {
        "prompt": _prompt(level).format(argument=argument, limit=limit),
        "solution": solution(result, argument, answer),
        "answer": answer,
        "verdict": verdict,
        "limit": limit,
        **argument.columns,
    }


def _prompt(level: int) -> str:
    """The template of a level's prompts. A short level states only the conventions that its sentences can call on."""
    if level not in SHORT_LEVELS:
        return _PROMPT
    return f"{_SHORT_PROMPT}; sees a, b\nb: {NO_KIND}" if SHORT_LEVELS[level].phrases else _SHORT_PROMPT


def _read(text: str, argument: TaskArgument) -> CertifiedVerdict | None:
    return read_certified(text, argument.read_world, len(argument.premises))


def _judge(text: str, row: TaskRow) -> Judgement:
    argument = TaskArgument.of(row)
    if not (answer := _read(text, argument)):
        return NO_ANSWER
    if isinstance(answer.certificate, GivenWorld):
        return argument.judge_world(answer.certificate)._replace(answer=f"{INVALID}: {answer.certificate}")
    if not answer.certificate:
        reason = "it cites no premise" if answer.verdict == VALID else "it gives no world"
        return Judgement(False, answer.verdict, reason)
    is_right, reason = _judge_citation(answer.certificate.numbers, argument, _limit_of(row))
    return Judgement(is_right, str(answer.certificate), reason)


def _limit_of(row: TaskRow) -> int:
    try:
        return int(float(row["limit"]))
    except (TypeError, ValueError):
        raise InputError(f"The column 'limit' should hold a whole number, not {row['limit']!r:.60}.") from None


def _judge_citation(numbers: list[int], argument: TaskArgument, limit: int) -> tuple[bool, str]:
    """Whether the conclusion follows from the premises that have these numbers, and the reason to give."""
    if unknown := [number for number in numbers if not 1 <= number <= len(argument.premises)]:
        return False, f"there is no premise {unknown[0]}"
    if len(numbers) > limit:
        return False, f"it cites {len(numbers)} premises, and the limit is {limit}"
    sentences = [argument.denial, *(argument.premises[number - 1] for number in numbers)]
    budget = Budget(_STEPS_TO_JUDGE)
    outcome = Reasoner(sentences, budget=budget).decide(sentences)
    with suppress(OverBudget):
        if isinstance(outcome, Refuted):
            steps = len(outcome.proof().steps)
            return True, f"the conclusion follows from the cited premises, by a checked proof of {steps:,} steps"
        if isinstance(outcome, Satisfied):
            world = as_facts(outcome.world())
            return False, f"the cited premises are true and the conclusion is false in this world: {world}"
    return False, f"no proof from the cited premises was found within the budget of {_STEPS_TO_JUDGE:,} steps"


def _fault_in_row(row: TaskRow, ask: Ask | None) -> str | None:
    """What is wrong with a stored row, if anything: its prompt, its answer, its verdict or its solution's steps."""
    argument, limit = TaskArgument.of(row), _limit_of(row)
    if fault := argument.fault_in_prompt(row.get("prompt")) or fault_in_replies(row, _judge):
        return fault
    if _QUESTION in str(row.get("prompt")) and f"at most {limit} premises" not in row["prompt"]:
        return "The prompt states another limit than the column does."
    answer = _read(addressed_text(f"Answer: {row['answer']}"), argument)
    certificate = answer and answer.certificate
    cited = certificate.numbers if isinstance(certificate, Citation) else None
    verdict = VALID if cited else INVALID
    if row.get("verdict", verdict) != verdict:
        return f"The verdict should be {verdict}."
    if ask and cited and ask([argument.denial, *(argument.premises[number - 1] for number in cited)]):
        return "The prover finds that the cited premises are not enough."
    return argument.fault_in_world(certificate, ask) or fault_in_steps(str(row.get("solution")), argument, cited)


VALIDITY = Kind(
    name="validity",
    question=_QUESTION,
    columns={
        **SHARED_COLUMNS,
        **ARGUMENT_COLUMNS,
        "verdict": "`valid` or `invalid`",
        "limit": "How many premises a reply may cite. Twins have the same",
        "pair_id": (
            "The same for two twins, which stand next to each other, and differ in one premise and in their verdict"
        ),
    },
    needs=("premises", "conclusion", "limit"),
    draw=_draw,
    judge=_judge,
    draws_at_once={-3: 200, -2: 200, -1: 100, 0: 10, 1: 10, 2: 10, 3: 5, 4: 2, 5: 1, 6: 1},
    tests=TestSet(
        dict.fromkeys(SHORT_LEVELS, 200) | dict.fromkeys(range(5), 100) | {5: 50, 6: 20},
        "prompts-validity",
        "Twin arguments, one valid and one not, to be told apart with a certificate",
    ),
    rows_in_a_draw=2,
    find_fault=_fault_in_row,
)

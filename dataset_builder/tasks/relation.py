"""Relation tasks: which of the seven relations holds between two nested sentences?"""

from dataset_builder.evidence.explanation import evidence_for
from dataset_builder.languages.language import Problem
from dataset_builder.logic.relations import CASES, Relation
from dataset_builder.support.seeded_random import SeededRandom
from dataset_builder.tasks.kind import NO_ANSWER, Item, Judgement, Kind, Place, TaskRow, TestSet
from dataset_builder.tasks.pair_tasks import (
    PAIR_COLUMNS,
    SETTING,
    case_in_words,
    draw_problem,
    evidence_in_words,
    pair_item,
)
from dataset_builder.tasks.prompts import CHOICES, defined, filled
from dataset_builder.tasks.replies.rule import NameReader, read_answer

_DEFINITIONS = (
    "whenever the premise is true, so is the hypothesis; but the hypothesis can be true while the premise is false",
    "whenever the hypothesis is true, so is the premise; but the premise can be true while the hypothesis is false",
    "they are always both true or both false",
    "they are never both true, but they can both be false",
    "exactly one of them is always true",
    "they are never both false, but they can both be true",
    "all four combinations of their being true or false are possible",
)

_QUESTION = """
Exactly one of these relations holds across those worlds:
{definitions}

Which relation holds between the premise and the hypothesis? End your reply with a line that has "Answer:" and then \
the relation's name."""

read_relation = NameReader(CHOICES)


def _draw(place: Place) -> list[Item]:
    """One task. Each run of seven has one of each label."""
    rounds, turn = divmod(place.number, len(Relation))
    label = SeededRandom(place.seed, place.level, "labels", rounds).shuffled(list(Relation))[turn]
    problem = draw_problem(place, label, SeededRandom(*place))
    prompt = filled(SETTING + _QUESTION, problem, {}, definitions=defined(_DEFINITIONS))
    return [pair_item(problem, label, prompt, _solution(problem, label), CHOICES[label])]


def _solution(problem: Problem, label: Relation) -> str:
    paragraphs, impossible = ["There are four cases to try."], []
    for number, case in enumerate(CASES, 1):
        evidence = evidence_for(problem, case)
        paragraphs.append(f"Case {number}: {case_in_words(case, ' and ')}. {evidence_in_words(evidence, problem)}")
        if not evidence.possible:
            impossible.append(str(number))
    summaries = "All four cases are possible", "Only case {} is impossible", "Only cases {} are impossible"
    summary = summaries[len(impossible)].format(" and ".join(impossible))
    return "\n\n".join([*paragraphs, f"{summary}. So the relation is {CHOICES[label]}."])


def _judge(text: str, row: TaskRow) -> Judgement:
    right, answer = CHOICES[Relation.parse(row["label"])], read_answer(text, read_relation)
    return Judgement(answer == right, answer, f"the relation is {right}") if answer else NO_ANSWER


RELATION = Kind(
    name="relation",
    question="Which relation holds between",
    columns=PAIR_COLUMNS,
    needs=("label",),
    draw=_draw,
    judge=_judge,
    draws_at_once=dict.fromkeys(range(6), 50),
    tests=TestSet(
        dict.fromkeys(range(6), 280),
        "prompts-graded",
        "Questions at depths 0 to 5, each over invented words, with worked solutions",
    ),
)

"""World tasks: give a world in which two nested sentences have given truth values, or say that there is none."""

from dataset_builder.english.words.word_forms import singular_of
from dataset_builder.evidence.explanation import evidence_for
from dataset_builder.languages.language import Problem
from dataset_builder.languages.parser import parser_for
from dataset_builder.lexicon.axioms import NOUNS, VERBS, axiom_formula
from dataset_builder.lexicon.lexicon import as_lexicon
from dataset_builder.logic.model_checker import is_model
from dataset_builder.logic.relations import CASE_NAMES, CASES, Case, Relation
from dataset_builder.support.errors import look_up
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
from dataset_builder.tasks.prompts import filled
from dataset_builder.tasks.replies.rule import NameReader, read_answer
from dataset_builder.tasks.replies.worlds import MAX_INDIVIDUALS, NO_KIND, GivenWorld, WorldReader, as_facts
from dataset_builder.tasks.taxonomies import worlds_of_the_facts

IMPOSSIBLE = "impossible"
_IMPOSSIBLE_ONE_IN = 5
_LABELS = [relation for relation in Relation if len(relation.impossible_cases) < 2]
"""The labels that leave three or four cases possible. With two, the facts alone would give a right world too often."""

_QUESTION = f"""
Give a world of at most {MAX_INDIVIDUALS} individuals in which the facts hold, {{case}}. If there is no such world, \
give the single word "{IMPOSSIBLE}" in its place.

End your reply with one line that lists all that is true in your world. Whatever you do not list is false. With other \
words, a world in which a is a cat and a pet, a sees b, and c is none of these would be written:
Answer: cat(a), pet(a), see(a, b), {NO_KIND}(c)"""


def _draw(place: Place) -> list[Item]:
    problem, label, case = _question(place, possible=(place.number + 1) % _IMPOSSIBLE_ONE_IN != 0)
    evidence, wanted = evidence_for(problem, case), case_in_words(case, ", and ")
    prompt = filled(SETTING + _QUESTION, problem, {}, case=wanted)
    solution = f"We need a world in which the facts hold, {wanted}. {evidence_in_words(evidence, problem)}"
    answer = as_facts(evidence.world, singular=singular_of) if evidence.world else IMPOSSIBLE
    case_name = next(name for name, named in CASE_NAMES.items() if named == case)
    return [pair_item(problem, label, prompt, solution, answer, case_name)]


def _question(place: Place, possible: bool) -> tuple[Problem, Relation, Case]:
    """A pair, and a case to ask for. A possible case must hold in neither of the two `worlds_of_the_facts`."""
    rng = SeededRandom(*place)
    while True:
        label = rng.choice([relation for relation in _LABELS if possible or relation.impossible_cases])
        problem = draw_problem(place, label, rng)
        formulas = problem.premise.formula, problem.hypothesis.formula
        easy = {
            Case(*(is_model(world, [formula]) for formula in formulas))
            for world in worlds_of_the_facts(problem.language.lexicon)
        }
        if cases := [case for case in CASES if (case not in label.impossible_cases) == possible and case not in easy]:
            return problem, label, rng.choice(cases)


def _judge(text: str, row: TaskRow) -> Judgement:
    case, lexicon = look_up(CASE_NAMES, str(row["case"]), "case"), as_lexicon(str(row["lexicon"]))
    read_world, read_word = WorldReader.over(lexicon[NOUNS].words, lexicon[VERBS].words), NameReader([IMPOSSIBLE])
    answer = read_answer(text, lambda rest: read_word(rest) or read_world(rest)) or read_answer(text, read_word)
    if not answer:
        return NO_ANSWER
    if not isinstance(answer, GivenWorld):
        is_impossible = case in Relation.parse(row["label"]).impossible_cases
        return Judgement(is_impossible, answer, "there is no such world" if is_impossible else "there is such a world")
    problem = parser_for(lexicon).problem(row["premise"], row["hypothesis"])
    for (side, value), formula in zip(case._asdict().items(), problem.claims(case), strict=True):
        if not is_model(answer.world, [formula]):
            return Judgement(False, str(answer), f"the {side} is {str(not value).lower()}")
    for axiom in map(axiom_formula, problem.axioms):
        if not is_model(answer.world, [axiom]):
            return Judgement(False, str(answer), f"it is false that {problem.language.voice.clause(axiom)}")
    return Judgement(True, str(answer), "the facts hold, and both sentences are as asked")


WORLD = Kind(
    name="world",
    question="Give a world of at most",
    columns=PAIR_COLUMNS,
    needs=("label", "case", "premise", "hypothesis", "lexicon"),
    draw=_draw,
    judge=_judge,
    draws_at_once=dict.fromkeys(range(6), 50),
    tests=TestSet(dict.fromkeys(range(6), 200)),
)

"""The words of a task: its prompt, and its worked solution."""

from collections.abc import Sequence
from functools import cache

from dataset_builder.languages.problem import Problem
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.relations import Case, Relation
from dataset_builder.logic.worlds import World, individual_name
from dataset_builder.provers.explanation import Evidence

MAX_INDIVIDUALS = 50
IMPOSSIBLE, ANYTHING = "impossible", "thing"

_DEFINITIONS = (
    "whenever the premise is true, so is the hypothesis; but the hypothesis can be true while the premise is false",
    "whenever the hypothesis is true, so is the premise; but the premise can be true while the hypothesis is false",
    "they are always both true or both false",
    "they are never both true, but they can both be false",
    "exactly one of them is always true",
    "they are never both false, but they can both be true",
    "all four combinations of their being true or false are possible",
)

_SETTING = """\
Consider every possible world in which the facts below hold. The words are invented, so use only these facts. {note}

Facts:
{facts}

Premise: {premise}
Hypothesis: {hypothesis}
"""

_RELATION = """
Exactly one of these relations holds across those worlds:
{definitions}

Which relation holds between the premise and the hypothesis? End your reply with a line that has "Answer:" and then \
the relation's name."""

_WORLD = f"""
Give a world of at most {MAX_INDIVIDUALS} individuals in which the facts hold, {{case}}. If there is no such world, \
give the single word "{IMPOSSIBLE}" in its place.

End your reply with one line that lists all that is true in your world. Whatever you do not list is false. With other \
words, a world in which a is a cat and a pet, a sees b, and c is none of these would be written:
Answer: cat(a), pet(a), see(a, b), {ANYTHING}(c)"""


def name_of(relation: Relation) -> str:
    return relation.label.replace("_", " ")


def relation_prompt(problem: Problem) -> str:
    return _setting(problem) + _relation_question()


@cache
def _relation_question() -> str:
    definitions = (f"- {name_of(one)}: {text}." for one, text in zip(Relation, _DEFINITIONS, strict=True))
    return _RELATION.format(definitions="\n".join(definitions))


def world_prompt(problem: Problem, case: Case) -> str:
    return _setting(problem) + _WORLD.format(case=_spelt_out(case, ", and "))


def asks_for_a_world(prompt: str) -> bool:
    return "Give a world of at most" in prompt


def relation_solution(cases: Sequence[Evidence], label: Relation, problem: Problem) -> str:
    parts = ["There are four cases to try."]
    for number, evidence in enumerate(cases, 1):
        parts.append(f"Case {number}: {_spelt_out(evidence.case, ' and ')}. {_argument(evidence, problem)}")
    impossible = [str(number) for number, evidence in enumerate(cases, 1) if not evidence.possible]
    found = ("All four cases are possible", "Only case {} is impossible", "Only cases {} are impossible")[
        len(impossible)
    ]
    return "\n\n".join([*parts, f"{found.format(' and '.join(impossible))}. So the relation is {name_of(label)}."])


def world_solution(evidence: Evidence, problem: Problem) -> str:
    wanted = _spelt_out(evidence.case, ", and ")
    return f"We need a world in which the facts hold, {wanted}. {_argument(evidence, problem)}"


def world_answer(evidence: Evidence, problem: Problem) -> str:
    if evidence.world is None:
        return IMPOSSIBLE
    singular, content = problem.language.inflection.singular, evidence.world.to_dict()
    kinds = (
        f"{word}({name})"
        for name, nouns in content["individuals"].items()
        for word in [singular(Term(noun)) for noun in nouns] or [ANYTHING]
    )
    return ", ".join([*kinds, *(f"{verb}({subject}, {object_})" for subject, verb, object_ in content["facts"])])


def _setting(problem: Problem) -> str:
    language = problem.language
    return _SETTING.format(
        note=language.prompt_note,
        facts="\n".join(f"- {language.axiom_in_english(axiom, {})}" for axiom in problem.axioms),
        premise=language.english(problem.premise, {}),
        hypothesis=language.english(problem.hypothesis, {}),
    )


@cache
def _spelt_out(case: Case, joiner: str) -> str:
    return joiner.join(f"the {side} is {str(value).lower()}" for side, value in case._asdict().items())


def _argument(evidence: Evidence, problem: Problem) -> str:
    if evidence.world is None:
        return f"This is impossible:\n{evidence.proof}"
    return "\n".join(
        ["This is possible, as in a world in which only this is true:", *_described(evidence.world, problem)]
    )


def _described(world: World, problem: Problem) -> list[str]:
    words, lines = problem.language.inflection, []
    for number, nouns in enumerate(world.nouns):
        kinds = " and ".join(words.indefinite(Term(noun)) for noun in sorted(nouns))
        lines.append(f"- {individual_name(number)} is {kinds or 'an individual of none of the kinds'}.")
    objects: dict[tuple[int, str], list[str]] = {}
    for (subject, object_), verbs in sorted(world.verbs.items()):
        for verb in verbs:
            objects.setdefault((subject, verb), []).append(individual_name(object_))
    return lines + [
        f"- {individual_name(subject)} {words.third_person(Term(verb))} {' and '.join(names)}."
        for (subject, verb), names in sorted(objects.items())
    ]

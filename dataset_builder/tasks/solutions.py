"""The worked solutions of tasks, written from their worlds and proofs."""

from collections.abc import Callable, Sequence

from dataset_builder.languages.language import Problem
from dataset_builder.logic.axioms import Term
from dataset_builder.logic.relations import Relation
from dataset_builder.logic.worlds import World, individual_name
from dataset_builder.provers.explanation import Evidence
from dataset_builder.tasks.prompts import ANYTHING, CHOICES, IMPOSSIBLE, case_in_words


def relation_solution(cases: Sequence[Evidence], label: Relation, problem: Problem) -> str:
    parts = ["There are four cases to try."]
    for number, evidence in enumerate(cases, 1):
        parts.append(f"Case {number}: {case_in_words(evidence.case, ' and ')}. {_argument(evidence, problem)}")
    impossible = [str(number) for number, evidence in enumerate(cases, 1) if not evidence.possible]
    found = ("All four cases are possible", "Only case {} is impossible", "Only cases {} are impossible")[
        len(impossible)
    ]
    return "\n\n".join([*parts, f"{found.format(' and '.join(impossible))}. So the relation is {CHOICES[label]}."])


def world_solution(evidence: Evidence, problem: Problem) -> str:
    wanted = case_in_words(evidence.case, ", and ")
    return f"We need a world in which the facts hold, {wanted}. {_argument(evidence, problem)}"


def world_answer(evidence: Evidence, problem: Problem) -> str:
    if evidence.world is None:
        return IMPOSSIBLE
    return as_facts(evidence.world, lambda noun: problem.language.inflection.singular(Term(noun)))


def as_facts(world: World, singular: Callable[[str], str] = str) -> str:
    """Such as `cat(a), thing(b), see(a, b)`."""
    content = world.to_dict()
    kinds = (
        f"{word}({name})"
        for name, nouns in content["individuals"].items()
        for word in list(map(singular, nouns)) or [ANYTHING]
    )
    return ", ".join([*kinds, *(f"{verb}({subject}, {object_})" for subject, verb, object_ in content["facts"])])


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

"""The prompts of all our questions for language models. Shipped rows have these words, so they cannot change."""

import re
from collections.abc import Mapping, Sequence

from dataset_builder.languages.language import Problem
from dataset_builder.logic.relations import LABELS, Case

MAX_INDIVIDUALS = 50
IMPOSSIBLE, ANYTHING = "impossible", "thing"
CHOICES = tuple(label.replace("_", " ") for label in LABELS)

_DEFINITIONS_FOR_A_AND_B = (
    "whenever A is true, B is true; but B can be true while A is false",
    "whenever B is true, A is true; but A can be true while B is false",
    "A and B are always both true or both false",
    "A and B are never both true, but they can both be false",
    "exactly one of A and B is always true",
    "A and B are never both false, but they can both be true",
    "all four combinations of A and B being true or false are possible",
)

_ABOUT_A_AND_B = """\
Consider every possible world in which the facts below hold. Use only these facts, and nothing that you know about \
the real world.{note}

Facts:
{facts}

Exactly one of these relations holds between sentences A and B across those worlds:
{definitions}

Sentence A: {premise}
Sentence B: {hypothesis}

Which relation holds between A and B?"""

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
Consider every possible world in which the facts below hold. The words are invented, so use only these facts.{note}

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

_COUNTEREXAMPLE = f"""\
The conclusion of this argument does not follow from its premises. Show this with a counterexample: a world in which \
every premise is true and the conclusion is false.

Premises:
{{premises}}

Conclusion: {{conclusion}}

Assume nothing but the premises. The words have nothing to do with each other, so someone may be any number of these \
things, or none, and may do a thing to anyone, themselves included. "Some" means at least one, and "or" allows both. \
What is said of every or of no member of a kind is true if there is nobody of that kind.

Three individuals are enough, and you may use up to {MAX_INDIVIDUALS}. End your reply with "Answer:" and all that is \
true in your world, in the argument's words. Whatever you do not list is false. With other words, a world in which a \
is a cat and a pet, a sees a and b, and b is none of these could be written in either of these two ways:
Answer: cat(a), pet(a), see(a, a), see(a, b), {ANYTHING}(b)
Answer:
a: cat, pet; sees a, b
b: {ANYTHING}"""
_ITS_ARGUMENT = re.compile(r"\nPremises:\n(.*?)\n\nConclusion: (.*?)\n", re.DOTALL)


def choice_prompt(problem: Problem, substitution: Mapping[str, str]) -> str:
    """For the config `prompts`, with some words replaced."""
    return _filled(_ABOUT_A_AND_B, problem, substitution, definitions=_listed(_DEFINITIONS_FOR_A_AND_B))


def relation_prompt(problem: Problem) -> str:
    return _filled(_SETTING + _RELATION, problem, {}, definitions=_listed(_DEFINITIONS))


def world_prompt(problem: Problem, case: Case) -> str:
    return _filled(_SETTING + _WORLD, problem, {}, case=case_in_words(case, ", and "))


def counterexample_prompt(premises: Sequence[str], conclusion: str) -> str:
    numbered = "\n".join(f"{number}. {premise}" for number, premise in enumerate(premises, 1))
    return _COUNTEREXAMPLE.format(premises=numbered, conclusion=conclusion)


def argument_in(prompt: str) -> list[str] | None:
    """The premises and then the conclusion, if the prompt sets them out as `counterexample_prompt` does."""
    found = _ITS_ARGUMENT.search(prompt.replace("\r\n", "\n"))
    return [*(line.partition(". ")[2] for line in found[1].splitlines()), found[2]] if found else None


def asks_for_a_world(prompt: str) -> bool:
    return "Give a world of at most" in prompt or "Show this with a counterexample" in prompt


def case_in_words(case: Case, joiner: str) -> str:
    return joiner.join(f"the {side} is {str(value).lower()}" for side, value in case._asdict().items())


def _filled(template: str, problem: Problem, substitution: Mapping[str, str], **more: str) -> str:
    language = problem.language
    return template.format(
        note=f" {language.prompt_note}".rstrip(),
        facts="\n".join(f"- {language.axiom_in_english(axiom, substitution)}" for axiom in problem.axioms),
        premise=language.english(problem.premise, substitution),
        hypothesis=language.english(problem.hypothesis, substitution),
        **more,
    )


def _listed(definitions: Sequence[str]) -> str:
    return "\n".join(f"- {name}: {text}." for name, text in zip(CHOICES, definitions, strict=True))

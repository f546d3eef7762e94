"""The parts that prompts about a pair of sentences share, and the prompt of the config `prompts`."""

from collections.abc import Mapping, Sequence

from dataset_builder.languages.language import Problem
from dataset_builder.logic.relations import LABELS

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


def choice_prompt(problem: Problem, substitution: Mapping[str, str]) -> str:
    """The prompt of the config `prompts`. `substitution` replaces some of the problem's words."""
    return filled(_ABOUT_A_AND_B, problem, substitution, definitions=defined(_DEFINITIONS_FOR_A_AND_B))


def filled(template: str, problem: Problem, substitution: Mapping[str, str], **more: str) -> str:
    """The template with the problem's facts and sentences in English, and with `more` fields."""
    language = problem.language
    return template.format(
        note=f" {language.prompt_note}".rstrip(),
        facts="\n".join(f"- {language.axiom_in_english(axiom, substitution)}" for axiom in problem.axioms),
        premise=language.english(problem.premise, substitution),
        hypothesis=language.english(problem.hypothesis, substitution),
        **more,
    )


def defined(definitions: Sequence[str]) -> str:
    """A list of the seven relations, each with its definition."""
    return "\n".join(f"- {name}: {text}." for name, text in zip(CHOICES, definitions, strict=True))

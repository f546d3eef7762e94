"""Writes a puzzle as a task: an argument in plain English whose conclusion does not follow, and a solution."""

from functools import reduce
from typing import Any

from dataset_builder.languages.nested.proof.step_formulas import formula_of
from dataset_builder.languages.nested.scenes import Narrator
from dataset_builder.languages.nested.syntax.concepts import Claim, conjuncts
from dataset_builder.languages.nested.syntax.plain_english import AT_LEAST_ONE, PlainEnglish, as_sentence
from dataset_builder.languages.word_forms import WordForms, third_person_of
from dataset_builder.logic.formulas import And, Exists, negated_if
from dataset_builder.logic.worlds import World
from dataset_builder.seeded_random import SeededRandom
from dataset_builder.tasks.prompts import ANYTHING, counterexample_prompt
from dataset_builder.tasks.puzzles import Puzzle
from dataset_builder.tasks.solutions import as_facts


def counterexample_row(puzzle: Puzzle, rng: SeededRandom) -> dict[str, Any]:
    """The conclusion is the denial of the first existential claim, and the other claims are the premises."""
    denied, existential = puzzle.existential
    claims = rng.shuffled([existential, *puzzle.universal])
    world = _smallest_part(puzzle.world, [denied, *claims])
    english = PlainEnglish(WordForms({noun: noun for noun in puzzle.words.nouns}), AT_LEAST_ONE)
    *premises, conclusion = (as_sentence(english.claim(one)) for one in (*claims, denied.given(False)))
    narrator, answer = Narrator(world, english, ()), as_facts(world)
    solution = (
        f"Take this world:\n{_compact(world)}\n\n"
        f"The conclusion is false there: {narrator.why(denied)}.\n"
        f"Premise {claims.index(existential) + 1} is true: {narrator.why(existential)}.\n"
        f"Every other premise is true, since no individual is an exception to it.\n\nAnswer: {answer}"
    )
    return {
        "prompt": counterexample_prompt(premises, conclusion),
        "solution": solution,
        "answer": answer,
        "premises": premises,
        "conclusion": conclusion,
    }


def _smallest_part(world: World, claims: list[Claim]) -> World:
    """Without its third individual if the model checker allows that. A puzzle always needs two."""
    distinct = {part.key: part for one in claims for part in conjuncts(one.concept)}
    parts = {key: formula_of(part, "x") for key, part in distinct.items()}
    bodies = (reduce(And, [parts[part.key] for part in conjuncts(one.concept)]) for one in claims)
    formulas = [negated_if(not one.something, Exists("x", body)) for one, body in zip(claims, bodies, strict=True)]
    for part in (world.keeping([0, 1]), world):
        if part.satisfies(formulas):
            return part
    raise RuntimeError("The model checker has rejected a world of the solver's. This is a fault of fol_nli.")


def _compact(world: World) -> str:
    content, lines = world.to_dict(), []
    for name, nouns in content["individuals"].items():
        objects: dict[str, list[str]] = {}
        for _, verb, object_ in sorted(fact for fact in content["facts"] if fact[0] == name):
            objects.setdefault(third_person_of(verb), []).append(object_)
        acts = (f"{verb} {', '.join(own)}" for verb, own in objects.items())
        lines.append(f"{name}: {'; '.join([', '.join(nouns) or ANYTHING, *acts])}")
    return "\n".join(lines)

"""Reads the steps of a worked solution back from its English, and has the proof checker go through them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from dataset_builder.english.reading.sentences import read_labelled
from dataset_builder.logic.formulas import Formula, free_variables
from dataset_builder.logic.normal_forms import normal_form
from dataset_builder.logic.proof_checker import ProofError, check, check_steps
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.support.budget import OverBudget
from dataset_builder.support.errors import InputError
from dataset_builder.tasks.argument_tasks import TaskArgument
from dataset_builder.tasks.worked import ASSUME, BACKJUMP

_STEP = re.compile(r"\d+\. (?P<text>.*?)\.(?: \[(?P<cites>.*)\])?")
_BACKJUMP = re.compile(re.escape(BACKJUMP).replace(r"\{\}", r"(\d+)"))
_OPENINGS = {
    Rule.GIVEN: rf"{ASSUME}: (?P<said>.*)",
    Rule.NAME: r"Let (?P<name>\w+) be such that (?P<said>.*)|Take any individual, and call it (?P<anyone>\w+)",
    Rule.SUPPOSE: r"Suppose that (?P<said>.*)",
    Rule.CONTRADICTION: r"This is a contradiction",
    Rule.FOLLOWS: r"(?:So|Recall that) (?P<said>.*)",
}


def fault_in_steps(solution: str, argument: TaskArgument, cited: Collection[int] | None) -> str | None:
    """What is wrong with a solution's numbered steps, if anything.

    If its answer has `cited` some premises, it must end in a contradiction that rests on no others.
    """
    lines = solution.splitlines()
    numbered_lines = [found for line in lines if (found := _STEP.fullmatch(line))]
    if not numbered_lines:
        return None
    premise_count = len(argument.premises)
    try:
        steps = _steps_of(numbered_lines, premise_count)
        assumed = steps[0].formula
        if not assumed or normal_form(assumed) != normal_form(argument.denial):
            return "The solution does not begin from the denial of the conclusion."
        given = [*argument.premises, assumed]
        premise_steps = [Step(Rule.GIVEN, premise, (), ()) for premise in argument.premises]
        numbered = _after_backjumps(lines, [*premise_steps, *steps], given)
        if cited is None:
            check_steps(_as_proof(numbered), given)
            return None
        check(_as_proof(numbered), given)
    except (InputError, ProofError, OverBudget) as error:
        return f"The solution's steps are not accepted, counting the premises as its first: {error}"
    if any(number <= premise_count and number not in cited for number in _ancestors_of_the_last(numbered)):
        return "The solution uses a premise that the answer does not cite."
    return None


def _after_backjumps(lines: Sequence[str], steps: Sequence[Step], given: Sequence[Formula]) -> dict[int, Step]:
    """The steps that stand at the end, by their numbers. `steps` begins with the premises, which have no line.

    A backjump takes a supposition away, and with it each later step that the contradiction does not need. Those are
    checked before they go. If the contradiction did need the supposition, that stays, and is never discharged.
    """
    premise_count = number = len(given) - 1
    standing = dict(enumerate(steps[:premise_count], 1))
    for line in lines:
        if _STEP.fullmatch(line):
            number += 1
            standing[number] = steps[number - 1]
        elif backjump := _BACKJUMP.fullmatch(line):
            check_steps(_as_proof(standing), given)
            supposition, needed = premise_count + int(backjump[1]), _ancestors_of_the_last(standing)
            if supposition in needed:
                raise ProofError(f"The contradiction does rest on step {supposition}.")
            standing = {kept: step for kept, step in standing.items() if kept < supposition or kept in needed}
    return standing


def _ancestors_of_the_last(steps: Mapping[int, Step]) -> set[int]:
    """The last step, and those that it depends on: by citing them, or by speaking of an individual that they name."""
    needed, names = {max(steps)}, set[str]()
    for number, step in reversed(list(steps.items())):
        if number in needed or names.intersection(step.names):
            needed.update([number], step.uses)
            names.update(free_variables(step.formula) if step.formula else ())
            names.difference_update(step.names)
    return needed


def _as_proof(steps: Mapping[int, Step]) -> Proof:
    """The steps as a proof, numbered without gaps. A citation of a step that is gone becomes 0, which is refused."""
    new_number = {number: new for new, number in enumerate(steps, 1)}
    return Proof(
        tuple(replace(step, uses=tuple(new_number.get(used, 0) for used in step.uses)) for step in steps.values())
    )


def _steps_of(lines: Sequence[re.Match[str]], premise_count: int) -> list[Step]:
    """The steps of a solution's numbered lines. Their citations are renumbered as if the premises came first."""
    openings = list(map(_opening_of, lines))
    said = {f"Step {number}": parts["said"] for number, (_, parts) in enumerate(openings, 1) if parts.get("said")}
    formulas = {sentence.label: sentence.formula for sentence in read_labelled(said).sentences}
    steps = []
    for number, ((rule, parts), line) in enumerate(zip(openings, lines, strict=True), 1):
        cites = line["cites"] or ""
        uses = tuple(
            int(used) + (0 if is_premise else premise_count)
            for is_premise, used in re.findall(r"(premise )?(\d+)", cites)
        )
        names = tuple(filter(None, (parts.get("name"), parts.get("anyone"))))
        cites_a_block = " to " in cites
        formula = formulas.get(f"Step {number}")
        steps.append(Step(Rule.DISCHARGE if cites_a_block else rule, formula, uses, names, line[0]))
    return steps


def _opening_of(line: re.Match[str]) -> tuple[Rule, dict[str, str]]:
    for rule, pattern in _OPENINGS.items():
        if found := re.fullmatch(pattern, line["text"]):
            return rule, found.groupdict()
    raise InputError(f"{line[0]!r} is no step.")

"""Worked solutions: forced steps that cite their premises, cases, and the clashes that close them.

Both verdicts get the same reasoning, which assumes that the conclusion is false. The search is told something in
advance, so that it is short. For a proof, it is told which premises are needed, and of whom. For a world, it is told
one, and shows a wrong guess only where forced steps alone refute it.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from dataset_builder.budget import Budget, OverBudget
from dataset_builder.engine.concepts import Nothing, Something
from dataset_builder.engine.drafts import finished
from dataset_builder.engine.general.cases import Cases, refutation
from dataset_builder.engine.general.grounding import Grounder
from dataset_builder.engine.general.outline import Outline
from dataset_builder.engine.sat import Solver
from dataset_builder.engine.translation import sentence_of
from dataset_builder.english.proof_text import step_text
from dataset_builder.english.reading import read_labelled
from dataset_builder.english.writing import English, Symbols
from dataset_builder.errors import InputError
from dataset_builder.logic.formulas import Exists, ForAll, Formula, Truth
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.normal_forms import normal_form
from dataset_builder.logic.proof_checker import ProofError, check, check_steps
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.logic.worlds import World, members
from dataset_builder.tasks.argument_tasks import TASK_VOICE, TaskArgument

LAST_WORKED_LEVEL = 3
"""Above it a solution would take hundreds of lines, and is the answer alone."""

_NO_LETTERS = ("i",)
_ASSUME = "Assume that the conclusion is false"
_CLOSED = "So the conclusion cannot be false where the premises that these steps cite are true."
_OPEN = "These suppositions have led to no contradiction. Take the facts that stand, with all else false."
_OPENINGS = {
    Rule.GIVEN: rf"{_ASSUME}: (?P<said>.*)",
    Rule.NAME: r"Let (?P<name>\w+) be such that (?P<said>.*)|Take any individual, and call it (?P<anyone>\w+)",
    Rule.SUPPOSE: r"Suppose that (?P<said>.*)",
    Rule.CONTRADICTION: r"This is a contradiction",
    Rule.FOLLOWS: r"So (?P<said>.*)",
}


class _Plain(English):
    def naming(self, formula: Formula, names: Sequence[str]) -> str:
        """In one form, which `flaw_of_steps` knows."""
        return Symbols.naming(self, formula, names)


def proof_in_steps(premises: Sequence[Something | Nothing], denied: Something, needed: Sequence[int]) -> str:
    """The premises at the positions `needed` conflict with the claim that the conclusion denies."""
    outline, formulas = Outline(), {at: sentence_of(premises[at]) for at in needed}
    sentences = {outline.ground.asserted(one): one for one in (sentence_of(denied), *formulas.values())}
    outline.complete()
    return f"{_written(refutation(outline.ground, sentences, _NO_LETTERS, Budget()), formulas)}\n{_CLOSED}"


def world_in_steps(premises: Sequence[Something | Nothing], denied: Something, known: World) -> tuple[str, World]:
    """The steps, and the world that they reach. `known` is a counterexample."""
    formulas = dict(enumerate(map(sentence_of, premises)))
    search = _TowardsAWorld([sentence_of(denied), *formulas.values()], known)
    proof, world = search.run()
    return f"{_written(proof, formulas)}\n{_OPEN}", world


class _TowardsAWorld:
    def __init__(self, sentences: Sequence[Formula], known: World) -> None:
        ground = self._ground = Grounder(Solver())
        self._sentences, self._checker = {ground.asserted(one): one for one in sentences}, ModelChecker(known)
        self._stands_for: dict[str, int] = {}
        """For each individual of the solution, the one of the known world that it is, or is a copy of."""
        for literal, sentence in self._sentences.items():
            if isinstance(sentence, Exists):
                self._stands_for[ground.witness(literal)] = next(members(self._checker.who(sentence.body, "x", {})))
        self._stands_for |= {
            ground.witness(None): one for one in range(known.size) if one not in self._stands_for.values()
        }
        for literal in ground.quantified:  # The list grows as the premises are said of individuals.
            for name in self._stands_for if literal < 0 else ():
                ground.instance(-literal, [name])
        self._cases = Cases(ground, ground.clauses, Budget())

    def run(self) -> tuple[Proof, World]:
        cases = self._cases
        clash = cases.begin(self._sentences, name_the_rest=False)
        while not clash and (literals := self._still_to_settle()):
            guess = literals[0]
            if not self._is_true(guess):
                with cases.for_now():
                    supposition, contradiction = cases.suppose(guess)
                if contradiction:
                    clash = cases.discharge(guess, supposition, contradiction)
                    continue
            _, clash = cases.suppose(next(filter(self._is_true, literals)))
        assert not clash, "Every step is true in the known world."
        numbers = {
            name: number for number, name in enumerate(sorted(cases.named, key=lambda name: cases.named[name].serial))
        }
        facts = [
            (str(word), tuple(numbers[str(one)] for one in of))
            for (word, of), own in self._ground.atoms.items()
            if own in cases.true
        ]
        return finished(list(dict.fromkeys([*cases.named.values(), *cases.true.values()])), _NO_LETTERS), World(
            len(numbers), frozenset(facts)
        )

    def _still_to_settle(self) -> list[int]:
        """Literals of which one must yet be made true. Empty if the facts so far are a world."""
        cases = self._cases
        if literals := min(cases.unmet(), key=len, default=None):
            return literals
        for literal in [one for one in cases.true if one > 0 and one not in self._sentences]:
            _, formula, _, filling, _ = self._ground.propositions[literal]
            if not isinstance(formula, (ForAll, Exists)):
                continue
            ways = {
                name: [
                    self._ground.literal(part, {**filling, formula.variable: name}, value)
                    for value, part, _ in formula.of_an_example
                ]
                for name in self._stands_for
            }
            if not any(all(one in cases.true for one in way) for way in ways.values()):
                name = next(name for name, way in ways.items() if all(map(self._is_true, way)))
                if name not in cases.named:
                    cases.name_anyone(name)
                    cases.propagate()
                    return self._still_to_settle()
                return [next(one for one in ways[name] if one not in cases.true)]
        return []

    def _is_true(self, literal: int) -> bool:
        _, formula, value, filling, _ = self._ground.propositions[abs(literal)]
        values = self._stands_for | {name: self._stands_for[str(one)] for name, one in filling.items()}
        return self._checker.holds(formula, values) == (value == (literal > 0))


def _written(proof: Proof, premises: Mapping[int, Formula]) -> str:
    """A premise is cited by its number, and not stated again. No line is indented: that would tell which cases fail."""
    voice, numbers = _Plain(TASK_VOICE.forms), {id(formula): at + 1 for at, formula in premises.items()}
    cited: dict[int, str] = {}
    lines: list[str] = []
    for number, step in enumerate(proof.steps, 1):
        if step.rule is Rule.GIVEN and id(step.formula) in numbers:
            cited[number] = f"premise {numbers[id(step.formula)]}"
            continue
        cited[number] = str(len(lines) + 1)
        text = (
            f"{_ASSUME}: {voice.clause(step.formula)}."
            if step.rule is Rule.GIVEN and step.formula
            else step_text(step, voice)
        )
        uses = (" to " if step.rule is Rule.DISCHARGE else "; ").join(cited[used] for used in step.uses)
        lines.append(f"{cited[number]}. {text}{f' [{uses}]' if uses else ''}")
    return "\n".join(lines)


def flaw_of_steps(solution: str, argument: TaskArgument, refutes: Collection[int] | None) -> str | None:
    """Reads a solution's numbered steps back, and has the proof checker go through them.

    If it `refutes` some premises, by their numbers, it must end in a contradiction from those alone.
    """
    lines = [found for line in solution.splitlines() if (found := re.fullmatch(r"\d+\. (.*?)\.(?: \[(.*)\])?", line))]
    if not lines:
        return None
    try:
        steps = _steps_of(lines, argument)
        proof = Proof((*(Step(Rule.GIVEN, one, (), ()) for one in argument.premises), *steps))
        if refutes is None:
            check_steps(proof, [*argument.premises, steps[0].formula or Truth()])
        else:
            check(proof, [*argument.premises, steps[0].formula or Truth()])
    except (InputError, ProofError, OverBudget) as error:
        return f"The solution's steps are not accepted, counting the premises as its first: {error}"
    if not steps[0].formula or normal_form(steps[0].formula) != normal_form(argument.denial):
        return "The solution does not begin from the denial of the conclusion."
    if refutes is not None and not {one for step in steps for one in step.uses if one <= len(argument.premises)} <= set(
        refutes
    ):
        return "The solution uses a premise that the answer does not cite."
    return None


def _steps_of(lines: Sequence[re.Match[str]], argument: TaskArgument) -> list[Step]:
    parsed = []
    for line in lines:
        matches = ((rule, found) for rule, pattern in _OPENINGS.items() if (found := re.fullmatch(pattern, line[1])))
        if not (match := next(matches, None)):
            raise InputError(f"{line[0]!r} is no step.")
        parsed.append((match[0], match[1].groupdict()))
    texts = {f"Step {number}": own["said"] for number, (_, own) in enumerate(parsed, 1) if own.get("said")}
    formulas = {one.label: one.formula for one in read_labelled(texts).sentences}
    steps = []
    for number, ((rule, own), line) in enumerate(zip(parsed, lines, strict=True), 1):
        cited = re.findall(r"(premise )?(\d+)", line[2] or "")
        uses = tuple(int(one) + (0 if is_premise else len(argument.premises)) for is_premise, one in cited)
        names = tuple(filter(None, (own.get("name"), own.get("anyone"))))
        steps.append(
            Step(
                Rule.DISCHARGE if " to " in (line[2] or "") else rule,
                formulas.get(f"Step {number}"),
                uses,
                names,
                line[0],
            )
        )
    return steps

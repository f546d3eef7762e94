"""What validity and counterexample tasks share: their sentences, their prompt's body, and the judging of a world."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from dataset_builder.english.reading.sentences import read
from dataset_builder.english.words.word_forms import WordForms
from dataset_builder.english.writing.phrases import AT_LEAST_ONE, Phrases, as_sentence
from dataset_builder.logic.concepts import Nothing, Something, conjuncts
from dataset_builder.logic.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Or,
    atoms,
    denial,
    example_of,
    free_variables,
    joined,
    negated_if,
    signed_body,
    substituted,
    with_parts,
)
from dataset_builder.logic.model_checker import ModelChecker
from dataset_builder.logic.worlds import World, members
from dataset_builder.support.cells import listed_in
from dataset_builder.support.errors import InputError
from dataset_builder.tasks.kind import Ask, Judgement, TaskRow
from dataset_builder.tasks.replies.cleaning import addressed_text
from dataset_builder.tasks.replies.rule import Unreadable
from dataset_builder.tasks.replies.worlds import GivenWorld, WorldReader
from dataset_builder.tasks.search import SearchResult, TaskSentence

ARGUMENT_COLUMNS = {
    "level": "It sets the number of premises",
    "kind": "The kind of task",
    "answer": "What follows `Answer:` in the solution. Any other right answer is as good",
    "premises": "The premises, as `fol_nli.argument` reads them",
    "conclusion": "The conclusion, likewise",
}
TASK_PHRASES = Phrases(WordForms(singulars={}), AT_LEAST_ONE)

CONVENTIONS = """\
Assume nothing but the premises. The words have nothing to do with each other, so someone may be any number of these \
things, or none, and may do a thing to anyone, themselves included. "Some" means at least one, and "or" allows both. \
What is said of every or of no member of a kind is true if there is nobody of that kind. Someone who "does not trust \
every judge" fails to trust at least one judge, so there is a judge; the same goes for other words."""
_ITS_ARGUMENT = re.compile(r"\nPremises:\n(?P<premises>.*?)\n\nConclusion: (?P<conclusion>.*?)\n", re.DOTALL)


class StatedArgument(NamedTuple):
    """An argument that was drawn, with its English.

    `sentences` and `clauses` both have the denied conclusion first, and then the premises. So premise 1 has the index
    1.
    """

    sentences: Sequence[TaskSentence]
    clauses: Sequence[str]
    conclusion: str

    @classmethod
    def of(cls, premises: Sequence[Something | Nothing], denied: Something) -> "StatedArgument":
        """The argument from these premises to the conclusion that `denied` is false."""
        claims = [denied, *premises]
        sentences = [
            TaskSentence(isinstance(claim, Something), tuple(TASK_PHRASES.in_order(conjuncts(claim.concept))))
            for claim in claims
        ]
        return cls(sentences, list(map(TASK_PHRASES.claim, claims)), TASK_PHRASES.claim(denied.denied))

    @property
    def columns(self) -> dict[str, Any]:
        return {"premises": list(map(as_sentence, self.clauses[1:])), "conclusion": as_sentence(self.conclusion)}

    def __str__(self) -> str:
        """The argument as a prompt shows it."""
        numbered = (f"{number}. {as_sentence(clause)}" for number, clause in enumerate(self.clauses[1:], 1))
        return "\n".join(["Premises:", *numbered, "", f"Conclusion: {as_sentence(self.conclusion)}"])


class Twins(NamedTuple):
    """Two arguments that differ in one sign of one premise, and in their verdict."""

    valid: StatedArgument
    invalid: StatedArgument
    limit: int
    """How many premises a reply may cite."""
    proof: SearchResult
    counterexample: SearchResult


def premises_in(cell: Any) -> tuple[str, ...]:
    if not (premises := listed_in(cell)):
        raise InputError(f"The column 'premises' should hold a list of sentences, or its JSON, not {cell!r:.60}.")
    return tuple(premises)


class TaskArgument:
    """A task's argument, as it is read from the very sentences that the prompt shows."""

    def __init__(self, premises: tuple[str, ...], conclusion: str) -> None:
        self.texts = [*premises, conclusion]
        formulas = read(premises, conclusion).formulas
        *self.premises, self.conclusion = formulas
        self.denial = denial(self.conclusion)
        if names := [name for formula in formulas for name in free_variables(formula)]:
            raise InputError(f"A task has no proper names, and this one has {names[0]!r}.")
        words = {(atom.word, len(atom.arguments)) for formula in formulas for atom in atoms(formula)}
        nouns = sorted(word for word, arity in words if arity == 1)
        verbs = sorted(word for word, arity in words if arity == 2)
        self.read_world = WorldReader.over(nouns, verbs)

    @staticmethod
    def of(row: TaskRow) -> "TaskArgument":
        """The argument of a row. It is remembered, since a trainer asks about many replies to one prompt."""
        return _remembered(premises_in(row["premises"]), str(row["conclusion"]))

    def judge_world(self, given: GivenWorld) -> Judgement:
        """Whether the world is a counterexample, and why."""
        checker = ModelChecker(given.world)
        for number, premise in enumerate(self.premises, 1):
            if not checker.satisfies([premise]):
                exception = _exception_to(premise, checker)
                of_whom = "" if exception is None else f" of {given.names[exception]}"
                return Judgement(False, str(given), f"premise {number} is false{of_whom}")
        if checker.satisfies([self.denial]):
            return Judgement(True, str(given), "every premise is true, and the conclusion is false")
        return Judgement(False, str(given), "the conclusion is true")

    def fault_in_prompt(self, prompt: object) -> str | None:
        """A message if the prompt shows another argument than this one."""
        found = _ITS_ARGUMENT.search(str(prompt).replace("\r\n", "\n"))
        if not found:
            return None
        premises = [line.partition(". ")[2] for line in found["premises"].splitlines()]
        if [*premises, found["conclusion"]] != self.texts:
            return "The prompt has other sentences than the columns premises and conclusion."
        return None

    def fault_in_world(self, answer: object, ask: Ask | None) -> str | None:
        """A message if the answer is a world, and an outside prover finds that it is no counterexample."""
        if ask and isinstance(answer, GivenWorld) and not ask(self._as_ground_formulas(answer.world)):
            return "The prover finds that the answer's world is no counterexample."
        return None

    def _as_ground_formulas(self, world: World) -> list[Formula]:
        """Formulas that have a model exactly if this world is a counterexample."""
        names = [f"i{individual}" for individual in range(world.size)]
        words = [(noun, 1) for noun in sorted(set(self.read_world.nouns.values()))]
        words += [(verb, 2) for verb in sorted(set(self.read_world.verbs.values()))]
        facts = []
        for word, arity in words:
            for individuals in product(range(world.size), repeat=arity):
                atom = Atom(word, tuple(names[individual] for individual in individuals))
                facts.append(negated_if((word, individuals) not in world.facts, atom))
        return [*facts, *(_said_of_each(formula, names) for formula in (*self.premises, self.denial))]


def _exception_to(premise: Formula, checker: ModelChecker) -> int | None:
    """An individual that makes a universal premise false. None for any other kind of premise."""
    value, body = signed_body(premise)
    if isinstance(body, ForAll | Exists) and isinstance(body, ForAll) == value:
        return next(members(checker.who(example_of(body), body.variable, {})), None)
    return None


def _said_of_each(formula: Formula, names: Sequence[str]) -> Formula:
    """The formula for a world of just these individuals: each "for all" is an "and", and each "there is" an "or"."""
    if not isinstance(formula, (ForAll, Exists)):
        return with_parts(formula, lambda part: _said_of_each(part, names))
    instances = [_said_of_each(substituted(formula.body, {formula.variable: name}), names) for name in names]
    return joined(And if isinstance(formula, ForAll) else Or, instances)


_remembered = lru_cache(maxsize=256)(TaskArgument)


def fault_in_replies(row: TaskRow, judge: Callable[[str, TaskRow], Judgement]) -> str | None:
    """A message if a row's own answer or solution does not earn the reward."""
    if not isinstance(row.get("answer"), str):
        raise InputError("A task needs its premises, conclusion and answer.")
    for column, reply in (("answer", f"Answer: {row['answer']}"), ("solution", row.get("solution"))):
        if not isinstance(reply, str):
            continue
        try:
            judgement = judge(addressed_text(reply), row)
        except Unreadable as error:
            return f"In the {column}, {error}."
        if not judgement.right:
            return f"In the {column}, {judgement.reason}."
    return None

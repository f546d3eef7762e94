"""Worked solutions: the steps of search.py in English, whichever way the search ends.

    1. Assume that the conclusion is false: some baker is a poet.
    2. Let A be such that A is a baker and is a poet. [1]
    3. Recall that every baker is a judge. [premise 1]
    4. So A is a judge. [2; 3]

A premise is recalled where it is first used, and cited by its number after that. No line is indented, since that would
tell in advance which cases fail. solution_steps.py reads the steps back to check them.
"""

from collections.abc import Sequence
from itertools import groupby

from dataset_builder.logic.concepts import Noun, opposite, signed
from dataset_builder.logic.proofs import Rule
from dataset_builder.logic.signed_words import SignedWord
from dataset_builder.tasks.argument_tasks import TASK_PHRASES, StatedArgument
from dataset_builder.tasks.search import DENIAL, LETTERS, Backjump, Literal, Move, SearchResult, search

LAST_WORKED_LEVEL = 3
MOST_STEPS = 500
"""A longer search is of no use to a reader, so the solution is then the answer alone."""

ASSUME = "Assume that the conclusion is false"
BACKJUMP = "That does not rest on step {}, so drop that supposition."
_CLOSED = "So the conclusion cannot be false."
_OPEN = "No contradiction comes. Take the facts that stand, with all else false."


def search_if_short(argument: StatedArgument, level: int) -> SearchResult | None:
    return search(argument.sentences, MOST_STEPS) if level <= LAST_WORKED_LEVEL else None


def solution(result: SearchResult, argument: StatedArgument, answer: str) -> str:
    """The worked reply: the steps of the search if it has any, and then the answer."""
    if not result.moves:
        return f"Answer: {answer}"
    writer = _SolutionLines(argument)
    for move in result.moves:
        writer.add(move)
    return "\n".join([*writer.lines, _OPEN if result.cited is None else _CLOSED, "", f"Answer: {answer}"])


class _SolutionLines:
    def __init__(self, argument: StatedArgument) -> None:
        self.lines: list[str] = []
        self._clauses = argument.clauses
        properties = (signed(part) for sentence in argument.sentences for part in sentence.properties)
        self._concepts = {concept.key: concept for _, concept in properties}
        self._last_number = 0
        self._numbers: dict[Move, int] = {}
        self._recalled: set[int] = set()
        self._assumption = self._add_line(f"{ASSUME}: {self._clauses[DENIAL]}.")

    def add(self, move: Move | Backjump) -> None:
        if isinstance(move, Backjump):
            self.lines.append(BACKJUMP.format(self._numbers[move.supposition]))
            return
        premises, steps = [], {self._numbers[used] for used in move.uses}
        if move.sentence == DENIAL:
            steps.add(self._assumption)
        elif move.sentence in self._recalled:
            premises = [f"premise {move.sentence}"]
        elif move.sentence is not None:
            self._recalled.add(move.sentence)
            steps.add(self._add_line(f"Recall that {self._clauses[move.sentence]}.", f"premise {move.sentence}"))
        cites = (" to " if move.rule is Rule.DISCHARGE else "; ").join([*premises, *map(str, sorted(steps))])
        self._numbers[move] = self._add_line(self._text_of(move), cites)

    def _add_line(self, text: str, cites: str = "") -> int:
        self._last_number += 1
        self.lines.append(f"{self._last_number}. {text} [{cites}]" if cites else f"{self._last_number}. {text}")
        return self._last_number

    def _text_of(self, move: Move) -> str:
        if move.rule is Rule.CONTRADICTION:
            return "This is a contradiction."
        if move.names is None:
            return f"{'Suppose that' if move.rule is Rule.SUPPOSE else 'So'} {self._clause(move.literals)}."
        if move.literals:
            return f"Let {LETTERS[move.names]} be such that {self._clause(move.literals)}."
        return f"Take any individual, and call it {LETTERS[move.names]}."

    def _clause(self, literals: Sequence[Literal]) -> str:
        """Such as "B is a judge and is not a poet and A trusts B"."""
        by_subject = groupby(literals, lambda literal: LETTERS[literal.individuals[0]])
        return " and ".join(f"{subject} {' and '.join(map(self._predicate, said))}" for subject, said in by_subject)

    def _predicate(self, literal: Literal) -> str:
        if len(literal.individuals) == 2:
            verb = TASK_PHRASES.forms.third_person(SignedWord(literal.predicate, not literal.holds))
            return f"{verb} {LETTERS[literal.individuals[1]]}"
        concept = self._concepts.get(literal.predicate) or Noun(literal.predicate)
        return TASK_PHRASES.verb_phrase(concept if literal.holds else opposite(concept))

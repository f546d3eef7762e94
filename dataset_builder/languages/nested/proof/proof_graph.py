"""A proof while it is being worked out: lines that point to the lines that they use, and have no numbers yet."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from operator import attrgetter

from dataset_builder.logic.axioms import Axiom
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.logic.worlds import individual_name

Saying = Callable[[], tuple[Formula | None, str]]
"""Gives a line's formula and text. It is called last of all, when the individuals have their names."""
_ASSUMING = (Rule.SUPPOSE, Rule.NAME)


class Individual:
    name = ""


class Line:
    _serials = count()
    axiom: Axiom | None = None
    """The axiom that it gives, if it gives one."""

    def __init__(
        self, rule: Rule, say: Saying, uses: Sequence["Line"] = (), introduces: Sequence[Individual] = ()
    ) -> None:
        self.rule, self.say, self.uses, self.introduces = rule, say, list(dict.fromkeys(uses)), introduces
        self.serial = next(self._serials)
        inherited: frozenset[Line] = frozenset().union(*[line.rests_on for line in uses])
        if rule is Rule.DISCHARGE:
            inherited = frozenset(line for line in inherited if uses[0] not in line.rests_on)
        self._inherited = inherited

    @property
    def rests_on(self) -> "frozenset[Line]":
        """The suppositions and namings that must be in force where it stands."""
        return self._inherited | {self} if self.rule in _ASSUMING else self._inherited


def finished(contradiction: Line) -> Proof:
    """Only the lines that the contradiction uses, each in the outermost block where it can stand."""
    blocks: dict[Line | None, list[Line]] = defaultdict(list)
    waiting, seen = [contradiction], {contradiction}
    while waiting:
        line = waiting.pop()
        suppositions = [other for other in line.rests_on if other.rule is Rule.SUPPOSE]
        blocks[max(suppositions, key=attrgetter("serial")) if suppositions else None].append(line)
        waiting += [used for used in line.uses if used not in seen]
        seen.update(line.uses)

    numbers: dict[Line, int] = {}
    steps = []
    for line in _in_order(blocks, None, 0):
        numbers[line] = len(numbers) + 1
        formula, text = line.say()
        uses, names = sorted(map(numbers.__getitem__, line.uses)), [one.name for one in line.introduces]
        steps.append(Step(line.rule, formula, tuple(uses), tuple(names), text))
    return Proof(tuple(steps), frozenset(line.axiom for line in numbers if line.axiom))


def _in_order(blocks: Mapping[Line | None, list[Line]], block: Line | None, names_taken: int) -> Iterator[Line]:
    """Each individual gets its name as the line that introduces it is reached."""
    for line in sorted(blocks[block], key=lambda line: _place(line, block)):
        if line.rule is Rule.DISCHARGE:
            yield from _in_order(blocks, line.uses[0], names_taken)
        for individual in line.introduces:
            individual.name = individual_name(names_taken).upper()
            names_taken += 1
        yield line


def _place(line: Line, block: Line | None) -> tuple[bool, ...] | tuple[int, ...]:
    """What is given comes first, then what is true in general, then the argument about named individuals."""
    about_individuals = any(other.rule is Rule.NAME for other in line.rests_on)
    return (
        line is not block,
        line.rule is Rule.CONTRADICTION,
        line.rule is not Rule.GIVEN,
        about_individuals,
        line.serial,
    )

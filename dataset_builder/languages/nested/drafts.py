"""A proof while it is being worked out: lines that point to the lines that they use, and have no numbers yet."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.proofs import Proof, Rule, Step

Saying = Callable[[], tuple[Formula | None, str]]
"""Gives a line's formula and text. It is called last of all, when the individuals have their names."""


class Individual:
    name = ""


class Line:
    _serials = count()

    def __init__(
        self, rule: Rule, say: Saying, uses: Sequence["Line"] = (), introduces: Sequence[Individual] = ()
    ) -> None:
        self.rule, self.say, self.uses, self.introduces = rule, say, list(dict.fromkeys(uses)), introduces
        self.serial = next(self._serials)
        self.rests_on: frozenset[Line] = frozenset().union(*(line.rests_on for line in uses))
        """The suppositions and namings that must be in force where it stands."""
        if rule in (Rule.SUPPOSE, Rule.NAME):
            self.rests_on |= {self}
        elif rule is Rule.DISCHARGE:
            self.rests_on = frozenset(line for line in self.rests_on if uses[0] not in line.rests_on)


def finished(contradiction: Line) -> Proof:
    """Only the lines that the contradiction uses, each in the outermost block where it can stand."""
    blocks: dict[Line | None, list[Line]] = defaultdict(list)
    waiting, seen = [contradiction], {contradiction}
    while waiting:
        line = waiting.pop()
        suppositions = (other for other in line.rests_on if other.rule is Rule.SUPPOSE)
        blocks[max(suppositions, key=lambda other: other.serial, default=None)].append(line)
        waiting += [used for used in line.uses if used not in seen]
        seen.update(line.uses)

    def in_order(block: Line | None, names_taken: int) -> Iterator[Line]:
        for line in sorted(blocks[block], key=lambda line: _place(line, block)):
            if line.rule is Rule.DISCHARGE:
                yield from in_order(line.uses[0], names_taken)
            for individual in line.introduces:
                individual.name = f"{chr(ord('A') + names_taken % 26)}{names_taken // 26 or ''}"
                names_taken += 1
            yield line

    numbers: dict[Line, int] = {}
    steps = []
    for line in in_order(None, 0):
        numbers[line] = len(numbers) + 1
        formula, text = line.say()
        uses, names = sorted(numbers[used] for used in line.uses), (one.name for one in line.introduces)
        steps.append(Step(line.rule, formula, tuple(uses), tuple(names), text))
    return Proof(tuple(steps))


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

"""A proof while it is being built: a graph of steps that point to the steps they use, and have no numbers yet."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count, islice
from operator import attrgetter

from dataset_builder.logic.axioms import Axiom
from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.logic.worlds import unused_letters

Content = Callable[[], tuple[Formula | None, str]]
"""Gives a step's formula and text. It is called last of all, when the individuals have their names."""
_ASSUMING = (Rule.SUPPOSE, Rule.NAME)


class Individual:
    def __init__(self, name: str = "") -> None:
        self.name = name


class Draft:
    _serials = count()
    axiom: Axiom | None = None
    """The axiom that it gives, if it gives one."""

    def __init__(
        self, rule: Rule, content: Content, uses: Sequence["Draft"] = (), introduces: Sequence[Individual] = ()
    ) -> None:
        self.rule, self.content, self.uses, self.introduces = rule, content, list(dict.fromkeys(uses)), introduces
        self.serial = next(self._serials)
        inherited: frozenset[Draft] = frozenset().union(*[step.rests_on for step in uses])
        if rule is Rule.DISCHARGE:
            inherited = frozenset(step for step in inherited if uses[0] not in step.rests_on)
        self._inherited = inherited

    @property
    def rests_on(self) -> "frozenset[Draft]":
        """The undischarged assumptions that it depends on: suppositions, and the naming of witnesses."""
        return self._inherited | {self} if self.rule in _ASSUMING else self._inherited


def finished(contradiction: Draft, words: Collection[str] = ()) -> Proof:
    """Numbers the steps that the contradiction depends on. Each goes in the outermost block where it is valid.

    Individuals get letters that are none of `words`.
    """
    blocks: dict[Draft | None, list[Draft]] = defaultdict(list)
    waiting, seen = [contradiction], {contradiction}
    while waiting:
        step = waiting.pop()
        suppositions = [other for other in step.rests_on if other.rule is Rule.SUPPOSE]
        blocks[max(suppositions, key=attrgetter("serial")) if suppositions else None].append(step)
        waiting += [used for used in step.uses if used not in seen]
        seen.update(step.uses)

    numbers: dict[Draft, int] = {}
    final = []
    letters = list(islice(unused_letters(words), sum(len(step.introduces) for step in seen)))
    cited = {used for step in seen if step.rule is not Rule.SUPPOSE for used in step.uses}
    for step in _in_order(blocks, None, letters):
        numbers[step] = len(numbers) + 1
        formula, text = step.content()
        uses = sorted(numbers[used] for used in step.uses if step.rule is not Rule.SUPPOSE or used not in cited)
        names = [one.name for one in step.introduces]
        final.append(Step(step.rule, formula, tuple(uses), tuple(names), text))
    return Proof(tuple(final), frozenset(step.axiom for step in numbers if step.axiom))


def _in_order(blocks: Mapping[Draft | None, list[Draft]], block: Draft | None, letters: list[str]) -> Iterator[Draft]:
    """The steps of a block and of its inner blocks. Individuals get their letters in order of introduction."""
    for step in sorted(blocks[block], key=lambda step: _place(step, block)):
        if step.rule is Rule.DISCHARGE:
            yield from _in_order(blocks, step.uses[0], letters)
        for individual in step.introduces:
            individual.name, letters = letters[0].upper(), letters[1:]
        yield step


def _place(step: Draft, block: Draft | None) -> tuple[bool, ...] | tuple[int, ...]:
    """A sort key: what is given comes first, then general facts, then the argument about named individuals."""
    about_individuals = any(other.rule is Rule.NAME for other in step.rests_on)
    return (
        step is not block,
        step.rule is Rule.CONTRADICTION,
        step.rule is not Rule.GIVEN,
        about_individuals,
        step.serial,
    )

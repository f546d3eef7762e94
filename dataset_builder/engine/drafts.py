"""A proof while it is being built: a graph of steps that point to the steps they use, and have no numbers yet."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import count, islice
from operator import attrgetter

from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.proofs import Proof, Rule, Step
from dataset_builder.logic.worlds import unused_letters

Content = Callable[[], Formula | None]
"""Gives a step's formula. It is called last of all, when the individuals have their names."""
_ASSUMING = (Rule.SUPPOSE, Rule.NAME)


class Individual:
    """Someone that a proof speaks of. Unless it has a proper name, it gets a letter when the proof is finished."""

    def __init__(self, name: str = "") -> None:
        self.name = name


class Draft:
    """One step of a proof, which has no number yet."""

    _serials = count()

    def __init__(
        self,
        rule: Rule,
        content: Content,
        uses: Sequence["Draft"] = (),
        introduces: Sequence[Individual] = (),
        after: Sequence["Draft"] = (),
    ) -> None:
        """`uses` are the steps that it cites. `after` are others, which name the individuals that it speaks of."""
        self.rule, self.content, self.introduces = rule, content, introduces
        self.uses, self.after = list(dict.fromkeys(uses)), after
        self.serial = next(self._serials)
        inherited: frozenset[Draft] = frozenset().union(*[step.rests_on for step in (*uses, *after)])
        if rule is Rule.DISCHARGE:
            supposition = uses[0]
            inherited = frozenset(step for step in inherited if supposition not in step.rests_on)
        self._inherited = inherited

    @property
    def rests_on(self) -> "frozenset[Draft]":
        """The undischarged assumptions that it depends on: suppositions, and the naming of witnesses."""
        return self._inherited | {self} if self.rule in _ASSUMING else self._inherited


def given(formula: Formula) -> Draft:
    return Draft(Rule.GIVEN, lambda: formula)


def contradiction_of(uses: Sequence[Draft]) -> Draft:
    return Draft(Rule.CONTRADICTION, lambda: None, uses)


def finished(goals: Sequence[Draft], words: Collection[str] = ()) -> Proof:
    """The proof that ends in the goals, with just the steps that they depend on.

    Each step goes in the outermost block where it is valid. Individuals that have no name yet get letters that are none
    of `words`.
    """
    steps, seen = list(goals), set(goals)
    for step in steps:  # The list grows until it has all that the goals depend on.
        new = [earlier for earlier in dict.fromkeys((*step.uses, *step.after)) if earlier not in seen]
        steps += new
        seen.update(new)
    discharged = {step.uses[0] for step in steps if step.rule is Rule.DISCHARGE}
    blocks: dict[Draft | None, list[Draft]] = defaultdict(list)
    for step in dict.fromkeys(steps):
        innermost = max(step.rests_on & discharged, key=attrgetter("serial"), default=None)
        blocks[innermost].append(step)

    numbers: dict[Draft, int] = {}
    final = []
    letters = list(islice(unused_letters(words), sum(len(step.introduces) for step in steps)))
    for step in _in_order(blocks, None, letters):
        numbers[step] = len(numbers) + 1
        uses = sorted(numbers[used] for used in step.uses)
        names = [individual.name for individual in step.introduces]
        final.append(Step(step.rule, step.content(), tuple(uses), tuple(names)))
    return Proof(tuple(final))


def _in_order(blocks: Mapping[Draft | None, list[Draft]], block: Draft | None, letters: list[str]) -> Iterator[Draft]:
    """Yields the steps of a block and of its inner blocks. A block is known by its supposition, and the outermost by
    None.

    Individuals get their letters in the order in which they are introduced.
    """
    for step in sorted(blocks[block], key=lambda step: _place(step, block)):
        if step.rule is Rule.DISCHARGE:
            yield from _in_order(blocks, step.uses[0], letters)
        for individual in step.introduces:
            individual.name = individual.name or letters[0].upper()
            letters = letters[1:]
        yield step


def _place(step: Draft, block: Draft | None) -> tuple[int, ...]:
    """A sort key: what is given comes first, then general facts, then the argument about named individuals."""
    about_individuals = any(other.rule is Rule.NAME for other in step.rests_on)
    is_last, is_derived = step.rule is Rule.CONTRADICTION, step.rule is not Rule.GIVEN
    return step is not block, is_last, is_derived, about_individuals, step.serial

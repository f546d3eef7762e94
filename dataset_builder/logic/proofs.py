"""Proofs that some formulas contradict each other, in numbered steps. proof_checker.py says when one is valid."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from dataset_builder.logic.formulas import Formula
from dataset_builder.logic.notation import readable


class Rule(StrEnum):
    GIVEN = "given"
    """The formula is one of those to be refuted."""
    NAME = "name"
    """The steps used show that there are such individuals, and this one names them."""
    FOLLOWS = "follows"
    """The formula follows from the steps used."""
    LEMMA = "lemma"
    """The formula is an "or", and follows from the steps used by unit propagation alone."""
    SUPPOSE = "suppose"
    """Opens a block, which ends in a contradiction. The formula is supposed, of any individual that it names anew."""
    CONTRADICTION = "contradiction"
    """The steps used cannot all be true."""
    DISCHARGE = "discharge"
    """Closes a block, of which it uses the first and last steps: what was supposed is true of nothing."""


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a proof."""

    rule: Rule
    formula: Formula | None
    """What the step claims. It is None for a contradiction, and for a step that only says "take any individual"."""
    uses: tuple[int, ...]
    """The numbers of earlier steps, counted from 1."""
    names: tuple[str, ...]
    """The individuals that it introduces."""
    text: str = ""
    """The step in words. The checker looks only at the formula."""

    @property
    def citation(self) -> str:
        """The steps that it uses, as in `[2, 5]`, or `[3 to 7]` for a block."""
        numbers = (" to " if self.rule is Rule.DISCHARGE else ", ").join(map(str, self.uses))
        return f"[{numbers}]" if numbers else ""


@dataclass(frozen=True)
class Proof:
    steps: tuple[Step, ...]

    @property
    def given(self) -> set[Formula | None]:
        return {step.formula for step in self.steps if step.rule is Rule.GIVEN}

    def levels(self) -> list[int]:
        """For each step, how many blocks it lies in. A supposition that is never discharged opens none."""
        levels, level = [], 0
        openings = {step.uses[0] for step in self.steps if step.rule is Rule.DISCHARGE}
        for number, step in enumerate(self.steps, 1):
            if number in openings:
                level += 1
            if step.rule is Rule.DISCHARGE:
                level -= 1
            levels.append(level)
        return levels

    def to_list(self) -> list[dict[str, Any]]:
        return [
            {
                "number": number,
                "level": level,
                "rule": step.rule.value,
                "text": step.text,
                "formula": step.formula and readable(step.formula),
                "names": list(step.names),
                "uses": list(step.uses),
            }
            for number, (step, level) in enumerate(zip(self.steps, self.levels(), strict=True), 1)
        ]

    def __str__(self) -> str:
        width, lines = len(str(len(self.steps))), []
        for number, (step, level) in enumerate(zip(self.steps, self.levels(), strict=True), 1):
            lines.append(f"{number:>{width}}. {'    ' * level}{step.text} {step.citation}".rstrip())
        return "\n".join(lines)

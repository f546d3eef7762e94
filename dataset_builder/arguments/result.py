"""A checked argument, and how it shows itself."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from dataset_builder.arguments.reading import Sentence
from dataset_builder.languages.nested.syntax.plain_english import listed
from dataset_builder.logic.formulas import axiom_formula, readable
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.worlds import Scene, World
from dataset_builder.provers.display import CLOSED_WORLDS, Row, Section, as_html, as_text

FORMAT_VERSION = 1
_MEANINGS = {
    "entailment": "the conclusion follows",
    "contradiction": "the denial of the conclusion follows",
    "neutral": "neither the conclusion nor its denial follows",
    "consistent": "the premises can all be true",
    "inconsistent": "the premises cannot all be true",
}


class Example(NamedTuple):
    """A world in which the premises are true."""

    conclusion: bool | None
    world: World
    scene: Scene


@dataclass(frozen=True, repr=False)
class Argument:
    verdict: str
    """entailment, contradiction, neutral or inconsistent. With no conclusion, consistent or inconsistent."""
    needed: list[int]
    """The indices, from 0, of premises that give the verdict and of which none can be dropped."""
    premises: list[Sentence]
    conclusion: Sentence | None
    notes: list[str]
    examples: list[Example]
    proof: Proof | None

    def to_dict(self) -> dict[str, Any]:
        def reading(sentence: Sentence) -> dict[str, str]:
            return {"text": sentence.text, "formula": readable(sentence.statement.formula)}

        return {
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict,
            "needed": list(self.needed),
            "premises": list(map(reading, self.premises)),
            "conclusion": self.conclusion and reading(self.conclusion),
            "notes": list(self.notes),
            "axioms": [{"formula": formula, "reason": reason} for formula, reason in self._axioms()],
            "proof": self.proof and self.proof.to_list(),
            "worlds": [
                {"conclusion": value, "world": world.to_dict(scene.names), "reasons": list(scene.reasons)}
                for value, world, scene in self.examples
            ],
        }

    def __str__(self) -> str:
        return as_text(*self._parts())

    def __repr__(self) -> str:
        return f"Argument(verdict={self.verdict!r}, needed={self.needed})"

    def _repr_html_(self) -> str:
        return as_html(*self._parts())

    def _parts(self) -> tuple[list[Row], list[Section]]:
        sentences = [*self.premises, *filter(None, [self.conclusion])]
        rows = [Row(label.lower().removeprefix("the "), text, readable(own.formula)) for label, text, own in sentences]
        rows += [Row("note", note) for note in self.notes]
        rows.append(Row("verdict", f"{self.verdict}: {_MEANINGS[self.verdict]}"))
        if self.proof:
            numbers = [str(index + 1) for index in self.needed]
            rows.append(
                Row("needs", f"premise{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else "no premise")
            )
            axioms = [f"{formula}    [{reason}]" for formula, reason in self._axioms()]
            return rows, [Section(f"Proof{', with these facts' * bool(axioms)}", axioms, proof=self.proof)]
        sections = []
        for value, _, scene in self.examples:
            conclusion = "" if value is None else f" and the conclusion is {str(value).lower()}"
            sections.append(Section(f"A world in which the premises are true{conclusion}", scene=scene))
        return rows, [*sections, CLOSED_WORLDS]

    def _axioms(self) -> list[tuple[str, str]]:
        return sorted((readable(axiom_formula(one)), one.reason) for one in (self.proof.axioms if self.proof else ()))

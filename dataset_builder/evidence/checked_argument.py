"""A checked argument, and how it shows itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dataset_builder.english.reading.sentences import ReadArgument, ReadSentence
from dataset_builder.english.writing.phrases import listed
from dataset_builder.english.writing.scenes import Narrator, Scene
from dataset_builder.evidence.display import CLOSED_WORLDS, LabelledLine, Section, as_html, as_text
from dataset_builder.evidence.prover_input import export
from dataset_builder.lexicon.axioms import Axiom, axiom_formula
from dataset_builder.logic.formulas import Formula, negated_if, symbols_of
from dataset_builder.logic.notation import readable, without_outer_brackets
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.worlds import World
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.typechecks import typechecked

FORMAT_VERSION = 1
Side = bool | None
"""The truth value that is assumed of the conclusion. None for the premises alone."""
CASES: dict[str, Side] = {"conclusion-false": False, "conclusion-true": True, "premises": None}
_MEANINGS = {
    "entailment": "the conclusion follows",
    "contradiction": "the denial of the conclusion follows",
    "neutral": "neither the conclusion nor its denial follows",
    "consistent": "the premises can all be true",
    "inconsistent": "the premises cannot all be true",
    "unknown": "neither a proof nor a world was found",
}


@dataclass(frozen=True)
class Example:
    """A world in which the premises are true, and the conclusion has this value."""

    conclusion: bool | None
    world: World
    reading: ReadArgument

    @cached_property
    def scene(self) -> Scene:
        sentences = self.reading.sentences
        narrator = Narrator(self.world, self.reading.voice, symbols_of(self.reading.formulas))
        values = [True] * len(sentences)
        if self.conclusion is not None:
            values[-1] = self.conclusion
        reasons = (
            f"{label} is {str(value).lower()}: {narrator.why(negated_if(not value, formula))}."
            for (label, _, formula), value in zip(sentences, values, strict=True)
        )
        return narrator.scene(list(reasons))


@dataclass(frozen=True, repr=False)
class Argument:
    """An argument with its verdict and the evidence for that. This is what `fol_nli.argument` returns."""

    verdict: str
    """One of entailment, contradiction, neutral, inconsistent and unknown.

    With no conclusion, consistent takes the place of the first three.
    """
    needed: list[int]
    """The indices, from 0, of premises that give the verdict and of which none can be dropped."""
    premises: list[ReadSentence]
    conclusion: ReadSentence | None
    notes: list[str]
    background: Sequence[Axiom]
    """The axioms of the lexicon, and of `nonempty`."""
    examples: Sequence[Example] = ()
    proof: Proof | None = None
    axioms: Sequence[Axiom] = ()
    """The axioms that the proof takes as given."""
    possible: Sequence[Side] = ()
    """The sides that have a checked world."""

    def formulas(self, side: Side) -> list[Formula]:
        """The axioms, the premises, and the conclusion or its denial."""
        assumed = [] if side is None or not self.conclusion else [negated_if(not side, self.conclusion.formula)]
        return [*map(axiom_formula, self.background), *(premise.formula for premise in self.premises), *assumed]

    @typechecked
    def export(self, syntax: str, case: str | None = None) -> str:
        """The argument as a prover's input: `tptp`, `ladr` or `smt2`.

        The default case, `conclusion-false`, is unsatisfiable exactly when the conclusion follows. The others are
        `conclusion-true`, and `premises`, which is the default where there is no conclusion.
        """
        case = case or ("conclusion-false" if self.conclusion else "premises")
        side = look_up(CASES, case, "case")
        if side is not None and not self.conclusion:
            raise InputError(f"The case {case} needs a conclusion.")
        heading = [f"{label}: {text}" for label, text, _ in self._sentences]
        return export(self.formulas(side), [*heading, f"case: {case}"], syntax)

    def to_dict(self) -> dict[str, Any]:
        def reading(sentence: ReadSentence) -> dict[str, str]:
            return {"text": sentence.text, "formula": readable(sentence.formula)}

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
                {
                    "conclusion": example.conclusion,
                    "world": example.world.to_dict(example.scene.names),
                    "reasons": list(example.scene.reasons),
                }
                for example in self.examples
            ],
        }

    def __str__(self) -> str:
        return as_text(*self._parts())

    def __repr__(self) -> str:
        return f"Argument(verdict={self.verdict!r}, needed={self.needed})"

    def _repr_html_(self) -> str:
        return as_html(*self._parts())

    def _parts(self) -> tuple[list[LabelledLine], list[Section]]:
        """What is shown: the lines at the top, and then the proof or the worlds."""
        lines = [
            LabelledLine(label.lower().removeprefix("the "), text, _unless_alike(formula, text))
            for label, text, formula in self._sentences
        ]
        lines += [LabelledLine("note", note) for note in self.notes]
        lines.append(LabelledLine("verdict", f"{self.verdict}: {_MEANINGS[self.verdict]}"))
        if self.proof:
            numbers = [str(index + 1) for index in self.needed]
            noun = "premises" if len(numbers) > 1 else "premise"
            lines.append(LabelledLine("needs", f"{noun} {listed(numbers)}" if numbers else "no premise"))
            axioms = [f"{formula}    [{reason}]" for formula, reason in self._axioms()]
            return lines, [Section("Proof, with these facts" if axioms else "Proof", axioms, proof=self.proof)]
        sections = []
        for example in self.examples:
            heading = "A world in which the premises are true"
            if example.conclusion is not None:
                heading += f" and the conclusion is {str(example.conclusion).lower()}"
            sections.append(Section(heading, scene=example.scene))
        return lines, [*sections, CLOSED_WORLDS] if sections else []

    @property
    def _sentences(self) -> list[ReadSentence]:
        return [*self.premises, self.conclusion] if self.conclusion else self.premises

    def _axioms(self) -> list[tuple[str, str]]:
        return sorted((readable(axiom_formula(axiom)), axiom.reason) for axiom in self.axioms)


def _unless_alike(formula: Formula, text: str) -> str:
    """The formula as text, or "" if the user typed it just so, since it need not be shown twice."""
    return "" if text.replace(" ", "") == without_outer_brackets(formula).replace(" ", "") else readable(formula)

"""The evidence for a label: for each of the four cases, a small world or a proof that there is none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dataset_builder.english.writing.scenes import Scene
from dataset_builder.evidence.display import CLOSED_WORLDS, LabelledLine, Section, as_html, as_text
from dataset_builder.evidence.prover_input import export
from dataset_builder.evidence.shrinking import needed_axioms, shrunk
from dataset_builder.languages.language import Problem
from dataset_builder.lexicon.axioms import Axiom, axiom_formula
from dataset_builder.logic.notation import readable
from dataset_builder.logic.proofs import Proof
from dataset_builder.logic.relations import CASE_NAMES, CASES, Case, Relation
from dataset_builder.logic.worlds import World
from dataset_builder.support.errors import InputError, look_up
from dataset_builder.support.typechecks import typechecked


@dataclass(frozen=True)
class Evidence:
    """What shows that one case is possible, or that it is not."""

    case: Case
    world: World | None
    """A world in which the case and every axiom hold. It stops being one if any individual is removed."""
    axioms: tuple[Axiom, ...] = ()
    """If there is no world: axioms that rule the case out, none of which can be dropped. There may be none."""
    proof: Proof | None = None
    """If there is no world: a contradiction from the case and those axioms. Monotonicity pairs have none."""
    scene: Scene | None = None
    """The world in words, with the reason why each sentence is true or false in it."""

    @property
    def possible(self) -> bool:
        return self.world is not None

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {**self.case._asdict(), "possible": self.possible}
        if self.world:
            return content | {
                "world": self.world.to_dict(self.scene.names if self.scene else ()),
                "reasons": list(self.scene.reasons if self.scene else ()),
            }
        axioms = [{"formula": readable(axiom_formula(axiom)), "reason": axiom.reason} for axiom in self.axioms]
        return content | {"axioms": axioms, "proof": self.proof and self.proof.to_list()}

    def section(self) -> Section:
        if self.world:
            return Section(f"{self.case}: possible, as in this world", scene=self.scene)
        heading = f"{self.case}: impossible{', because' if self.axioms else ' by logic alone'}"
        lines = [f"{readable(axiom_formula(axiom))}    [{axiom.reason}]" for axiom in self.axioms]
        return Section(heading, lines, proof=self.proof)

    def __str__(self) -> str:
        return as_text([], [self.section()])


@dataclass(frozen=True)
class Explanation:
    """A pair's relation, with the evidence for each case. This is what `fol_nli.explain` returns."""

    problem: Problem
    relation: Relation
    cases: tuple[Evidence, ...]

    @typechecked
    def export(self, syntax: str, case: str | Sequence[bool]) -> str:
        """One case with all its axioms as a prover's input: `tptp`, `ladr` or `smt2`.

        The case is two truth values, or `both`, `premise-only`, `hypothesis-only` or `neither`.
        """
        if not isinstance(case, str) and len(case) != len(Case._fields):
            raise InputError(f"A case has two truth values, unlike {case!r:.60}.")
        chosen = look_up(CASE_NAMES, case, "case") if isinstance(case, str) else Case(*case)
        heading = [f"premise: {self.problem.premise}", f"hypothesis: {self.problem.hypothesis}", f"case: {chosen}"]
        return export(self.problem.formulas(chosen), heading, syntax)

    def to_dict(self) -> dict[str, Any]:
        return {
            "premise": str(self.problem.premise),
            "hypothesis": str(self.problem.hypothesis),
            "premise_formula": readable(self.problem.premise.formula),
            "hypothesis_formula": readable(self.problem.hypothesis.formula),
            "label": self.relation.label,
            "symbol": self.relation.symbol,
            "cases": [evidence.to_dict() for evidence in self.cases],
        }

    def __str__(self) -> str:
        return as_text(*self._parts())

    def _repr_html_(self) -> str:
        return as_html(*self._parts())

    def _parts(self) -> tuple[list[LabelledLine], list[Section]]:
        sides = zip(Case._fields, (self.problem.premise, self.problem.hypothesis), strict=True)
        rows = [LabelledLine(side, str(sentence), readable(sentence.formula)) for side, sentence in sides]
        sections = [evidence.section() for evidence in self.cases]
        return [*rows, LabelledLine("relation", self.relation.spelt_out)], [*sections, CLOSED_WORLDS]


def explain(problem: Problem) -> Explanation:
    relation = problem.relation()
    cases = []
    for case in CASES:
        evidence = evidence_for(problem, case)
        if evidence.world:
            evidence = replace(evidence, scene=problem.language.scene(problem, case, evidence.world))
        cases.append(evidence)
    return Explanation(problem, relation, tuple(cases))


def evidence_for(problem: Problem, case: Case) -> Evidence:
    world = problem.world(case)
    if world is None:
        return Evidence(case, None, *needed_axioms(problem, case))
    return Evidence(case, shrunk(world, problem.claims(case), problem.axioms))

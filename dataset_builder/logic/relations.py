"""The seven entailment relations, each defined by the cases that it rules out.

A pair of sentences has four cases: both are true, only the premise is, only the hypothesis is, or neither is. Forward
entailment, for example, holds if "only the premise" is impossible and the other three are possible.
"""

from enum import IntEnum
from typing import NamedTuple

from dataset_builder.support.errors import InputError


class Case(NamedTuple):
    """A truth value for the premise and one for the hypothesis."""

    premise: bool
    hypothesis: bool

    def __str__(self) -> str:
        return f"premise {self.premise}, hypothesis {self.hypothesis}".lower()

    def about(self, side: int) -> str:
        """What the case says of the premise (side 0) or the hypothesis (side 1), such as "The premise is true"."""
        return f"The {self._fields[side]} is {str(self[side]).lower()}"


BOTH, PREMISE_ONLY, HYPOTHESIS_ONLY, NEITHER = CASES = (
    Case(True, True),
    Case(True, False),
    Case(False, True),
    Case(False, False),
)

NLI_LABELS = ("entailment", "neutral", "contradiction")
CASE_NAMES = dict(zip(("both", "premise-only", "hypothesis-only", "neither"), CASES, strict=True))


class Relation(IntEnum):
    """How a premise stands to a hypothesis. The values are the dataset's label ids."""

    FORWARD_ENTAILMENT = 0
    BACKWARD_ENTAILMENT = 1
    EQUIVALENCE = 2
    ALTERNATION = 3
    NEGATION = 4
    COVER = 5
    INDEPENDENCE = 6

    @property
    def symbol(self) -> str:
        return "<>=|^v#"[self]

    @property
    def label(self) -> str:
        """The name in the dataset's `label` column."""
        return self.name.lower()

    @property
    def spelt_out(self) -> str:
        return f"{self.label} ({self.symbol})"

    @property
    def impossible_cases(self) -> frozenset[Case]:
        return _IMPOSSIBLE_CASES[self]

    @property
    def nli_label(self) -> str:
        """The nearest of the three usual labels: entailment, neutral or contradiction."""
        if PREMISE_ONLY in self.impossible_cases:
            return "entailment"
        return "contradiction" if BOTH in self.impossible_cases else "neutral"

    @property
    def converse(self) -> "Relation":
        """The relation of the same two sentences, swapped."""
        return _BY_CASES[frozenset(Case(h, p) for p, h in self.impossible_cases)]

    def negating(self, premise: bool = False, hypothesis: bool = False) -> "Relation":
        """The relation after negating one sentence or both."""
        return _BY_CASES[frozenset(Case(p != premise, h != hypothesis) for p, h in self.impossible_cases)]

    @staticmethod
    def ruling_out(cases: frozenset[Case]) -> "Relation | None":
        """The relation under which just these cases have no model, if there is one."""
        return _BY_CASES.get(cases)

    @staticmethod
    def parse(value: object) -> "Relation":
        """Read a name, a symbol or an id, as a person or a spreadsheet may have written it."""
        found = _BY_SPELLING.get(label_spelling(value))
        if found is None:
            known = ", ".join(f"{relation.label} ({relation.symbol}, {relation.value})" for relation in Relation)
            raise InputError(f"Unknown label {str(value)[:60]!r}. Use a name, symbol or id of: {known}.")
        return found


def label_spelling(value: object) -> str:
    """A label as we spell it: `Forward Entailment.` gives `forward_entailment`."""
    text = str(value).strip().casefold()
    text = text.lstrip("'").removesuffix(".0")  # A spreadsheet guards `=` with an apostrophe, and turns 2 into 2.0.
    return text.removesuffix(".").replace(" ", "_").replace("-", "_")


_IMPOSSIBLE_CASES = {
    Relation.FORWARD_ENTAILMENT: frozenset({PREMISE_ONLY}),
    Relation.BACKWARD_ENTAILMENT: frozenset({HYPOTHESIS_ONLY}),
    Relation.EQUIVALENCE: frozenset({PREMISE_ONLY, HYPOTHESIS_ONLY}),
    Relation.ALTERNATION: frozenset({BOTH}),
    Relation.NEGATION: frozenset({BOTH, NEITHER}),
    Relation.COVER: frozenset({NEITHER}),
    Relation.INDEPENDENCE: frozenset[Case](),
}
_BY_CASES = {cases: relation for relation, cases in _IMPOSSIBLE_CASES.items()}
_BY_SPELLING = {
    spelling: relation for relation in Relation for spelling in (relation.label, relation.symbol, str(relation.value))
}

NO_RELATION = len(Relation)
"""Marks a pair without a label in an array. It never reaches users: callers raise an error or skip the pair."""

LABELS = tuple(relation.label for relation in Relation)
NLI_IDS = [NLI_LABELS.index(relation.nli_label) for relation in Relation]

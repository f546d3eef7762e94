"""Finds the columns that a command needs among those that a file has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from dataset_builder.support.errors import InputError


@dataclass(frozen=True)
class WantedColumn:
    """A column that a command needs, with the names under which a file may have it."""

    role: str
    """What a message calls it. The option that names it is `--ROLE-column`."""
    names: tuple[str, ...]
    fallbacks: tuple[tuple[str, ...], ...] = ()
    """Further groups of names. Each group counts only if the file has no name from an earlier one."""
    only_alone: tuple[str, ...] = ()
    """Names that count only in a file of two columns, because they usually stand for something else."""

    def named(self, name: str | None) -> "WantedColumn":
        """The same column under the name that the user chose, if any. That replaces the usual names."""
        return self if name is None else replace(self, names=(name,), fallbacks=(), only_alone=())

    def candidates(self, columns: Sequence[str]) -> list[int]:
        """The positions of the columns that could be this one."""
        if len(self.names) == 1 and self.names[0] in columns:
            return [index for index, column in enumerate(columns) if column == self.names[0]]
        named_columns = sum(bool(name_key(column)) for column in columns)  # pandas writes its index without a name.
        for names in (self.names, *self.fallbacks, self.only_alone if named_columns == 2 else ()):
            keys = set(map(name_key, names))
            if found := [index for index, column in enumerate(columns) if name_key(column) in keys]:
                return found
        return []

    def find(self, columns: Sequence[str]) -> int:
        """The position of this column. If there is none, or more than one, the error says what to do."""
        found = self.candidates(columns)
        if len(found) == 1:
            return found[0]
        option = f"--{self.role}-column"
        if found:
            rivals = " and ".join(repr(columns[index]) for index in found)
            raise InputError(
                f"The columns {rivals} could each be the {self.role}. Rename one, or choose with {option}."
            )
        listed = ", ".join(repr(column[:40]) for column in columns[:30]) or "no columns"
        for column in columns:
            if name_key(column) in map(name_key, self.only_alone):
                raise InputError(
                    f"Among {listed}, the column {column!r} may hold the right answers and not the {self.role}s. "
                    f"Name the one to score with {option}."
                )
        raise InputError(
            f"There is no {self.role} column ({', '.join(chain(self.names, *self.fallbacks))}) among "
            f"{listed}. Name it with {option}."
        )


def name_key(name: str) -> str:
    """The form in which names are compared: `Sentence 1`, `sentence_1` and `sentence1` are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


PREMISE = WantedColumn(
    "premise",
    ("premise", "sentence1", "sentence_a", "sent1", "text1", "text_a"),
    (("left", "s1", "text"), ("premises",)),
)
HYPOTHESIS = WantedColumn(
    "hypothesis",
    ("hypothesis", "sentence2", "sentence_b", "sent2", "text2", "text_b"),
    (("right", "s2", "text_pair"), ("conclusion",)),
)
LABEL = WantedColumn(
    "label",
    ("label", "labels", "gold_label"),
    (("relation", "symbol", "gold", "class", "exact_label"), ("nli_label",), ("verdict",), ("answer",)),
)
ID = WantedColumn("id", ("id",))
PREDICTION = WantedColumn(
    "prediction", ("prediction", "predictions", "pred", "predicted", "predicted_label"), only_alone=("label",)
)

"""What the driver gives to the check of any kind of row, and what it gets back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol


class RowToVerify(NamedTuple):
    """One row of a file or a config, as it was read."""

    place: str
    line: int
    premise: Any
    """The premise of a pair, or all the premises of an argument."""
    hypothesis: Any
    label: Any
    columns: Mapping[str, Any]
    """Any other columns that a check may need, such as `lexicon`, or those of a task."""
    unreadable: str | None = None
    """Why its line could not be read, if so."""


class Outcome(NamedTuple):
    """What a check found in one row."""

    name: str
    """One of the outcomes that findings.py lists."""
    details: Mapping[str, Any] = {}
    """What is wrong, if the outcome is a fault."""
    means: Sequence[str] = ()
    """The checkers or provers that were asked."""
    notes: Sequence[str] = ()
    """Notes on how the row was read."""


class Check(Protocol):
    def outcomes(self, rows: Sequence[RowToVerify]) -> Iterator[Outcome]:
        """An outcome for each row, in order, and as soon as it is known."""

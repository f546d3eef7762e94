"""A user's file of pairs or of arguments."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fol_nli.files.batches import Table
from fol_nli.files.column_names import HYPOTHESIS, LABEL, PREMISE
from fol_nli.files.reading import open_table


class OpenFile(NamedTuple):
    """A file of pairs, with its columns found."""

    table: Table
    positions: list[int]
    """The positions of the premise, the hypothesis and perhaps the label."""


@dataclass(frozen=True)
class PairFile:
    """A user's file, and how to read it."""

    path: Path
    premise_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None

    def open(self, with_labels: bool, warn: Callable[[str], None]) -> OpenFile:
        wanted = [PREMISE.named(self.premise_column), HYPOTHESIS.named(self.hypothesis_column)]
        wanted += [LABEL.named(self.label_column)] if with_labels else []
        return OpenFile(*open_table(self.path, wanted, warn, self.encoding, keep_bad_lines=True))

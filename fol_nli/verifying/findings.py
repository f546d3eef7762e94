"""What `verify` has found in one config or file."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nsmallest
from pathlib import Path
from typing import Any, TypeVar

from dataset_builder.release.folder import transaction
from dataset_builder.release.manifest import ConfigRecord
from fol_nli.files.schemes import SEVEN_WAY, Scheme
from fol_nli.verifying.checks import Outcome, RowToVerify

PAIR_OUTCOMES = ("confirmed", "wrong", "undecided", "unjudged")
"""A pair is `undecided` if the prover gave no answer, and `unjudged` if its sentences or its label cannot be read."""
ARGUMENT_OUTCOMES = ("agree", "disagree", "inconsistent", "undecided", "malformed")

NOTES = "notes"

T = TypeVar("T")


class Findings:
    """The count of each outcome, and a list of the faults. Every outcome but the first is a fault.

    Faults and notes wait on disk, since a file may have millions.
    """

    def __init__(
        self,
        target: str,
        label_column: str = "label",
        scheme: Scheme = SEVEN_WAY,
        outcomes: Sequence[str] = PAIR_OUTCOMES,
    ) -> None:
        self.target = target
        self.label_column = label_column
        self.scheme = scheme
        self.counts = Counter(dict.fromkeys(outcomes, 0))
        self.changed_files: list[str] = []
        """Data files whose rows are not those that the manifest records."""
        self.means: set[str] = set()
        self.advice: str | None = None
        self.kinds_of_fault = outcomes[1:]
        self._lists = {name: tempfile.SpooledTemporaryFile(1 << 20, "w+") for name in (*outcomes[1:], NOTES)}  # noqa: SIM115

    @property
    def passed(self) -> bool:
        return not any(self.counts[kind] for kind in self.kinds_of_fault) and not self.changed_files

    @property
    def checked_with(self) -> str:
        return checkers_named(self.means)

    def add(self, row: RowToVerify, outcome: Outcome) -> None:
        self.counts[outcome.name] += 1
        self.means.update(outcome.means)
        if outcome.details:
            self._list(outcome.name, row, outcome.details)
        if outcome.notes:
            self._list(NOTES, row, {NOTES: outcome.notes})

    def _list(self, name: str, row: RowToVerify, entry: Mapping[str, Any]) -> None:
        self._lists[name].write(json.dumps({"place": row.place, "line": row.line, **entry}, default=str) + "\n")

    def listed(self, name: str) -> Iterator[dict[str, Any]]:
        """The rows that have this fault, or those that have `NOTES`."""
        self._lists[name].seek(0)
        return map(json.loads, self._lists[name])


def checkers_named(means: set[str]) -> str:
    return " and ".join(sorted(means)) or "the model checker"


def sample_of(rows: Iterable[T], size: int, seed: int) -> list[T]:
    """A random sample of the rows, in their own order. Only the sample is held in memory."""
    rng = random.Random(f"{seed}")
    return [row for _, row in sorted(nsmallest(size, enumerate(rows), key=lambda _: rng.random()))]


def record_verification(folder: Path, verified: Iterable[Findings], configs: Mapping[str, ConfigRecord]) -> None:
    """State in the manifest and the card that every row was confirmed. `configs` are as they were when it began."""
    with transaction(folder) as current:
        for findings in verified:
            config = current.manifest.config(findings.target)
            verified_hash = configs[findings.target].rows_hash
            config.verification = {"rows_hash": verified_hash, "rows": config.rows, "prover": findings.checked_with}
        current.commit()

"""One split's rows with the tallies of their replies, and all the scores that follow from them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from typing import Any

import numpy as np

from dataset_builder.support.arrays import Ints
from dataset_builder.tasks.kind import Judgement
from fol_nli.evaluation.intervals import Floats, mean_interval, numbered
from fol_nli.evaluation.splits import Rows


@dataclass(slots=True)
class Tally:
    """What is kept of the replies to one row. Each reply is right, cut off, unanswered or wrong."""

    replies: int = 0
    right: int = 0
    cut_off: int = 0
    unanswered: int = 0
    wrong: int = 0
    may_be_cut_off: int = 0
    """How many of the wrong and the unanswered ones ended for a reason that is not known."""
    right_characters: int = 0
    right_tokens: int | None = 0
    """None once the number is not known for some right reply."""

    def add(self, judgement: Judgement, characters: int, tokens: int | None, reached_the_limit: bool | None) -> None:
        self.replies += 1
        if judgement.right:
            self.right += 1
            self.right_characters += characters
            self.right_tokens = None if tokens is None or self.right_tokens is None else self.right_tokens + tokens
        elif reached_the_limit:
            self.cut_off += 1
        else:
            self.unanswered += judgement.answer is None
            self.wrong += judgement.answer is not None
            self.may_be_cut_off += reached_the_limit is None

    def passes_at(self, tries: int) -> float:
        """The chance that some of `tries` replies is right, estimated without bias (Chen et al. 2021).

        >>> Tally(replies=4, right=1).passes_at(2)
        0.5
        """
        return 1 - comb(self.replies - self.right, tries) / comb(self.replies, tries)


@dataclass(frozen=True)
class JudgedSplit:
    """The rows of a split that have a reply. A comparison treats it as it does a `ScoredSplit`."""

    rows: Rows
    """The columns id, level, verdict and pair_id, in the order of the ids."""
    tallies: Sequence[Tally]
    size: int
    """How many rows the whole split has."""

    @property
    def level(self) -> int | None:
        level: int | None = self.rows["level"][0]
        return level

    @property
    def has_twins(self) -> bool:
        return all(self.rows["pair_id"])

    @cached_property
    def groups(self) -> Ints:
        return numbered(self.rows["pair_id" if self.has_twins else "id"])

    @cached_property
    def predicted(self) -> Ints:
        """A few counts for each row, by which a comparison notices the same replies given twice."""
        return np.array([(tally.right, tally.unanswered, tally.right_characters) for tally in self.tallies])

    @cached_property
    def hits(self) -> dict[str, Floats]:
        """For each headline score, what each row counts towards it. It is NaN for a twin whose other has no reply."""
        right = self._shares("right")
        if not self.has_twins:
            return {"accuracy": right}
        twins = defaultdict(list)
        for group, share in zip(self.groups, right, strict=True):
            twins[group].append(share)
        # The twins are asked apart, so the chance that both are right is the product of their chances.
        both_right = [prod(twins[group]) if len(twins[group]) == 2 else np.nan for group in self.groups]
        return {"accuracy": right, "twins_both_right": np.array(both_right)}

    @property
    def right_length(self) -> dict[str, float | None]:
        """The mean length of the right replies, in characters and in the model's tokens. None where it is not known."""
        count = sum(tally.right for tally in self.tallies)
        tokens = [tally.right_tokens for tally in self.tallies]
        return {
            "characters": sum(tally.right_characters for tally in self.tallies) / count if count else None,
            "tokens": sum(filter(None, tokens)) / count if count and None not in tokens else None,
        }

    def on_rows(self, ids: Collection[str]) -> "JudgedSplit":
        kept = [index for index, row_id in enumerate(self.rows["id"]) if row_id in ids]
        rows = {name: [column[index] for index in kept] for name, column in self.rows.items()}
        return JudgedSplit(rows, [self.tallies[index] for index in kept], self.size)

    def scores(self) -> dict[str, Any]:
        """The split's part of the report. Every row counts the same, however many replies it has."""
        outcomes = {name: self._shares(name) for name in ("wrong", "unanswered", "cut_off")}
        if any(tally.may_be_cut_off for tally in self.tallies):
            outcomes["cut_off"] = np.full(len(self.tallies), np.nan)
        verdicts = np.array(self.rows["verdict"])
        by_verdict = {}
        for verdict in sorted(set(filter(None, self.rows["verdict"])), reverse=True):
            has_verdict = verdicts == verdict
            accuracy = np.where(has_verdict, self.hits["accuracy"], np.nan)
            by_verdict[verdict] = {"rows": int(has_verdict.sum()), **self._means({"accuracy": accuracy})}
        return {
            "level": self.level,
            "rows": len(self.tallies),
            "rows_in_split": self.size,
            "replies": sum(tally.replies for tally in self.tallies),
            **self._means(self.hits | outcomes | self._passes()),
            "by_verdict": by_verdict,
            "right_length": self.right_length,
        }

    def _shares(self, outcome: str) -> Floats:
        """For each row, the share of its replies that had this outcome."""
        return np.array([getattr(tally, outcome) / tally.replies for tally in self.tallies])

    def _passes(self) -> dict[str, Floats]:
        """pass@k for k = 2, 4, 8 and so on, and for the number of replies that every row has."""
        fewest = min(tally.replies for tally in self.tallies)
        tries = sorted({min(2**power, fewest) for power in range(1, fewest.bit_length() + 1)} - {1})
        return {f"pass@{k}": np.array([tally.passes_at(k) for tally in self.tallies]) for k in tries}

    def _means(self, values: dict[str, Floats]) -> dict[str, Any]:
        """The mean of each score, with its interval, over the rows for which it is not NaN."""
        means, intervals = {}, {}
        for name, by_row in values.items():
            known = ~np.isnan(by_row)
            means[name] = float(by_row[known].mean()) if known.any() else None
            intervals[name] = mean_interval(by_row[known], self.groups[known])
        return {**means, "intervals": intervals}

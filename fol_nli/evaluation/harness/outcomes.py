"""What both harnesses report about a reply, and how they sum that up."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import isnan, nan
from statistics import mean
from typing import Any

from dataset_builder.tasks.kind import Judgement
from dataset_builder.tasks.replies.certificates import INVALID, VALID

Twin = Sequence[Any]
"""The id of a pair of twins, and 1.0 if this twin was answered rightly."""


def answer_figures(judgement: Judgement) -> dict[str, Any]:
    return {"acc": float(judgement.right), "answered": float(judgement.answer is not None)}


def length_figures(right: bool, reply: str, reached_the_limit: bool, tokens: int | None) -> dict[str, float]:
    """Whether the reply was wrong or cut off, and its length, which is NaN unless it was right."""
    return {
        "wrong": float(not right and not reached_the_limit),
        "cut_off": float(not right and reached_the_limit),
        "right_tokens": float(tokens) if right and tokens is not None else nan,
        "right_characters": float(len(reply)) if right else nan,
    }


def twin_figures(right: bool, row: Mapping[str, Any]) -> dict[str, Any]:
    """The reply's part in the score on both twins, and in that of its verdict. Nothing if the row has no twin."""
    if "pair_id" not in row:
        return {}
    by_verdict = {f"acc_{verdict}": float(right) if row["verdict"] == verdict else nan for verdict in (VALID, INVALID)}
    return {"both_twins": (row["pair_id"], float(right)), **by_verdict}


def mean_of_known(values: Iterable[float]) -> float:
    return mean([value for value in values if not isnan(value)] or [nan])


def share_of_pairs(twins: Iterable[Twin]) -> float:
    """The share of pairs that have both twins right. A pair of which only one was asked does not count."""
    pairs: dict[Any, list[float]] = defaultdict(list)
    for pair, right in twins:
        pairs[pair].append(right)
    return mean_of_known(min(outcomes) for outcomes in pairs.values() if len(outcomes) == 2)

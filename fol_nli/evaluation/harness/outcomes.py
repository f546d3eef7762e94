"""What both harnesses report about long replies: right, wrong or cut off, and how long the right ones were."""

from collections.abc import Iterable
from math import isnan, nan
from statistics import mean

from fol_nli.llm.cleaning import passages
from fol_nli.llm.cues import BROKEN_OFF
from fol_nli.llm.rewards import Verdict


def outcome(verdict: Verdict, reply: str, reached_the_limit: bool, tokens: int | None) -> dict[str, float]:
    """Exactly one of the first three is 1. A length is NaN unless the reply is right."""
    right = verdict.right
    return {
        "acc": float(right),
        "wrong": float(not right and not reached_the_limit),
        "cut_off": float(not right and reached_the_limit),
        "answered": float(verdict.answered),
        "right_tokens": float(tokens) if right and tokens is not None else nan,
        "right_characters": float(len(reply)) if right else nan,
    }


def seems_cut_off(reply: str) -> bool:
    """Whether it ends inside its reasoning, or in the middle of a sentence."""
    text = passages(reply)[-1]
    return not text or bool(BROKEN_OFF.search(text[-200:]))


def mean_of_known(values: Iterable[float]) -> float:
    return mean([value for value in values if not isnan(value)] or [nan])

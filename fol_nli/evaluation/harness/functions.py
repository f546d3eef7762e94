"""What the lm-evaluation-harness tasks in this folder call."""

import os
from typing import Any

from fol_nli.evaluation.harness.graded import graded_test
from fol_nli.evaluation.harness.outcomes import answer_figures
from fol_nli.llm.rewards import judge
from fol_nli.loading import load


def load_prompts(**metadata: Any) -> Any:
    """The shipped prompts, or those of the build that FOL_NLI_DATA names."""
    return load("prompts", data=os.environ.get("FOL_NLI_DATA"))


def load_tasks(kind: str, level: int, **metadata: Any) -> dict[str, Any]:
    return {"test": graded_test(kind, level, os.environ.get("FOL_NLI_DATA"))}


def score_continuation(row: dict[str, Any], replies: list[str]) -> dict[str, Any]:
    """The figures of a reply to a prompt that ends in "Answer:"."""
    return answer_figures(judge(f"Answer: {replies[0]}", row))


def score_reply(row: dict[str, Any], replies: list[str]) -> dict[str, Any]:
    return answer_figures(judge(replies[0], row))

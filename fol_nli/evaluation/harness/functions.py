"""What the lm-evaluation-harness tasks in this folder call."""

import os
import re
from typing import Any

import fol_nli


def load_prompts(**metadata: Any) -> Any:
    """The shipped prompts, or those of the build that FOL_NLI_DATA names."""
    return fol_nli.load("prompts", data=os.environ.get("FOL_NLI_DATA"))


def score_reply(row: dict[str, Any], replies: list[str]) -> dict[str, float]:
    """The last relation named counts, so that a model may reason before it answers."""
    names = re.findall(rf"\b(?:{'|'.join(row['choices'])})\b", re.sub(r"[\s_-]+", " ", replies[0].lower()))
    return {"acc": float(names[-1:] == [row["choices"][row["label"]]]), "answered": float(bool(names))}

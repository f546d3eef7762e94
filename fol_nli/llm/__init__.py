"""Graded tasks for language models, and a reward that checks their replies. Nothing here needs torch."""

from fol_nli.llm.drawing import tasks
from fol_nli.llm.rewards import reward

__all__ = ["reward", "tasks"]

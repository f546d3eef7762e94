"""Graded tasks for language models, and a reward that checks their replies. Nothing here needs torch.

drawing.py makes tasks, and rewards.py judges replies. It reads them by the rule in replies.py, with cleaning.py,
cues.py and answers.py.
"""

from fol_nli.llm.drawing import tasks
from fol_nli.llm.rewards import reward

__all__ = ["reward", "tasks"]

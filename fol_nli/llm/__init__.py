"""Graded tasks for language models, and a reward that checks their replies. Nothing here needs torch.

drawing.py makes tasks, and rewards.py judges replies, with counterexamples.py. It reads them by the rule in replies.py,
with cleaning.py, cues.py, answers.py and compact.py. verl.py and gym.py serve both to other trainers.
"""

from fol_nli.llm.drawing import tasks
from fol_nli.llm.gym import register_with_reasoning_gym
from fol_nli.llm.rewards import reward
from fol_nli.llm.verl import compute_score

__all__ = ["compute_score", "register_with_reasoning_gym", "reward", "tasks"]

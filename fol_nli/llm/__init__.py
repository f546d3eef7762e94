"""Graded tasks for language models, and a reward that checks their replies. Nothing here needs torch.

Start at drawing.py, which makes tasks, and rewards.py, which judges replies. Both leave the logic to
dataset_builder/tasks. messages.py finds the text in a chat message. verl.py and gym.py serve the tasks to other
trainers.
"""

from fol_nli.llm.drawing import tasks
from fol_nli.llm.gym import register_with_reasoning_gym
from fol_nli.llm.rewards import judge, reward
from fol_nli.llm.verl import compute_score

__all__ = ["compute_score", "judge", "register_with_reasoning_gym", "reward", "tasks"]

"""Tasks for lm-evaluation-harness and Inspect. `python -m fol_nli.evaluation.harness` prints this folder.

The YAML files define the tasks of lm-eval, and call functions.py and generation.py. inspect_tasks.py has those of
Inspect. Both get their rows from graded.py, and their figures from outcomes.py.
"""

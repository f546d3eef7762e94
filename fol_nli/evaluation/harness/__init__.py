"""Tasks for lm-evaluation-harness and Inspect. `python -m fol_nli.evaluation.harness` prints this folder."""

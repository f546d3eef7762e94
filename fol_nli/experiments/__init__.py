"""The papers' experiments and ours.

Start at definitions.py, which lists them. reproduce.py runs them, scores.py scores each run, results.py stores the
scores, and summary.py makes tables of them.
"""

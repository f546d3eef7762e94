"""The papers' experiments and ours.

definitions.py lists them, reproduce.py runs them, results.py stores their scores, and summary.py tabulates those.
"""

"""Scores a language model's replies.

Start at report.py, which joins these steps. A source gives a stream of replies: sources.py has files and functions, and
logs.py the logs of lm-eval and Inspect. judging.py judges them, ledger.py keeps a tally for each row, and splits.py
turns the tallies into scores.
"""

"""Reads the answer out of a language model's reply. Start at rule.py, which states the rule and points to the rest."""

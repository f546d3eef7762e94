"""Reads the answer out of a language model's reply. rule.py has the rule, and the other modules its steps."""

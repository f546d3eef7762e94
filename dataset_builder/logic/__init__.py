"""Formulas, and the evidence about them. Nothing here searches.

Read formulas.py, and then worlds.py and proofs.py, which are the two kinds of evidence. model_checker.py and
proof_checker.py, with normal_forms.py, judge it: they are all that a user must trust. notation.py writes formulas,
and parsing.py reads them.
"""

"""Decides whether formulas have a model, and gives a world or a proof. It knows no language.

reasoner.py is the way in, and docs/engine.md works an example. exact/ decides the formulas that fit concepts.py, and
always ends. general/ takes any others, and may not. Both ask sat.py, and both build their proofs as drafts.py has them.
"""

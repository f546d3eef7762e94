"""Decides whether formulas can all be true, and gives a checked world or a checked proof. It knows no language.

Read docs/engine.md, which works examples, and then reasoner.py, which is the only way in. Behind it, the methods of
methods.py take turns. exact/ decides the formulas that fit logic/concepts.py, and always ends. general/ takes any
formulas, and may not end. Both ask the SAT solver of sat.py, and both build their proofs from the steps of drafts.py.
"""

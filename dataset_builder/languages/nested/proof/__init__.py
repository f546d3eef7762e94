"""Turns the decider's refutations into numbered proofs, which logic/proof_checker.py checks.

Read proving.py, which follows a refutation, and by_cases.py, which reasons about one individual. They make the steps of
proof_steps.py in a graph (proof_graph.py). A step's formula is from step_formulas.py, and its words from proof_text.py.
"""

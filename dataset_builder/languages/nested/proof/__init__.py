"""Turns a run of type elimination into a natural-deduction proof.

Read proof_graph.py for what a draft is, proof_steps.py for the kinds of step, and proving.py, which chooses them.
proof_text.py gives each step its formula and its English.
"""

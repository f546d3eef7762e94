"""The logic that every language shares.

Read relations.py, axioms.py and lexicon.py, then theory.py, which projects a lexicon's axioms on a few words.
formulas.py, worlds.py and proofs.py are the evidence, and checker.py and proof_checker.py judge it without any
decider's help.
"""

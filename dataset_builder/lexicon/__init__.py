"""Words, the relations between them, and what those say in logic.

Read axioms.py and lexicon.py, then theory.py, which projects a lexicon's axioms on a few words.
"""

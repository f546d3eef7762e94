"""Words, the relations between them, and what those say in logic.

A lexicon lists words and declares relations such as `Romans < Italians`. Read axioms.py, which turns such a relation
into axioms, and then lexicon.py, which loads a lexicon and checks it. theory.py works out what thousands of axioms say
about the few words of one pair, and relevance.py picks the axioms that a proof about that pair may need.
"""

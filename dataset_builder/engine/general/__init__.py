"""A search for a finite world or a refutation of any formulas, by saying them of particular individuals.

grounding.py makes the clauses, search.py chooses which to make, and equality.py adds what equality requires. cases.py
turns clauses that conflict into a proof. outline.py makes a fixed set of clauses at once.
"""

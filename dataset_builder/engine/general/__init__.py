"""Searches for a finite world or a refutation of any formulas, by instantiating their quantifiers.

An *instance* of `∀x P(x)` is `P(a)`, for some term a. A *witness* of `∃x P(x)` is a new name b, with `P(b)`. Enough of
those reduce the question to one for a SAT solver.

Start at grounding.py, which turns instances and witnesses into clauses. equality.py adds the clauses that equality
requires. Three searches choose the instances: bounded.py takes a fixed set at once, matching.py takes those whose terms
occur already (with triggers.py), and model_search.py takes those that the solver's latest model breaks.

When the clauses conflict, that must become a proof. cases.py tells a small conflict by cases. For a large one,
clause_learning.py learns clauses, and lemmas.py writes each as a step.
"""

"""Decides satisfiability by type elimination.

Read type_sets.py, then encoding.py, which turns concepts into sets of types, elimination.py, and worlds.py, which
builds a model from the surviving types. For larger problems, lazy_search.py and finite_worlds.py use a SAT solver
(circuits.py), and decider.py chooses among the three. natural_logic.py is an incomplete solver to compare with.
"""

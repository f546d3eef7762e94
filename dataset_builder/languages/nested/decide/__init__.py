"""Decides satisfiability by type elimination.

Read type_sets.py, then encoding.py, which turns concepts into sets of types, elimination.py, and worlds.py, which
builds a model from the surviving types. natural_logic.py is an incomplete solver to compare with.
"""

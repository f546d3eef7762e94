"""Draws labelled nested pairs.

Read these in order: growing.py makes random sentences, and editing.py changes them a little. pair_sampler.py uses both
to make related pairs and their twins. row_samplers.py says which of those each split has, and configs.py gathers them.

screening.py only saves time. natural_logic.py and solvers.py are inexact solvers, which the audit scores.
"""

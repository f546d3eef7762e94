"""Draws labelled nested pairs.

Read growing.py for random sentences, editing.py for changes to them, pair_sampler.py for near misses and twins,
row_samplers.py for the rows of each split, and configs.py. screening.py only saves time. solvers.py is for the
audit.
"""

"""Takes whatever a user gives to `evaluate` or `compare`, and sends it to the code that scores it.

Start at sources.py, which tells a model from a function, a file of predictions and a set of replies. options.py holds
what else was asked for. checks.py refuses options that would have no effect, and settles the config. Then reports.py
has each source scored. naming.py is for `compare` alone: it tells which sources are seeds of one model.
"""

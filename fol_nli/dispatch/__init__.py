"""Takes whatever a user gives to `evaluate` or `compare`, and sends it to the code that scores it.

The steps are in the order of the files. options.py holds what was asked for. sources.py tells a model from a function,
a file of predictions and a set of replies. checks.py refuses options that would have no effect, and settles the config.
reports.py has one source scored. naming.py is for `compare` alone: it tells which sources are seeds of one model.
"""

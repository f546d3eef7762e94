"""Trains models.

Read recipes.py, then runs.py and records.py, which say what a run is, and trainer.py, which carries one out. The three
stacked modules train several seeds as one model, and only `reproduce` uses them.
"""

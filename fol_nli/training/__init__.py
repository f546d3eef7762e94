"""Trains models.

Start at recipes.py, which has the models and their settings. runs.py and records.py say what a run is, and trainer.py
carries one out. lineage.py and leaks.py find what a model was trained on, and whether that gives a test away. stacked/
trains several seeds as one model, and only `reproduce` uses it.
"""

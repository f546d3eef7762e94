"""Recipes, runs and their records, the Trainer, and stacked runs."""

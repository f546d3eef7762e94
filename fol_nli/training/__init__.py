"""Recipes, the Trainer, stacked runs, and the papers' experiments."""

"""Pushes datasets and models to the Hugging Face Hub.

Start at staging.py, which copies what belongs on the Hub into a clean folder. model_files.py chooses a model's files,
and model_card.py and links.py write its card. pushing.py uploads the folder, and ownership.py keeps it from replacing
anyone else's files.
"""

"""Pushes to the Hugging Face Hub.

staging.py copies what belongs there, with the help of model_files.py, model_card.py and links.py. pushing.py uploads
it.
"""

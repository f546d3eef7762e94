"""Writes a *build*: a folder of parquet files with a manifest and a dataset card, which `load_dataset` can open.

Start at build.py. rows.py and prompt_rows.py make the tables, and parquet.py and manifest.py store them. audit.py and
shortcuts.py measure what the splits give away, card.py describes it all, and folder.py puts it in place atomically.
leaks.py finds the rows of someone else's training data that give a build's tests away.
"""

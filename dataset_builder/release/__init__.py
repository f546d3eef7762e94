"""Writes a build: parquet files, the manifest, the dataset card and the audit.

Start at build.py. rows.py and prompt_rows.py make the tables, parquet.py and manifest.py store them, audit.py and
shortcuts.py measure them, card.py describes them, and folder.py puts it all in place atomically.
"""

"""Writes a build: parquet files, the manifest, the dataset card and the audit."""

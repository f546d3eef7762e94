"""Users' tables: reads and writes CSV, TSV, JSON, JSON Lines and parquet, a batch at a time."""

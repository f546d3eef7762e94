"""Users' tables: CSV, TSV, JSON, JSON Lines and parquet, a batch at a time.

Start at reading.py, which picks a reader and gives the `Table` of batches.py. column_names.py finds its columns, and
schemes.py reads its labels. pair_files.py opens a file of pairs or arguments, argument_rows.py reads the latter,
labelled_files.py labels either, and writing.py writes a file. argument_files.py is for the text of one argument.
"""

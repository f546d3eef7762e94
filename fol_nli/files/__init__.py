"""Reads and writes users' tables, a batch at a time: CSV, TSV, JSON, JSON Lines and parquet.

Start at reading.py. It picks a reader (delimited.py, json_rows.py or parquet), and each gives the `Table` of
batches.py. column_names.py finds a table's columns, and schemes.py reads its labels. writing.py writes a table.

The other files are about what the tables hold. pair_files.py opens a file of pairs, arguments or tasks, and contents.py
tells which of these it is. labelled_files.py labels such a file, with the help of argument_rows.py. argument_files.py
reads the text of a single argument.
"""

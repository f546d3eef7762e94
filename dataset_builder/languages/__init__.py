"""The three languages of the benchmark, and the interface through which all other code uses them.

Read sentence.py, language.py and table.py, and then the folder of one language: first_order/, monotonicity/ or nested/.
The first two share finite/. parser.py reads text, with words.py and hints.py, and labeller.py labels it.

To see how a language becomes a dataset, read columns.py, configs.py and generators.py.
"""

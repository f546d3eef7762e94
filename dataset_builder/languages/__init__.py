"""The three languages, and the interface through which all other code uses them.

Read sentence.py, language.py and table.py, and then one language's folder. parser.py reads text with words.py and
hints.py, and labeller.py labels it. For datasets, read columns.py, configs.py and generators.py.
"""
